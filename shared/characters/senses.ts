import { sameValue } from "../base/json.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { Senses } from "../define/senses.ts";

const SLOT = "senses";
/**
 * People count as present for this long after the last report, so that a game which has gone silent does not
 * keep the agent busy.
 */
const PRESENCE_TTL_MS = 600_000;
/** Senses that have not changed are written again only after this long, to renew their time. */
const REFRESH_AFTER_MS = 60_000;

interface StoredSenses {
  senses: Senses;
  at: number;
}

const readStoredSenses = (agent: Agent): StoredSenses | undefined =>
  personaOf(agent).senseMemory ? agent.store.kv.slot<StoredSenses>(SLOT) : undefined;

export const readSenses = (agent: Agent): Senses => readStoredSenses(agent)?.senses ?? {};

export function isAnyonePresent(agent: Agent, now: number): boolean {
  const last = readStoredSenses(agent);
  return !!last?.senses.present?.length && now < last.at + PRESENCE_TTL_MS;
}

/** Replaces what the agent perceives, and returns whether it has changed. */
export function replaceSenses(agent: Agent, given: Senses, at: number): boolean {
  if (!personaOf(agent).senseMemory) return false;
  const senses = JSON.parse(JSON.stringify(given)) as Senses;
  const last = readStoredSenses(agent);
  const changed = !sameValue(last?.senses ?? {}, senses);
  if (changed || (last && at >= last.at + REFRESH_AFTER_MS)) agent.store.kv.setSlot(SLOT, { senses, at });
  return changed;
}

export function clearSenses(agent: Agent): void {
  agent.store.kv.setSlot(SLOT, undefined);
}
