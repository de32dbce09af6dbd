import type { Catalog } from "../../core/catalog/catalog.ts";
import type { Source } from "../../define/channel.ts";
import { CHAT_CHANNEL } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Attachment, Contact, Press } from "../../define/message.ts";
import { Message } from "../../define/signal.ts";
import type { Pressed } from "./identity.ts";
import type { Seen, SessionState, SkillUse, Turn } from "./state.ts";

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
export const heardIn = ({ from, type, data }: Envelope): ChannelMessage | undefined =>
  from.kind === "channel" && type === Message.name ? (data as ChannelMessage) : undefined;

/** Where a session's flows speak when no message is at hand: to its owner, whoever else has written in it. */
export const ownerContact = (session: string, { contact, owner }: SessionState): Contact =>
  contact.channel === CHAT_CHANNEL ? { channel: CHAT_CHANNEL, recipient: owner, thread: session } : contact;

export function isGroup({ channels }: Catalog, { channel, thread }: Contact): boolean {
  if (channel === CHAT_CHANNEL || thread === undefined) return false;
  return channels.get(channel)?.isGroup?.(thread) ?? true;
}
