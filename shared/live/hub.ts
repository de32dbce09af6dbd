import type { Address } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import { manifestOf } from "../agent/manifest.ts";
import { type AgentType, compileAgent } from "../define/agent-type.ts";
import { NEVER_PAUSED } from "../directory.ts";
import { NO_USAGE } from "../models/usage.ts";

/**
 * The type of the objects that the runtime keeps for itself, where something spans many agents: a user's
 * rate limit, a game server's feed, who spoke last in a group, or the sealing secrets. No route names it,
 * and the directory does not list it.
 */
export const HUB: AgentType = compileAgent({ kind: "agent", name: "$hub", archive: false });

export const hubAddress = (
  space: string,
  purpose: "user" | "feed" | "group" | "secrets",
  name: string,
): Address => ({
  space,
  type: HUB.name,
  id: `${purpose}:${name}`,
});

/** Within a transaction: gives a hub its storage, which lasts until `expiresAt` or for ever. */
export function createHub(hub: Agent, expiresAt?: number): void {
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
  hub.createStore(record, manifestOf(type));
  hub.store.log.append(now, null, null, -Infinity);
}
