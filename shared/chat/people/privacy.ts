import type { Agent } from "../../core/agent/agent.ts";
import { contactNamed, isAnonymous, NOBODY, userAt } from "../../define/channel.ts";
import { personaOf } from "../state/extension.ts";
import { isGroup } from "../state/message.ts";
import type { FlowRun, SessionState, Turn } from "../state/state.ts";

/**
 * Whether an exchange may be shown to other people: a self chat, a line to everyone, what was said in a group,
 * or an ordinary message over HTTP with its reply. What the agent says to one person by itself may not.
 */
export function isShareable({ catalog }: Agent, turn: Turn): boolean {
  if (turn.private || isAnonymous(turn.user)) return false;
  const contact = contactNamed(turn.session);
  if (contact && userAt(contact) === turn.user)
    return catalog.channels.has(contact.channel) && isGroup(catalog, contact);
  return !catalog.channels.has(contact?.channel ?? "") && (turn.user === NOBODY || turn.text !== null);
}

/** Whether a session has a flow or a request that must not be repeated to other people. */
export const holdsPrivateWords = ({ runs, approvals }: SessionState): boolean =>
  approvals.length > 0 || runs.some((run) => run.private);

/** Keeps a turn out of global memory, if the agent has one. */
export function keepPrivate(agent: Agent, turn: Turn): void {
  if (personaOf(agent).globalMemory > 0) turn.private = true;
}

/** The runs that a turn leaves, marked if it was not in the open. The turns that follow then stay private too. */
export function withPrivacy(
  agent: Agent,
  state: SessionState,
  turn: Turn | undefined,
  runs: FlowRun[],
): FlowRun[] {
  if (personaOf(agent).globalMemory === 0) return runs;
  if (turn && holdsPrivateWords(state)) turn.private = true;
  return turn && isShareable(agent, turn) ? runs : runs.map((run) => ({ ...run, private: true }));
}
