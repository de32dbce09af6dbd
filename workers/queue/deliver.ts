import type { Env } from "../../shared/base/env.ts";
import { isTransient, SystoleError } from "../../shared/base/errors.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { Envelope } from "../../shared/define/envelope.ts";
import { deadLetterMessage, type QueueMessage, sendToQueue } from "./messages.ts";
import { routeSignal } from "./routing.ts";

export type DeliveryOutcome = "delivered" | "queued" | "dead-letter";

/** Makes the error that asks an outside sender to retry. It leaves out the reason, which is for the operator only. */
export function tryAgain(): SystoleError {
  return new SystoleError("unavailable", "The event has not reached all of its agents yet. Send it again.", {
    retryAfter: 5000,
  });
}

/**
 * Delivers a channel's or a webhook's signal straight to its agents. If one cannot be reached, the sender is told to
 * retry, and the signal is queued as well, for senders that never do. An agent ignores an id that it knows, so both may
 * succeed.
 */
export async function deliverSignal(
  env: Env,
  catalog: Catalog,
  space: string,
  signal: Envelope,
): Promise<DeliveryOutcome> {
  const message: QueueMessage = { kind: "route", space, signal };
  const routed = await routeSignal(env, catalog, space, signal).catch(async (error) => {
    if (!isTransient(error)) return deadLetterMessage(env, catalog, message, error);
    await sendToQueue(env, [message], 1);
    throw tryAgain();
  });
  if (routed?.postponed) throw tryAgain();
  if (!routed || routed.deadLettered > 0) return "dead-letter";
  return routed.swept ? "queued" : "delivered";
}
