// Takes an erased person's id out of other people's sessions in D1, which are all that is left of them if their object
// has lost its storage.

import { and, eq, ne, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import type { Address } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { onDemand } from "../../shared/base/on-demand.ts";
import { forgetApprover } from "../../shared/chat/state/erased-approver.ts";
import { RESULT_FIELDS, resultsWithout } from "../../shared/chat/state/erased-results.ts";
import type { SessionHead } from "../../shared/chat/state/snapshot.ts";
import type { PersonMatcher } from "../../shared/core/agent/person.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import { modelHost } from "../model-host.ts";
import { withDatabase } from "./database.ts";
import { sessions, turns } from "./schema.ts";
import { rowsOf } from "./sessions.ts";

type Statement = BatchItem<"sqlite">;

const ROWS_IN_PAGE = 100;

const replays = onDemand(() =>
  Promise.all([
    import("../../shared/chat/turn/detached.ts"),
    import("../../shared/chat/turn/erased-head.ts"),
  ]),
);

const hasClueAt = (column: SQLWrapper, paths: readonly string[], { clues }: PersonMatcher): SQL | undefined =>
  or(
    ...paths.flatMap((path) =>
      [...new Set(clues)].map((clue) => sql`instr(${column} -> ${`$.${path}`}, ${clue})`),
    ),
  );

const requestsIn = ({ state }: SessionHead): string =>
  JSON.stringify(state.runs.flatMap(({ waits }) => waits.filter(({ approver }) => approver)));

/** Gives a head without the person, or undefined if it stays as it is. */
async function withoutPerson(
  env: Env,
  catalog: Catalog,
  person: PersonMatcher,
  row: Address & { name: string },
  head: SessionHead,
): Promise<SessionHead | undefined> {
  const wasApprover = forgetApprover(head, person);
  const { space, type, id, name } = row;
  let erased: SessionHead | undefined;
  if (catalog.types.has(type)) {
    const [{ DetachedSession }, { headWithout }] = await replays.load();
    const setup = DetachedSession.setUpReplay(
      modelHost(env),
      catalog,
      { space, type, id },
      { ...head, name, turns: [] },
    );
    erased = await headWithout(setup, head, person);
  }
  // Only the agent can send an approver a changed request, and a decision on the old one would not count.
  if (erased && requestsIn(erased) !== requestsIn(head))
    erased = { ...head, state: { ...head.state, variables: erased.state.variables } };
  return erased ?? (wasApprover ? head : undefined);
}

/** Changes the heads of the sessions in a range. One that its agent has written since it was read is left to the agent. */
export async function eraseFromHeads(
  env: Env,
  catalog: Catalog,
  person: PersonMatcher,
  space: string,
  range: SQL | undefined,
): Promise<void> {
  const { type, id, name, head, owner } = sessions;
  const hasThem = hasClueAt(head, ["journals", "state.variables", "state.runs", "state.hold"], person);
  for (let after: SQL | undefined; ; ) {
    const rows = await withDatabase(env, (db) =>
      db
        .select({ type, id, name, head })
        .from(sessions)
        .where(and(range, after, ne(owner, person.user), hasThem))
        .orderBy(type, id, name)
        .limit(ROWS_IN_PAGE),
    );
    for (const row of rows) {
      const place = { space, ...row };
      const erased = await withoutPerson(env, catalog, person, place, JSON.parse(row.head as string));
      if (!erased) continue;
      const isBusy = erased.state.runs.some(({ busy }) => busy);
      await withDatabase(env, (db) =>
        db
          .update(sessions)
          .set({ head: JSON.stringify(erased), ...(isBusy && { pending: true }) })
          .where(and(rowsOf(sessions, place, row.name), eq(head, row.head as string))),
      );
    }
    const last = rows[ROWS_IN_PAGE - 1];
    if (!last) return;
    after = sql`(${type}, ${id}, ${name}) > (${last.type}, ${last.id}, ${last.name})`;
  }
}

/** Does the same for what flows, tools and skills have given in the turns. */
export async function eraseFromTurns(
  env: Env,
  person: PersonMatcher,
  space: string,
  range: SQL | undefined,
): Promise<void> {
  const { type, id, name, incarnation, turn, content } = turns;
  for (let after: SQL | undefined; ; ) {
    const rows = await withDatabase(env, (db) =>
      db
        .select({ type, id, name, incarnation, turn, content })
        .from(turns)
        .where(and(range, after, hasClueAt(content, RESULT_FIELDS, person)))
        .orderBy(type, id, name, incarnation, turn)
        .limit(ROWS_IN_PAGE),
    );
    const changes = rows.flatMap((row) => {
      const erased = resultsWithout(JSON.parse(row.content), person);
      return erased ? { row, erased } : [];
    });
    if (changes.length > 0)
      await withDatabase(env, (db) =>
        db.batch(
          changes.map(
            ({ row, erased }): Statement =>
              db
                .update(turns)
                .set({ content: JSON.stringify(erased) })
                .where(
                  and(
                    rowsOf(turns, { space, ...row }, row.name),
                    eq(incarnation, row.incarnation),
                    eq(turn, row.turn),
                    eq(content, row.content),
                  ),
                ),
          ) as [Statement, ...Statement[]],
        ),
      );
    const last = rows[ROWS_IN_PAGE - 1];
    if (!last) return;
    after = sql`(${type}, ${id}, ${name}, ${incarnation}, ${turn}) > (${last.type}, ${last.id}, ${last.name}, ${last.incarnation}, ${last.turn})`;
  }
}
