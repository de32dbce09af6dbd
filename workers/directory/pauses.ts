import { eq, sql } from "drizzle-orm";
import type { Address } from "../../shared/base/address.ts";
import { entryOf, SmallCache } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { withDeadline } from "../../shared/base/time.ts";
import { DIRECTORY_DELAY_MS, type FleetPause } from "../../shared/core/store/directory.ts";
import { binding, surroundingsOf } from "../bindings.ts";
import { type Database, withDatabase } from "./database.ts";
import { pauses } from "./schema.ts";

export type PauseRow = typeof pauses.$inferSelect;

export const WHOLE_SPACE = "";

export const selectPauses = (db: Database, space: string) =>
  db.select().from(pauses).where(eq(pauses.space, space));

export const readPauses = (env: Env, space: string): Promise<PauseRow[]> =>
  withDatabase(env, (db) => selectPauses(db, space));

export function pauseAmong(rows: readonly PauseRow[], type: string): FleetPause {
  const relevant = rows.filter((row) => row.type === type || row.type === WHOLE_SPACE);
  return {
    paused: relevant.some(({ paused }) => paused),
    revision: Math.max(0, ...relevant.map(({ revision }) => revision)),
  };
}

export async function savePause(env: Env, space: string, type: string, paused: boolean): Promise<void> {
  const revision = sql`(select coalesce(max(revision), 0) + 1 from ${pauses} where space = ${space})`;
  await withDatabase(env, (db) =>
    db
      .insert(pauses)
      .values({ space, type, paused, revision })
      .onConflictDoUpdate({ target: [pauses.space, pauses.type], set: { paused, revision } }),
  );
}

const LOOKUP_TIMEOUT_MS = 500;
const MAX_SPACES = 1000;

/** Caches the pauses by D1 binding and then by space. All the objects of an isolate share it. */
const recent = new WeakMap<object, SmallCache<{ at: number; rows: PauseRow[] }>>();

/**
 * Tells an agent that is being created whether its type or space is paused. The answer is cached for a second. If D1 is
 * slow or down the last answer is used, and the agent is corrected when it adds itself to the directory.
 */
export async function readCachedPause(env: Env, { space, type }: Address): Promise<FleetPause> {
  const { clock } = surroundingsOf(env);
  const db = binding(env, "SYSTOLE_DB");
  const spaces = entryOf(recent, db, () => new SmallCache(MAX_SPACES));
  let known = spaces.get(space);
  const at = clock.now();
  if (!known || at - known.at >= DIRECTORY_DELAY_MS) {
    const last = known?.rows ?? [];
    const deadline = { clock, milliseconds: LOOKUP_TIMEOUT_MS, error: () => new Error("D1 is slow.") };
    known = { at, rows: await withDeadline(deadline, () => readPauses(env, space)).catch(() => last) };
    spaces.set(space, known);
  }
  return pauseAmong(known.rows, type);
}
