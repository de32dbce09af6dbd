// Works out who an OpenAI-style request is from, and whether a person wrote it or the front end did.

import { invalid, quote } from "../../shared/base/errors.ts";
import { checkName, isName } from "../../shared/base/validate.ts";
import type { ChatMessage } from "../../shared/chat/state/message.ts";
import { percentDecoded } from "../http/access.ts";
import { speakerOf } from "../http/chat-routes.ts";
import type { Exchange } from "../http/endpoint.ts";
import { digestOf } from "./messages.ts";
import type { CompletionBody } from "./wire.ts";

const FORWARDED_USER = "X-OpenWebUI-User-Id";
const FORWARDED_CHAT = "X-OpenWebUI-Chat-Id";
const TASK_HEADERS = ["X-Task", "X-OpenWebUI-Task"];
const HASHED_CHAT_LENGTH = 16;

/**
 * Matches Open WebUI's own tasks. A person's message that it has wrapped in a file's contents starts alike, and is
 * excluded.
 */
const TASK_PROMPT = /^\s*### Task:(?!\s*Respond to the user query)/;

/** Matches other front ends' requests for a title of the conversation, which each of them words differently. */
const TITLE_PROMPT =
  /^(?=[\s\S]{0,400}\b(?:generate|create|write|provide|give|summari[sz]e|suggest)\b)(?=[\s\S]{0,400}\btitle\b)(?=[\s\S]{0,400}\b(?:this|the|our|following|above) (?:conversation|chat|dialog(?:ue)?)\b)/i;

function nameIn(headers: Headers, header: string): string | undefined {
  const value = headers.get(header);
  return value ? checkName(percentDecoded(value, header), header) : undefined;
}

/** Open WebUI does not encode the ids that it forwards. */
function forwardedId(headers: Headers, header: string): string | undefined {
  const value = headers.get(header);
  return value ? checkName(value, header) : undefined;
}

export const forwardedChat = (headers: Headers): string | undefined => forwardedId(headers, FORWARDED_CHAT);

/**
 * Names the session for a front end's chat. A long id is hashed. So is one with a slash, or the chat "b/c" of the user
 * "a" would be the chat "c" of the user "a/b".
 */
async function sessionForChat(user: string, chat: string): Promise<string> {
  if (!chat.includes("/") && isName(`${user}/${chat}`)) return `${user}/${chat}`;
  const hashed = `${user}/${(await digestOf(chat)).slice(0, HASHED_CHAT_LENGTH)}`;
  if (isName(hashed)) return hashed;
  invalid(
    `The user ${quote(user)} is too long to name a session for ${FORWARDED_CHAT}. Shorten it, or send X-Session.`,
  );
}

/**
 * Reads the user and the session from a request. It returns undefined if neither is named, even if there is a chat id.
 */
export async function readSpeaker(
  exchange: Exchange,
  body: CompletionBody,
): Promise<Pick<ChatMessage, "user" | "session" | "unnamed"> | undefined> {
  const { grant, headers } = exchange;
  // A front end fills in `user` by itself, so a user's token overrules it without complaint.
  const user = grant.user ?? (body.user || nameIn(headers, "X-User") || forwardedId(headers, FORWARDED_USER));
  const session = body.metadata?.session ?? nameIn(headers, "X-Session");
  if (session !== undefined) return speakerOf(exchange, { user, session });
  if (user === undefined) return undefined;
  const chat = forwardedChat(headers);
  return speakerOf(exchange, { user, session: chat && (await sessionForChat(user, chat)) });
}

/** Whether a request is a front end's own work, such as writing a title. */
export const isTask = (headers: Headers, text: string, isOnlyMessage: boolean): boolean =>
  TASK_HEADERS.some((header) => headers.get(header)) ||
  (isOnlyMessage && TASK_PROMPT.test(text)) ||
  TITLE_PROMPT.test(text);
