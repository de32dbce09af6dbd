import type { Bindings, Equality, Lookup, StoredFact } from "../define/conditions.ts";
import { bucketKey, operandValue } from "./equalities.ts";

export const NO_FACTS: readonly StoredFact[] = [];

/** The position of the first fact whose id is at least `id`. */
export function positionOf(facts: readonly { id: number }[], id: number): number {
  let low = 0;
  let high = facts.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((facts[middle] as StoredFact).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A tree with one level for each indexed field. Its leaves hold facts, oldest first. */
interface Bucket {
  children: Map<unknown, Bucket> | undefined;
  facts: StoredFact[];
}

class FieldIndex {
  readonly #fields: readonly string[];
  readonly #root: Bucket = { children: undefined, facts: [] };

  constructor(fields: readonly string[]) {
    this.#fields = fields;
  }

  find({ equalities }: Lookup, bindings: Bindings): readonly StoredFact[] {
    let bucket: Bucket | undefined = this.#root;
    for (let i = 0; i < equalities.length; i++) {
      bucket = bucket.children?.get(bucketKey(operandValue(equalities[i] as Equality, bindings)));
      if (!bucket) return NO_FACTS;
    }
    return bucket.facts;
  }

  /** Adds the fact, or replaces the version of it that is in the same bucket. */
  put(fact: StoredFact): void {
    let bucket = this.#root;
    for (const field of this.#fields) {
      const key = bucketKey(fact.data[field]);
      bucket.children ??= new Map();
      let child = bucket.children.get(key);
      if (!child) {
        child = { children: undefined, facts: [] };
        bucket.children.set(key, child);
      }
      bucket = child;
    }
    const { facts } = bucket;
    // Most buckets never get a second fact, and a push would reserve room for many.
    if (facts.length === 0) bucket.facts = [fact];
    else if ((facts[facts.length - 1] as StoredFact).id < fact.id) facts.push(fact);
    else {
      const position = positionOf(facts, fact.id);
      facts.splice(position, facts[position]?.id === fact.id ? 1 : 0, fact);
    }
  }

  remove(fact: StoredFact, bucket: Bucket = this.#root, depth = 0): void {
    const field = this.#fields[depth];
    if (field === undefined) {
      bucket.facts.splice(positionOf(bucket.facts, fact.id), 1);
      return;
    }
    const key = bucketKey(fact.data[field]);
    const child = bucket.children?.get(key) as Bucket;
    this.remove(fact, child, depth + 1);
    if (child.facts.length === 0 && !child.children?.size) bucket.children?.delete(key);
  }

  separates(a: StoredFact, b: StoredFact): boolean {
    return this.#fields.some((field) => bucketKey(a.data[field]) !== bucketKey(b.data[field]));
  }
}

/** Facts of one type in memory. An index is built when a lookup first needs it. */
export class FactTable {
  readonly byId = new Map<number, StoredFact>();
  readonly byKey = new Map<string, StoredFact>();
  readonly #indexes = new Map<string, FieldIndex>();

  find(lookup: Lookup, bindings: Bindings): readonly StoredFact[] {
    let index = this.#indexes.get(lookup.index);
    if (!index) {
      index = new FieldIndex(lookup.equalities.map(({ field }) => field));
      for (const fact of [...this.byId.values()].sort((a, b) => a.id - b.id)) index.put(fact);
      this.#indexes.set(lookup.index, index);
    }
    return index.find(lookup, bindings);
  }

  replace(before: StoredFact | undefined, after: StoredFact | undefined): void {
    if (before && before.key !== null && before.key !== after?.key) this.byKey.delete(before.key);
    if (after) {
      this.byId.set(after.id, after);
      if (after.key !== null) this.byKey.set(after.key, after);
    } else if (before) this.byId.delete(before.id);
    for (const index of this.#indexes.values()) {
      if (before && (!after || index.separates(before, after))) index.remove(before);
      if (after) index.put(after);
    }
  }
}
