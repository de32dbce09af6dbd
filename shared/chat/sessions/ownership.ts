// Keeps a user's token out of other people's sessions.

import { quote } from "../../base/errors.ts";
import { forbidden } from "../../core/access/grant.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { checkUser, spareSession } from "../../define/names.ts";
import { readSessionState, withArchive } from "./restore.ts";

interface SessionRequest {
  session?: string;
  signal?: { type: string; data: unknown };
}

/**
 * Gives the session that a request concerns. Only a built-in signal can name one, since a field called `session` in
 * an app's own signal is just data.
 */
function sessionIn({ session, signal }: SessionRequest): string | undefined {
  return session ?? (signal?.type.startsWith("$") ? (signal.data as SessionRequest)?.session : undefined);
}

/**
 * Refuses a user's request that concerns a session of someone else. A new session must be named after
 * its user: otherwise one user could claim the name that another's conversation is going to have.
 */
export async function checkOwner(agent: Agent, user: string, request: object): Promise<void> {
  checkUser(user, "A token's user");
  const name = sessionIn(request);
  if (name === undefined) return;
  // A message for the user's default session is always allowed, since it is redirected if someone else has taken
  // that name.
  if (name === user && Object((request as SessionRequest).signal?.data).user === user) return;
  const owner = await withArchive(agent, name, (lookup) => readSessionState(agent, name, lookup)?.owner);
  if (
    owner === undefined
      ? name === user || name === spareSession(user) || name.startsWith(`${user}/`)
      : owner === user
  )
    return;
  forbidden(
    `The session ${quote(name)} is not this user's. Name a new one ${quote(user)}, or start its name with ${quote(`${user}/`)}.`,
  );
}
