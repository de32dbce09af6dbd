// The agent's side of the OpenAI endpoint. A request is a named caller's message, an anonymous caller's, or a task.

import type { Agent } from "../../core/agent/agent.ts";
import type { Envelope } from "../../define/envelope.ts";
import { isAnonymous } from "../../define/names.ts";
import type { TextListener } from "../../models/generate.ts";
import { runContextOf } from "../../runs/call-site.ts";
import type { OpenedTurn, TurnOpener } from "../sessions/receive.ts";
import { awaitAnswer, countRequest, hearMessage, openTurn, streamTurn } from "../sessions/receive.ts";
import type { ChatAnswer } from "../state/answer.ts";
import { answerOf } from "../state/answer.ts";
import type { ChatMessage } from "../state/message.ts";
import type { CompletionCall } from "../state/operations.ts";
import type { TurnContent } from "../state/state.ts";
import { openAnonymousTurn } from "./anonymous.ts";
import { readIntent } from "./intent.ts";
import { readOpenQuestion, withoutAnswer } from "./waiting.ts";

/** The limit for a task. Titles, tags and queries are short, and a task is not meant as a way around the agent's prompt. */
const MAX_OUTPUT_TOKENS = 1024;

/**
 * Answers a front end's own work, such as writing a chat's title, from its text alone. It is no message, so only
 * its cost is stored. A paused agent, or one that does not exist, says nothing.
 */
async function answerTask(agent: Agent, request: Envelope): Promise<ChatAnswer> {
  const { id, at, data } = request;
  const { text, user, session } = data as ChatMessage;
  const unanswered: TurnContent = { at, user, status: "done", text, lines: [] };
  if (!agent.alive || agent.paused) return answerOf(id, session, unanswered);

  const { signal } = new AbortController();
  const { generate } = runContextOf(
    { agent, signal },
    { signal: request, ...(!isAnonymous(user) && { user, session }) },
  );
  const generation = generate({
    instructions: undefined,
    messages: [{ role: "user", content: text }],
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    signal,
  }).finally(() => {
    // No turn follows whose commit would save the cost, so an empty commit does.
    if (agent.alive && agent.spending.unsaved) agent.commit(() => {});
  });
  // The host is told of work outside any job, or a virtual clock would run on without it.
  agent.host.background(generation.catch(() => {}));
  const { text: reply, model, usage, finishReason } = await generation;
  const line = { text: reply, ...(finishReason !== "stop" && { cutOff: finishReason }) };
  const duration = Math.max(0, agent.host.clock.now() - at);
  return answerOf(id, session, { ...unanswered, lines: [line], model, usage, duration });
}

/** Opens the turn of a caller who named a user or a session. While a question is open, a regenerate or a task gets no turn. */
function openNamedTurn(agent: Agent, call: CompletionCall, listener?: TextListener): Promise<OpenedTurn> {
  function withoutTurn(signal: Envelope): Promise<ChatAnswer> | undefined {
    const waiting = agent.alive ? readOpenQuestion(agent, signal) : undefined;
    const intent = waiting && readIntent(agent.store.log, call, waiting);
    if (intent?.kind === "regenerate") return awaitAnswer(agent, signal, intent.turn, listener);
    return intent?.kind === "task" ? answerTask(agent, signal) : undefined;
  }
  // The question is read again here, since admitting a request runs the timers that are due and may restore the
  // session from D1.
  const open: TurnOpener = (arrived, ...rest) => {
    const waiting = readOpenQuestion(agent, arrived);
    // The mark lasts only while something waits, so that a client without history can have the session afterwards.
    const sendsHistory = call.history.length > 0 || waiting?.sendsHistory || undefined;
    const signal = { ...arrived, data: { ...(arrived.data as ChatMessage), sendsHistory } };
    const mayAnswer = !waiting || readIntent(agent.store.log, call, waiting).kind === "answer";
    hearMessage(agent, call.uploads)(mayAnswer ? signal : withoutAnswer(signal, waiting), ...rest);
  };
  return openTurn(agent, call.signal, open, { listener, withoutTurn, uploads: call.uploads });
}

function openCompletion(agent: Agent, call: CompletionCall, listener?: TextListener): Promise<OpenedTurn> {
  const { signal, task, digests } = call;
  if (task) return countRequest(agent, signal.data, async () => ({ answer: answerTask(agent, signal) }));
  return digests ? openAnonymousTurn(agent, call, digests, listener) : openNamedTurn(agent, call, listener);
}

export async function receiveCompletion(agent: Agent, call: CompletionCall): Promise<ChatAnswer> {
  return (await openCompletion(agent, call)).answer;
}

export const streamCompletion = (agent: Agent, call: CompletionCall): Promise<ReadableStream<Uint8Array>> =>
  streamTurn(agent, call.signal, (listener) => openCompletion(agent, call, listener));
