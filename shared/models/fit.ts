import type { ToolResultPart } from "ai";
import { asSchema, type ModelMessage } from "ai";
import { byteLength } from "../base/json.ts";
import type { ModelRequest, Prompt } from "./generate.ts";

// Each model has its own tokenizer, and none is bundled. These counts come from the text alone.

/** What a chat template puts around each message. */
const AROUND_MESSAGE = 4;
/** Generous allowances for text that a server adds: its template, and how it explains tools and schemas. */
const MAX_AROUND = { message: 8, prompt: 64, declarations: 1024 };

/** About right for English. Other scripts take a token for every two or three bytes. */
export const estimateTokens = (text: string): number =>
  Math.ceil((text.length + (byteLength(text) - text.length) * 1.5) / 4);

export const textOf = ({ content }: ModelMessage): string =>
  typeof content === "string"
    ? content
    : content.map((part) => (part.type === "text" ? part.text : JSON.stringify(part))).join("");

export const tokensOfMessage = (message: ModelMessage): number =>
  estimateTokens(textOf(message)) + AROUND_MESSAGE;

/** A prompt, with the text of the tools and the schema that are declared beside it. */
export interface FullPrompt extends Prompt {
  declarations: string;
}

export async function declarationsOf({ tools = {}, shape }: ModelRequest): Promise<string> {
  const declared: unknown[] = shape ? [shape] : [];
  for (const [name, { description, inputSchema }] of Object.entries(tools))
    declared.push({ name, description, parameters: await asSchema(inputSchema).jsonSchema });
  return declared.map((item) => JSON.stringify(item)).join("");
}

export const likelyTokens = ({ instructions = "", declarations, messages }: FullPrompt): number =>
  messages.reduce(
    (sum, message) => sum + tokensOfMessage(message),
    estimateTokens(instructions + declarations),
  );

/** A token is at least one byte, whatever the text. */
export const mostTokens = ({ instructions = "", declarations, messages }: FullPrompt): number =>
  messages.reduce(
    (sum, message) => sum + byteLength(textOf(message)) + MAX_AROUND.message,
    byteLength(instructions + declarations) +
      MAX_AROUND.prompt +
      (declarations ? MAX_AROUND.declarations : 0),
  );

/** In characters. Less of a tool's result would tell the model nothing. */
const MIN_RESULT_LENGTH = 200;
const MARK = /\n\[shortened: (\d+) more characters were left out\]$/;

/** Cuts a text, and says so at its end. Cutting it again keeps the count true. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const mark = MARK.exec(text.slice(-80));
  const body = mark ? text.slice(0, -mark[0].length) : text;
  if (body.length <= length) return text;
  const omitted = body.length - length + Number(mark?.[1] ?? 0);
  return `${body.slice(0, length).toWellFormed()}\n[shortened: ${omitted} more characters were left out]`;
}

function shortenResult(part: ToolResultPart, length: number): ToolResultPart {
  const { output } = part;
  if (!("value" in output)) return part;
  const text = typeof output.value === "string" ? output.value : JSON.stringify(output.value);
  if (text.length <= length) return part;
  const type = output.type.startsWith("error") ? "error-text" : "text";
  return { ...part, output: { type, value: shorten(text, length) } };
}

const withResultsOf = (messages: readonly ModelMessage[], length: number): ModelMessage[] =>
  messages.map((message) =>
    message.role === "tool"
      ? {
          ...message,
          content: message.content.map((part) =>
            part.type === "tool-result" ? shortenResult(part, length) : part,
          ),
        }
      : message,
  );

const tokensOf = (messages: readonly ModelMessage[]): number =>
  messages.reduce((sum, message) => sum + tokensOfMessage(message), 0);

/** Splits before each message of a role. A tool's result so stays with its call. */
function splitAt(role: "user" | "assistant", messages: readonly ModelMessage[]): ModelMessage[][] {
  const groups: ModelMessage[][] = [];
  for (const message of messages) {
    if (message.role === role || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(message);
  }
  return groups;
}

/** The most groups from the end that fit. */
function newest(groups: readonly ModelMessage[][], room: number): ModelMessage[] {
  let used = 0;
  const firstLeftOut = groups.findLastIndex((group) => {
    used += tokensOf(group);
    return used > room;
  });
  return groups.slice(firstLeftOut + 1).flat();
}

/** Shortens the results of tools as little as it can, and then drops the oldest rounds of them. */
function squeeze(messages: readonly ModelMessage[], room: number): ModelMessage[] {
  let [fitting, tooLong] = [MIN_RESULT_LENGTH, room * 4];
  while (tooLong - fitting > fitting / 50) {
    const middle = Math.floor((fitting + tooLong) / 2);
    if (tokensOf(withResultsOf(messages, middle)) <= room) fitting = middle;
    else tooLong = middle;
  }
  const shortened = withResultsOf(messages, fitting);
  const asked = shortened.findLastIndex(({ role }) => role === "user") + 1;
  const [request, rounds] = [shortened.slice(0, asked), splitAt("assistant", shortened.slice(asked))];
  const needed = rounds.pop() ?? [];
  return [...request, ...newest(rounds, room - tokensOf([...request, ...needed])), ...needed];
}

/**
 * The prompt within `limit` tokens, or as near as it gets without cutting the instructions or the words
 * of the last `keep` exchanges. An exchange is a user's message and all that follows it.
 */
export function fitPrompt(prompt: FullPrompt, limit: number, keep = 1): FullPrompt {
  if (limit === Infinity || likelyTokens(prompt) <= limit) return prompt;
  const room = Math.floor(limit) - likelyTokens({ ...prompt, messages: [] });
  // One result gets about half of the room at most, or it would push out the whole conversation.
  const exchanges = splitAt("user", withResultsOf(prompt.messages, Math.max(MIN_RESULT_LENGTH, room * 2)));
  const present = exchanges.splice(-keep).flat();
  const spare = room - tokensOf(present);
  const messages = spare >= 0 ? [...newest(exchanges, spare), ...present] : squeeze(present, room);
  return { ...prompt, messages };
}
