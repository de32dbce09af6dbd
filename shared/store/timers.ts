import { and, eq, sql } from "drizzle-orm";
import type { SqlStorage } from "../host.ts";
import { SmallCache } from "../small-cache.ts";
import { timers } from "./schema.ts";
import { LIMIT, param, params, read, write } from "./statement.ts";

export interface Timer {
  key: string;
  due: number;
  /** The order within one instant. Conditions and expiry have 0, and share a cycle. */
  rank: number;
}

const columns = { key: timers.key, due: timers.due, rank: timers.rank };
const theTimer = eq(timers.key, param("key"));

const selectInOrder = read((db) =>
  db.select(columns).from(timers).orderBy(timers.due, timers.rank).limit(LIMIT),
);
const selectOne = read((db) => db.select().from(timers).where(theTimer));
const selectConditions = read((db) =>
  db
    .select(columns)
    .from(timers)
    .where(and(eq(timers.due, param("due")), eq(timers.rank, 0))),
);
const selectHearings = read((db) =>
  db
    .select({ key: timers.key, payload: timers.payload })
    .from(timers)
    .where(sql`due <= ${param("due")} and payload ->> 'kind' = 'hear'`),
);
const upsert = write((db) =>
  db
    .insert(timers)
    .values(params("key", "due", "rank", "payload"))
    .onConflictDoUpdate({ target: timers.key, set: params("due", "rank", "payload") }),
);
const deleteOne = write((db) => db.delete(timers).where(theTimer));
const deleteAll = write((db) => db.delete(timers));

const DUES_KEPT = 16;

export class TimerStore {
  readonly #storage: SqlStorage;
  /** Null when there is no timer; undefined when that is not known. */
  #earliest: Timer | null | undefined;
  /** A signal that postpones a deadline asks for the same few timers each time. */
  #dues = new SmallCache<number>(DUES_KEPT);

  constructor(storage: SqlStorage, empty: boolean) {
    this.#storage = storage;
    if (empty) this.#earliest = null;
  }

  get earliest(): Timer | null {
    if (this.#earliest === undefined)
      this.#earliest = selectInOrder.first(this.#storage, { limit: 1 }) ?? null;
    return this.#earliest;
  }

  inOrder(limit: number): Timer[] {
    return selectInOrder.all(this.#storage, { limit });
  }

  conditionsAt(due: number): Timer[] {
    return selectConditions.all(this.#storage, { due });
  }

  /** The signals for the agent's own rules that are due by this time, and have yet to be heard. */
  hearings(due: number): Generator<{ key: string; payload: string | null }> {
    return selectHearings.each(this.#storage, { due });
  }

  get(key: string): (Timer & { payload: string | null }) | undefined {
    return this.#earliest === null ? undefined : selectOne.first(this.#storage, { key });
  }

  /** Infinity if there is no such timer. */
  dueOf(key: string): number {
    const due = this.#dues.get(key) ?? this.get(key)?.due ?? Infinity;
    this.#dues.set(key, due);
    return due;
  }

  set(timer: Timer, payload: string | null = null): void {
    upsert(this.#storage, { ...timer, payload });
    this.#dues.set(timer.key, timer.due);
    const earliest = this.#earliest;
    if (earliest === null || (earliest && timer.due < earliest.due)) this.#earliest = timer;
    else if (earliest?.key === timer.key || earliest?.due === timer.due) this.#earliest = undefined;
  }

  clear(): void {
    deleteAll(this.#storage);
    this.#dues = new SmallCache(DUES_KEPT);
    this.#earliest = null;
  }

  remove(key: string): void {
    deleteOne(this.#storage, { key });
    this.#dues.set(key, Infinity);
    if (this.#earliest?.key === key) this.#earliest = undefined;
  }
}
