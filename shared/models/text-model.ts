import type { LanguageModel } from "ai";
import type { JsonSchema } from "../base/json-schema.ts";
import { clipped } from "../base/text.ts";
import { estimateTokens } from "./fit.ts";
import { sampleOf } from "./sample.ts";

export type ProviderModel = Extract<LanguageModel, { specificationVersion: "v4" }>;
type ProviderCall = Parameters<ProviderModel["doGenerate"]>[0];
type Generated = Awaited<ReturnType<ProviderModel["doGenerate"]>>;

export interface TextMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

interface TextCall {
  messages: TextMessage[];
  signal: AbortSignal | undefined;
  /** The JSON that is asked for, if any. */
  shape: JsonSchema | undefined;
}

/** Text, or a call of a tool. */
type TextAnswer = string | { tool: string; input: unknown };

function textCallOf({ prompt, abortSignal, responseFormat }: ProviderCall): TextCall {
  const messages = prompt.map(({ role, content }) => ({
    role,
    text:
      typeof content === "string"
        ? content
        : content
            .map((part) =>
              "text" in part ? part.text : JSON.stringify("output" in part ? part.output : part),
            )
            .join(""),
  }));
  const shape = responseFormat?.type === "json" ? (responseFormat.schema as JsonSchema) : undefined;
  return { messages, signal: abortSignal, shape };
}

/** Makes an AI SDK model of a function from messages to text. Its token counts are estimates. */
export function textModel(
  modelId: string,
  answer: (call: TextCall) => TextAnswer | Promise<TextAnswer>,
): ProviderModel {
  async function generate(options: ProviderCall): Promise<Generated> {
    const call = textCallOf(options);
    const given = await answer(call);
    const whole = typeof given === "string" ? given : JSON.stringify(given.input);
    const share = (options.maxOutputTokens ?? Infinity) / estimateTokens(whole);
    const text = share < 1 ? whole.slice(0, Math.floor(whole.length * share)) : whole;
    const ending = typeof given === "string" ? "stop" : "tool-calls";
    const input = call.messages.reduce((sum, message) => sum + estimateTokens(message.text), 0);
    const output = Math.min(estimateTokens(whole), options.maxOutputTokens ?? Infinity);
    return {
      content: [
        typeof given === "string"
          ? { type: "text", text }
          : {
              type: "tool-call",
              toolCallId: `call-${call.messages.length}`,
              toolName: given.tool,
              input: text,
            },
      ],
      finishReason: { unified: share < 1 ? "length" : ending, raw: undefined },
      usage: {
        inputTokens: { total: input, noCache: input, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: output, text: output, reasoning: 0 },
      },
      warnings: [],
    };
  }

  return {
    specificationVersion: "v4",
    provider: "systole",
    modelId,
    supportedUrls: {},
    doGenerate: generate,
    async doStream(options) {
      const { content, finishReason, usage } = await generate(options);
      const id = "text";
      return {
        stream: new ReadableStream({
          start(stream) {
            for (const part of content) {
              if (part.type === "tool-call") stream.enqueue(part);
              if (part.type !== "text") continue;
              stream.enqueue({ type: "text-start", id });
              for (const delta of part.text.split(/(?<=\s)/))
                stream.enqueue({ type: "text-delta", id, delta });
              stream.enqueue({ type: "text-end", id });
            }
            stream.enqueue({ type: "finish", finishReason, usage });
            stream.close();
          },
        }),
      };
    },
  };
}

const MAX_ECHO_LENGTH = 200;

export function offlineAnswer({ messages, shape }: Pick<TextCall, "messages" | "shape">): string {
  if (shape) return JSON.stringify(sampleOf(shape));
  const heard = messages.findLast(({ role }) => role === "user")?.text.trim() ?? "";
  const echo = clipped(heard, MAX_ECHO_LENGTH);
  return `[offline model] I heard: "${echo}". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.`;
}

/** Answers without a network, the same way every time, and says that it is no real model. */
export const offlineModel: ProviderModel = textModel("offline", offlineAnswer);
