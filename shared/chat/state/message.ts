// The shape of a chat message, where its writer can be reached, and the checks on what comes in and goes out.

import { invalid, quote, SystoleError } from "../../base/errors.ts";
import { frozenJson, sameValue } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { validate } from "../../base/validate.ts";
import { type AgentType, partOf } from "../../core/catalog/agent-type.ts";
import type { Catalog } from "../../core/catalog/catalog.ts";
import type { Source } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Flow } from "../../define/flow-parts.ts";
import type { Attachment, Button, Carried, Contact, Extras, Press } from "../../define/message.ts";
import { ExtrasSchema } from "../../define/message.ts";
import { CHAT_CHANNEL } from "../../define/names.ts";
import { Message } from "../../define/signal.ts";
import type { Pressed } from "./shown.ts";
import type { Line, Seen, SessionState, SkillUse, Turn } from "./state.ts";

/** The phrase that tells a person why their file was not taken. */
export type FileRefusal =
  | "fileTooLarge"
  | "fileUnsupported"
  | "fileUnavailable"
  | "voiceUnsupported"
  | "voiceUnclear"
  | "outOfBudget";

/** The data of a chat message's envelope. Rules see the fields of `Message`. */
export interface ChatMessage extends Carried {
  text: string;
  user: string;
  session: string;
  /** The args for the root flow, if this message starts it. */
  args?: unknown;
  language?: string | undefined;
  /** The skills that the caller has forced to run. */
  skills?: SkillUse[] | undefined;
  /** Where the app is served, for links in the answer. */
  base?: string | undefined;
  private?: boolean | undefined;
  addOn?: boolean | undefined;
  attachments?: readonly Attachment[] | undefined;
  /** The messages that have the same value here, and follow one another closely, are one message. */
  album?: string | undefined;
  /** Why some of its files were not taken. The intake sets it. */
  refusals?: readonly FileRefusal[] | undefined;
  /** The writer's time zone, which is remembered for them. */
  timeZone?: string | undefined;
  /** The request named only the session. If that exists, its owner is the user. */
  unnamed?: boolean | undefined;
  /** A channel sets this, in place of the text, if the message was a code for a link or asked to undo one. */
  linking?: "linked" | "unlinked" | "refused" | undefined;
  /** A route or a channel sets this if a button was pressed. `withSeen` moves it into `seen`. */
  pressed?: Pressed | undefined;
  /**
   * A typed answer is not for a line before this place in the event feed. A channel sets it in a group, where another
   * agent may have spoken since, and on a "yes" that opts in. `withSeen` folds it into `seen`.
   */
  aloneFrom?: number | undefined;
  /** A channel sets this if the message is an opt-out, such as STOP by SMS. It ends the session's work, and gets no answer. */
  optsOut?: true | undefined;
  /** The OpenAI endpoint sets this if the client is known to send its history. The session remembers it. */
  sendsHistory?: true | undefined;
  /** What the writer had been shown when the message arrived. */
  seen?: Seen | undefined;
  /** The button that the message presses, if that is still open. It is set just before the rules hear the message. */
  press?: Press | undefined;
}

/** Gives the contact of a user in a session over HTTP. */
export const contactOf = ({ user, session }: Pick<Turn, "user" | "session">): Contact => ({
  channel: CHAT_CHANNEL,
  recipient: user,
  thread: session,
});

/**
 * Gives the contact that a turn is answered at. A session on a channel is answered there, even for a turn that came
 * over HTTP.
 */
export const contactIn = (state: SessionState | undefined, turn: Turn): Contact =>
  state && state.contact.channel !== CHAT_CHANNEL ? state.contact : contactOf(turn);

interface ChannelMessage {
  contact: Contact;
  source: Source;
  base?: string | undefined;
}

/** Gives the person and the platform's message behind a signal, if a channel brought it. */
export const channelMessageIn = ({ from, type, data }: Envelope): ChannelMessage | undefined =>
  from.kind === "channel" && type === Message.name ? (data as ChannelMessage) : undefined;

/**
 * Gives the contact at which a session's flows speak when there is no message to answer. That is its owner, whoever
 * else has written in it.
 */
export const ownerContact = (session: string, { contact, owner }: SessionState): Contact =>
  contact.channel === CHAT_CHANNEL ? { channel: CHAT_CHANNEL, recipient: owner, thread: session } : contact;

/** Whether other people read along at this contact. A channel that cannot tell is taken to have a group in each thread. */
export function isGroup({ channels }: Catalog, { channel, thread }: Contact): boolean {
  if (channel === CHAT_CHANNEL || thread === undefined) return false;
  return channels.get(channel)?.isGroup?.(thread) ?? true;
}

/** Splits buttons into their labels, without duplicates, and their values. Values are left out if all equal their labels. */
function splitButtons(given: readonly Button[]): Pick<Line, "buttons" | "values"> {
  const values = new Map<string, unknown>();
  for (const button of given) {
    const { label, value = label } = typeof button === "string" ? { label: button } : button;
    if (values.has(label) && !sameValue(values.get(label), value))
      invalid(`Two buttons have the label ${quote(label)} and different values. Give each its own label.`);
    values.set(label, value);
  }
  const hasValues = [...values].some(([label, value]) => value !== label);
  return { buttons: [...values.keys()], values: hasValues ? [...values.values()] : undefined };
}

/** Checks something that is to be said, and gives it as the transcript keeps it. */
export function lineOf(
  text: string,
  { data, buttons, attachments, template, expiresAt }: Extras & Pick<Line, "expiresAt"> = {},
  scope?: string,
): Line {
  if (typeof text !== "string" || text.trim() === "") invalid("There is nothing to say. Give some text.");
  if (buttons || attachments || template)
    validate(ExtrasSchema, { buttons, attachments, template }, "A message");
  const line = { text, data, ...(buttons && splitButtons(buttons)), attachments, template, scope, expiresAt };
  return frozenJson(line, "A message") as Line;
}

/** Names the job lane of a session. A lane runs one job at a time, so a session takes one turn at a time. */
export const sessionLane = (session: string): string => `session:${session}`;

/** Names the job lane in which a session's messages wait for their files. */
export const intakeLane = (session: string): string => `intake:${session}`;

/** Refuses a message that is too long or empty, and gives it as well-formed Unicode. */
export function checkText(text: string, mayBeEmpty: boolean): string {
  const limit = LIMITS.messageCharacters;
  // A character outside the basic plane takes two units of `length`.
  if (text.length > 2 * limit || (text.length > limit && [...text].length > limit)) {
    throw new SystoleError(
      "too_large",
      `The text is over the limit of ${limit} characters. Send it in parts.`,
    );
  }
  if (!mayBeEmpty && text.trim() === "") {
    throw new SystoleError("invalid", "The text is empty. Write a message.", {
      issues: [{ path: "text", message: "It is empty" }],
    });
  }
  return text.toWellFormed();
}

/** Validates the args of a flow or an external function, and gives them as parsed. */
export const argsFor = (
  { kind, name, args: schema }: Pick<Flow, "name" | "args"> & { kind: string },
  args: unknown,
): unknown => schema && validate(schema, args, () => `The input of ${kind} ${quote(name)}`, ["args"]);

/**
 * Checks a chat message. Without files it may be empty only for a root flow, which then speaks first, since a
 * model would have nothing to answer.
 */
export function checkMessage(
  { definition: { root } }: AgentType,
  {
    text,
    args,
    attachments = [],
  }: { text: string; args?: unknown; attachments?: readonly unknown[] | undefined },
): { text: string } {
  if (args !== undefined && !root?.args)
    throw new SystoleError("invalid", "This agent has no root flow that takes args. Leave them out.");
  if (args !== undefined && root) argsFor(root, args);
  return { text: checkText(text, root !== undefined || attachments.length > 0) };
}

/** Checks a request to start a flow or to call an external function. */
export function checkApplied(type: AgentType, name: string, args: unknown): void {
  const part = partOf(type, "flow or external function", type.callables, name);
  if (args !== undefined && !part.args)
    throw new SystoleError("invalid", `The flow ${quote(name)} takes no args. Leave them out.`);
  argsFor(part, args);
}
