// Each model has its own tokenizer, and none is bundled. These counts come from the text alone.
import { asSchema, type ModelMessage } from "ai";
import { byteLength } from "../base/json.ts";
import type { ModelRequest, Prompt } from "./generate.ts";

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
