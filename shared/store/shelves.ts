import { and, desc, eq, lte, sql } from "drizzle-orm";
import { storedJson } from "../json.ts";
import { weightOf } from "../weight.ts";
import { steps } from "./schema.ts";
import { LIMIT, param, read, write } from "./statement.ts";
import type { StepStore } from "./steps.ts";
import type { LazyTables } from "./tables.ts";

const onShelf = eq(steps.run, param("run"));

const selectOne = read(steps, (db) =>
  db
    .select({ entry: steps.entry })
    .from(steps)
    .where(and(onShelf, eq(steps.key, param("key")))),
);
const selectLast = read(steps, (db) =>
  db
    .select({ key: steps.key, entry: steps.entry })
    .from(steps)
    .where(onShelf)
    .orderBy(desc(steps.key))
    .limit(LIMIT),
);
const selectBeyond = read(steps, (db) =>
  db
    .select({ key: steps.key })
    .from(steps)
    .where(onShelf)
    .orderBy(desc(steps.key))
    .limit(1)
    .offset(sql.placeholder("kept")),
);
const deleteThrough = write(steps, (db) =>
  db.delete(steps).where(and(onShelf, lte(steps.key, param("key")))),
);

/** No run's id starts with this. */
const runOf = (shelf: string): string => `$${shelf}`;

/** Whether anything was ever shelved. It is kept in the agent's record. */
interface UsedFlag {
  get(): boolean;
  set(): void;
}

/**
 * Keyed JSON values: notes, senses, bindings, weights. They share the journal's table, and are not
 * looked for until one has been stored, so an agent that has none pays no table and no query for them.
 */
export class ShelfStore {
  /** The heap that its slots take. */
  weight = 0;
  readonly #storage: LazyTables;
  readonly #steps: StepStore;
  readonly #used: UsedFlag;
  readonly #slots = new Map<string, unknown>();

  constructor(storage: LazyTables, journal: StepStore, used: UsedFlag) {
    this.#storage = storage;
    this.#steps = journal;
    this.#used = used;
  }

  get<T>(shelf: string, key: string): T | undefined {
    const row = this.#used.get() ? selectOne.first(this.#storage, { run: runOf(shelf), key }) : undefined;
    return row && (JSON.parse(row.entry) as T);
  }

  /** The values with the highest keys, lowest first. A limit of -1 gives all. */
  last<T>(shelf: string, limit: number): Array<{ key: string; value: T }> {
    const rows = this.#used.get() ? selectLast.all(this.#storage, { run: runOf(shelf), limit }) : [];
    return rows.reverse().map(({ key, entry }) => ({ key, value: JSON.parse(entry) as T }));
  }

  /** As `last`, but highest first, and read only as they are taken. */
  *backwards<T>(shelf: string, limit: number): Generator<T> {
    if (!this.#used.get()) return;
    for (const { entry } of selectLast.each(this.#storage, { run: runOf(shelf), limit }))
      yield JSON.parse(entry) as T;
  }

  /** Undefined removes the value. */
  put(shelf: string, key: string, value: unknown): void {
    if (value === undefined) {
      this.#steps.remove(runOf(shelf), key);
      return;
    }
    if (!this.#used.get()) this.#used.set();
    this.#steps.put(runOf(shelf), key, storedJson(value, `The agent's ${shelf}`));
  }

  /** Keeps only the values with the highest keys. */
  trim(shelf: string, capacity: number): void {
    const run = runOf(shelf);
    const surplus = selectBeyond.first(this.#storage, { run, kept: capacity });
    if (surplus) deleteThrough(this.#storage, { run, key: surplus.key });
  }

  /** A value of which the agent has one. It is read once while the agent is in memory, so never change it in place. */
  slot<T>(name: string): T | undefined {
    if (!this.#slots.has(name)) this.#keep(name, this.get(name, ""));
    return this.#slots.get(name) as T | undefined;
  }

  setSlot(name: string, value: unknown): void {
    this.put(name, "", value);
    this.#keep(name, value);
  }

  dropCache(): void {
    this.#slots.clear();
    this.weight = 0;
  }

  #keep(name: string, value: unknown): void {
    this.weight += weightOf(value) - weightOf(this.#slots.get(name));
    this.#slots.set(name, value);
  }
}
