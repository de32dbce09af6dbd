import { sameValue } from "../base/json.ts";
import type { Agent } from "../core/agent/agent.ts";
import { runtimeEnvelope } from "../core/agent/cycle.ts";
import { replanBeat } from "../core/cycles/heartbeat.ts";
import { eraseAgent } from "../core/runtime/lifecycle.ts";
import { CHARACTER_SLOT, inTurn, keepCopy, lookUp, storedCharacter } from "./registered.ts";

/** Brings a character up to date with the registry. One that was removed from there erases itself. */
export const refreshCharacter = (agent: Agent): Promise<void> =>
  inTurn(agent, async () => {
    const fresh = await lookUp(agent);
    if (!agent.alive) return;
    const stored = storedCharacter(agent);
    if (fresh && sameValue(fresh, stored)) return;
    agent.commit(() => {
      const signal = runtimeEnvelope(agent, "$define", agent.host.clock.now(), { version: fresh?.version });
      if (!fresh || (stored && stored.origin !== fresh.origin)) return eraseAgent(agent, signal);
      agent.store.kv.setSlot(CHARACTER_SLOT, fresh);
      if (stored?.eraseCopiesAfter !== fresh.eraseCopiesAfter) keepCopy(agent, true);
      agent.cycle(signal, ({ moment }) => replanBeat(agent, moment));
    });
  });
