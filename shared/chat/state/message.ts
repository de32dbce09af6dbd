import { invalid, quote, SystoleError } from "../../base/errors.ts";
import { frozenJson, sameValue } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { validate } from "../../base/validate.ts";
import { type AgentType, partOf } from "../../core/catalog/agent-type.ts";
import type { Catalog } from "../../core/catalog/catalog.ts";
import type { Source } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Flow } from "../../define/flow-parts.ts";
import type { Attachment, Button, Contact, Press } from "../../define/message.ts";
import { type Extras, ExtrasSchema } from "../../define/message.ts";
import { CHAT_CHANNEL } from "../../define/names.ts";
import { Message } from "../../define/signal.ts";
import type { Pressed } from "./shown.ts";
import type { Line, Seen, SessionState, SkillUse, Turn } from "./state.ts";

/** The data of a chat message's envelope. Rules see the fields of `Message`. */
export interface ChatMessage {
  text: string;
  user: string;
  session: string;
  /** For the root flow, if this message starts it. */
  args?: unknown;
  language?: string | undefined;
  /** Forced by the caller. */
  skills?: SkillUse[] | undefined;
  /** Where the app is served, for links in the answer. */
  base?: string | undefined;
  private?: boolean | undefined;
  addOn?: boolean | undefined;
  attachments?: readonly Attachment[] | undefined;
  /** The request named only the session. If that exists, its owner is the user. */
  unnamed?: boolean | undefined;
  /** Set by a door if a button was pressed. On arrival it becomes part of `seen`. */
  pressed?: Pressed | undefined;
  /** Set in a group where another agent spoke last. On arrival it becomes part of `seen`. */
  interrupted?: true | undefined;
  seen?: Seen | undefined;
  /** Set when the rules hear it, if it presses a button that is still open. */
  press?: Press | undefined;
}

export const contactOf = ({ user, session }: Pick<Turn, "user" | "session">): Contact => ({
  channel: CHAT_CHANNEL,
  recipient: user,
  thread: session,
});

/** A session at a channel stays there, whichever door a turn comes through. */
export const contactIn = (state: SessionState | undefined, turn: Turn): Contact =>
  state && state.contact.channel !== CHAT_CHANNEL ? state.contact : contactOf(turn);

interface ChannelMessage {
  contact: Contact;
  source: Source;
}

/** The person and the platform's message behind a signal, if a channel brought it. */
export const channelMessageIn = ({ from, type, data }: Envelope): ChannelMessage | undefined =>
  from.kind === "channel" && type === Message.name ? (data as ChannelMessage) : undefined;

/** Where a session's flows speak when no message is at hand: to its owner, whoever else has written in it. */
export const ownerContact = (session: string, { contact, owner }: SessionState): Contact =>
  contact.channel === CHAT_CHANNEL ? { channel: CHAT_CHANNEL, recipient: owner, thread: session } : contact;

export function isGroup({ channels }: Catalog, { channel, thread }: Contact): boolean {
  if (channel === CHAT_CHANNEL || thread === undefined) return false;
  return channels.get(channel)?.isGroup?.(thread) ?? true;
}

/** The labels of some buttons, each once, and their values if any has one. */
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
  { data, buttons, attachments, template }: Extras = {},
  scope?: string,
): Line {
  if (typeof text !== "string" || text.trim() === "") invalid("There is nothing to say. Give some text.");
  if (buttons || attachments || template)
    validate(ExtrasSchema, { buttons, attachments, template }, "A message");
  const line = { text, data, ...(buttons && splitButtons(buttons)), attachments, template, scope };
  return frozenJson(line, "A message") as Line;
}

export const sessionLane = (session: string): string => `session:${session}`;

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

export const argsFor = (
  { kind, name, args: schema }: Pick<Flow, "name" | "args"> & { kind: string },
  args: unknown,
): unknown => schema && validate(schema, args, `The input of ${kind} ${quote(name)}`, ["args"]);

/** An empty message lets a root flow speak first. A model has nothing to answer in one. */
export function checkMessage(
  { definition: { root } }: AgentType,
  { text, args }: { text: string; args?: unknown },
): { text: string } {
  if (args !== undefined && !root?.args)
    throw new SystoleError("invalid", "This agent has no root flow that takes args. Leave them out.");
  if (args !== undefined && root) argsFor(root, args);
  return { text: checkText(text, root !== undefined) };
}

export function checkApplied(type: AgentType, name: string, args: unknown): void {
  const part = partOf(type, "flow or external function", type.callables, name);
  if (args !== undefined && !part.args)
    throw new SystoleError("invalid", `The flow ${quote(name)} takes no args. Leave them out.`);
  argsFor(part, args);
}
