import { and, eq, isNotNull, lt, type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { type Address, pathOf } from "../../shared/base/address.ts";
import { type Page, pageOf } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { numberedCursor } from "../../shared/base/validate.ts";
import type { Paging } from "../../shared/core/agent/protocol.ts";
import type { DeadLetter } from "../../shared/core/store/directory.ts";
import { type Database, withDatabase } from "./database.ts";
import { deadLetters } from "./schema.ts";

export type ListedDeadLetter = DeadLetter & { agent: string | null };

const theLetter = (space: string, id: string): SQL | undefined =>
  and(eq(deadLetters.space, space), eq(deadLetters.id, id));

export function addDeadLetter(
  db: Database,
  space: string,
  agent: string | null,
  { id, at, kind, subject, error: failure }: DeadLetter,
  onlyIf: SQL,
  message: string | null = null,
): BatchItem<"sqlite"> {
  const error = JSON.stringify(failure);
  return db
    .insert(deadLetters)
    .select(
      sql`select ${space}, ${id}, ${at}, ${agent}, ${kind}, ${subject}, ${error}, ${message} where ${onlyIf}`,
    )
    .onConflictDoUpdate({ target: [deadLetters.space, deadLetters.id], set: { at, error } });
}

export const removeDeadLetter = (
  db: Database,
  space: string,
  id: string,
  onlyIf?: SQL,
): BatchItem<"sqlite"> => db.delete(deadLetters).where(and(theLetter(space, id), onlyIf));

export const removeDeadLettersOf = (db: Database, address: Address, onlyIf: SQL): BatchItem<"sqlite"> =>
  db
    .delete(deadLetters)
    .where(and(eq(deadLetters.space, address.space), eq(deadLetters.agent, pathOf(address)), onlyIf));

/** Stores a queue message as a dead letter, and prunes those that have expired. */
export async function keepQueueMessage(
  env: Env,
  space: string,
  agent: string | null,
  letter: DeadLetter,
  message: string,
): Promise<void> {
  const expired = and(
    eq(deadLetters.space, space),
    lt(deadLetters.at, letter.at - LIMITS.deadLetter),
    isNotNull(deadLetters.message),
  );
  await withDatabase(env, (db) =>
    db.batch([
      db.delete(deadLetters).where(expired),
      addDeadLetter(db, space, agent, letter, sql`true`, message),
    ]),
  );
}

export async function forgetDeadLetter(env: Env, space: string, id: string): Promise<void> {
  await withDatabase(env, (db) => db.batch([removeDeadLetter(db, space, id)]));
}

export async function findDeadLetter(
  env: Env,
  space: string,
  id: string,
): Promise<typeof deadLetters.$inferSelect> {
  const [row] = await withDatabase(env, (db) => db.select().from(deadLetters).where(theLetter(space, id)));
  if (row) return row;
  throw new SystoleError("not_found", `There is no dead letter ${quote(id)}. It may be settled.`);
}

/** Lists the dead letters of a space, oldest first. */
export async function listDeadLetters(
  env: Env,
  space: string,
  { after, limit }: Paging<string>,
): Promise<Page<ListedDeadLetter>> {
  const { id, at, agent, kind, subject, error } = deadLetters;
  const cursor = numberedCursor(after);
  const rows = await withDatabase(env, (db) =>
    db
      .select({ id, at, agent, kind, subject, error })
      .from(deadLetters)
      .where(and(eq(deadLetters.space, space), cursor && sql`(${at}, ${id}) > (${cursor[0]}, ${cursor[1]})`))
      .orderBy(at, id)
      .limit(limit + 1),
  );
  return pageOf(
    rows.map((row) => ({ ...row, error: JSON.parse(row.error) })),
    limit,
    (row) => `${row.at}:${row.id}`,
  );
}
