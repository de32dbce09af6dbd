import type { Refusal } from "./actions/act.ts";
import type { Act } from "./actions/action.ts";
import type { Address, AgentPath } from "./address.ts";
import type { CycleItem, JobItem } from "./agent/activity.ts";
import type { Learnt } from "./characters/learning.ts";
import type { HandlerItem, MemoryItem } from "./characters/operations.ts";
import type { Page } from "./collections.ts";
import type { PastExchange } from "./completions/history.ts";
import type { LoopReport } from "./define/chain.ts";
import type { Attachment, Contact } from "./define/message.ts";
import type { Connection, DeadLetter, FleetPause } from "./directory.ts";
import type { AgentEvent, Cause, Envelope } from "./envelope.ts";
import type { Failure } from "./errors.ts";
import type { Notice } from "./jobs/work.ts";
import type { Senses } from "./memory/senses-schema.ts";
import type { DayUsage } from "./models/spending.ts";
import type { Usage } from "./models/usage.ts";
import type { AgentCopy } from "./rehearsal/copy.ts";
import type { WhyNot } from "./rules/inspect.ts";
import type { Snapshot } from "./sessions/snapshot.ts";
import type { SessionFormat, SessionInput, SkillEntry, TurnContent } from "./sessions/state.ts";
import type { Spoken } from "./skills/speech.ts";

export interface SignalResult {
  id: string;
  /** The id was known, so nothing was applied, and this repeats the first answer. */
  duplicate: boolean;
  fired: string[];
  events: AgentEvent[];
  /** The signal is stored but not applied yet, because the agent is paused or catching up. */
  held?: true;
}

export interface Said {
  /** Its place in the event feed. */
  seq?: number | undefined;
  text: string;
  data?: unknown;
  buttons?: readonly string[] | undefined;
  /** Set with `buttons`. A chat message presses one by sending this along with the label. */
  question?: string | undefined;
  attachments?: readonly Attachment[] | undefined;
  /** The person who wrote it in the agent's place. */
  author?: string | undefined;
  /** It is the fallback line. */
  fallback?: true | undefined;
}

export interface ChatAnswer {
  id: string;
  session: string;
  /** All that the agent said in this turn, or null. */
  reply: string | null;
  messages: Said[];
  data: unknown;
  result: unknown;
  /** Manual skills. `turn` and `name` say which one to execute. */
  triggeredSkills: Array<SkillEntry & { turn?: number | undefined }>;
  executedSkills: SkillEntry[];
  /** What the chains did, if any ran. Only the admin token gets it. */
  chain?: LoopReport | undefined;
  /** From the message to the end of the turn, in milliseconds. */
  duration: number;
  actions: Act[];
  /** The model failed, and the reply is the agent's fallback line. */
  fallback?: true;
  audio: string | null;
  model: string | null;
  usage: Usage;
  /** The message is stored, and will be answered when the agent resumes. */
  held?: true;
}

export interface SessionStatus {
  name: string;
  owner: string;
  language: string | null;
  createdAt: number;
  updatedAt: number;
  /** Whether a person has taken it over. */
  held: boolean;
  /** The last is the one that takes the next message. */
  flows: Array<{
    flow: string;
    location: string | null;
    waits: Array<{ name: string; kind: string; text: string | null; due: number | null }>;
    answers: Record<string, unknown>;
  }>;
  variables: Record<string, unknown>;
  /** What its owner has been asked to approve. */
  approvals: string[];
}

export interface AgentStatus {
  type: string;
  id: string;
  incarnation: number;
  createdAt: number;
  paused: boolean;
  /** The user whom it speaks to when a cycle has no origin. */
  owner: string | null;
  nextWake: number | null;
  counts: Record<"facts" | "cycles" | "events" | "sessions" | "jobs" | "deadLetters", number>;
  usage: Usage;
  /** What it has used of its daily budget, if it has one. */
  today?: DayUsage;
}

export interface FactItem {
  id: number;
  type: string;
  data: unknown;
}

/** One step of an explanation: a rule that fired, or a step of a run. */
export interface Link {
  agent: string;
  cycle: number;
  /** The cycle is older than the agent's history, so nothing else is known. */
  expired?: true;
  at?: number;
  rule?: string;
  step?: string;
  /** What the model chose to do in this step, and may not. */
  refusedActions?: Refusal[];
  /** What the rule matched. `data` is given where the fact has not changed since. */
  facts?: Array<{ name: string; type: string; id: number; cycle: number; data?: unknown }>;
  signal?: Omit<Envelope, "cause">;
}

export interface Explanation {
  chain: Link[];
  /** The chain goes on further than is shown. */
  truncated: boolean;
}

export interface Paging<Cursor> {
  after?: Cursor | undefined;
  limit: number;
}

/** SHA-256 digests of a request that names no user or session. */
export interface Digests {
  /** Of its body. Only a request with the same one can be a repeat. */
  body: string;
  /** Of its whole history and its new message. */
  request: string;
  /** What `request` was for the last user's message in its history, if there is one. */
  previous?: string | undefined;
}

/** A request to the OpenAI endpoint. */
export interface CompletionCall {
  signal: Envelope;
  /** The latest exchanges before its message, as the client has them. */
  history: PastExchange[];
  /** The client is known to send its history, so a message without any is a chat's first. */
  sendsHistory?: boolean | undefined;
  /** It is a front end's own work, and no message. */
  task?: boolean | undefined;
  /** Set if it names nobody. The signal then has the name that a new conversation would get. */
  digests?: Digests | undefined;
}

/**
 * Everything that can be asked of an agent. During a deploy new Worker code calls old object code,
 * so operations and fields are only ever added.
 */
export interface Operations {
  /** Without `create`, an agent that does not exist gives null. */
  signal(request: { signal: Envelope; create: boolean; connection?: Connection }): SignalResult | null;
  create(request: { signal: Envelope }): null;
  delete(request: { signal: Envelope }): { existed: boolean };
  /** With a `history`, these two are the two below, which older code does not have. */
  chat(request: { signal: Envelope } | CompletionCall): ChatAnswer;
  chatStream(request: { signal: Envelope } | CompletionCall): ReadableStream<Uint8Array>;
  complete(request: CompletionCall): ChatAnswer;
  completeStream(request: CompletionCall): ReadableStream<Uint8Array>;
  directTurn(request: {
    signal: Envelope;
    input?: SessionInput;
    agentLine?: { text: string; author: string };
  }): ChatAnswer;
  executeSkill(request: {
    session: string;
    turn: number;
    name: string;
    signal: Envelope;
  }): SkillEntry & { waiting?: true };
  speak(request: Spoken): { mediaType: string; base64: string };
  session(request: { session: string }): SessionStatus;
  sessions(request: Paging<string>): Page<SessionStatus>;
  turns(
    request: Paging<number> & { session: string; order?: "oldest" | "newest" },
  ): Page<TurnContent & { id: number }, number>;
  exportSession(request: { session: string; format: SessionFormat; turns?: number | undefined }): string;
  /** Deleting gives null. */
  controlSession(
    request: { session: string; signal: Envelope } & (
      | { action: "cancel" | "hold" | "release" | "delete" }
      | { action: "load"; snapshot: Snapshot; user?: string | undefined }
    ),
  ): SessionStatus | null;
  /** The signal's type is "$" and a name in `COMMANDS`, which has the schema of its data. */
  command(request: { signal: Envelope }): SignalResult;
  setOwner(request: { signal: Envelope; owner: string | Contact | null }): { owner: string | null };
  /** The signal's data is a `Relayed`. For a line that was said, it gives the number of its first choice. */
  relay(request: { signal: Envelope; connection?: Connection | undefined }): { number?: number | undefined };
  forget(request: { signal: Envelope; user: string }): null;
  /** One user's memory, or the global one. */
  memory(request: Paging<number> & { user?: string | undefined }): Page<MemoryItem, number>;
  senses(request: object): Senses;
  handlers(request: object): Page<HandlerItem>;
  policy(request: object): Learnt;
  status(request: object): AgentStatus;
  facts(request: Paging<string> & { type?: string | undefined }): Page<FactItem>;
  events(request: Paging<number>): Page<AgentEvent, number>;
  /** Newest first. */
  cycles(request: Paging<number>): Page<CycleItem, number>;
  jobs(request: Paging<string>): Page<JobItem>;
  query(request: { name: string; args: unknown }): { items: unknown[] };
  why(request: { fact: number } | { event: number } | { cause: Cause }): Explanation & { elsewhere: Cause[] };
  whyNot(request: { rule: string; signal?: unknown }): WhyNot;
  pause(request: { paused: boolean }): { paused: boolean };
  /** Brings an agent up to date with the deployed code, the registry, and a pause of its type or space. */
  wake(request: { pause: FleetPause }): null;
  heartbeat(request: { action: "beat" | "pause" | "resume"; signal: Envelope }): SignalResult;
  /** Counts a request against a user's rate limit. */
  spend(request: { user: string; rate: number }): null;
  /** The next four are a feed's. */
  openFeed(request: object): null;
  touchFeed(request: { after: number }): null;
  readFeed(request: { after: number; wait: number }): {
    notices: Array<Notice & { agent: AgentPath }>;
    end: number;
  };
  notifyFeed(request: { agent: AgentPath; notices: Notice[] }): { open: boolean };
  /** The next two are a group's. A speaker is the stem of an agent. */
  noteSpeaker(request: { speaker: string }): null;
  lastSpeaker(request: object): string | null;
  /** It only reads. */
  copy(request: object): AgentCopy;
  /** The next two are for the object that keeps sealing secrets. */
  keepSecret(request: { id: string; secret: string }): null;
  readSecret(request: { id: string }): string | null;
  deadLetters(request: Paging<string>): Page<DeadLetter>;
  settleDeadLetter(request: { id: string; action: "retry" | "discard" }): null;
}

export type Operation = keyof Operations;
export type RequestOf<K extends Operation> = Parameters<Operations[K]>[0];
export type ResultOf<K extends Operation> = ReturnType<Operations[K]>;

export interface Call<K extends Operation = Operation> {
  address: Address;
  operation: K;
  request: RequestOf<K>;
  /** Set if the caller is a user, who may concern themselves only with their own sessions. */
  user?: string | undefined;
  /** Set if the caller is an object: how deep this call is nested under the request that began it all. */
  depth?: number | undefined;
}

/** A failure is a value, since a thrown error loses its code on the way and breaks the stub. */
export type Reply<K extends Operation = Operation> = { result: ResultOf<K> } | { failure: Failure };
