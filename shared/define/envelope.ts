import type { AgentPath } from "../base/address.ts";
import type { Contact } from "./message.ts";

/** Who sent a signal, as verified by the door that it came through. */
export type Sender =
  | { kind: "admin" }
  | { kind: "server" }
  | { kind: "user"; user: string }
  | { kind: "agent"; agent: AgentPath }
  | { kind: "webhook"; name: string }
  | { kind: "channel"; name: string }
  | { kind: "runtime" };

/** The firing that caused something. Without `agent`, it was in the same agent. */
export interface Cause {
  agent?: AgentPath;
  incarnation?: number;
  cycle: number;
  firing: number;
}

/** The person and the place that a signal follows from. It counts only in the agent where it arose. */
export interface SignalOrigin {
  agent: AgentPath;
  user: string;
  contact: Contact;
}

/** A signal, with what is known about it. */
export interface Envelope {
  id: string;
  type: string;
  data: unknown;
  /** When it was sent. */
  at: number;
  from: Sender;
  /** Shared by everything that follows from one outside event. */
  trace: string;
  /** How many signals led to this one without a pause. */
  hops: number;
  cause?: Cause;
  origin?: SignalOrigin | undefined;
  /** Set by an agent that delivers it: a fingerprint of the lane whose signals arrive in order. */
  lane?: string;
  /** Set if it came in a sync request, whose caller waits for no model and reads the outcome in this feed. */
  feed?: string;
}

function senderKey(from: Sender): unknown {
  if (from.kind === "webhook" || from.kind === "channel") return [from.kind, from.name];
  if (from.kind === "user") return [from.kind, from.user];
  return from.kind === "agent" ? from.agent : from.kind;
}

/** Ids are remembered for each sender, and a chat message's for each session too. */
export const dedupeKey = ({ from, id }: Envelope, session?: string): string =>
  JSON.stringify([senderKey(from), id, session]);

/** The agent and the id in a dedupe key, if an agent sent that signal. */
export function readAgentKey(key: string): { agent: string; id: string } | undefined {
  const [sender, id] = JSON.parse(key) as [unknown, string];
  return typeof sender === "string" && sender.includes("/") ? { agent: sender, id } : undefined;
}

/** Who may see an event: anyone who may watch the agent, operators only, or one user besides them. */
export type Audience = "public" | "private" | { user: string };

/** The types of event that the runtime puts out. Clients and access rules trust them, so no rule may emit one. */
export const RUNTIME_EVENTS: readonly string[] = [
  "message",
  "message.expired",
  "message.elsewhere",
  "message.retried",
  "action",
  "action.refused",
  "handler.call",
  "handler.outcome",
  "chain",
  "chat.failed",
  "erased",
];

/** Something that an agent put out. */
export interface AgentEvent {
  seq: number;
  at: number;
  type: string;
  data: unknown;
  audience: Audience;
}
