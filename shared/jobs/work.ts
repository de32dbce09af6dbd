import type { Act } from "../actions/action.ts";
import type { Binding, Speech } from "../actions/handler.ts";
import type { Address, AgentPath } from "../address.ts";
import { objectName } from "../address.ts";
import { type OutgoingMessage, sessionAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import type { WebhookPayload } from "../define/webhook.ts";
import type { DirectoryChange } from "../directory.ts";
import type { Envelope, SignalOrigin } from "../envelope.ts";
import type { Line, SessionInput } from "../sessions/state.ts";

export interface ChatWork {
  kind: "chat";
  id: string;
  session: string;
  input: SessionInput;
  /** Set if a caller waits for the answer. */
  turn?: number;
  /** What caused it. */
  origin: Envelope;
}

export interface TaskWork {
  kind: "task";
  id: string;
  task: string;
  /** Carries the input as its data. */
  signal: Envelope;
}

/** One call of a handler, in code or remote. */
export interface CallWork extends Pick<Binding, "on" | "mode"> {
  kind: "call";
  id: string;
  handler: string;
  action?: Act | undefined;
  speech?: Speech | undefined;
  origin: Envelope;
}

/** The decision that ends a beat of free will. */
export interface WillWork {
  kind: "will";
  id: string;
  origin: Envelope;
}

/** What the outbox sends. */
export type Delivery =
  | { kind: "signal"; id: string; to: AgentPath; signal: Envelope; create: boolean }
  | { kind: "create" | "delete"; id: string; to: AgentPath; signal: Envelope }
  | { kind: "webhook"; id: string; webhook: string; payload: WebhookPayload }
  | { kind: "publish"; id: string; signal: Envelope };

export interface MessageWork {
  kind: "message";
  id: string;
  /** The ids of its buttons are made from `question` when it is sent. */
  message: OutgoingMessage & { question?: string | undefined };
  /** What said it, and its place in the event feed. */
  origin: Pick<Envelope, "trace" | "hops" | "cause" | "origin"> & { event: number };
  /** Set if it goes to a group. */
  group?: true | undefined;
  /** The number of its first choice, if they are listed. */
  number?: number | undefined;
  /** Set if the person's answer may go to another agent, which then has to hear of this line first. */
  notice?: Envelope | undefined;
  /** Set once a part has gone: the parts that have not, and how the message was cut. */
  progress?: { left: number[]; windowOpen: boolean };
}

/** Something about an approval, for the agent that a contact's messages go to or for the one that asked. */
export interface RelayWork {
  kind: "relay";
  id: string;
  to: Contact | Address;
  signal: Envelope;
}

export interface DirectoryWork {
  kind: "directory";
  /** A session is only named here. What is written of it is decided when the job runs. */
  change: DirectoryChange | { change: "session"; name: string };
}

/** Where some events of an agent are. With a count of 0, the agent has left the feed. */
export interface Notice {
  incarnation: number;
  after: number;
  count: number;
  /** Of their data, in characters. */
  size: number;
}

export interface FeedWork {
  kind: "feed";
  feed: string;
  notice: Notice;
}

/** Async work, done as a job. These shapes are stored, so they only ever gain fields. */
export type Work =
  ChatWork | TaskWork | CallWork | WillWork | Delivery | MessageWork | RelayWork | FeedWork | DirectoryWork;

/** A signal for this agent's own rules. */
export interface Hearing {
  kind: "hear";
  id: string;
  signal: Envelope;
  /** Set for a chat message, which is answered in this turn. */
  turn?: number;
  /** Set when a dead letter is retried: the one rule that has yet to hear it. */
  only?: string;
}

/** Matches of a rule that failed, to be fired if they still hold. */
export interface Refiring {
  kind: "refire";
  id: string;
  matches: string[];
  /** Set when a condition failed, so that the matches are unknown: the facts that the rule did not get to judge. */
  unjudged?: { rule: string; facts: number[] };
  /** Set on a dead letter about stored facts of this type. Only a deploy mends those, so it has no matches. */
  fact?: string;
  /** The origin of the cycle in which it failed. */
  origin?: SignalOrigin | undefined;
}

/** What a rule meant for the agent's owner: a line, an input for their session, or with neither a cancel. */
export interface ForOwner {
  kind: "owner";
  id: string;
  rule: string;
  line?: Line;
  input?: SessionInput;
}

/** What a timer or a dead letter holds. */
export type Pending = Exclude<Work, DirectoryWork | FeedWork> | Hearing | Refiring | ForOwner;

export const DIRECTORY_LANE = "directory";

export const sessionLane = (session: string): string => `session:${session}`;

/** All the members of a group read the same lines, so they share a lane. Otherwise a late line could follow a question. */
export const contactLane = (contact: Contact, inGroup: boolean): string =>
  `contact:${sessionAt(inGroup ? { ...contact, recipient: "" } : contact)}`;

export const isRunLane = (lane: string): boolean => /^(session|task):/.test(lane) || isCallLane(lane);

const WILL_LANE = "will:";

export const isCallLane = (lane: string): boolean => /^(action|speech|will):/.test(lane);

/** An agent decides for itself only when it is neither acting, talking nor deciding already. */
export const holdsUpFreeWill = (lane: string): boolean => /^(action|session|will):/.test(lane);

function callLane({ handler, mode, action, speech }: CallWork): string {
  if (action) return `action:${JSON.stringify(mode === "parallel" ? [handler, action.name] : [handler])}`;
  return speech ? `speech:${handler}` : WILL_LANE;
}

/** Work in one lane is done in order, and lanes never wait for one another. */
export function laneOf(work: Work): string {
  switch (work.kind) {
    case "chat":
      return sessionLane(work.session);
    case "task":
      return `task:${work.id}`;
    case "call":
      return callLane(work);
    case "will":
      return WILL_LANE;
    case "webhook":
      return `webhook:${work.webhook}`;
    case "publish":
      return `route:${work.signal.type}`;
    case "message":
      return contactLane(work.message.to, work.group === true);
    case "relay":
      return `relay:${subjectOf(work)}`;
    case "feed":
      return `feed:${work.feed}`;
    case "directory":
      return DIRECTORY_LANE;
    default:
      return `agent:${work.to}`;
  }
}

export function subjectOf(pending: Pending | FeedWork): string {
  switch (pending.kind) {
    case "feed":
      return pending.feed;
    case "chat":
      return pending.session;
    case "task":
      return pending.task;
    case "call":
      return pending.handler;
    case "will":
      return "free will";
    case "publish":
    case "hear":
      return pending.signal.type;
    case "message":
      return sessionAt(pending.message.to);
    case "webhook":
      return pending.webhook;
    case "relay":
      return "channel" in pending.to ? sessionAt(pending.to) : objectName(pending.to);
    case "owner":
      return pending.rule;
    case "refire":
      return pending.fact ?? "time";
    default:
      return pending.to;
  }
}
