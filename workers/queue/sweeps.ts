import { pathOf } from "../../shared/base/address.ts";
import { chunksOf } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import { DIRECTORY_DELAY_MS } from "../../shared/core/store/directory.ts";
import { surroundingsOf } from "../bindings.ts";
import { listAgents } from "../directory/agents.ts";
import type { ListedAgent } from "../http/answers.ts";
import { type Sweep, sendToQueue, type Visit } from "./messages.ts";
import { visitAll } from "./visits.ts";

const RANGE = 50;
/** Large, because a scan that is delivered twice sends everything after it twice. */
const SCAN = 10_000;
/** By then an agent that was acknowledged before the sweep began has listed itself. */
export const LISTED_AFTER = 2 * DIRECTORY_DELAY_MS;

type Target = Pick<Sweep, "space" | "type" | "signal">;

export const startSweep = (env: Env, target: Target): Promise<void> =>
  sendToQueue(env, [{ kind: "scan", ...target }], LISTED_AFTER / 1000);

export async function scan(env: Env, sweep: Sweep): Promise<void> {
  const { space, type } = sweep;
  const { items, next } = await listAgents(env, space, {
    type,
    after: sweep.after,
    through: sweep.through,
    limit: SCAN,
  });
  let { after } = sweep;
  const messages = chunksOf(items, RANGE).map((agents): Sweep => {
    const range = { after, through: pathOf({ space, ...(agents.at(-1) as ListedAgent) }) };
    after = range.through;
    return { ...sweep, kind: "range", ...range };
  });
  await sendToQueue(env, next === null ? messages : [...messages, { ...sweep, after: next }]);
}

/** Visits the first agents of a sweep, and leaves any others to the queue. Says whether all were reached. */
export async function visitRange(env: Env, catalog: Catalog, sweep: Sweep): Promise<boolean> {
  const { space, type, after, through, signal } = sweep;
  const { items, next } = await listAgents(env, space, { type, after, through, limit: RANGE });
  const visits = items.map(
    (agent): Visit => ({ kind: "visit", space, to: pathOf({ space, ...agent }), signal, create: false }),
  );
  const { postponed } = await visitAll(env, catalog, visits);
  if (next !== null) await sendToQueue(env, [{ ...sweep, after: next }]);
  return postponed === 0 && next === null;
}

/** Wakes the agents of a type or a space, the first of them before it returns. Says whether that was all. */
export async function wakeAll(env: Env, catalog: Catalog, target: Target): Promise<boolean> {
  await surroundingsOf(env).clock.sleep(LISTED_AFTER);
  return visitRange(env, catalog, { kind: "scan", ...target });
}
