// A client of the OpenAI endpoint sends back what it was shown. This is the form in which an agent gets that.

import type { ChatAnswer } from "../state/answer.ts";
import { answerOf } from "../state/answer.ts";
import type { Turn } from "../state/state.ts";

/** An agent is sent at most so many of a history's latest exchanges. */
export const MAX_EXCHANGES = 50;

/** Stands in a stream between a draft that was withdrawn and the reply. In Markdown it is a rule. */
export const CORRECTION = "\n\n---\n\n";

const CORRECTIONS = /\n\n---(?=\n\n|$)/g;
/** Each possible reply costs a query, so a draft with more rules than this in it is not seen through. */
const MAX_CORRECTIONS = 16;

/** The protocol has no buttons, so those of the last message are listed under it. */
export function answerText({ reply, messages }: Pick<ChatAnswer, "reply" | "messages">): string {
  const choices = messages.at(-1)?.buttons?.map((label) => `- ${label}`);
  return choices?.length ? `${reply}\n\n${choices.join("\n")}` : (reply ?? "");
}

/** A content as it is compared. */
export const normalized = (content: string): string => content.trim().toWellFormed();

export const answerTextOfTurn = (turn: Turn): string =>
  normalized(answerText(answerOf("", turn.session, turn)));

/** What an assistant's message may stand for: itself or, if it was streamed, what follows a correction in it. */
export function possibleReplies(content: string): string[] {
  const corrections = content.matchAll(CORRECTIONS).take(MAX_CORRECTIONS);
  return [content, ...corrections.map(({ index, 0: mark }) => content.slice(index + mark.length).trim())];
}
