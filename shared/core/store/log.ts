import { and, between, desc, eq, gt, gte, isNotNull, isNull, lt, lte, or, sql } from "drizzle-orm";
import { storedJson } from "../../base/json.ts";
import type { AgentEvent, Audience, Cause } from "../../define/envelope.ts";
import { NO_USAGE } from "../../define/model.ts";
import type { Totals } from "../../models/budget.ts";
import { KeyIndex } from "./key-index.ts";
import { events, log } from "./schema.ts";
import {
  cluesOf,
  hasClue,
  inPages,
  type LazyTables,
  LIMIT,
  param,
  params,
  read,
  write,
} from "./statement.ts";

/** The agent's counters. They are stored in the newest log row, so that no cycle writes a row just for them. */
interface LogHead {
  seq: number;
  /** The instant of the latest cycle that ran rules. It never goes back. */
  clock: number;
  lastFact: number;
  lastEvent: number;
  /** The keys of the rows up to this one are in the index. The later ones are found by reading the log's tail. */
  indexed: number;
  totals: string | null;
}

export type LogRow = typeof log.$inferSelect;
export type EventRow = typeof events.$inferSelect;

export interface PrunedRow {
  seq: number;
  key: string | null;
  lane: string | null;
}

const PRUNE_EVERY = 8;
const MAX_PRUNED = 64;

const headColumns = {
  seq: log.seq,
  clock: log.clock,
  lastFact: log.lastFact,
  lastEvent: log.lastEvent,
  indexed: log.indexed,
  totals: log.totals,
};
const selectHead = read(log, (db) => db.select(headColumns).from(log).orderBy(desc(log.seq)).limit(1));
const updateTotals = write(log, (db) =>
  db
    .update(log)
    .set(params("totals"))
    .where(eq(log.seq, param("seq"))),
);
const selectBySeq = read(log, (db) =>
  db
    .select()
    .from(log)
    .where(eq(log.seq, param("seq"))),
);
const selectFrom = read(log, (db) =>
  db
    .select()
    .from(log)
    .where(gte(log.seq, param("seq")))
    .orderBy(log.seq)
    .limit(LIMIT),
);
const selectTraced = read(log, (db) =>
  db
    .select()
    .from(log)
    .where(and(lt(log.seq, param("seq")), isNotNull(log.trace)))
    .orderBy(desc(log.seq))
    .limit(LIMIT),
);
/** The lane that a signal came by. The `like` picks out signals from other agents, so that no other trace is parsed. */
const LANE = sql<string | null>`iif(key like '["%/%', trace ->> '$.signal.lane', null)`;
const selectOldest = read(log, (db) =>
  db
    .select({ seq: log.seq, at: log.at, lastEvent: log.lastEvent, key: log.key, lane: LANE })
    .from(log)
    .orderBy(log.seq)
    .limit(LIMIT),
);
const insertRow = write(log, (db) =>
  db
    .insert(log)
    .values(params("seq", "at", "clock", "lastFact", "lastEvent", "key", "trace", "indexed", "totals")),
);
const deleteThrough = write(log, (db) => db.delete(log).where(lte(log.seq, param("seq"))));
const deleteUnkeyed = write(log, (db) => db.delete(log).where(isNull(log.key)));
const blankTraces = write(log, (db) => db.update(log).set({ trace: null, totals: null }));

const selectEvents = read(events, (db) =>
  db
    .select()
    .from(events)
    .where(gt(events.seq, param("after")))
    .orderBy(events.seq)
    .limit(LIMIT),
);
const insertEvent = write(events, (db) =>
  db.insert(events).values(params("seq", "at", "cycle", "firing", "type", "audience", "data")),
);
const deleteEvents = write(events, (db) => db.delete(events).where(lte(events.seq, param("lastEvent"))));

const selectWithClue = read(log, (db) =>
  db
    .select()
    .from(log)
    .where(and(between(log.seq, param("first"), param("last")), or(hasClue(log.trace), hasClue(log.key))))
    .orderBy(log.seq)
    .limit(LIMIT),
);
const selectEventsWithClue = read(events, (db) =>
  db
    .select()
    .from(events)
    .where(
      and(
        between(events.seq, param("first"), param("last")),
        or(hasClue(events.data), hasClue(events.audience)),
      ),
    )
    .orderBy(events.seq)
    .limit(LIMIT),
);
const updateRow = write(log, (db) =>
  db
    .update(log)
    .set(params("key", "trace"))
    .where(eq(log.seq, param("seq"))),
);
const updateType = write(events, (db) =>
  db
    .update(events)
    .set({ type: param("to") })
    .where(eq(events.type, param("type"))),
);
const updateData = write(events, (db) =>
  db
    .update(events)
    .set(params("data"))
    .where(eq(events.seq, param("seq"))),
);
const blankEvents = write(events, (db) =>
  db
    .update(events)
    .set({ type: "erased", audience: '"private"', data: "{}" })
    .where(between(events.seq, param("first"), param("last"))),
);

export const eventOf = ({ seq, at, type, data, audience }: EventRow): AgentEvent => ({
  seq,
  at,
  type,
  data: JSON.parse(data),
  audience: JSON.parse(audience) as Audience,
});

/** The log of cycles and the event feed. They expire together. */
export class Log {
  readonly #tables: LazyTables;
  readonly #keys: KeyIndex;
  #head: LogHead | undefined;
  /** A lower bound on the time of the oldest row, which lets most calls of `#prune` skip their query. */
  #oldest = -Infinity;
  /** Whether the head has totals that no row has yet. */
  #hasNewTotals = false;

  constructor(tables: LazyTables, empty: boolean) {
    this.#tables = tables;
    this.#keys = new KeyIndex(tables, this);
    if (empty) this.#head = { seq: 0, clock: 0, lastFact: 0, lastEvent: 0, indexed: 0, totals: null };
  }

  get head(): LogHead {
    this.#head ??= selectHead.first(this.#tables) as LogHead;
    return this.#head;
  }

  get totals(): Totals {
    const { totals } = this.head;
    return totals === null ? { usage: NO_USAGE } : (JSON.parse(totals) as Totals);
  }

  /** They go into the next row. If the transaction adds none, `flush` puts them into the newest. */
  set totals(totals: Totals) {
    this.head.totals = JSON.stringify(totals);
    this.#hasNewTotals = true;
  }

  get weight(): number {
    return this.#keys.weight;
  }

  dropCache(): void {
    this.#keys.dropCache();
  }

  withKey(key: string): LogRow | undefined {
    return this.#keys.find(key);
  }

  at(seq: number): LogRow | undefined {
    return selectBySeq.first(this.#tables, { seq });
  }

  readFrom(seq: number, limit: number): LogRow[] {
    return selectFrom.all(this.#tables, { seq, limit });
  }

  /** Reads the cycles before `seq`, newest first. It skips the rows that a deletion has left with only their key. */
  tracedBefore(seq: number, limit: number): Generator<LogRow> {
    return selectTraced.each(this.#tables, { seq, limit });
  }

  /** Writes the next row. Now and then it also prunes rows from before `keepFrom`, and gives them, oldest first. */
  append(at: number, key: string | null, trace: string | null, keepFrom: number): PrunedRow[] {
    const { head } = this;
    this.#keys.beforeAppend();
    head.seq++;
    insertRow(this.#tables, { ...head, at, key, trace });
    this.#hasNewTotals = false;
    if (key !== null) this.#keys.add(key, head.seq);
    return head.seq % PRUNE_EVERY === 0 ? this.#prune(keepFrom) : [];
  }

  /** Writes what the transaction has left in memory. */
  flush(): void {
    if (this.#hasNewTotals) updateTotals(this.#tables, this.head);
    this.#hasNewTotals = false;
    this.#keys.flush();
  }

  addEvent(event: Omit<AgentEvent, "seq">, { cycle, firing }: Cause): AgentEvent {
    const seq = ++this.head.lastEvent;
    const data = storedJson(event.data, "An event");
    const audience = JSON.stringify(event.audience);
    insertEvent(this.#tables, { ...event, seq, cycle, firing, data, audience });
    return { seq, ...event };
  }

  eventsAfter(after: number, limit: number): Generator<EventRow> {
    return selectEvents.each(this.#tables, { after, limit });
  }

  /** Gives the first events of a cycle that emitted `count` of them. */
  readEventsOf({ lastEvent }: LogRow, count: number, limit: number = count): EventRow[] {
    return count > 0 ? [...this.eventsAfter(lastEvent - count, Math.min(count, limit))] : [];
  }

  /** Erases the events and traces. The dedupe keys stay, so that a redelivery is still recognised. */
  eraseContent(): void {
    deleteEvents(this.#tables, this.head);
    this.head.totals = null;
    deleteUnkeyed(this.#tables);
    blankTraces(this.#tables);
  }

  /** Gives the rows whose trace or key has one of these texts in it. The caller may change them as it goes. */
  withClue(clues: readonly string[], first = 0, last = Number.MAX_SAFE_INTEGER): Generator<LogRow> {
    return inPages((row, limit) =>
      selectWithClue.each(this.#tables, { ...cluesOf(clues), first: row ? row.seq + 1 : first, last, limit }),
    );
  }

  eventsWithClue(clues: readonly string[], first = 0, last = Number.MAX_SAFE_INTEGER): Generator<EventRow> {
    return inPages((row, limit) =>
      selectEventsWithClue.each(this.#tables, {
        ...cluesOf(clues),
        first: row ? row.seq + 1 : first,
        last,
        limit,
      }),
    );
  }

  /** Gives a row another key or trace. The index forgets the old key, whose hash might tell of a person. */
  rewrite({ seq, key: before }: LogRow, { key, trace }: Pick<LogRow, "key" | "trace">): void {
    updateRow(this.#tables, { seq, key, trace });
    if (key !== before) this.#keys.replace(seq, before, key);
  }

  /** Removes the hashes that the index still has of the keys of pruned rows. It reads the whole index. */
  dropExpiredKeys(): void {
    this.#keys.dropExpired();
  }

  rewriteEvent(seq: number, data: unknown): void {
    updateData(this.#tables, { seq, data: JSON.stringify(data) });
  }

  retypeEvents(type: string, to: string): void {
    updateType(this.#tables, { type, to });
  }

  /** Blanks a range of events. Their rows stay, so the feed has no gap. */
  eraseEvents(first: number, last: number = first): void {
    blankEvents(this.#tables, { first, last });
  }

  #prune(keepFrom: number): PrunedRow[] {
    if (this.#oldest >= keepFrom) return [];
    this.#oldest = selectOldest.first(this.#tables, { limit: 1 })?.at ?? -Infinity;
    if (this.#oldest >= keepFrom) return [];
    const rows = selectOldest.all(this.#tables, { limit: MAX_PRUNED });
    const kept = rows.findIndex(({ at }) => at >= keepFrom);
    const pruned = kept < 0 ? rows : rows.slice(0, kept);
    const last = pruned.at(-1);
    if (!last) return [];
    deleteThrough(this.#tables, last);
    deleteEvents(this.#tables, last);
    return pruned;
  }
}
