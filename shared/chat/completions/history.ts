// A client of the OpenAI endpoint sends back the replies that it was shown. These functions give a reply in that
// form, so that the two can be compared.

import type { ChatAnswer } from "../state/answer.ts";
import { answerOf } from "../state/answer.ts";
import type { Turn } from "../state/state.ts";

/** An agent is sent at most so many of a history's latest exchanges. */
export const MAX_EXCHANGES = 50;

/**
 * Separates a withdrawn draft from the real reply in a stream, which cannot take text back. Markdown shows it as a
 * horizontal line.
 */
export const CORRECTION = "\n\n---\n\n";

const CORRECTIONS = /\n\n---(?=\n\n|$)/g;
/** Each possible reply costs a query, so only this many separators in a message are tried. */
const MAX_CORRECTIONS = 16;

/**
 * Gives an answer as the text that a client is shown. The protocol has no buttons, so those of the last message are
 * listed under it.
 */
export function answerText({ reply, messages }: Pick<ChatAnswer, "reply" | "messages">): string {
  const choices = messages.at(-1)?.buttons?.map((label) => `- ${label}`);
  return choices?.length ? `${reply}\n\n${choices.join("\n")}` : (reply ?? "");
}

/** Puts a message's content in the form in which it is compared. */
export const normalized = (content: string): string => content.trim().toWellFormed();

export const answerTextOfTurn = (turn: Turn): string =>
  normalized(answerText(answerOf("", turn.session, turn)));

/**
 * Gives the replies that an assistant's message may stand for: itself or, if it was streamed, what follows a
 * `CORRECTION` in it.
 */
export function possibleReplies(content: string): string[] {
  const corrections = content.matchAll(CORRECTIONS).take(MAX_CORRECTIONS);
  return [content, ...corrections.map(({ index, 0: mark }) => content.slice(index + mark.length).trim())];
}
