// Finds and erases a person in D1. Agents erase their own copies, so this is for what an object has lost or never had.

import type { SQL, SQLWrapper } from "drizzle-orm";
import { and, eq, inArray, isNull, or, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import type { Address, AgentPath } from "../../shared/base/address.ts";
import { addressAt, pathOf } from "../../shared/base/address.ts";
import { chunksOf } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { INTERACTOR_CONNECTION } from "../../shared/characters/registered.ts";
import { contactOf } from "../../shared/chat/state/message.ts";
import { newState } from "../../shared/chat/state/state.ts";
import {
  isUnmistakable,
  isWordLike,
  PersonMatcher,
  personFields,
  recipientOf,
} from "../../shared/core/agent/person.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { Holder } from "../../shared/privacy/export.ts";
import { surroundingsOf } from "../bindings.ts";
import type { Visit } from "../queue/messages.ts";
import { eraseListed, unindexLost } from "./agents.ts";
import { inEachDatabase } from "./archives.ts";
import { digestOf } from "./connections.ts";
import { withDatabase } from "./database.ts";
import { eraseFromHeads, eraseFromTurns } from "./erase-from-flows.ts";
import { checkDatabases } from "./known-databases.ts";
import { removeLinksOf } from "./links.ts";
import { agents, connections, deadLetters, holds, memories, registry, sessions, turns } from "./schema.ts";
import { rowsOf } from "./sessions.ts";

type OfAgent = typeof sessions | typeof turns | typeof memories | typeof holds;

function inRange(table: OfAgent, space: string, first: AgentPath, last: AgentPath): SQL | undefined {
  const [from, to] = [addressAt(space, first), addressAt(space, last)];
  const place = sql`(${table.type}, ${table.id})`;
  return and(
    eq(table.space, space),
    sql`${place} >= (${from.type}, ${from.id}) and ${place} <= (${to.type}, ${to.id})`,
  );
}

const withClue = (column: SQLWrapper, { clues }: PersonMatcher): SQL | undefined =>
  or(...clues.map((clue) => sql`instr(${column}, ${clue})`));

const writerOfTurn = sql`${turns.content} ->> 'user'`;

export async function findArchived(
  env: Env,
  space: string,
  names: readonly string[],
  first: AgentPath,
  last: AgentPath,
): Promise<Holder[]> {
  await checkDatabases(env);
  const found = await inEachDatabase(env, (one) =>
    withDatabase(one, (db) =>
      db.batch([
        db
          .selectDistinct({ type: turns.type, id: turns.id, name: turns.name })
          .from(turns)
          .where(and(inRange(turns, space, first, last), inArray(writerOfTurn, [...names]))),
        db
          .select({ type: memories.type, id: memories.id })
          .from(memories)
          .where(and(inRange(memories, space, first, last), inArray(memories.user, [...names]))),
      ]),
    ),
  );
  const rows: Array<{ type: string; id: string; name?: string }> = found.flat(2);
  return [...Map.groupBy(rows, (row) => pathOf({ space, ...row }))].map(([agent, own]) => ({
    agent,
    archived: {
      sessions: own.flatMap(({ name }) => name ?? []),
      memory: own.some(({ name }) => name === undefined),
    },
  }));
}

export async function eraseArchived(
  env: Env,
  catalog: Catalog,
  person: PersonMatcher,
  space: string,
  first: AgentPath,
  last: AgentPath,
): Promise<void> {
  const { user, mark } = person;
  const isAbout = sql`${turns.content} ->> 'text' is null and instr(${turns.content}, ${mark})`;
  const hasTurns = sql<number>`exists (select 1 from ${turns} as t where (t.space, t.type, t.id, t.name) = (sessions.space, sessions.type, sessions.id, sessions.name))`;
  const { type, id, name, owner } = sessions;
  const [, , , rows] = await withDatabase(env, (db) =>
    db.batch([
      db.delete(turns).where(and(inRange(turns, space, first, last), or(eq(writerOfTurn, user), isAbout))),
      db.delete(holds).where(and(inRange(holds, space, first, last), eq(holds.owner, user))),
      db.delete(memories).where(and(inRange(memories, space, first, last), eq(memories.user, user))),
      db
        .select({ type, id, name, owner, hasTurns })
        .from(sessions)
        // Version 0.1.0 kept the name of a deleted session, in a row with no head.
        .where(
          and(
            inRange(sessions, space, first, last),
            or(eq(owner, user), and(isNull(sessions.head), withClue(name, person))),
          ),
        ),
    ]),
  );
  await eraseFromHeads(env, catalog, person, space, inRange(sessions, space, first, last));
  await eraseFromTurns(env, person, space, inRange(turns, space, first, last));
  for (const some of chunksOf(
    rows.filter((row) => row.owner === user || person.namesSession(row.name)),
    ROWS_AT_ONCE,
  ))
    await withDatabase(env, (db) =>
      db.batch(
        some.flatMap((row): Statement[] => {
          const [inSessions, inTurns] = [sessions, turns].map((table) =>
            rowsOf(table, { space, ...row }, row.name),
          );
          if (!row.hasTurns || person.namesSession(row.name))
            return [db.delete(sessions).where(inSessions), db.delete(turns).where(inTurns)];
          // Others have written in it, so it stays, with nobody's state.
          const state = {
            ...newState(row.name, contactOf({ user: row.name, session: row.name }), 0),
            unclaimed: true,
          };
          const head = JSON.stringify({ state, journals: {} });
          return [
            db
              .update(sessions)
              .set({ owner: row.name, flow: null, question: null, pending: false, head })
              .where(inSessions),
          ];
        }) as [Statement, ...Statement[]],
      ),
    );
}

type Statement = BatchItem<"sqlite">;

const ROWS_AT_ONCE = 25;

export async function eraseLost(env: Env, catalog: Catalog, address: Address, user: string): Promise<void> {
  const { space, type, id } = address;
  const values = [user, recipientOf(catalog, user) ?? user];
  const own = and(
    eq(connections.space, space),
    eq(connections.type, type),
    eq(connections.id, id),
    inArray(connections.value, values),
  );
  const held = await withDatabase(env, (db) => db.select().from(connections).where(own));
  if (catalog.types.get(type)?.indexed.length !== 0)
    await unindexLost(env, address, surroundingsOf(env).clock.now());
  // A route that makes an agent for each connection names it by a hash of that.
  const madeForThem = held.some((connection) => digestOf(connection) === id);
  if (!catalog.types.get(type)?.registered && (id === user || madeForThem))
    await eraseListed(env, address, surroundingsOf(env).clock.now());
}

function isLetterAbout(
  catalog: Catalog,
  person: PersonMatcher,
  row: typeof deadLetters.$inferSelect,
): boolean {
  if (row.message === null)
    return person.namesSession(row.subject) && ["chat", "message", "relay"].includes(row.kind);
  const { signal, to, forget } = JSON.parse(row.message) as Partial<Visit>;
  const place = { catalog, address: { space: row.space, type: "", id: "" } };
  return (
    person.isNamedIn([to, { user: forget }], "sure") ||
    (signal !== undefined && person.isBehind(place, signal, "sure"))
  );
}

export async function eraseFromSpace(env: Env, catalog: Catalog, space: string, user: string): Promise<void> {
  const person = new PersonMatcher(catalog, user);
  const recipient = recipientOf(catalog, user);
  const types = [...catalog.types.keys()];
  const isConnection = or(
    inArray(
      connections.value,
      [user, recipient ?? user].filter((id) => isUnmistakable(id) || isWordLike(id)),
    ),
    and(
      eq(connections.value, user),
      inArray(connections.name, [INTERACTOR_CONNECTION, ...personFields(catalog)].slice(0, 50)),
    ),
  );
  const [letters] = await withDatabase(env, (db) =>
    db.batch([
      db
        .select()
        .from(deadLetters)
        .where(
          and(
            eq(deadLetters.space, space),
            or(withClue(deadLetters.message, person), withClue(deadLetters.subject, person)),
          ),
        ),
      db.delete(connections).where(and(eq(connections.space, space), isConnection)),
      db
        .delete(registry)
        .where(and(eq(registry.space, space), eq(registry.kind, "interactor"), eq(registry.name, user))),
      // Version 0.1.0 kept the id of a deleted agent.
      db
        .delete(agents)
        .where(
          and(
            eq(agents.space, space),
            sql`${agents.type} in (select value from json_each(${JSON.stringify(types)}))`,
            eq(agents.id, user),
            eq(agents.deleted, true),
          ),
        ),
    ]),
  );
  const ids = letters.filter((row) => isLetterAbout(catalog, person, row)).map(({ id }) => id);
  for (const some of chunksOf(ids, ROWS_AT_ONCE))
    await withDatabase(env, (db) =>
      db.delete(deadLetters).where(and(eq(deadLetters.space, space), inArray(deadLetters.id, some))),
    );
  await withDatabase(env, (db) => db.batch(removeLinksOf(db, space, user) as [Statement]));
}
