// A sender that was paused or broken may deliver a signal again long after its id has expired from the receiver's
// log. A lane delivers in order, so only the last signal of each lane can come again like that. The receiver
// therefore keeps those ids for good.

import { entryOf } from "../../base/collections.ts";
import type { Env } from "../../base/env.ts";
import { fingerprint } from "../../base/hash.ts";
import { LIMITS } from "../../base/limits.ts";
import { keyedHash } from "../../base/pseudonyms.ts";
import { type Envelope, readAgentKey } from "../../define/envelope.ts";
import type { JobRow } from "../store/jobs.ts";
import type { KeyValueStore } from "../store/kv.ts";
import type { PrunedRow } from "../store/log.ts";
import type { Store } from "../store/store.ts";
import type { Agent } from "./agent.ts";

const NAMESPACE = "last deliveries";
/**
 * Several ids are kept, since the log rows of a deleted agent and of version 0.1.0 do not
 * say which lane they came by.
 */
const IDS_KEPT = 8;

/** The key is a fingerprint, since an agent's id often names a person, who may have to be erased. */
const keyOf = (sender: string, lane: string | null | undefined): string =>
  fingerprint(JSON.stringify([sender, lane ?? null]));

/** Marks a signal with the lane that delivers it, which is what the receiver keeps its id under. */
export const withLane = (signal: Envelope, { lane }: JobRow): Envelope => ({
  ...signal,
  lane: fingerprint(lane),
});

/** Saves the ids of other agents' signals among the rows that the log has just pruned. */
function keepLastDeliveries(kv: KeyValueStore, pruned: readonly PrunedRow[]): void {
  const byLane = new Map<string, string[]>();
  for (const { key, lane } of pruned) {
    const sent = key === null ? undefined : readAgentKey(key);
    if (sent) entryOf(byLane, keyOf(sent.agent, lane), () => []).push(sent.id);
  }
  for (const [key, ids] of byLane)
    kv.put(NAMESPACE, key, [...(kv.get<string[]>(NAMESPACE, key) ?? []), ...ids].slice(-IDS_KEPT));
}

/** Keeps what must outlast the pruned rows. Once the last hashed key has gone, no signal pays for looking those up. */
export function onPruned(store: Store, pruned: readonly PrunedRow[]): void {
  keepLastDeliveries(store.kv, pruned);
  if (pruned.some(({ seq }) => seq >= (store.record.hashedKeys ?? Infinity)))
    store.updateRecord({ hashedKeys: undefined });
}

/** Gives a name for the agent that made an id. It is the id's stem, which no other agent has and which names nobody. */
function unnamedSender(id: string): string | undefined {
  const stem = /^([0-9a-z]{13,})(?:-\d+)+$/.exec(id)?.[1];
  return stem && `$erased/${stem}`;
}

/**
 * Gives what a deletion or an erasure keeps of a dedupe key. That of an agent's signal keeps its form, for
 * `keepLastDeliveries`, and needs no secret, so it outlasts a change of the admin token.
 */
export function hashedKey(env: Env, key: string): string {
  if (key.startsWith('["$erased')) return key;
  const id = readAgentKey(key)?.id;
  const sender = id && unnamedSender(id);
  return JSON.stringify(sender ? [sender, id] : ["$erased", keyedHash(env, key)]);
}

/** Whether a signal is a repeat of one whose id the log no longer has. */
export function wasDeliveredLongAgo({ stored, host }: Agent, { from, id, at, lane }: Envelope): boolean {
  if (from.kind !== "agent" || !stored || at > host.clock.now() - LIMITS.history) return false;
  return [from.agent, unnamedSender(id) ?? from.agent].some((sender) =>
    [lane, null].some((way) => stored.kv.get<string[]>(NAMESPACE, keyOf(sender, way))?.includes(id)),
  );
}
