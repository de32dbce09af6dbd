// A press counts once, and only while its question is open. That is decided when the rules hear it.

import { fingerprint } from "../../base/hash.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { readOrigin } from "../../core/agent/cycle.ts";
import { phrasesOf } from "../../core/catalog/agent-type.ts";
import { userAt } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact, Press } from "../../define/message.ts";
import { openQuestions } from "../state/identity.ts";
import type { ChatMessage } from "../state/message.ts";
import { sessionsIn } from "../state/session-table.ts";
import { withOffers } from "../state/shown.ts";
import type { Offer, Session } from "../state/state.ts";
import { buttonMeant } from "../state/words.ts";
import { withSeen } from "./arrival.ts";
import type { Board } from "./boards.ts";
import { boardsAt, readShown } from "./boards.ts";

interface Found {
  offer: Offer;
  button: number;
  board: Board;
}

function isAwaitedFrom(user: string, { id }: Offer, session: Session | undefined): boolean {
  if (!session) return false;
  const [request] = session.state.approvals;
  const approvals = request && userAt(request.approver) === user ? [request] : [];
  return openQuestions({ ...session.state, approvals }).some(({ question }) => question === id);
}

/** The open button that a message presses or, for a question that no flow waits on, types. */
function findButton(agent: Agent, signal: Envelope): Found | undefined {
  const { seen, text, user, session: name } = signal.data as ChatMessage;
  if (seen?.question === undefined) return undefined;
  const session = sessionsIn(agent.store).get(name);
  const isPress = seen.button !== undefined;
  for (const board of boardsAt(
    agent,
    readOrigin(agent, signal) as Contact,
    isPress || seen.open !== undefined,
  )) {
    const offer = board.shown.offers?.find(({ id }) => id === seen.question);
    if (!offer) continue;
    if (offer.closed || offer.pressedBy?.includes(fingerprint(user))) return undefined;
    if (offer.awaited && !(isPress && isAwaitedFrom(user, offer, session))) return undefined;
    const button =
      seen.button ?? buttonMeant(text, offer.buttons, phrasesOf(agent.type, session?.state.language));
    return offer.buttons[button] === undefined ? undefined : { offer, button, board };
  }
  return undefined;
}

/** Adds to a message which button it presses, if that is still open. */
export function withPress(agent: Agent, arrived: Envelope): Envelope {
  const signal = withSeen(agent, arrived);
  const found = findButton(agent, signal);
  if (!found) return signal;
  const { id, text, data, buttons, values = buttons } = found.offer;
  const label = buttons[found.button] as string;
  const press: Press = {
    question: id,
    text,
    ...(data !== undefined && { data }),
    label,
    value: values[found.button],
  };
  return { ...signal, data: { ...(signal.data as ChatMessage), press } };
}

export const isOutdatedPress = ({ seen, press }: ChatMessage): boolean =>
  seen?.button !== undefined && !press;

function spend({ offer, board }: Found, user: string): void {
  const pressedBy = [...(offer.pressedBy ?? []), fingerprint(user)];
  const spent: Offer[] = offer.awaited
    ? [{ ...offer, closed: true }]
    : board.shared
      ? [{ ...offer, pressedBy }]
      : [];
  const offers = (board.shown.offers ?? []).flatMap((other) => (other === offer ? spent : other));
  const { latest } = board.shown;
  const isOver = latest?.id === offer.id && !offer.awaited && !board.shared;
  board.save(withOffers({ ...board.shown, latest: isOver ? undefined : latest }, offers));
}

/** Once a person writes something else, the questions that have ended and those that no flow waits on are past. */
function moveOn(agent: Agent, session: Session, { seen }: ChatMessage): void {
  const { latest, offers = [], ...shown } = readShown(agent, session);
  const open = openQuestions(session.state).map(({ question }) => question);
  const kept = offers.filter(({ id, awaited }) => !awaited || open.includes(id));
  // One that is still on its way, or is newer than the message, has yet to be answered.
  const isOver = latest && !open.includes(latest.id) && latest.seq <= (seen?.through ?? Infinity);
  session.state.shown = withOffers({ ...shown, latest: isOver ? undefined : latest }, kept);
  session.state.choices = undefined;
}

/** Uses up the button that the cycle's message presses. */
export function notePress({ agent, signal }: Cycle): void {
  const message = signal.data as ChatMessage;
  const session = sessionsIn(agent.store).get(message.session) as Session;
  const found = findButton(agent, signal);
  // While an operator has the session, no flow takes an answer, so its buttons must work afterwards.
  if (found?.offer.awaited && session.state.hold) return;
  if (found) spend(found, message.user);
  else if (!isOutdatedPress(message)) moveOn(agent, session, message);
}
