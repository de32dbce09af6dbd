/** What a part may offer its owner, besides its own methods. */
export interface FeaturePart {
  /** The heap that its caches take. */
  readonly weight?: number;
  dropCache?(): void;
  /** Called on a store's parts when a transaction begins, and `flush` when it is about to commit. */
  begin?(): void;
  flush?(): void;
}

/**
 * The state that features keep in an agent, a store or a cycle. A part is known by the function that makes it.
 * It is made at its first use and lives as long as its owner, so a feature that is never used takes no memory.
 *
 * @example
 * const openRequests = (): Map<string, number> => new Map();
 * agent.parts.get(openRequests).set("ana", 1);
 */
export class Parts<Source = void> {
  readonly #source: Source;
  readonly #onMade: ((part: FeaturePart) => void) | undefined;
  #made: Map<unknown, FeaturePart> | undefined;

  constructor(source: Source, onMade?: (part: FeaturePart) => void) {
    this.#source = source;
    this.#onMade = onMade;
  }

  get<T extends object>(make: (source: Source) => T): T {
    const known = this.find(make);
    if (known) return known;
    const part = make(this.#source);
    this.#made ??= new Map();
    this.#made.set(make, part);
    this.#onMade?.(part);
    return part;
  }

  /** Gives the part only if it has been made. */
  find<T extends object>(make: (source: Source) => T): T | undefined {
    return this.#made?.get(make) as T | undefined;
  }

  all(): Iterable<FeaturePart> {
    return this.#made?.values() ?? [];
  }

  get weight(): number {
    let total = 0;
    for (const part of this.all()) total += part.weight ?? 0;
    return total;
  }

  dropCaches(): void {
    for (const part of this.all()) part.dropCache?.();
  }
}
