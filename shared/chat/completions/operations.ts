// The agent's side of the OpenAI endpoint.

import type { Agent } from "../../core/agent/agent.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { TextListener } from "../../models/generate.ts";
import type { OpenedTurn, TurnOpener } from "../sessions/receive.ts";
import { awaitAnswer, hearMessage, openTurn, streamTurn, whileWaiting } from "../sessions/receive.ts";
import type { ChatAnswer } from "../state/answer.ts";
import type { CompletionCall } from "../state/operations.ts";
import { openAnonymousTurn } from "./anonymous.ts";
import { readIntent } from "./intent.ts";
import { answerTask } from "./task.ts";
import { findWaiting, withoutAnswer } from "./waiting.ts";

function openNamedTurn(agent: Agent, call: CompletionCall, listener?: TextListener): Promise<OpenedTurn> {
  function withoutTurn(signal: Envelope): Promise<ChatAnswer> | undefined {
    const waiting = agent.alive ? findWaiting(agent, signal) : undefined;
    const intent = waiting && readIntent(agent, call, waiting);
    if (intent?.kind === "regenerate") return awaitAnswer(agent, signal, intent.turn, listener);
    return intent?.kind === "task" ? answerTask(agent, signal) : undefined;
  }
  // It looks again, since admitting a request runs the timers that are due and may read the session back from D1.
  const open: TurnOpener = (signal, ...rest) => {
    const waiting = findWaiting(agent, signal);
    const mayAnswer = !waiting || readIntent(agent, call, waiting).kind === "answer";
    hearMessage(agent)(mayAnswer ? signal : withoutAnswer(signal, waiting), ...rest);
  };
  return openTurn(agent, call.signal, open, { listener, withoutTurn });
}

function openCompletion(agent: Agent, call: CompletionCall, listener?: TextListener): Promise<OpenedTurn> {
  const { signal, task, digests } = call;
  if (task) return whileWaiting(agent, signal.data, async () => ({ answer: answerTask(agent, signal) }));
  return digests ? openAnonymousTurn(agent, call, digests, listener) : openNamedTurn(agent, call, listener);
}

export async function receiveCompletion(agent: Agent, call: CompletionCall): Promise<ChatAnswer> {
  return (await openCompletion(agent, call)).answer;
}

export const streamCompletion = (agent: Agent, call: CompletionCall): Promise<ReadableStream<Uint8Array>> =>
  streamTurn(agent, call.signal, (listener) => openCompletion(agent, call, listener));
