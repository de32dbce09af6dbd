// What a message answers is decided when it arrives, and not when its turn comes.

import { invalid, listOf, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { folded } from "../../base/spelling.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { readOrigin } from "../../core/agent/cycle.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import { CHAT_CHANNEL } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact } from "../../define/message.ts";
import type { Pressed } from "../state/identity.ts";
import { openQuestions } from "../state/identity.ts";
import type { ChatMessage } from "../state/message.ts";
import { heardIn } from "../state/message.ts";
import { sessionsIn } from "../state/session-table.ts";
import { coversNumber, seenIn } from "../state/shown.ts";
import type { Offer, Seen, Shown } from "../state/state.ts";
import { bareNumber } from "../state/words.ts";
import type { Board } from "./boards.ts";
import { boardsAt } from "./boards.ts";

/** A platform's clock counts whole seconds, and may be a little off ours. */
const CLOCK_TOLERANCE_MS = 2000;

/** Whether a platform says that the message was written before this time, and only brought it late. */
function isWrittenBefore(signal: Envelope, time: number): boolean {
  const written = heardIn(signal)?.source.at ?? Infinity;
  // No platform holds a message for as long as the history lasts, so an older time is a wrong one.
  return written < time - CLOCK_TOLERANCE_MS && written > signal.at - LIMITS.history;
}

/** Several boards as one, in the order in which the person saw their lines. */
function merged(boards: readonly Board[]): Shown {
  const all = boards.map(({ shown, visible = shown }) => visible);
  const [latest] = all.flatMap(({ latest }) => latest ?? []).sort((a, b) => b.seq - a.seq);
  const isCovered = latest && all.some(({ asked = 0 }) => asked > latest.seq);
  return {
    last: Math.max(0, ...all.map(({ last }) => last)),
    latest: isCovered ? undefined : latest,
    offers: boards.flatMap(({ shown }) => shown.offers ?? []),
  };
}

/** The choice that a bare number picks. It picks none while a question without numbers waits for an answer. */
function pickedBy(text: string, { latest, offers = [] }: Shown): Pressed | undefined {
  const number = bareNumber(text);
  const offer = number === undefined ? undefined : offers.findLast((offer) => coversNumber(offer, number));
  if (!offer || offer.spoilt || (latest && offers.find(({ id }) => id === latest.id)?.number === undefined))
    return undefined;
  return { question: offer.id, button: (number as number) - (offer.number as number) };
}

function positionOf(label: string, { buttons }: Offer): number {
  const position = buttons.includes(label)
    ? buttons.indexOf(label)
    : buttons.map(folded).indexOf(folded(label));
  if (position >= 0) return position;
  invalid(
    `That question has no button ${quote(label)}. Send one of ${listOf(buttons)} as the text, or leave question out.`,
  );
}

/** Adds to a message what its writer had before them. For a press, the text becomes the button's label. */
export function withSeen(agent: Agent, signal: Envelope): Envelope {
  const { pressed, interrupted, ...message } = signal.data as ChatMessage;
  if (message.seen) return signal;
  const contact = readOrigin(agent, signal) as Contact;
  const session = sessionsIn(agent.store).get(message.session);
  const open = session ? openQuestions(session.state) : [];
  const shown = merged(boardsAt(agent, contact, open.length > 0 || pressed !== undefined));
  const { latest } = shown;
  const mayBeUnsent = contact.channel !== CHAT_CHANNEL && (latest || shown.offers?.length);
  const unsent = (mayBeUnsent ? hooksOf(agent, "firstUnsent")[0]?.(agent, contact) : undefined) ?? Infinity;
  const isUnseen = latest !== undefined && (latest.seq >= unsent || isWrittenBefore(signal, latest.at));
  const through = Math.min(shown.last, unsent - 1, isUnseen ? latest.seq - 1 : Infinity);
  const stamped = (seen: Seen, text = message.text): Envelope => ({
    ...signal,
    data: { ...message, text, seen: { ...seen, through } },
  });

  const sent = shown.offers?.filter(({ seq }) => seq <= through);
  const press =
    pressed ?? pickedBy(message.text, { ...shown, latest: isUnseen ? undefined : latest, offers: sent });
  const { question, last, runOn, ...others } = seenIn(shown, open);
  if (press?.question !== undefined) {
    const offer = shown.offers?.find(({ id }) => id === press.question);
    const button = press.button ?? (offer ? positionOf(message.text, offer) : 0);
    return stamped({ ...others, question: press.question, button }, offer?.buttons[button]);
  }
  if (isUnseen)
    return stamped(
      seenIn(
        { last: 0 },
        open.filter(({ question }) => question !== latest.id),
      ),
    );
  // Another agent has spoken in the group since. That leaves only a flow's question, and no longer as the last line.
  if (interrupted) return stamped({ ...others, ...(latest?.awaited && !press && { question, runOn }) });
  // A button with no id could be under any message. It can only mean a question from before buttons had ids.
  if (press && !latest?.recovered) return stamped(others);
  return stamped({ ...others, ...(question !== undefined && { question, last, runOn }) });
}
