import { quote, SystoleError } from "../base/errors.ts";
import { canonicalJson, type Data, frozenJson, sameValue, weightOf } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { validate } from "../base/validate.ts";
import type { Bindings, FactView, Lookup, StoredFact } from "../define/conditions.ts";
import type { FactType } from "../define/fact.ts";
import { checkStable, readStored, sharedKey, transforms, withKeptFields } from "../define/stored.ts";
import { Delta } from "./delta.ts";
import { fitsEqualities, operandValue } from "./equalities.ts";
import { FactTable, NO_FACTS } from "./fact-table.ts";

export interface FactRow {
  id: number;
  key: string | null;
  data: string;
  cycle: number;
  firing: number;
}

/** Where committed facts are read from. */
export interface FactSource {
  ofType(type: string): Iterable<FactRow>;
  withKey(type: string, key: string): FactRow | undefined;
  withId(type: string, id: number): FactRow | undefined;
}

interface Cached {
  readonly type: FactType;
  readonly label: string;
  readonly table: FactTable;
  complete: boolean;
  /** The heap that its saved facts take. */
  weight: number;
  /** Whether its schema has a transform. Worked out at the first write. */
  transforms?: boolean;
}

/** Rules hold only a fact's data. This leads from there back to the fact. */
const factsByData = new WeakMap<object, StoredFact>();

/** The bytes of heap that a fact takes besides its data: its record, and its entries in maps and indexes. */
const AROUND_FACT = 120;

const factWeight = (fact: StoredFact | undefined): number =>
  fact
    ? AROUND_FACT +
      weightOf(fact.data) +
      (fact.whole ? weightOf(fact.whole) : 0) +
      2 * (fact.key?.length ?? 0)
    : 0;

function totalWeight(types: Iterable<Cached>): number {
  let total = 0;
  for (const { weight } of types) total += weight;
  return total;
}

export const keyOf = (type: FactType, data: Data): string | null =>
  type.key ? canonicalJson(type.key.map((field) => data[field])) : null;

/**
 * An agent's facts: a cache over storage that loads a type only when a lookup needs all of it.
 * It has no undo. After a failed cycle it is thrown away.
 */
export class WorkingMemory implements FactView {
  lastId: number;
  /** The firing that changes are put down to. */
  cycle = 0;
  firing = 0;
  /** What storage does not have yet. */
  unsaved = new Delta(this);
  /** The types that have been looked up without a key, and found to fit. */
  readonly #whole = new Set<Cached>();
  readonly #source: FactSource | undefined;
  readonly #derived: ReadonlySet<FactType>;
  readonly #types = new Map<string, Cached>();
  readonly #deltas: Delta[] = [];

  /** Without a source, the memory is all there is. */
  constructor(source: FactSource | undefined, lastId: number, derived: ReadonlySet<FactType>) {
    this.#source = source;
    this.lastId = lastId;
    this.#derived = derived;
  }

  get weight(): number {
    return totalWeight(this.#types.values());
  }

  /** Records changes until `stopTracking`. Deltas nest. */
  track(): Delta {
    const delta = new Delta(this);
    this.#deltas.push(delta);
    return delta;
  }

  stopTracking(): void {
    this.#deltas.pop();
  }

  markSaved(): void {
    const { changes } = this.unsaved;
    if (changes.size === 0) return;
    for (const { type, before, after } of changes.values())
      this.#cached(type).weight += factWeight(after) - factWeight(before);
    // Over the limit, the types are checked afresh, so that a warm agent is refused wherever a cold one would
    // be.
    if (totalWeight(this.#whole) > LIMITS.loadedFacts) this.#whole.clear();
    this.unsaved = new Delta(this);
  }

  find(lookup: Lookup, bindings: Bindings): readonly StoredFact[] {
    const cached = this.#cached(lookup.type);
    if (!lookup.key) {
      if (!this.#whole.has(cached)) this.#loadWhole(cached);
    } else if (!cached.complete) {
      const key = canonicalJson(lookup.key.map((operand) => operandValue(operand, bindings)));
      const fact = this.withKey(lookup.type, key);
      return fact && fitsEqualities(fact.data, lookup.equalities, bindings) ? [fact] : NO_FACTS;
    }
    return cached.table.find(lookup, bindings);
  }

  /** Whether a lookup of fixed values is known to find nothing. It never reads storage to learn that. */
  lacks(lookup: Lookup): boolean {
    const { complete, table } = this.#cached(lookup.type);
    return complete && table.find(lookup, {}).length === 0;
  }

  get(type: FactType, id: number): StoredFact | undefined {
    const cached = this.#cached(type);
    const fact = cached.table.byId.get(id);
    return fact || cached.complete ? fact : this.#adopt(cached, this.#source?.withId(type.name, id));
  }

  withKey(type: FactType, key: string): StoredFact | undefined {
    const cached = this.#cached(type);
    const fact = cached.table.byKey.get(key);
    return fact || cached.complete ? fact : this.#adopt(cached, this.#source?.withKey(type.name, key));
  }

  parse(type: FactType, input: unknown): Data {
    const cached = this.#cached(type);
    const { label } = cached;
    const data = frozenJson(validate(type.schema, input, label), label) as Data;
    cached.transforms ??= transforms(type.schema);
    if (cached.transforms) checkStable(type, data);
    return data;
  }

  insert(type: FactType, input: unknown): StoredFact {
    this.#refuseDerived(type);
    const data = this.parse(type, input);
    const key = keyOf(type, data);
    const existing = key === null ? undefined : this.withKey(type, key);
    return existing ? this.#revise(existing, data, key) : this.add(type, data, key);
  }

  update(handle: object, patch: object): StoredFact {
    const fact = this.#current(handle, "update");
    if (!fact) throw new SystoleError("invalid", "update was given a fact that has been retracted.");
    const data = this.parse(fact.type, { ...fact.data, ...patch });
    const key = keyOf(fact.type, data);
    if (key !== null && key !== fact.key && this.withKey(fact.type, key)) {
      const message = `Another fact ${quote(fact.type.name)} has the key ${key}. Retract that one first.`;
      throw new SystoleError("conflict", message);
    }
    return this.#revise(fact, data, key);
  }

  retract(handle: object): void {
    const fact = this.#current(handle, "retract");
    if (fact) this.replace(fact, undefined);
  }

  /** Adds data that is already parsed, as a new fact or under the id of one that has gone. */
  add(type: FactType, data: Data, key: string | null, id: number = ++this.lastId): StoredFact {
    const fact = { id, type, key, data, cycle: this.cycle, firing: this.firing };
    this.replace(undefined, fact);
    return fact;
  }

  /** Every change goes through here. */
  replace(before: StoredFact | undefined, after: StoredFact | undefined): void {
    if (after) factsByData.set(after.data, after);
    this.#cached(((after ?? before) as StoredFact).type).table.replace(before, after);
    this.unsaved.record(before, after);
    for (const delta of this.#deltas) delta.record(before, after);
  }

  #revise(fact: StoredFact, data: Data, key: string | null): StoredFact {
    if (sameValue(fact.data, data)) return fact;
    // Back at its stored value, a fact is the stored one again, with the origin that storage has for it.
    const stored = this.unsaved.changes.get(fact.id)?.before;
    const revised = stored && sameValue(stored.data, data) ? stored : this.#versionOf(fact, data, key);
    this.replace(fact, revised);
    return revised;
  }

  #versionOf(fact: StoredFact, data: Data, key: string | null): StoredFact {
    const { id, type } = fact;
    const version = { id, type, key, data, cycle: this.cycle, firing: this.firing };
    return fact.whole === undefined ? version : { ...version, whole: withKeptFields(type, fact, data) };
  }

  #current(handle: object, verb: string): StoredFact | undefined {
    const known = factsByData.get(handle);
    if (!known) {
      const fix = "Pass the value that match, insert or find gave you, not a copy of it or a signal.";
      throw new SystoleError("invalid", `${verb} was given something that is not a fact. ${fix}`);
    }
    this.#refuseDerived(known.type);
    return this.get(known.type, known.id);
  }

  #refuseDerived(type: FactType): void {
    if (!this.#derived.has(type)) return;
    throw new SystoleError("invalid", `Fact ${quote(type.name)} is derived. Change what it is derived from.`);
  }

  #cached(type: FactType): Cached {
    let cached = this.#types.get(type?.name);
    if (cached?.type === type && cached) return cached;
    if (type?.kind !== "fact") throw new SystoleError("invalid", "Expected a fact type, as made by fact().");
    const label = `Fact ${quote(type.name)}`;
    if (cached) throw new SystoleError("invalid", `${label} is defined twice. Share one definition.`);
    cached = { type, label, table: new FactTable(), complete: !this.#source, weight: 0 };
    this.#types.set(type.name, cached);
    return cached;
  }

  /**
   * Loads all the facts of a type. It throws at a limit, since running out of memory would end every agent in
   * the isolate.
   */
  #loadWhole(cached: Cached): void {
    const { name } = cached.type;
    const room = LIMITS.loadedFacts - totalWeight(this.#whole);
    for (const row of cached.complete ? [] : (this.#source?.ofType(name) ?? [])) {
      if (cached.weight > room) break;
      this.#adopt(cached, row);
    }
    if (cached.weight > room) {
      const fix = "Look them up by a key, let them expire, or spread them over more agents.";
      const message = `With the facts ${quote(name)}, this agent needs over ${LIMITS.loadedFacts} bytes of memory. ${fix}`;
      throw new SystoleError("too_large", message);
    }
    cached.complete = true;
    this.#whole.add(cached);
  }

  #adopt(cached: Cached, row: FactRow | undefined): StoredFact | undefined {
    const { type, label, table } = cached;
    // A fact that has already been loaded or changed is newer in memory than in storage.
    if (!row || table.byId.has(row.id) || this.unsaved.changes.has(row.id)) return undefined;
    if (row.key !== null && table.byKey.has(row.key)) throw sharedKey(type.name, row.key);
    const stored: unknown = JSON.parse(row.data);
    // A derived fact in an old shape is about to be derived again, so it need not fit.
    const read = this.#derived.has(type) ? { data: stored, whole: undefined } : readStored(type, stored);
    const data = frozenJson(read.data, label) as Data;
    const plain = { id: row.id, type, key: row.key, data, cycle: row.cycle, firing: row.firing };
    const fact = read.whole === undefined ? plain : { ...plain, whole: read.whole };
    factsByData.set(data, fact);
    cached.weight += factWeight(fact);
    table.replace(undefined, fact);
    return fact;
  }
}
