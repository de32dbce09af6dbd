import { type AgentPath, addressAt } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { type AccessRule, type Grant, permit } from "../../shared/core/access/grant.ts";
import { hubAddress } from "../../shared/core/runtime/hub.ts";
import { callAgent } from "../call-agent.ts";

/** Applies a route's rule, and counts a user's request against their rate. Every door passes through here. */
export async function admitCaller(env: Env, grant: Grant, rule: AccessRule, path?: AgentPath): Promise<void> {
  permit(grant, rule, path);
  const { space, agent, user, rate } = grant;
  if (user === undefined || rate === undefined) return;
  // The one agent that a token reaches is about to be woken anyway, so it keeps the count.
  const counter = agent === undefined ? hubAddress(space, "user", user) : addressAt(space, agent);
  await callAgent(env, counter, "spend", { user, rate });
}
