import type { Address } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import { manifestOf } from "../agent/deploy.ts";
import { type AgentType, compileAgent } from "../define/agent-type.ts";
import { NEVER_PAUSED } from "../directory.ts";
import { NO_USAGE } from "../models/usage.ts";

/**
 * The type of the objects that the runtime keeps for itself, where something spans many agents: a user's
 * rate limit, a game server's feed, or who spoke last in a group. No route names it, and the directory does not list it.
 */
export const HUB: AgentType = compileAgent({ kind: "agent", name: "$hub", archive: false });

export const hubAddress = (space: string, purpose: "user" | "feed" | "group", name: string): Address => ({
  space,
  type: HUB.name,
  id: `${purpose}:${name}`,
});

/** Makes a hub's storage, unless it has some. It is wiped at `expiresAt`. */
export function openHub(hub: Agent, expiresAt: number): void {
  if (hub.alive) return;
  const { address, host, type } = hub;
  const now = host.clock.now();
  const record = {
    address,
    incarnation: now,
    stem: "",
    createdAt: now,
    expiresAt,
    version: host.version,
    paused: false,
    fleetPause: NEVER_PAUSED,
    usage: NO_USAGE,
  };
  hub.commit(() => {
    hub.createStore(record, manifestOf(type));
    hub.store.log.append(now, null, null, -Infinity);
  });
}
