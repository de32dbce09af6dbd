// A client of the OpenAI endpoint has no event feed, so only its history shows which question it has seen.

import type { Agent } from "../../core/agent/agent.ts";
import { readOrigin } from "../../core/agent/cycle.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact } from "../../define/message.ts";
import { withSeen } from "../people/arrival.ts";
import { readShownAt } from "../people/boards.ts";
import { replyOf } from "../state/answer.ts";
import type { ChatMessage } from "../state/message.ts";
import type { PastExchange } from "../state/operations.ts";
import { openQuestions } from "../state/shown.ts";
import type { Seen, Turn } from "../state/state.ts";
import { AFTER_ALL, sessionsIn, turnsIn } from "../state/tables.ts";
import { MAX_EXCHANGES } from "./history.ts";

/** The state of a session in which a flow, an approval or a rule's buttons wait for an answer. */
export interface OpenQuestion {
  /** What the message would be taken to answer if it came as an ordinary chat message. */
  seen: Seen;
  /** The wording of that question, if it is one that waits. */
  question: string | undefined;
  /** The user's latest turns, oldest first. */
  turns: Turn[];
  /** The client that led to the question sends its history. */
  sendsHistory: boolean;
}

const collapsed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Whether a text contains a part. Front ends reflow what they were sent, so white space does not count. */
export const contains = (text: string, part: string): boolean => collapsed(text).includes(collapsed(part));

/** Gives what waits for an answer in the message's session, or undefined if nothing does. */
export function readOpenQuestion(agent: Agent, signal: Envelope): OpenQuestion | undefined {
  const { user, session } = signal.data as ChatMessage;
  const seen = (withSeen(agent, signal).data as ChatMessage).seen as Seen;
  if (seen.question === undefined && !seen.open) return undefined;
  const state = sessionsIn(agent.store).get(session)?.state;
  const asked =
    (state && openQuestions(state).find(({ question }) => question === seen.question)) ??
    readShownAt(agent, readOrigin(agent, signal) as Contact, true)
      .flatMap(({ shown }) => shown.offers ?? [])
      .find(({ id, closed }) => id === seen.question && !closed);
  if (!asked && !seen.open) return undefined;
  const turns = turnsIn(agent.store).before(session, AFTER_ALL, MAX_EXCHANGES);
  return {
    seen,
    question: asked?.text,
    turns: turns.filter((turn) => turn.user === user),
    sendsHistory: state?.sendsHistory === true,
  };
}

/** Whether the last assistant message of a history lacks the waiting question. */
export function isQuestionUnseen(
  { question, turns }: OpenQuestion,
  history: readonly PastExchange[],
): boolean {
  if (question === undefined) return false;
  const shown = history.at(-1)?.reply ?? "";
  const position = turns.findLastIndex(({ text }) => text !== null);
  const [answered, later] = [turns[position], turns.slice(position + 1)];
  // A question from between turns is not the one in the last reply, even if it has the same wording.
  const isNewer = later.some((turn) => contains(replyOf(turn) ?? "", question));
  const stale = isNewer && answered ? (replyOf(answered) ?? "") : "";
  return !contains(collapsed(shown).replace(collapsed(stale), ""), question);
}

/** Marks a message as answering nothing, so that the question is asked again. */
export const withoutAnswer = (signal: Envelope, { seen: { open, through } }: OpenQuestion): Envelope => ({
  ...signal,
  data: { ...(signal.data as ChatMessage), seen: { open, through } satisfies Seen },
});
