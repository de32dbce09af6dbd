// While an agent is paused or catching up, what people send waits among its timers, outside any session's lane.

import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { PendingSignal } from "../../core/agent/work.ts";
import type { Envelope } from "../../define/envelope.ts";
import { Edited, Message } from "../../define/signal.ts";
import { touch } from "../people/places.ts";
import type { ChatMessage } from "../state/message.ts";
import type { Session } from "../state/state.ts";
import { turnsIn } from "../state/tables.ts";
import { cancelSession } from "./control.ts";
import { endTurn } from "./waiters.ts";

/** Drops the held signals that `isVoid` picks. A message stays in its transcript, unanswered. It says whether any went. */
export function dropHeld(agent: Agent, isVoid: (heard: PendingSignal) => boolean): boolean {
  const { timers, log } = agent.store;
  const turns = turnsIn(agent.store);
  const dropped = timers
    .dueSignals(Math.max(agent.host.clock.now(), log.head.clock))
    .map(({ key, payload }) => ({ key, heard: JSON.parse(payload as string) as PendingSignal }))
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
