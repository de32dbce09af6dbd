import { addressAt } from "../../shared/base/address.ts";
import { chunksOf } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { isTransient } from "../../shared/base/errors.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import { callAgent } from "../call-agent.ts";
import { type PauseRow, pauseAmong, readPauses } from "../directory/pauses.ts";
import { deadLetterMessage, sendToQueue, type Visit } from "./messages.ts";

const AT_ONCE = 25;

/**
 * Makes one call to an agent. It returns false if the agent does not exist and so did not take the signal. A wake
 * carries the pauses as D1 has them now, so the order in which wakes arrive does not matter.
 */
export async function visit(
  env: Env,
  { space, to, signal, create, connection, forget }: Visit,
  pauses?: PauseRow[],
): Promise<boolean> {
  const address = addressAt(space, to);
  if (signal && forget !== undefined) {
    await callAgent(env, address, "forget", { signal, user: forget });
    return true;
  }
  if (signal) return (await callAgent(env, address, "signal", { signal, create, connection })) !== null;
  const pause = pauseAmong(pauses ?? (await readPauses(env, space)), address.type);
  await callAgent(env, address, "wake", { pause });
  return true;
}

/**
 * Tries each visit once. One that fails is queued as a message of its own, so it neither delays nor repeats the others.
 * The result counts those, the dead letters, and the agents that turned out not to exist.
 */
export async function visitAll(
  env: Env,
  catalog: Catalog,
  visits: readonly Visit[],
): Promise<{ postponed: number; absent: number; deadLettered: number }> {
  const wake = visits.find(({ signal }) => !signal);
  const pauses = wake && (await readPauses(env, wake.space));
  const again: Visit[] = [];
  let absent = 0;
  let deadLettered = 0;
  async function attempt(one: Visit): Promise<void> {
    try {
      if (!(await visit(env, one, pauses))) absent++;
    } catch (error) {
      if (isTransient(error)) again.push(one);
      else
        await deadLetterMessage(env, catalog, one, error).then(
          () => deadLettered++,
          () => again.push(one),
        );
    }
  }
  for (const some of chunksOf(visits, AT_ONCE)) await Promise.all(some.map(attempt));
  await sendToQueue(env, again, 1);
  return { postponed: again.length, absent, deadLettered };
}
