import { sameValue } from "../base/json.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { Senses } from "../define/senses.ts";

const SLOT = "senses";
/** A game that has gone silent must not leave people standing there for ever. */
const PRESENCE_LASTS = 600_000;
const REFRESH_AFTER = 60_000;

interface StoredSenses {
  senses: Senses;
  at: number;
}

const stored = (agent: Agent): StoredSenses | undefined =>
  personaOf(agent).senseMemory ? agent.store.kv.slot<StoredSenses>(SLOT) : undefined;

export const readSenses = (agent: Agent): Senses => stored(agent)?.senses ?? {};

export function hasCompany(agent: Agent, now: number): boolean {
  const last = stored(agent);
  return !!last?.senses.present?.length && now < last.at + PRESENCE_LASTS;
}

/** Replaces what the agent perceives, and says whether that is news. */
export function replaceSenses(agent: Agent, given: Senses, at: number): boolean {
  if (!personaOf(agent).senseMemory) return false;
  const senses = JSON.parse(JSON.stringify(given)) as Senses;
  const last = stored(agent);
  const changed = !sameValue(last?.senses ?? {}, senses);
  if (changed || (last && at >= last.at + REFRESH_AFTER)) agent.store.kv.setSlot(SLOT, { senses, at });
  return changed;
}

export function clearSenses(agent: Agent): void {
  agent.store.kv.setSlot(SLOT, undefined);
}
