// A chat front end sends a regenerate, an edit and a request for a title just as it sends an answer. This tells
// them apart, so that none of them answers an open question by mistake.

import { decodeTrace } from "../../core/agent/trace.ts";
import type { Log } from "../../core/store/log.ts";
import { replyOf } from "../state/answer.ts";
import type { ChatMessage } from "../state/message.ts";
import type { CompletionCall, PastExchange } from "../state/operations.ts";
import type { Turn } from "../state/state.ts";
import { normalized } from "./history.ts";
import type { OpenQuestion } from "./waiting.ts";
import { contains, isQuestionUnseen } from "./waiting.ts";

/**
 * What a named caller's request means while a question waits. An `aside` is a message that does not answer it, and
 * a `task` is the front end's own work.
 */
type Intent = { kind: "answer" | "aside" | "task" } | { kind: "regenerate"; turn: number };

/** Front ends shorten what they quote, so only so many characters of it are looked for. */
const QUOTED_LENGTH = 80;
/** A task has instructions of at least this length around what it quotes. */
const MIN_INSTRUCTIONS = 20;
/** A shorter reply, such as "ok", turns up in ordinary messages by chance. */
const MIN_QUOTED_REPLY = 12;

/** A turn in the form that a client's history gives it. */
interface Exchange {
  turn: Turn;
  text: string;
  reply: string;
}

const openingOf = (text: string): string => (text.trim().split("\n", 1)[0] as string).slice(0, QUOTED_LENGTH);

const quotes = (text: string, quoted: string | undefined): boolean =>
  quoted !== undefined && contains(text, openingOf(quoted));

/** Whether a message has instructions around both sides of an exchange, as a request for a title does. */
function quotesExchange(message: string, { text, reply }: Exchange): boolean {
  const [said, answered] = [openingOf(text), openingOf(reply)];
  const hasRoom = message.length >= said.length + answered.length + MIN_INSTRUCTIONS;
  const position = message.lastIndexOf(answered);
  return (
    hasRoom &&
    answered.length >= MIN_QUOTED_REPLY &&
    position >= 0 &&
    message.slice(0, position).includes(said)
  );
}

/**
 * Gives the turns that a client's history can be expected to have. A client drops those that failed, and never had
 * those without a message.
 */
const exchangesIn = ({ turns }: OpenQuestion): Exchange[] =>
  turns
    .filter(({ text, status, lines }) => text !== null && (status !== "failed" || lines.length > 0))
    .map((turn) => ({ turn, text: normalized(turn.text as string), reply: replyOf(turn) ?? "" }));

/** How many exchanges at the end of a history are those of the transcript that come before `end`. */
function overlap(history: readonly PastExchange[], transcript: readonly Exchange[], end: number): number {
  for (let count = 0; ; count++) {
    const [past, kept] = [history[history.length - 1 - count], transcript[end - 1 - count]];
    if (!past || !kept || (past.text ?? kept.text) !== kept.text || !contains(past.reply, kept.reply))
      return count;
  }
}

/** Whether a question was waiting when a turn's message arrived. Without its trace, any turn but the first counts. */
function followedQuestion(log: Log, { id }: Turn, isFirst: boolean): boolean {
  const trace = log.at(id)?.trace;
  const message = trace ? (decodeTrace(trace).signal.data as ChatMessage | undefined) : undefined;
  return message ? message.seen?.open !== undefined || message.press !== undefined : !isFirst;
}

/**
 * Reads a message that has no history, which is a chat's first or comes from a client that never sends any. Such a
 * client may say "yes" twice in a row, so a repeat is a regenerate only if it is the message that led to the first
 * question.
 */
function intentWithoutHistory(log: Log, call: CompletionCall, waiting: OpenQuestion, text: string): Intent {
  const transcript = exchangesIn(waiting);
  const last = transcript.at(-1);
  const { question } = waiting;
  const sendsHistory = call.sendsHistory || waiting.sendsHistory;
  const ledToQuestion = last?.text === text && question !== undefined && contains(last.reply, question);
  if (ledToQuestion && (sendsHistory || !followedQuestion(log, last.turn, transcript.length === 1)))
    // If only a rule's buttons wait, the message may be a command that is meant to run twice.
    return sendsHistory || waiting.seen.open ? { kind: "regenerate", turn: last.turn.id } : { kind: "aside" };
  if (transcript.some((exchange) => quotesExchange(text, exchange))) return { kind: "task" };
  return { kind: sendsHistory || quotes(text, question) ? "aside" : "answer" };
}

/** Decides what a request means, by comparing its history with the session's transcript. */
export function readIntent(log: Log, call: CompletionCall, waiting: OpenQuestion): Intent {
  const { history } = call;
  const text = normalized((call.signal.data as ChatMessage).text);
  if (history.length === 0) return intentWithoutHistory(log, call, waiting, text);

  const all = exchangesIn(waiting);
  const last = all.at(-1);
  const isUnseen = isQuestionUnseen(waiting, history);
  if (last?.text === text) {
    // Where the history fits both ways, a regenerate is the reading that approves nothing.
    const asRegenerate = overlap(history, all, all.length - 1);
    const asAnswer = overlap(history, all, all.length);
    if (asRegenerate > 0 ? asRegenerate >= asAnswer : isUnseen && asAnswer === 0)
      return { kind: "regenerate", turn: last.turn.id };
  }
  // A front end's own request that quoted the question is in the transcript but in no history, so it is skipped.
  const end = all.findLastIndex((exchange) => !quotes(exchange.text, waiting.question)) + 1;
  const current = Math.max(overlap(history, all, all.length), overlap(history, all, end));
  const isEdit = all.some((_, position) => overlap(history, all, position) > current);
  return { kind: isUnseen || isEdit ? "aside" : "answer" };
}
