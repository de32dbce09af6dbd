import { type Failure, SystoleError } from "../base/errors.ts";
import { byteLength, type Data, isPlainObject } from "../base/json.ts";
import type { StepUsage } from "./meter.ts";

/**
 * The kinds of journal entry. These strings are stored.
 *
 * - `effect`: the step acted on the outside world, so it must not run again.
 * - `thought`: the result was worked out by a model or from facts, and could safely be worked out again.
 * - `value`: a time, a random number, a variable, or the end of a wait.
 * - `answer`: a person gave it.
 * - `said`: a message that has been sent.
 */
export const ENTRY_KINDS = ["effect", "thought", "value", "answer", "said"] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

/** The outcome of one step. Its value is in the form that `toPlain` gives. */
export interface JournalEntry {
  kind: EntryKind;
  /** Rises with each entry of a run. */
  order: number;
  value?: unknown;
  failure?: Failure;
  /** The class of what was thrown. */
  thrown?: string | undefined;
  /** Set on an `effect` that the run did not bring about: a signal, or another person's decision. */
  received?: true | undefined;
  /** For such a decision, the wording that the person was shown. */
  asked?: string | undefined;
  /** What the step used. It is set only if the step ran under a budget. */
  used?: StepUsage | undefined;
}

/**
 * How much a crash would lose of the entries that are not committed yet. It decides when a commit is worth its cost.
 */
export const FlushLevel = {
  /** Running again gives the same entries. */
  nothing: 0,
  /**
   * Running again could give different entries, which is harmless until an effect depends on them. A turn's input
   * counts too: if an operator takes the session over, that input is dropped, and the next would reach the same step
   * under the same key.
   */
  choice: 1,
  /** Finished work, or words that someone is waiting for. */
  work: 2,
} as const;
export type FlushLevel = (typeof FlushLevel)[keyof typeof FlushLevel];

/** Where journals are kept. */
export interface JournalStore {
  of(run: string): Map<string, string>;
  put(run: string, key: string, entry: string): void;
  remove(run: string, key: string): void;
  clear(run: string): void;
}

/** One run's entries in memory. Changes stay there until the next commit writes them. */
export class Journal {
  readonly run: string;
  unsavedLevel: FlushLevel = FlushLevel.nothing;
  bytes = 0;
  readonly #entries: Map<string, string>;
  readonly #stored: Set<string>;
  readonly #changed = new Set<string>();
  #order = 0;
  #lastEffect = 0;

  constructor(run: string, entries: Map<string, string>) {
    this.run = run;
    this.#entries = entries;
    this.#stored = new Set(entries.keys());
    for (const [key, text] of entries) {
      this.bytes += byteLength(key + text);
      const { order, kind, received } = JSON.parse(text) as JournalEntry;
      this.#order = Math.max(this.#order, order);
      if (kind === "effect" && !received) this.#lastEffect = Math.max(this.#lastEffect, order);
    }
  }

  get size(): number {
    return this.#entries.size;
  }

  get(key: string): JournalEntry | undefined {
    const text = this.#entries.get(key);
    return text === undefined ? undefined : (JSON.parse(text) as JournalEntry);
  }

  /** Gives all entries, in the order in which they were made. */
  all(): Array<JournalEntry & { key: string }> {
    return this.under("");
  }

  /** Whether a step with effects had followed this entry by the time that the journal was read. */
  hasActedSince({ order }: JournalEntry): boolean {
    return this.#lastEffect > order;
  }

  /** Whether it has an entry of the step with this key, or of one inside it. */
  hasStep(key: string): boolean {
    return this.#entries
      .keys()
      .some((other) => other.startsWith(key) && /^[+/]?$/.test(other.charAt(key.length)));
  }

  /** Its entries as they are stored. */
  toRecord(): Record<string, string> {
    return Object.fromEntries(this.#entries);
  }

  /** Has all its entries written by the next commit, for a journal that comes from somewhere other than the store. */
  markUnsaved(): void {
    for (const key of this.#entries.keys()) this.#changed.add(key);
    this.raiseUnsavedLevel(FlushLevel.choice);
  }

  /** Gives the entries whose keys start with `path`, in the order in which they were made. */
  under(path: string): Array<JournalEntry & { key: string }> {
    return [...this.#entries.keys()]
      .filter((key) => key.startsWith(path))
      .map((key) => ({ key, ...(this.get(key) as JournalEntry) }))
      .sort((a, b) => a.order - b.order);
  }

  put(key: string, entry: Omit<JournalEntry, "order"> & { order?: number }, level: FlushLevel): void {
    this.remove(key);
    const text = JSON.stringify({ ...entry, order: entry.order ?? ++this.#order });
    this.#entries.set(key, text);
    this.#changed.add(key);
    this.bytes += byteLength(key + text);
    this.raiseUnsavedLevel(level);
  }

  raiseUnsavedLevel(level: FlushLevel): void {
    if (level > this.unsavedLevel) this.unsavedLevel = level;
  }

  remove(key: string): void {
    const text = this.#entries.get(key);
    if (text === undefined) return;
    this.bytes -= byteLength(key + text);
    this.#entries.delete(key);
    this.#changed.add(key);
  }

  removeUnder(path: string): void {
    for (const key of [...this.#entries.keys()]) if (key.startsWith(path)) this.remove(key);
  }

  /** Writes the changes. They count as saved only after `markSaved`, since the transaction may fail. */
  writeTo(store: JournalStore): void {
    for (const key of this.#changed) {
      const text = this.#entries.get(key);
      if (text !== undefined) store.put(this.run, key, text);
      else if (this.#stored.has(key)) store.remove(this.run, key);
    }
  }

  markSaved(): void {
    for (const key of this.#changed) {
      if (this.#entries.has(key)) this.#stored.add(key);
      else this.#stored.delete(key);
    }
    this.#changed.clear();
    this.unsavedLevel = FlushLevel.nothing;
  }
}

// The journal stores values as readable JSON. What JSON lacks becomes an object with one tag, such as {"$date":
// "2027-…"}.

/** The deepest nesting of a value. An exported session wraps it further, and must still pass the limit on requests. */
const MAX_DEPTH = 48;

function unstorable(what: string): never {
  throw new SystoleError("invalid", `it holds ${what}. Use JSON, Date, Map, Set, BigInt and undefined only`);
}

export function toPlain(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) unstorable(`a circle, or data nested more than ${MAX_DEPTH} deep`);
  if (value === undefined) return { $undefined: true };
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value + 0 : { $number: String(value) };
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (value instanceof Date) return { $date: value.toJSON() };
  if (value instanceof Map) return { $map: toPlain([...value], depth + 1) };
  if (value instanceof Set) return { $set: toPlain([...value], depth + 1) };
  if (Array.isArray(value)) return Array.from(value, (item) => toPlain(item, depth + 1));
  if (!isPlainObject(value)) unstorable(`a ${Object(value).constructor?.name}`);
  // A key of the user's that starts with "$" gets a second one, so that it cannot pass for a tag.
  const fields = Object.entries(value).map(([key, item]) => [
    key.replace(/^\$/, "$$$$"),
    toPlain(item, depth + 1),
  ]);
  return Object.fromEntries(fields);
}

export function fromPlain(plain: unknown): unknown {
  if (typeof plain !== "object" || plain === null) return plain;
  if (Array.isArray(plain)) return plain.map(fromPlain);
  const tagged = plain as Data;
  if ("$undefined" in tagged) return undefined;
  if ("$number" in tagged) return Number(tagged.$number);
  if ("$bigint" in tagged) return BigInt(tagged.$bigint as string);
  if ("$date" in tagged) return new Date((tagged.$date as string | null) ?? Number.NaN);
  if ("$map" in tagged) return new Map(fromPlain(tagged.$map) as Array<[unknown, unknown]>);
  if ("$set" in tagged) return new Set(fromPlain(tagged.$set) as unknown[]);
  return Object.fromEntries(
    Object.entries(tagged).map(([key, item]) => [key.replace(/^\$\$/, "$"), fromPlain(item)]),
  );
}
