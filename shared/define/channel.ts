import type { Env } from "../base/env.ts";
import type { Attachment, Carried, Contact, Extras } from "./message.ts";
import type { Route, RouteBuilder } from "./route.ts";

/** A person's message, as the platform knows it. */
export interface Source {
  /** The platform's id of it. */
  readonly id: string;
  /** When the person sent it. */
  readonly at: number;
  /** Whatever else the channel needs to answer it. It is stored and traced, so it must hold no bare secret. */
  readonly handle?: string | undefined;
}

export interface OutgoingMessage extends Readonly<Omit<Extras, "buttons">> {
  /** The same on every attempt. */
  readonly id: string;
  readonly to: Contact;
  /** Markdown. In a part that `render` has made, plain text. */
  readonly text: string;
  /** The labels of its buttons. */
  readonly buttons?: readonly string[] | undefined;
  /** One id for each button, of at most 64 bytes. A press must bring it back as its update's `button`. */
  readonly buttonIds?: readonly string[] | undefined;
  /** A part's text in the platform's markup. It is taken away if the platform cannot parse it. */
  readonly markup?: string | undefined;
  /** The message that it answers, and whether it is the first to do so. */
  readonly answers?: (Source & { readonly first: boolean }) | undefined;
  readonly expiresAt?: number | undefined;
}

/** What a message says about being written to. A "yes" counts as a "start" only after a "stop". */
export type Consent = "stop" | "start" | "yes";

interface FromPerson {
  readonly from: Omit<Contact, "channel">;
  /** With `stableIds`: the id that the person keeps when they hide the name in `from`, such as their number. */
  readonly stableId?: string | undefined;
}

/** A message that a person has written or changed. */
export interface Written extends FromPerson, Readonly<Carried> {
  readonly kind: "message" | "edit";
  readonly text: string;
  /** Set if a button was pressed: what the platform kept with it, which is one of `buttonIds`. */
  readonly button?: string | undefined;
  readonly attachments?: readonly Attachment[] | undefined;
  /** What the items of one album have in common. */
  readonly album?: string | undefined;
  /** With `quotesById`: the platform's id of the message in `quoted`. */
  readonly quotedId?: string | undefined;
  /** Set if the platform itself has read the message as an opt-out or an opt-in. */
  readonly consent?: Consent | undefined;
  readonly source: Source;
}

interface Reaction extends FromPerson {
  readonly kind: "reaction";
  readonly emoji: string;
  readonly removed: boolean;
  /** The platform's id of the message that it is on. */
  readonly messageId: string;
}

/** Tells whose stable id this is and, with `newId`, that it has been replaced. No agent hears of it. */
interface Identity extends FromPerson {
  readonly kind: "identity";
  readonly stableId: string;
  readonly newId?: string | undefined;
}

interface Failed {
  readonly kind: "failed";
  readonly receipt: string;
  readonly detail: string;
  /** The person, if the message failed because they have opted out. */
  readonly optedOut?: Omit<Contact, "channel"> | undefined;
}

/** Something that a platform tells. Two with the same `id` are applied once. */
export type Update = { readonly id: string } & (
  | Written
  | Reaction
  | Identity
  | { readonly kind: "delivered"; readonly receipt: string }
  | Failed
);

export interface ChannelRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: Headers;
  /** The bytes that arrived. */
  readonly body: Uint8Array<ArrayBuffer>;
}

export interface ChannelContext {
  readonly env: Env;
  readonly now: number;
  readonly fetch: typeof fetch;
  readonly signal: AbortSignal;
}

export interface SendContext extends ChannelContext {
  /**
   * For a platform that tells later what became of a message: gives the token that its `delivered` or
   * `failed` update must carry. If that would be over `longest`, the message counts as delivered once sent.
   */
  expectReceipt(longest?: number): string | undefined;
  /** Tells the id that the platform has given the part, by which a quote or a reaction may refer to it. */
  noteId(id: string | number | undefined): void;
  /** Reads an attachment that has a `file`, which is kept in the agent's storage. */
  readFile(attachment: Attachment): File;
}

/** What to do about an error: try again, give up, send the part as plain text, or stop writing to the person. */
export type Verdict = "retry" | { readonly retryAfter: number } | "refused" | "plain" | "opted-out";

/** What a channel's `route` can read of a message, in order to choose the agent. */
export interface Arrival {
  readonly text: string;
  readonly user: string;
  readonly contact: Contact;
}

/** The agents that a channel leads to. */
export interface Destination {
  readonly agent: { readonly kind: "agent"; readonly name: string };
  /** Which agent of the type. By default each person has their own, with an id such as "telegram:42". */
  readonly route?: ((route: RouteBuilder<Arrival>) => Route) | undefined;
  readonly space?: string | undefined;
  /**
   * Lets a person on the channel be one of the app's own users. With true, they link themselves by a one-time code.
   * A function gives the user at a contact; if it gives null, a code can still link them.
   */
  readonly link?: boolean | LinkFunction | undefined;
}

/** Gives the app's user at a contact, or null. It is asked for each message, in both directions. */
export type LinkFunction = (
  contact: Contact,
  context: { env: Env; space: string },
) => string | null | undefined | Promise<string | null | undefined>;

/** Carries messages between agents and people outside. One that only sends needs just `name` and `send`. */
export interface Channel {
  readonly name: string;
  /** The names of the settings that it needs. The channel is closed until all are set. */
  readonly secrets?: readonly string[];
  /**
   * Names the secret that the platform's API wants in its URLs, if any. `createApp` then refuses `traces()`, and
   * `doctor` checks that traces are off.
   */
  readonly secretInUrls?: string;
  readonly leadsTo?: Destination;
  /** Whether a request to `/channels/{name}` comes from the platform. */
  verify?(request: ChannelRequest, context: ChannelContext): boolean | Promise<boolean>;
  /** Reads a verified request. `answer` is sent once the updates are committed; by default an empty 200. */
  parse?(request: ChannelRequest, context: ChannelContext): Parsed | Promise<Parsed>;
  /** Cuts a message into the parts to send. The same message must always give the same parts. */
  render?(message: OutgoingMessage, context: { env: Env; windowOpen: boolean }): OutgoingMessage[];
  /** Called at least once for each part, in order for each contact. */
  send(part: OutgoingMessage, context: SendContext): Promise<unknown>;
  /** Without a verdict an error is retried, unless it is a `SystoleError` with a lasting code such as `refused`. */
  classify?(error: unknown): Verdict | undefined;

  /** How many buttons it can show, and how long a label. Others become numbered choices in the text. */
  readonly buttons?: { readonly count: number; readonly length: number };
  /** For how many milliseconds after a person's message the platform takes free text. */
  readonly window?: number;
  /** Set if each message needs an answer of its own, so that those which pile up are not answered together. */
  readonly answersEach?: true;
  /** Set if its updates have a `stableId`, and `send` takes one as a recipient. */
  readonly stableIds?: true;
  /** Set if the platform names a quoted message only by its id. That must also be the id of the message's update. */
  readonly quotesById?: true;
  /** For a platform where people opt out by a keyword: reads a text as one. Nothing is sent between a stop and a start. */
  consentIn?(text: string): Consent | undefined;
  /** With `consentIn`: writes one of our accounts as its updates do, where the usual one is undefined. */
  canonicalAccount?(account: string, env: Env): string | undefined;
  /** Whether other people read along in a contact's `thread`. By default they do in every thread. */
  isGroup?(thread: string): boolean;
  /** Writes a recipient as the platform does, so that one person is one contact. */
  canonical?(recipient: string): string;
  readonly typing?: Typing;
  /** Fetches a received file by the `id` of its attachment. */
  download?(id: string, context: ChannelContext): Promise<Response>;
}

export interface Parsed {
  readonly updates: readonly Update[];
  readonly answer?: Response | undefined;
  /**
   * For a request that the platform never repeats: how many milliseconds it waits for `answer`. Updates that cannot
   * be committed in that time go through the queue.
   */
  readonly answerWithin?: number | undefined;
}

/** Shows that an answer is on its way. Its errors are ignored. */
export interface Typing {
  /** After how many milliseconds it has to be shown again. */
  readonly every: number;
  show(to: Contact, source: Source, context: ChannelContext): Promise<unknown>;
  /** Hides the indicator, on a platform where it does not fade by itself. */
  hide?(to: Contact, source: Source, context: ChannelContext): Promise<unknown>;
}

/** Whether the channel can show these labels as real buttons. */
export const canShow = ({ buttons: most }: Channel, labels: readonly string[]): boolean =>
  !most || (labels.length <= most.count && labels.every((label) => label.length <= most.length));

/**
 * Whether the choices are listed with numbers. They are not if a label is itself a number, since "2" would be
 * ambiguous.
 */
export const isNumbered = (channel: Channel, labels: readonly string[]): boolean =>
  !canShow(channel, labels) && !labels.some((label) => /^\s*\d+\s*$/.test(label));
