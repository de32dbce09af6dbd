// Reads and writes the `sessions` and `turns` tables. `sessionsIn` and `turnsIn` give them for an agent's store.

import { and, asc, desc, eq, gt, lt, sql } from "drizzle-orm";
import { chunksOf, LastRow, takeWithinLimit } from "../../base/collections.ts";
import { storedJson } from "../../base/json.ts";
import type { LazyTables } from "../../core/store/statement.ts";
import {
  inPages,
  LIMIT,
  param,
  params,
  ROWS_IN_PAGE,
  read,
  rowCounter,
  write,
} from "../../core/store/statement.ts";
import type { Store } from "../../core/store/store.ts";
import { sessions, turns } from "./schema.ts";
import type { Session, Turn } from "./state.ts";

const theSession = eq(sessions.name, param("name"));

const selectOne = read(sessions, (db) => db.select().from(sessions).where(theSession));
const selectNames = read(sessions, (db) =>
  db
    .select({ name: sessions.name })
    .from(sessions)
    .where(gt(sessions.name, param("name")))
    .orderBy(sessions.name)
    .limit(LIMIT),
);
const selectOwned = read(sessions, (db) =>
  db
    .select({ name: sessions.name })
    .from(sessions)
    .where(sql`state ->> 'owner' = ${param("owner")}`),
);
const upsertOne = write(sessions, (db) =>
  db
    .insert(sessions)
    .values(params("name", "state", "marks"))
    .onConflictDoUpdate({ target: sessions.name, set: params("state", "marks") }),
);
const deleteOne = write(sessions, (db) => db.delete(sessions).where(theSession));

/**
 * Sessions are changed in place during a transaction. The store calls `begin` at its start, and `flush` at its end
 * to write them.
 */
class SessionTable {
  readonly #storage: LazyTables;
  readonly #last = new LastRow<typeof sessions.$inferSelect>(({ state }) => state.length);
  /** The sessions that this transaction has changed. Each is written once, when it ends. */
  readonly #changed = new Map<string, Session>();
  /** The sessions that this transaction has read. If it got two copies of one, a change to either could undo the other's. */
  #read: Map<string, Session> | undefined;

  constructor(storage: LazyTables) {
    this.#storage = storage;
  }

  begin(): void {
    this.#read = new Map();
  }

  get(name: string): Session | undefined {
    const known = this.#changed.get(name) ?? this.#read?.get(name);
    if (known) return known;
    const row = this.#last.get(name, () => selectOne.first(this.#storage, { name }));
    const session = row && { name, state: JSON.parse(row.state), marks: JSON.parse(row.marks) };
    if (session) this.#read?.set(name, session);
    return session;
  }

  namesAfter(name: string, limit: number): string[] {
    return selectNames.all(this.#storage, { name, limit }).map((row) => row.name);
  }

  /** Gives the names of a user's sessions. No index covers the owner, so it scans the table. */
  namesOf(owner: string): string[] {
    const stored = selectOwned.all(this.#storage, { owner }).map(({ name }) => name);
    const changed = [...this.#changed.values()].flatMap(({ name, state }) =>
      state.owner === owner ? name : [],
    );
    return [...new Set([...stored, ...changed])];
  }

  put(session: Session): void {
    this.#changed.set(session.name, session);
  }

  /** Leaves a session's row as it is, if nothing has changed but its time and revision. */
  undoTouch({ name, state, marks }: Session): void {
    const row = this.#last.get(name, () => selectOne.first(this.#storage, { name }));
    if (!row) return;
    const { updatedAt } = JSON.parse(row.state) as Session["state"];
    const { revision } = JSON.parse(row.marks) as Session["marks"];
    const isSame =
      JSON.stringify({ ...state, updatedAt }) === row.state &&
      JSON.stringify({ ...marks, revision }) === row.marks;
    if (isSame) this.#changed.delete(name);
  }

  remove(name: string): void {
    this.#changed.delete(name);
    this.#read?.delete(name);
    deleteOne(this.#storage, { name });
    this.#last.forget();
  }

  get unflushed(): number {
    return this.#changed.size;
  }

  flush(): void {
    for (const { name, state, marks } of this.#changed.values()) {
      const row = { name, state: storedJson(state, "A session"), marks: JSON.stringify(marks) };
      upsertOne(this.#storage, row);
      this.#last.set(name, row);
    }
    this.#changed.clear();
    this.#read = undefined;
  }
}

const sessionTable = (tables: LazyTables): SessionTable => new SessionTable(tables);

export function sessionsIn(store: Store): SessionTable;
export function sessionsIn(store: Store | undefined): SessionTable | undefined;
export function sessionsIn(store: Store | undefined): SessionTable | undefined {
  return store?.parts.get(sessionTable);
}

export const countSessions = rowCounter(sessions);

type TurnRow = typeof turns.$inferSelect;

/** A bound below the id of every turn. It is not 0, since loaded and restored turns have negative ids. */
export const BEFORE_ALL = -Number.MAX_SAFE_INTEGER;
export const AFTER_ALL = Number.MAX_SAFE_INTEGER;
/** The ids below this one stand for moments, and are those of loaded and restored turns. */
export const IMPORTED_END = -(2 ** 31);

/** A place among a user's turns. Turns of different sessions can have the same id. */
export type TurnPlace = readonly [id: number, session: string];

const inSession = eq(turns.session, param("session"));

const selectTurn = read(turns, (db) =>
  db
    .select()
    .from(turns)
    .where(and(inSession, eq(turns.id, param("id")))),
);
// A cross join makes SQLite look each place up, in the order of the list.
const selectAtPlaces = read(turns, (db) =>
  db
    .select({
      session: turns.session,
      id: turns.id,
      user: turns.user,
      status: turns.status,
      content: turns.content,
    })
    .from(sql`json_each(${param("places")}) as place`)
    .crossJoin(turns)
    .where(and(eq(turns.session, sql`place.value ->> 1`), eq(turns.id, sql`place.value ->> 0`))),
);
// The status is written out, since SQLite cannot prove that a parameter fits the partial index.
const isRemembered = and(eq(turns.user, param("user")), sql`status = 'done'`);
const isBetween = sql`id between ${param("from")} and ${param("to")} and (id, session) > (${param("from")}, ${param("fromSession")}) and (id, session) < (${param("to")}, ${param("toSession")})`;
const selectBetween = (direction: typeof asc) =>
  read(turns, (db) =>
    db
      .select()
      .from(turns)
      .where(and(isRemembered, isBetween))
      .orderBy(direction(turns.id), direction(turns.session))
      .limit(LIMIT),
  );
const SELECT_BETWEEN = { oldest: selectBetween(asc), newest: selectBetween(desc) };
const selectPlace = read(turns, (db) =>
  db
    .select({ id: turns.id, session: turns.session })
    .from(turns)
    .where(isRemembered)
    .orderBy(desc(turns.id), desc(turns.session))
    .limit(1)
    .offset(sql.placeholder("later")),
);
const selectUsers = read(turns, (db) => db.selectDistinct({ user: turns.user }).from(turns).where(inSession));
const selectBefore = read(turns, (db) =>
  db
    .select()
    .from(turns)
    .where(and(inSession, lt(turns.id, param("id"))))
    .orderBy(desc(turns.id))
    .limit(LIMIT),
);
const selectAfter = read(turns, (db) =>
  db
    .select()
    .from(turns)
    .where(and(inSession, gt(turns.id, param("id"))))
    .orderBy(turns.id)
    .limit(LIMIT),
);
const upsertTurn = write(turns, (db) =>
  db
    .insert(turns)
    .values(params("session", "id", "user", "status", "content"))
    .onConflictDoUpdate({
      target: [turns.session, turns.id],
      set: { status: sql`excluded.status`, content: sql`excluded.content` },
    }),
);
const deleteSession = write(turns, (db) => db.delete(turns).where(inSession));
const deleteTurn = write(turns, (db) => db.delete(turns).where(and(inSession, eq(turns.id, param("id")))));
const deleteUser = write(turns, (db) =>
  db.delete(turns).where(and(inSession, eq(turns.user, param("user")))),
);

function turnOf({ session, id, user, status, content }: TurnRow): Turn {
  const turn = JSON.parse(content);
  turn.session = session;
  turn.id = id;
  turn.user = user;
  turn.status = status;
  return turn;
}

const latestOf = (newestFirst: Iterable<TurnRow>): Turn[] =>
  takeWithinLimit(newestFirst, ({ content }) => content.length)
    .map(turnOf)
    .reverse();

/** The transcripts of all sessions. Lists are oldest first, and very long turns can make one shorter than its limit. */
export class TurnTable {
  readonly #storage: LazyTables;
  readonly #last = new LastRow<TurnRow>(({ content }) => content.length);

  constructor(storage: LazyTables) {
    this.#storage = storage;
  }

  get(session: string, id: number): Turn | undefined {
    const row = this.#last.get(`${id} ${session}`, () => selectTurn.first(this.#storage, { session, id }));
    return row && turnOf(row);
  }

  /** The turns at these places, in their order. They are read a page at a time, and only as they are taken. */
  *at(places: readonly TurnPlace[]): Generator<Turn> {
    for (const page of chunksOf(places, ROWS_IN_PAGE))
      for (const row of selectAtPlaces.all(this.#storage, { places: JSON.stringify(page) }))
        yield turnOf(row);
  }

  /** A user's finished turns in all sessions that lie between two places, read lazily from one end. */
  *between(
    user: string,
    [from, fromSession]: TurnPlace,
    [to, toSession]: TurnPlace,
    order: "newest" | "oldest",
    limit: number,
  ): Generator<Turn> {
    for (const row of SELECT_BETWEEN[order].each(this.#storage, {
      user,
      from,
      fromSession,
      to,
      toSession,
      limit,
    }))
      yield turnOf(row);
  }

  /** The place of the user's finished turn that has this many later ones, if there is one. */
  placeOf(user: string, later: number): TurnPlace | undefined {
    const row = selectPlace.first(this.#storage, { user, later });
    return row && [row.id, row.session];
  }

  usersIn(session: string): string[] {
    return selectUsers.all(this.#storage, { session }).map(({ user }) => user);
  }

  before(session: string, id: number, limit: number): Turn[] {
    return latestOf(selectBefore.each(this.#storage, { session, id, limit }));
  }

  *after(session: string, id: number, limit: number): Generator<Turn & { size: number }> {
    for (const row of selectAfter.each(this.#storage, { session, id, limit }))
      yield { ...turnOf(row), size: row.content.length };
  }

  /** Reads a whole transcript a page at a time, so that the caller may write or wait as it goes. */
  allIn(session: string): Generator<Turn> {
    return inPages<Turn>((last, limit) =>
      selectAfter.each(this.#storage, { session, id: last?.id ?? BEFORE_ALL, limit }).map(turnOf),
    );
  }

  /** As `before`, but newest first and read lazily. */
  *backFrom(session: string, id: number, limit: number): Generator<Turn & { size: number }> {
    for (const row of selectBefore.each(this.#storage, { session, id, limit }))
      yield { ...turnOf(row), size: row.content.length };
  }

  save({ session, id, user, status, ...content }: Turn): void {
    const row = { session, id, user, status, content: storedJson(content, "A turn") };
    upsertTurn(this.#storage, row);
    this.#last.set(`${id} ${session}`, row);
  }

  remove({ session, id }: Turn): void {
    deleteTurn(this.#storage, { session, id });
    this.#last.forget();
  }

  removeUser(session: string, user: string): void {
    deleteUser(this.#storage, { session, user });
    this.#last.forget();
  }

  removeSession(session: string): void {
    deleteSession(this.#storage, { session });
    this.#last.forget();
  }
}

const turnTable = (tables: LazyTables): TurnTable => new TurnTable(tables);

export const turnsIn = (store: Store): TurnTable => store.parts.get(turnTable);
