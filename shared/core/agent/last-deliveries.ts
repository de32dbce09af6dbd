// An agent that is paused, or cannot run, may send a signal again long after its id has left the receiver's log.
// A lane delivers in order, so that can only be the last one that came by it. Those ids are kept for good.

import { entryOf } from "../../base/collections.ts";
import { fingerprint } from "../../base/hash.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Envelope } from "../../define/envelope.ts";
import { readAgentKey } from "../../define/envelope.ts";
import type { JobRow } from "../store/jobs.ts";
import type { PrunedRow } from "../store/log.ts";
import type { Agent } from "./agent.ts";

const NAMESPACE = "last deliveries";
/** More than one, since the rows of a deleted agent and of version 0.1.0 do not say which lane they came by. */
const IDS_KEPT = 8;

/** A fingerprint, since an agent's id often names a person. */
const keyOf = (sender: string, lane: string | null | undefined): string =>
  fingerprint(JSON.stringify([sender, lane ?? null]));

/** The signal as a job delivers it. */
export const withLane = (signal: Envelope, { lane }: JobRow): Envelope => ({
  ...signal,
  lane: fingerprint(lane),
});

export function keepLastDeliveries({ store: { kv } }: Agent, pruned: readonly PrunedRow[]): void {
  const byLane = new Map<string, string[]>();
  for (const { key, lane } of pruned) {
    const sent = key === null ? undefined : readAgentKey(key);
    if (sent) entryOf(byLane, keyOf(sent.agent, lane), () => []).push(sent.id);
  }
  for (const [key, ids] of byLane)
    kv.put(NAMESPACE, key, [...(kv.get<string[]>(NAMESPACE, key) ?? []), ...ids].slice(-IDS_KEPT));
}

export function wasDeliveredLongAgo({ stored, host }: Agent, { from, id, at, lane }: Envelope): boolean {
  if (from.kind !== "agent" || !stored || at > host.clock.now() - LIMITS.history) return false;
  return [lane, null].some((way) => stored.kv.get<string[]>(NAMESPACE, keyOf(from.agent, way))?.includes(id));
}
