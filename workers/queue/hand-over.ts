import type { Env } from "../../shared/base/env.ts";
import { isTransient, SystoleError } from "../../shared/base/errors.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { Envelope } from "../../shared/define/envelope.ts";
import { buryMessage, type QueueMessage, sendToQueue } from "./messages.ts";
import { routeSignal } from "./routing.ts";

export type HandedOver = "delivered" | "queued" | "dead-letter";

/** The reason stays out of the answer, since the sender's log is not the operator's. */
export function tryAgain(): SystoleError {
  return new SystoleError("unavailable", "The event has not reached all of its agents yet. Send it again.", {
    retryAfter: 5000,
  });
}

/**
 * Goes straight to the agents. If one cannot be reached, the sender is told to try again, and the
 * queue tries as well, for senders that never do. Each agent knows the id, so both may succeed.
 */
export async function handOver(
  env: Env,
  catalog: Catalog,
  space: string,
  signal: Envelope,
): Promise<HandedOver> {
  const message: QueueMessage = { kind: "route", space, signal };
  const routed = await routeSignal(env, catalog, space, signal).catch(async (error) => {
    if (!isTransient(error)) return buryMessage(env, catalog, message, error);
    await sendToQueue(env, [message], 1);
    throw tryAgain();
  });
  if (routed?.postponed) throw tryAgain();
  if (!routed || routed.buried > 0) return "dead-letter";
  return routed.swept ? "queued" : "delivered";
}
