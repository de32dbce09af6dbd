// The only place that calls the AI SDK's text functions.
import type { ToolSet, TypedToolCall } from "ai";
import { generateText, type LanguageModelUsage, Output, streamText } from "ai";
import { messageOf, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Clock, withDeadline } from "../base/time.ts";
import type { ChosenModel } from "./choose.ts";
import { ModelFailure } from "./failure.ts";
import type { Generation, ModelRequest, ToolCall } from "./generate.ts";

export type ModelAnswer = Pick<Generation, "text" | "toolCalls" | "truncated">;

/** What has arrived so far, from which the usage of a call that fails half-way is estimated. */
export interface Received {
  text: string;
  /** Reasoning, and the input of tool calls. */
  unseen: string;
  usage?: LanguageModelUsage;
}

/** OpenAI's strict mode refuses most schemas, such as any with an optional field. */
const NOT_STRICT = { systole: { strictJsonSchema: false }, openai: { strictJsonSchema: false } };

function toolCallOf({
  toolCallId: id,
  toolName: name,
  input,
  invalid,
  error,
}: TypedToolCall<ToolSet>): ToolCall {
  return { id, name, input, ...(invalid && { problem: messageOf(error) }) };
}

function checkLength(text: string): void {
  if (text.length > LIMITS.replyCharacters)
    throw new Error(`its answer is over ${LIMITS.replyCharacters} characters`);
}

async function sendRequest(
  model: ChosenModel,
  request: ModelRequest,
  received: Received,
  progress: () => void,
): Promise<Omit<ModelAnswer, "truncated"> & { finishReason: string }> {
  const { instructions, messages, listener, shape, tools, toolChoice, maxOutputTokens, signal } = request;
  const call = {
    model: model.provider,
    instructions,
    messages,
    tools,
    toolChoice,
    maxOutputTokens,
    abortSignal: signal,
    maxRetries: 0,
    // Telemetry is off unless an integration is registered, since it would take a tenth of a chat turn's
    // time.
    telemetry: { isEnabled: !!globalThis.AI_SDK_TELEMETRY_INTEGRATIONS?.length },
    // This asks for JSON but takes the answer as text, since the SDK's own parsing would leave nothing to
    // repair.
    ...(shape && {
      output: {
        ...Output.text(),
        responseFormat: Promise.resolve({ type: "json", schema: shape as object } as const),
      },
      providerOptions: NOT_STRICT,
    }),
  };
  if (!listener) {
    const { text, usage, toolCalls, finishReason } = await generateText(call);
    Object.assign(received, {
      text,
      usage,
      unseen: toolCalls.map(({ input }) => JSON.stringify(input)).join(""),
    });
    return { text, toolCalls: toolCalls.map(toolCallOf), finishReason };
  }
  const toolCalls: ToolCall[] = [];
  // Errors arrive as parts of the stream. Without a handler, the SDK would also log them, prompt included.
  for await (const part of streamText({ ...call, onError() {} }).stream) {
    signal.throwIfAborted();
    progress();
    if (part.type === "error") throw part.error;
    if (part.type === "tool-call") toolCalls.push(toolCallOf(part));
    if (part.type === "reasoning-delta") received.unseen += part.text;
    if (part.type === "tool-input-delta") received.unseen += part.delta;
    if (part.type === "text-delta") {
      received.text += part.text;
      checkLength(received.text);
      listener.delta(part.text);
    }
    if (part.type === "finish" && part.finishReason !== "error") {
      received.usage = part.totalUsage;
      return { text: received.text, toolCalls, finishReason: part.finishReason };
    }
  }
  throw new Error("its stream ended before the answer did");
}

const WHY_EMPTY: Record<string, string> = {
  length: ", since it reached the limit on output first. Raise maxOutputTokens",
  "content-filter": ", since the provider's content filter stopped it",
};

/** Sends one request, under the model's timeout. */
export async function askProvider(
  clock: Clock,
  model: ChosenModel,
  request: ModelRequest,
  received: Received,
): Promise<ModelAnswer> {
  const timedOut = (how: string): Error =>
    new ModelFailure("model_timeout", `The model ${quote(model.name)} ${how}.`);
  const error = (): Error =>
    timedOut(
      `sent nothing for ${model.timeout / 1000} s. If it is just slow, raise SYSTOLE_MODEL_TIMEOUT or its own timeout`,
    );
  const longest = Math.max(model.timeout, LIMITS.modelCall);
  const end = clock.now() + longest;
  const { text, toolCalls, finishReason } = await withDeadline(
    { clock, milliseconds: model.timeout, error, signal: request.signal },
    (signal, extend) =>
      sendRequest(model, { ...request, signal }, received, () => {
        if (clock.now() > end) throw timedOut(`had not finished after ${longest / 1000} s`);
        extend();
      }),
  );
  checkLength(text);
  if (text.trim() === "" && toolCalls.length === 0)
    throw new Error(`its answer has no text${WHY_EMPTY[finishReason] ?? ""}`);
  return { text: text.toWellFormed(), toolCalls, truncated: finishReason === "length" };
}
