// Whose request is it, and in which session? A request may leave either open, or name a session of someone else.

import { quote, SystoleError } from "../../base/errors.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { AgentType } from "../../core/catalog/agent-type.ts";
import { NOBODY, userAt } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import { checkUser, spareSession } from "../../define/names.ts";
import { isSkill } from "../../define/skill.ts";
import { homeSession } from "../people/places.ts";
import type { ChatMessage } from "../state/message.ts";
import type { SessionState } from "../state/state.ts";
import { AFTER_ALL, turnsIn } from "../state/turn-table.ts";

const TURNS_READ = 100;

/** Whether a session becomes this user's, because they are the first whom a request names in it. */
export function isClaimable({ stored }: Agent, name: string, state: SessionState, user: string): boolean {
  if (state.unclaimed) return true;
  // Version 0.1.0 kept no such mark, but noted the last writer as the contact.
  const hasStandIn = state.owner === name && state.owner !== user && userAt(state.contact) === user;
  return (
    hasStandIn &&
    !turnsIn(stored)
      ?.before(name, AFTER_ALL, TURNS_READ)
      .some((turn) => turn.user === name && turn.text)
  );
}

/** A session's flows and questions are its owner's. So it can be shared only where there are none to meet. */
function takesGuests(
  { flows, skills, definition }: AgentType,
  { runs, approvals, hold }: SessionState,
): boolean {
  if (hold) return true;
  const callable = [...skills.values(), ...Object.values(definition.tools ?? {}).filter(isSkill)];
  const isAsking = approvals.length > 0 || runs.some(({ waits }) => waits.length > 0);
  return !isAsking && flows.size === 0 && !callable.some(({ options }) => options.approval);
}

/**
 * The request with its user and session as this agent knows them. One that names only a session is its owner's.
 * One that cannot take place in the session it names goes to the user's own.
 */
export function addressed(agent: Agent, signal: Envelope, state: SessionState | undefined): Envelope {
  const message = signal.data as ChatMessage;
  const { user, session } = message;
  const owner = state?.owner;
  const changed = (changes: Partial<ChatMessage>): Envelope => ({
    ...signal,
    data: { ...message, ...changes },
  });
  if (message.unnamed || user === undefined)
    return changed({ user: owner ?? checkUser(session, "A new session"), unnamed: true });
  if (session.startsWith(spareSession("")) && session !== spareSession(user))
    checkUser(session, "The session");
  if (session === user && user !== NOBODY) return changed({ session: homeSession(agent, user, owner) });
  if (!state || owner === user || isClaimable(agent, session, state, user)) return signal;
  const nameIsTheirs = (name: string): boolean => session === name || session.startsWith(`${name}/`);
  if (nameIsTheirs(user) && nameIsTheirs(state.owner))
    throw new SystoleError(
      "conflict",
      `The session ${quote(session)} belongs to another user. Choose another name.`,
    );
  // A message that is only added to the transcript runs nothing.
  return signal.type === "$write" || takesGuests(agent.type, state) ? signal : changed({ session: user });
}
