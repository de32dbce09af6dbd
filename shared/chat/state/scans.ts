// Searches of the `sessions` and `turns` tables that no index covers. Each reads a whole table, so they serve erasure
// and an operator's requests, and never a turn. They see what is stored, without a transaction's changes to sessions.

import { eq, or, sql } from "drizzle-orm";
import { chunksOf } from "../../base/collections.ts";
import { cluesOf, hasClue, param, read } from "../../core/store/statement.ts";
import type { Store } from "../../core/store/store.ts";
import { sessions, turns } from "./schema.ts";
import type { Turn } from "./state.ts";
import { turnsIn } from "./tables.ts";

/** This many ids fit in one bound value. */
const IDS_AT_ONCE = 100_000;

const selectHeads = read(sessions, (db) =>
  db
    .select({
      name: sessions.name,
      owner: sql<string>`state ->> 'owner'`.as("owner"),
      updatedAt: sql<number>`state ->> 'updatedAt'`.as("updatedAt"),
    })
    .from(sessions)
    .orderBy(sessions.name),
);
const selectNamesWithClue = read(sessions, (db) =>
  db
    .select({ name: sessions.name })
    .from(sessions)
    .where(or(hasClue(sessions.state), hasClue(sessions.name))),
);
const selectNamesWithRuns = read(sessions, (db) =>
  db.select({ name: sessions.name }).from(sessions).where(sql`json_array_length(state, '$.runs') > 0`),
);
const selectSessions = read(turns, (db) =>
  db
    .select({ session: turns.session, waiting: sql<number>`max(status = 'waiting')` })
    .from(turns)
    .where(eq(turns.user, param("user")))
    .groupBy(turns.session),
);
const selectWithClue = read(turns, (db) =>
  db.select({ session: turns.session, id: turns.id }).from(turns).where(hasClue(turns.content)),
);
const selectWithId = read(turns, (db) =>
  db
    .select({ session: turns.session, id: turns.id })
    .from(turns)
    .where(sql`id in (select value from json_each(${param("ids")}))`),
);

/** Gives what sessions are searched and sorted by. */
export const scanSessionHeads = ({
  tables,
}: Store): Array<{ name: string; owner: string; updatedAt: number }> => selectHeads.all(tables, {});

/** Gives the names of the sessions that have one of these texts in them. */
export const sessionsWithClue = ({ tables }: Store, clues: readonly string[]): string[] =>
  selectNamesWithClue.all(tables, cluesOf(clues)).map(({ name }) => name);

/** Gives the names of the sessions in which a flow is under way. */
export const sessionsWithRuns = ({ tables }: Store): string[] =>
  selectNamesWithRuns.all(tables, {}).map(({ name }) => name);

/** Gives the sessions in which a user has turns. */
export const sessionsWithTurnsOf = (
  { tables }: Store,
  user: string,
): Array<{ session: string; waiting: number }> => selectSessions.all(tables, { user });

/** Gives the turns that have one of these texts in them, or one of these ids. */
export function* findTurns(store: Store, clues: readonly string[], ids: Iterable<number>): Generator<Turn> {
  const places = [
    ...selectWithClue.all(store.tables, cluesOf(clues)),
    ...chunksOf([...ids], IDS_AT_ONCE).flatMap((some) =>
      selectWithId.all(store.tables, { ids: JSON.stringify(some) }),
    ),
  ];
  for (const { session, id } of places) {
    const turn = turnsIn(store).get(session, id);
    if (turn) yield turn;
  }
}
