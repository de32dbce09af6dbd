// Shapes a prompt: fits it into a model's context, and adds the runtime's own notes. No tokenizer is bundled, so tokens
// are estimated from the text alone.

import type { FilePart, ImagePart, ModelMessage, ToolResultPart, UserContent } from "ai";
import { byteLength } from "../base/json.ts";
import { wallTime } from "../base/zone.ts";
import type { ModelRequest, Prompt } from "./generate.ts";
import { aiSdk } from "./sdk.ts";

/** The tokens that a chat template puts around each message. */
const MESSAGE_OVERHEAD = 4;
/** Generous allowances for text that a server adds: its template, and how it explains tools and schemas. */
const MAX_OVERHEAD = { message: 8, prompt: 64, declarations: 1024 };

/**
 * Estimates a text's tokens: one for four characters of English, and one for two or three bytes of other
 * scripts.
 */
export const estimateTokens = (text: string): number =>
  Math.ceil((text.length + (byteLength(text) - text.length) * 1.5) / 4);

type Part = Exclude<ModelMessage["content"], string>[number];

export const isFilePart = (part: Part): part is FilePart | ImagePart =>
  part.type === "file" || part.type === "image";

export const isPicture = (part: FilePart | ImagePart): boolean =>
  part.type === "image" || part.mediaType.startsWith("image");

export const filesIn = ({ content }: ModelMessage): Array<FilePart | ImagePart> =>
  typeof content === "string" ? [] : (content as Part[]).filter(isFilePart);

/** A message as text, without its files. */
export const textOf = ({ content }: ModelMessage): string =>
  typeof content === "string"
    ? content
    : content
        .map((part) => (part.type === "text" ? part.text : isFilePart(part) ? "" : JSON.stringify(part)))
        .join("");

/** A file's tokens depend on the provider. These are a likely figure, and a high one for a picture or a page. */
const FILE_TOKENS = { likely: 1000, most: 4000 };

/** A document is taken to have a page in each so many bytes, up to the 100 pages that providers read. */
const BYTES_PER_PAGE = 40_000;

function maxFileTokens(part: FilePart | ImagePart): number {
  if (part.type === "image" || isPicture(part)) return FILE_TOKENS.most;
  const data = Object(part.data).data ?? part.data;
  const bytes = typeof data === "string" ? data.length * 0.75 : (data.byteLength ?? Infinity);
  return FILE_TOKENS.most * Math.min(100, Math.ceil(bytes / BYTES_PER_PAGE));
}

const tokensOf = (messages: readonly ModelMessage[]): number =>
  messages.reduce(
    (sum, message) =>
      sum + estimateTokens(textOf(message)) + filesIn(message).length * FILE_TOKENS.likely + MESSAGE_OVERHEAD,
    0,
  );

/** A prompt, with the text of the tools and the schema that are declared beside it. */
export interface FullPrompt extends Prompt {
  declarations: string;
}

export async function declarationsOf({ tools = {}, shape }: ModelRequest): Promise<string> {
  const declared: unknown[] = shape ? [shape] : [];
  for (const [name, { description, inputSchema }] of Object.entries(tools)) {
    const { asSchema } = await aiSdk.load();
    declared.push({ name, description, parameters: await asSchema(inputSchema).jsonSchema });
  }
  return declared.map((item) => JSON.stringify(item)).join("");
}

export const estimatePromptTokens = ({ instructions = "", declarations, messages }: FullPrompt): number =>
  estimateTokens(instructions + declarations) + tokensOf(messages);

/** An upper bound on a prompt's tokens, since a token is at least one byte. For files it is only a high estimate. */
export const maxPromptTokens = ({ instructions = "", declarations, messages }: FullPrompt): number =>
  messages.reduce(
    (sum, message) =>
      filesIn(message).reduce(
        (sum, file) => sum + maxFileTokens(file),
        sum + byteLength(textOf(message)) + MAX_OVERHEAD.message,
      ),
    byteLength(instructions + declarations) +
      MAX_OVERHEAD.prompt +
      (declarations ? MAX_OVERHEAD.declarations : 0),
  );

/** A tool's result is never cut to fewer characters than this, since less would tell the model nothing. */
const MIN_RESULT_LENGTH = 200;
const SHORTENED_NOTICE = /\n\[shortened: (\d+) more characters were left out\]$/;

/** Cuts a text, and says so at its end. Cutting it again keeps the count true. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const notice = SHORTENED_NOTICE.exec(text.slice(-80));
  const body = notice ? text.slice(0, -notice[0].length) : text;
  if (body.length <= length) return text;
  const omitted = body.length - length + Number(notice?.[1] ?? 0);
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

/** Splits messages before each one of a role, so that a tool's result stays with its call. */
function splitAt(role: "user" | "assistant", messages: readonly ModelMessage[]): ModelMessage[][] {
  const groups: ModelMessage[][] = [];
  for (const message of messages) {
    if (message.role === role || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(message);
  }
  return groups;
}

/** Keeps as many of the last groups as fit in `room` tokens. */
function newest(groups: readonly ModelMessage[][], room: number): ModelMessage[] {
  let used = 0;
  const firstLeftOut = groups.findLastIndex((group) => {
    used += tokensOf(group);
    return used > room;
  });
  return groups.slice(firstLeftOut + 1).flat();
}

/** Shortens the results of tools as little as it can, and then drops the oldest rounds of them. */
function shrinkToolResults(messages: readonly ModelMessage[], room: number): ModelMessage[] {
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

/** Leaves out the last of a prompt's optional pieces, until the others take at most `room` tokens. */
function withOptionalIn(prompt: FullPrompt, room: number): FullPrompt {
  let used = 0;
  const { optional = [] } = prompt;
  const kept = optional.findIndex((piece) => {
    used += estimateTokens(piece);
    return used > room;
  });
  if (kept < 0) return prompt;
  const cut = (text: string): string =>
    optional.slice(kept).reduce((rest, piece) => rest.replace(piece, ""), text);
  const messages = prompt.messages.map((message): ModelMessage => {
    if (message.role !== "user") return message;
    const { content } = message;
    return {
      ...message,
      content:
        typeof content === "string"
          ? cut(content)
          : content.map((part) => (part.type === "text" ? { ...part, text: cut(part.text) } : part)),
    };
  });
  return { ...prompt, messages, optional: optional.slice(0, kept) };
}

/**
 * The prompt within `limit` tokens, or as near as it gets without cutting the instructions or the words
 * of the last `keep` exchanges. An exchange is a user's message and all that follows it.
 */
export function fitPrompt(whole: FullPrompt, limit: number, keep = 1): FullPrompt {
  if (limit === Infinity || estimatePromptTokens(whole) <= limit) return whole;
  const room = Math.floor(limit) - estimatePromptTokens({ ...whole, messages: [] });
  // What was recalled or looked up shares with the earlier exchanges what the present ones leave.
  const bare = withOptionalIn(whole, 0).messages;
  const shared = room - tokensOf(splitAt("user", bare).slice(-keep).flat());
  const prompt = withOptionalIn(whole, Math.max(shared / 2, room - tokensOf(bare)));
  // One tool result may take about half of the room, since it would otherwise push out the whole
  // conversation.
  const exchanges = splitAt("user", withResultsOf(prompt.messages, Math.max(MIN_RESULT_LENGTH, room * 2)));
  const present = exchanges.splice(-keep).flat();
  const spare = room - tokensOf(present);
  const messages = spare >= 0 ? [...newest(exchanges, spare), ...present] : shrinkToolResults(present, room);
  return { ...prompt, messages };
}

/**
 * Replaces some of a prompt's files with a note, or gives undefined if it has none. A refusal does not say which file it
 * means, so those of earlier messages go first, then documents, and then pictures.
 */
export function withFewerFiles(messages: readonly ModelMessage[]): ModelMessage[] | undefined {
  const groups = messages.map(filesIn).filter((files) => files.length > 0);
  const latest = groups.pop();
  if (!latest) return undefined;
  const documents = latest.filter((file) => !isPicture(file));
  const dropped = groups.length > 0 ? groups.flat() : documents.length > 0 ? documents : latest;
  return messages.map((message) => {
    if (message.role !== "user" || typeof message.content === "string") return message;
    const parts = message.content.map((part): UserPart => {
      if (!isFilePart(part) || !dropped.includes(part)) return part;
      const what = isPicture(part) ? "a picture" : "a document";
      return {
        type: "text",
        text: systemNote(`${what} is attached here, which you cannot be shown. Say so if it matters.`),
      };
    });
    return { ...message, content: userContentOf(parts) };
  });
}

// The runtime's own words inside a conversation. They stand in the user's messages, since many providers take a system
// message only at the start, where anything that changes would spoil their cache of the prompt.

/** Marks a text as the runtime's. Pass whatever it quotes through `asData`. */
export const systemNote = (text: string): string => `(From the system: ${text})`;

const NOTE_START = /[(（](?=[\s\p{Cf}]{0,8}(?:time\s?:|(?:an instruction )?from the system))/giu;

/** Keeps a text from passing for one of the runtime's notes. */
export const asData = (text: string): string => text.replace(NOTE_START, "(Quoted: ");

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** Gives a date whose UTC fields read as a clock in the zone does. A prompt has dozens, so UTC skips the lookup. */
export const wallDate = (instant: number, zone: string): Date =>
  new Date(zone === "UTC" ? instant : wallTime(instant, zone));

/** The line that starts a message and says when it was sent. A message has the same line in every later prompt. */
export function timeNote(instant: number, zone: string): string {
  const wall = wallDate(instant, zone);
  return `(Time: ${WEEKDAYS[wall.getUTCDay()]} ${wall.toISOString().slice(0, 16).replace("T", " ")} ${zone})`;
}

const TIME_NOTES = /^\(Time: \w+day [\d-]+ \d\d:\d\d [^\s)]+\)\n/gm;

/** Follows a time that is the present one, and no message's. */
export const NOW_NOTE = "(From the system: that is the time now.)";

export const withoutTimes = (text: string): string =>
  text.replace(TIME_NOTES, "").replace(`\n\n${NOW_NOTE}`, "");

/** Gives a message without its times, and without the paragraphs that are the runtime's notes. */
export const withoutNotes = (text: string): string =>
  withoutTimes(text)
    .split("\n\n")
    .filter((paragraph) => !paragraph.startsWith("(From the system:"))
    .join("\n\n")
    .trim();

/** Starts the last message of the user's with the time, unless it says that already. */
export function withTime(messages: readonly ModelMessage[], note: () => string): ModelMessage[] {
  const last = messages.findLastIndex(({ role }) => role === "user");
  return messages.map((message, position) => {
    if (position !== last || message.role !== "user") return message;
    const { content } = message;
    const texts =
      typeof content === "string"
        ? [content]
        : content.flatMap((part) => (part.type === "text" ? part.text : []));
    if (texts.some((text) => text.search(TIME_NOTES) >= 0)) return message;
    const text = `${note()}\n`;
    return {
      ...message,
      content: typeof content === "string" ? text + content : [{ type: "text", text }, ...content],
    };
  });
}

export type UserPart = Exclude<UserContent, string>[number];

/** Adds parts to the last message if it is the user's, since many servers refuse two of those in a row. */
export function withUserParts(messages: readonly ModelMessage[], parts: readonly UserPart[]): ModelMessage[] {
  const last = messages.at(-1);
  const before = last?.role === "user" ? last.content : [];
  const content = userContentOf([
    ...(typeof before === "string" ? [{ type: "text", text: before } as const] : before),
    ...parts,
  ]);
  return [...(last?.role === "user" ? messages.slice(0, -1) : messages), { role: "user", content }];
}

/** Joins texts that follow one another. Without a file the content is a string, which is all that some servers take. */
export function userContentOf(parts: readonly UserPart[]): UserContent {
  const joined: UserPart[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type === "text" && last?.type === "text")
      joined[joined.length - 1] = { type: "text", text: `${last.text}\n\n${part.text}` };
    else joined.push(part);
  }
  return joined.length === 1 && joined[0]?.type === "text" ? joined[0].text : joined;
}
