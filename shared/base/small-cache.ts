const MAX_KEY_LENGTH = 512;

/** A cache for a whole isolate. Its keys come from outside, so both their number and their length are bounded. */
export class SmallCache<V> {
  readonly #entries = new Map<string, V>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string): V | undefined {
    return this.#entries.get(key);
  }

  set(key: string, value: V): void {
    if (key.length > MAX_KEY_LENGTH) return;
    if (this.#entries.size >= this.#capacity && !this.#entries.has(key)) this.#entries.clear();
    this.#entries.set(key, value);
  }
}
