import type { AgentPath } from "../../base/address.ts";
import type { Envelope, SignalOrigin } from "../../define/envelope.ts";
import type { WebhookPayload } from "../../define/webhook.ts";
import type { DirectoryChange } from "../store/directory.ts";

/** What the outbox sends. */
export type Delivery =
  | { kind: "signal"; id: string; to: AgentPath; signal: Envelope; create: boolean }
  | { kind: "create" | "delete"; id: string; to: AgentPath; signal: Envelope }
  | { kind: "webhook"; id: string; webhook: string; payload: WebhookPayload }
  | { kind: "publish"; id: string; signal: Envelope };

/** A change that only names its subject. What is written of that is decided when the job runs. */
export interface DeferredChange {
  change: string;
  name: string;
}

export interface DirectoryWork {
  kind: "directory";
  change: DirectoryChange | DeferredChange;
}

/** The kinds of async work, to which features add theirs. These shapes are stored, so they only ever gain fields. */
export interface JobWork {
  signal: Delivery;
  create: Delivery;
  delete: Delivery;
  webhook: Delivery;
  publish: Delivery;
  directory: DirectoryWork;
}

/** Async work, done as a job. */
export type Work = JobWork[keyof JobWork];

/** A signal for this agent's own rules. */
export interface PendingSignal {
  kind: "hear";
  id: string;
  signal: Envelope;
  /** Set when a dead letter is retried: the one rule that has yet to hear it. */
  only?: string;
}

/** Matches of a rule that failed, to be fired if they still hold. */
export interface PendingMatches {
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

/** The kinds of work that are done in a cycle and not by a job, to which features add theirs. */
export interface CycleWork {
  hear: PendingSignal;
  refire: PendingMatches;
}

/** What a timer or a dead letter holds. */
export type Pending = Extract<Work, { id: string }> | CycleWork[keyof CycleWork];

export const DIRECTORY_LANE = "directory";
