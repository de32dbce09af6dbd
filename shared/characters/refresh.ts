import { sameValue } from "../base/json.ts";
import type { Agent } from "../core/agent/agent.ts";
import { runtimeEnvelope } from "../core/agent/cycle.ts";
import { replanBeat } from "../core/cycles/heartbeat.ts";
import { eraseAgent } from "../core/runtime/lifecycle.ts";
import {
  CHARACTER_SLOT,
  fetchCharacter,
  inLookupOrder,
  postponeCopyExpiry,
  readCharacter,
} from "./registered.ts";

/** Brings a character up to date with the registry. One that was removed from there erases itself. */
export const refreshCharacter = (agent: Agent): Promise<void> =>
  inLookupOrder(agent, async () => {
    const fresh = await fetchCharacter(agent);
    if (!agent.alive) return;
    const stored = readCharacter(agent);
    if (fresh && sameValue(fresh, stored)) return;
    agent.commit(() => {
      const signal = runtimeEnvelope(agent, "$define", agent.host.clock.now(), { version: fresh?.version });
      if (!fresh || (stored && stored.origin !== fresh.origin)) return eraseAgent(agent, signal);
      agent.store.kv.setSlot(CHARACTER_SLOT, fresh);
      if (stored?.eraseCopiesAfter !== fresh.eraseCopiesAfter) postponeCopyExpiry(agent, true);
      agent.cycle(signal, ({ moment }) => replanBeat(agent, moment));
    });
  });
