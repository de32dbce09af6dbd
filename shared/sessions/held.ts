// While an agent is paused or catching up, what people send waits among its timers, outside any session's lane.

import type { Agent } from "../agent/context.ts";
import type { Cycle } from "../agent/cycle.ts";
import { Edited, Message } from "../define/signal.ts";
import type { Envelope } from "../envelope.ts";
import type { Hearing } from "../jobs/work.ts";
import { cancelSession, endTurn } from "./control.ts";
import type { Session } from "./state.ts";
import { touch } from "./touch.ts";
import type { ChatMessage } from "./turn.ts";

/** Drops the held signals that `isVoid` picks. A message stays in its transcript, unanswered. It says whether any went. */
export function dropHeld(agent: Agent, isVoid: (heard: Hearing) => boolean): boolean {
  const { timers, turns, log } = agent.store;
  const dropped = timers
    .hearings(Math.max(agent.host.clock.now(), log.head.clock))
    .map(({ key, payload }) => ({ key, heard: JSON.parse(payload as string) as Hearing }))
    .filter(({ heard }) => isVoid(heard))
    .toArray();
  for (const { key, heard } of dropped) {
    timers.remove(key);
    const { session } = heard.signal.data as ChatMessage;
    const turn = heard.turn === undefined ? undefined : turns.get(session, heard.turn);
    if (!turn) continue;
    endTurn(agent, turn, "done");
    turns.save(turn);
  }
  return dropped.length > 0;
}

/** Whether a signal is a message, or the edit of one, in this session. */
export const isWrittenIn = (session: string, { type, data }: Envelope): boolean =>
  (type === Message.name || type === Edited.name) && (data as ChatMessage).session === session;

/**
 * Cancels a session for an operator, along with its held messages. A rule's cancel and a person's "stop"
 * leave those alone, since they take their place in time and whatever is still held came later.
 */
export function stopSession(cycle: Cycle, session: Session): boolean {
  const hadHeld = dropHeld(cycle.agent, ({ signal }) => isWrittenIn(session.name, signal));
  if (hadHeld) touch(cycle.agent, session);
  return cancelSession(cycle, session) || hadHeld;
}
