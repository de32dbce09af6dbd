// Finds rows of the log by their dedupe keys. An SQL index would cost a billed row for each key. So the newest keys are
// read from the log's tail, and the others join an index that holds the hashes of a few hundred keys in each row. A
// batch of keys is added to that for about a third of a row each.
import { and, desc, eq, gt, isNotNull, lte, sql } from "drizzle-orm";
import { hashFraction } from "../../base/hash.ts";
import { log, logKeys } from "./schema.ts";
import { inPages, type LazyTables, LIMIT, param, params, read, write } from "./statement.ts";

/** A bucket is split above this many characters, so that it fits in one page of the database. */
const MAX_BUCKET = 3900;
/** A bucket that has shrunk below this many characters joins the one before it. */
const MIN_BUCKET = MAX_BUCKET / 8;
/** Each hash has this many places, so that a bucket can be split even if someone has chosen keys that all collide. */
const PLACES = 2 ** 20;
/**
 * The tail joins the index when it has this share of the log's rows, within these bounds. That is about three rows for
 * each bucket, and a longer tail would cost a cold object more to read.
 */
const TAIL = { share: 1 / 80, least: 32, most: 1024 };
/** One cycle indexes at most this many rows. Only a log from before there was an index has more in its tail. */
const MAX_INDEXED = 8192;
/** Roughly what a key of the tail takes in memory. */
const KEY_WEIGHT = 160;

type LogRow = typeof log.$inferSelect;
type Bucket = typeof logKeys.$inferSelect;

/** An entry is a key's hash and the number of its row in the log, both in base 36, as in "1x8k2pq:7f". */
type Entry = string;

const hashOf = (key: string): number => hashFraction(key) * 2 ** 32;
const seqOf = (entry: Entry): number => Number.parseInt(entry.slice(entry.indexOf(":") + 1), 36);
const placeOf = (entry: Entry): number => Number.parseInt(entry, 36) * PLACES + (seqOf(entry) % PLACES);

export const indexEntry = (key: string, seq: number): Entry =>
  `${hashOf(key).toString(36)}:${seq.toString(36)}`;

const selectCovering = read(logKeys, (db) =>
  db
    .select()
    .from(logKeys)
    .where(lte(logKeys.start, param("place")))
    .orderBy(desc(logKeys.start))
    .limit(1),
);
const selectBuckets = read(logKeys, (db) =>
  db
    .select()
    .from(logKeys)
    .where(gt(logKeys.start, param("start")))
    .orderBy(logKeys.start)
    .limit(LIMIT),
);
const upsertBucket = write(logKeys, (db) =>
  db
    .insert(logKeys)
    .values(params("start", "entries"))
    .onConflictDoUpdate({ target: logKeys.start, set: { entries: sql`excluded.entries` } }),
);
const deleteBucket = write(logKeys, (db) => db.delete(logKeys).where(eq(logKeys.start, param("start"))));

const inTail = and(gt(log.seq, param("indexed")), lte(log.seq, param("through")));
const selectTailKeys = read(log, (db) =>
  db
    .select({ key: sql<string>`${log.key}`, seq: log.seq })
    .from(log)
    .where(and(inTail, isNotNull(log.key))),
);
const selectInTail = read(log, (db) =>
  db
    .select()
    .from(log)
    .where(and(inTail, eq(log.key, param("key")))),
);
const selectOldestSeq = read(log, (db) => db.select({ seq: log.seq }).from(log).orderBy(log.seq).limit(1));

/** Gives the numbers of the rows that may have this key. Such a row may also have expired, or have another key. */
export function* readCandidates(tables: LazyTables, key: string): Generator<number> {
  const hash = hashOf(key);
  const prefix = ` ${hash.toString(36)}:`;
  for (let place = (hash + 1) * PLACES - 1; place >= hash * PLACES; ) {
    const { start, entries } = selectCovering.first(tables, { place }) ?? { start: 0, entries: "" };
    for (let at = entries.indexOf(prefix); at >= 0; at = entries.indexOf(prefix, at + 1))
      yield Number.parseInt(entries.slice(at + prefix.length), 36);
    place = start - 1;
  }
}

/** Writes a bucket, as several if it is too large. Entries keep their order, so the oldest stay first. */
function writeBucket(tables: LazyTables, start: number, entries: string): void {
  const list = entries.length > MAX_BUCKET ? entries.slice(1).split(" ") : [];
  const places = list.map(placeOf);
  const middle = places.toSorted((a, b) => a - b)[list.length >> 1] ?? start;
  if (places.every((place) => place >= middle)) upsertBucket(tables, { start, entries });
  else {
    writeBucket(tables, start, textOf(list.filter((_, at) => (places[at] as number) < middle)));
    writeBucket(tables, middle, textOf(list.filter((_, at) => (places[at] as number) >= middle)));
  }
}

const textOf = (entries: readonly Entry[]): string => entries.map((entry) => ` ${entry}`).join("");

/**
 * Adds and removes entries, and writes each bucket once. The buckets that it touches also lose their entries for rows
 * before `oldest`, so pruning the log costs no writes here.
 */
export function changeIndex(
  tables: LazyTables,
  { added, removed }: { added: readonly Entry[]; removed: ReadonlySet<Entry> },
  oldest: number,
): void {
  const isKept = (entry: Entry): boolean => seqOf(entry) >= oldest && !removed.has(entry);
  const changes = [...added, ...removed].map((entry) => ({ entry, place: placeOf(entry) }));
  changes.sort((a, b) => a.place - b.place);
  // These are the entries of a bucket that was too small. The one before it now covers their places.
  let orphans = "";
  for (let place = changes.at(-1)?.place; place !== undefined; ) {
    const { start, entries: stored } = selectCovering.first(tables, { place }) ?? { start: 0, entries: "" };
    const own = changes.splice(changes.findLastIndex((change) => change.place < start) + 1);
    const isCurrent = removed.size === 0 && !(seqOf(stored) < oldest);
    const kept = isCurrent ? stored : textOf(stored.split(" ").slice(1).filter(isKept));
    const entries = kept + orphans + textOf(own.map(({ entry }) => entry).filter(isKept));
    const isMerged = start > 0 && entries.length < MIN_BUCKET;
    if (isMerged) deleteBucket(tables, { start });
    else writeBucket(tables, start, entries);
    orphans = isMerged ? entries : "";
    place = orphans ? start - 1 : changes.at(-1)?.place;
  }
}

/** What the index needs of its log. The head's `indexed` is the index's to move, and is stored with the next row. */
interface IndexedLog {
  readonly head: { readonly seq: number; indexed: number };
  at(seq: number): LogRow | undefined;
}

/** The keys of one log, in its tail and in the index. */
export class KeyIndex {
  readonly #tables: LazyTables;
  readonly #log: IndexedLog;
  /** The rows of the tail by their keys, once they have been read. */
  #tail: Map<string, number> | undefined;
  /** What this transaction has yet to change in the index. */
  #rekeyed: { added: Entry[]; removed: Set<Entry> } | undefined;

  constructor(tables: LazyTables, log: IndexedLog) {
    this.#tables = tables;
    this.#log = log;
  }

  get weight(): number {
    return (this.#tail?.size ?? 0) * KEY_WEIGHT;
  }

  dropCache(): void {
    this.#tail = undefined;
  }

  find(key: string): LogRow | undefined {
    const recent = this.#findInTail(key);
    if (recent || this.#log.head.indexed === 0) return recent;
    this.flush();
    for (const seq of readCandidates(this.#tables, key)) {
      const row = this.#log.at(seq);
      if (row?.key === key) return row;
    }
    return undefined;
  }

  /** Moves the tail's keys into the index, if there are enough of them for a log of this length. */
  beforeAppend(): void {
    const { head } = this.#log;
    const length = head.seq - head.indexed;
    if (length < TAIL.most && (length === 0 || length % TAIL.least !== 0)) return;
    const oldest = this.#readOldestSeq();
    if (length < Math.min(TAIL.most, (head.seq - oldest) * TAIL.share)) return;
    const indexed = Math.max(head.indexed, oldest - 1);
    const through = Math.min(head.seq, indexed + MAX_INDEXED);
    const added = selectTailKeys
      .all(this.#tables, { indexed, through })
      .map(({ key, seq }) => indexEntry(key, seq));
    changeIndex(this.#tables, { added, removed: new Set() }, oldest);
    head.indexed = through;
    this.#tail = through === head.seq ? new Map() : undefined;
  }

  /** Notes the key of the row that has just been appended. */
  add(key: string, seq: number): void {
    this.#tail?.set(key, seq);
  }

  /** Notes that a row has got another key. */
  replace(seq: number, before: string | null, key: string | null): void {
    this.#tail = undefined;
    if (seq > this.#log.head.indexed) return;
    this.#rekeyed ??= { added: [], removed: new Set() };
    if (before !== null) this.#rekeyed.removed.add(indexEntry(before, seq));
    if (key !== null) this.#rekeyed.added.push(indexEntry(key, seq));
  }

  /** Has `flush` write the buckets that have entries for pruned rows. */
  dropExpired(): void {
    const oldest = this.#readOldestSeq();
    const buckets = inPages<Bucket>((last, limit) =>
      selectBuckets.each(this.#tables, { start: last?.start ?? -1, limit }),
    );
    for (const { entries } of buckets) {
      // Removing one is enough, since a bucket that is written loses the others too.
      const expired = entries.split(" ").find((entry) => seqOf(entry) < oldest);
      if (expired === undefined) continue;
      this.#rekeyed ??= { added: [], removed: new Set() };
      this.#rekeyed.removed.add(expired);
    }
  }

  /** Writes the changes that this transaction has noted. */
  flush(): void {
    if (this.#rekeyed) changeIndex(this.#tables, this.#rekeyed, this.#readOldestSeq());
    this.#rekeyed = undefined;
  }

  #findInTail(key: string): LogRow | undefined {
    const { seq: through, indexed } = this.#log.head;
    if (through - indexed > TAIL.most) return selectInTail.first(this.#tables, { indexed, through, key });
    this.#tail ??= new Map(
      selectTailKeys.all(this.#tables, { indexed, through }).map(({ key, seq }) => [key, seq]),
    );
    const seq = this.#tail.get(key);
    return seq === undefined ? undefined : this.#log.at(seq);
  }

  #readOldestSeq(): number {
    return selectOldestSeq.first(this.#tables)?.seq ?? this.#log.head.seq;
  }
}
