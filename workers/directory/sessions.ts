import { and, desc, eq, gt, type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import type { Address } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { tombstoneName } from "../../shared/base/pseudonyms.ts";
import type {
  ArchiveContents,
  SessionHead,
  SessionStamp,
  SessionWrite,
  Snapshot,
} from "../../shared/chat/state/snapshot.ts";
import { inEachDatabase, locateSession, withMainDatabase } from "./archives.ts";
import { compareStored, type Database, withDatabase } from "./database.ts";
import { prepareDatabases } from "./known-databases.ts";
import { selectPeople } from "./memories.ts";
import { agents, sessions, turns } from "./schema.ts";

type Statement = BatchItem<"sqlite">;
type Table = typeof sessions | typeof turns;

const NAMES_PER_READ = 5000;
const TURNS_PER_READ = 2000;

export const rowsOf = (table: Table, { space, type, id }: Address, name?: string): SQL | undefined =>
  and(
    eq(table.space, space),
    eq(table.type, type),
    eq(table.id, id),
    name === undefined ? undefined : eq(table.name, name),
  );

export const isNotDeleted = sql`${sessions.head} is not null`;

/**
 * Writes a session's row, unless D1 has a later revision or the agent has been deleted since. Writes can arrive out of
 * order. A null head marks the session as deleted.
 */
function upsertHead(
  db: Database,
  env: Env,
  { space, type, id }: Address,
  write: SessionStamp & Partial<SessionWrite>,
): Statement {
  const {
    name,
    incarnation,
    revision,
    owner = "",
    flow = null,
    question = null,
    pending,
    updatedAt = 0,
    head = null,
  } = write;
  const agentIsGone = sql`select 1 from ${agents} where space = ${space} and type = ${type} and id in (${id}, ${tombstoneName(env, id)}) and (incarnation, deleted) > (${incarnation}, 0)`;
  const sessionIsGone = sql`select 1 from ${sessions} where ${rowsOf(sessions, { space, type, id }, tombstoneName(env, name))} and (incarnation, revision) > (${incarnation}, ${revision})`;
  const values = [
    space,
    type,
    id,
    name,
    incarnation,
    revision,
    owner,
    flow,
    question,
    pending ? 1 : 0,
    updatedAt,
    head,
  ];
  const excluded = (column: string): SQL => sql.raw(`excluded.${column}`);
  const set = Object.fromEntries(
    ["incarnation", "revision", "owner", "flow", "question", "pending", "head"].map((column) => [
      column,
      excluded(column),
    ]),
  );
  return db
    .insert(sessions)
    .select(
      sql`select ${sql.join(
        values.map((value) => sql`${value}`),
        sql`, `,
      )} where not exists (${agentIsGone}) and not exists (${sessionIsGone})`,
    )
    .onConflictDoUpdate({
      target: [sessions.space, sessions.type, sessions.id, sessions.name],
      set: { ...set, updatedAt: excluded("updated_at") },
      setWhere: sql`(${sessions.incarnation}, ${sessions.revision}) <= (excluded.incarnation, excluded.revision)`,
    });
}

/** An SQL condition that is true if the session's row holds this write, and not a later one. */
const isCurrentWrite = (address: Address, { name, incarnation, revision }: SessionStamp): SQL =>
  sql`exists (select 1 from ${sessions} where ${and(rowsOf(sessions, address, name), eq(sessions.incarnation, incarnation), eq(sessions.revision, revision))})`;

/**
 * Deletes a transcript that is being replaced. It must run before the head is written, and acts only if the stored head
 * is older. A long transcript takes several writes with one revision, and a repeat of the first must not delete the
 * turns of the others.
 */
function deleteTurns(
  db: Database,
  address: Address,
  { name, incarnation, revision }: SessionStamp,
): Statement {
  const isOlder = sql`(${sessions.incarnation}, ${sessions.revision}) < (${incarnation}, ${revision})`;
  const replaced = sql`exists (select 1 from ${sessions} where ${and(rowsOf(sessions, address, name), isOlder)})`;
  return db.delete(turns).where(and(rowsOf(turns, address, name), replaced));
}

export function writeSession(db: Database, env: Env, address: Address, write: SessionWrite): Statement[] {
  const { space, type, id } = address;
  const statements = [
    ...(write.replace ? [deleteTurns(db, address, write)] : []),
    upsertHead(db, env, address, write),
  ];
  if (write.turns.length === 0) return statements;
  // One parameter carries all the turns, since a statement may bind only a hundred.
  const rows = sql`select ${space}, ${type}, ${id}, ${write.name}, ${write.incarnation}, value ->> 'id', value -> 'content' from json_each(${JSON.stringify(write.turns)}) where ${isCurrentWrite(address, write)}`;
  const target = [turns.space, turns.type, turns.id, turns.name, turns.incarnation, turns.turn];
  return [
    ...statements,
    db
      .insert(turns)
      .select(rows)
      .onConflictDoUpdate({ target, set: { content: sql`excluded.content` } }),
  ];
}

/** Deletes a session, and leaves a tombstone under a hash of its name, which may be a person's. */
export const forgetSession = (db: Database, env: Env, address: Address, stamp: SessionStamp): Statement[] => [
  deleteTurns(db, address, stamp),
  db
    .delete(sessions)
    .where(
      and(
        rowsOf(sessions, address, stamp.name),
        sql`(${sessions.incarnation}, ${sessions.revision}) <= (${stamp.incarnation}, ${stamp.revision})`,
      ),
    ),
  upsertHead(db, env, address, { ...stamp, name: tombstoneName(env, stamp.name) }),
];

export const removeSessionsOf = (db: Database, address: Address, incarnation: number): Statement[] =>
  [sessions, turns].map((table) =>
    db.delete(table).where(and(rowsOf(table, address), sql`${table.incarnation} <= ${incarnation}`)),
  );

/** Lists an agent's sessions and the people whose memory D1 has. It is one round trip, unless there are thousands. */
export async function archiveContents(env: Env, address: Address): Promise<ArchiveContents> {
  const [all] = await Promise.all([
    inEachDatabase(env, (one) => readContents(one, address)),
    prepareDatabases(env).catch(async (error) => {
      // An agent that the directory has never listed has nothing in a missing database, so new people are served.
      if (await isListed(env, address)) throw error;
    }),
  ]);
  const found = all.flatMap(({ sessions }) => sessions).sort((a, b) => a.updatedAt - b.updatedAt);
  return {
    sessions: [...new Map(found.map((session) => [session.name, session])).values()].sort((a, b) =>
      compareStored(a.name, b.name),
    ),
    people: all.flatMap(({ people }) => people),
  };
}

async function isListed(env: Env, { space, type, id }: Address): Promise<boolean> {
  const own = and(
    eq(agents.space, space),
    eq(agents.type, type),
    eq(agents.id, id),
    eq(agents.deleted, false),
  );
  return (await withDatabase(env, (db) => db.select({ id: agents.id }).from(agents).where(own))).length > 0;
}

async function readContents(env: Env, address: Address): Promise<ArchiveContents> {
  const { name, pending, owner, updatedAt } = sessions;
  const contents: ArchiveContents = { sessions: [], people: [] };
  for (let read = NAMES_PER_READ; read === NAMES_PER_READ; ) {
    const where = and(
      rowsOf(sessions, address),
      gt(name, contents.sessions.at(-1)?.name ?? ""),
      isNotDeleted,
    );
    const [names, people] = await withDatabase(env, (db) =>
      db.batch([
        db
          .select({ name, pending, owner, updatedAt })
          .from(sessions)
          .where(where)
          .orderBy(name)
          .limit(NAMES_PER_READ),
        selectPeople(db, address, contents.people.at(-1) ?? "", NAMES_PER_READ),
      ]),
    );
    read = Math.max(names.length, people.length);
    contents.sessions.push(...names);
    contents.people.push(...people.map(({ user }) => user));
  }
  return contents;
}

async function locate(env: Env, address: Address, name: string): Promise<Env> {
  await prepareDatabases(env);
  return withMainDatabase(env, await locateSession(env, address, name));
}

export const archivedHead = async (
  env: Env,
  address: Address,
  name: string,
): Promise<SessionHead | undefined> => readHead(await locate(env, address, name), address, name);

async function readHead(env: Env, address: Address, name: string): Promise<SessionHead | undefined> {
  const [row] = await withDatabase(env, (db) =>
    db
      .select({ head: sessions.head })
      .from(sessions)
      .where(rowsOf(sessions, address, name)),
  );
  return row?.head ? (JSON.parse(row.head) as SessionHead) : undefined;
}

const NEWEST_FIRST = [desc(turns.incarnation), desc(turns.turn)];

/**
 * Counts how many of the latest turns fit the limits for a restore. A transcript in D1 can outgrow an object's memory.
 */
async function restorableTurns(env: Env, ofSession: SQL | undefined): Promise<number> {
  const sizes = await withDatabase(env, (db) =>
    db
      .select({ size: sql<number>`length(${turns.content})` })
      .from(turns)
      .where(ofSession)
      .orderBy(...NEWEST_FIRST)
      .limit(LIMITS.restoredTurns),
  );
  let [count, total] = [0, 0];
  for (const { size } of sizes) {
    total += size;
    if (total <= LIMITS.session) count++;
  }
  return count;
}

export async function archivedSession(
  app: Env,
  address: Address,
  name: string,
): Promise<Snapshot | undefined> {
  const env = await locate(app, address, name);
  const head = await readHead(env, address, name);
  if (!head) return undefined;
  const ofSession = rowsOf(turns, address, name);
  const contents: Snapshot["turns"] = [];
  const archivedIds: number[] = [];
  let older: SQL | undefined;
  for (let left = await restorableTurns(env, ofSession); left > 0; left -= TURNS_PER_READ) {
    const page = await withDatabase(env, (db) =>
      db
        .select({ incarnation: turns.incarnation, turn: turns.turn, content: turns.content })
        .from(turns)
        .where(and(ofSession, older))
        .orderBy(...NEWEST_FIRST)
        .limit(Math.min(left, TURNS_PER_READ)),
    );
    const last = page.at(-1);
    if (!last) break;
    for (const { content } of page) contents.push(JSON.parse(content));
    archivedIds.push(...page.map(({ turn }) => turn));
    older = sql`(${turns.incarnation}, ${turns.turn}) < (${last.incarnation}, ${last.turn})`;
  }
  return { name, ...head, turns: contents.reverse(), archivedIds: archivedIds.reverse() };
}
