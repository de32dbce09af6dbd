import { type Failure, SystoleError } from "../../base/errors.ts";
import { withDeadline } from "../../base/time.ts";
import type { JobRow } from "../store/jobs.ts";
import type { Agent, Cycle } from "./agent.ts";
import type { Work } from "./work.ts";

/** One try at a job. Once it is interrupted or finished, its commits are refused. */
export interface Attempt<W extends Work = Work> {
  readonly agent: Agent;
  readonly job: JobRow;
  readonly work: W;
  readonly signal: AbortSignal;
  /** Commits progress, and leaves the job running. */
  commit(work: () => void): void;
  /** Ends the attempt without counting it. The job keeps its place, and is taken again at `due`. */
  postpone(due: number, work?: () => void): void;
  /**
   * Removes the job, in the same transaction as `work`. With `through`, it removes the lane's
   * jobs up to that position.
   */
  finish(work?: () => void, through?: number): void;
}

/** What the dead letters and an erasure need to know of one kind of work. */
export interface WorkKind<W> {
  /** The destination, task or session that listings show for it. */
  subjectOf(work: W): string;
  /** The person whose words it holds. Erasing them drops it. */
  personOf?(work: W): string | null | undefined;
  /** What may name a person in it, besides its fields `signal`, `origin` and `to`. */
  contentOf?(work: W): unknown;
  /** Removes what else belongs to it, when an erasure drops it. */
  onDrop?(agent: Agent, work: W): void;
}

/** How one kind of work is done as a job. */
export interface Performer<W extends Work = Work> extends WorkKind<W> {
  /** Work in one lane is done in order, and lanes never wait for one another. */
  laneOf(work: W): string;
  /** How many jobs may wait in one lane. The default is `LIMITS.waitingDeliveries`. */
  readonly maxWaiting?: number;
  /**
   * Set if it runs the app's code. Such a job stops when its agent deletes itself, whereas a
   * delivery still goes out.
   */
  readonly isRun?: boolean;
  /** Set if it must be done even after its agent, or the person who caused it, has been erased. */
  readonly outlivesAgent?: boolean;
  /** How long after it is queued the job falls due, in milliseconds. */
  readonly delay?: number;
  /** Called when its dead letter is retried. It gives the work to queue. */
  onRetry?(cycle: Cycle, work: W): W;
  /** Does the work. It must end by calling the attempt's `finish` or `postpone`, or by throwing. */
  perform(attempt: Attempt<W>): Promise<void>;
  /** For how many milliseconds after the job was queued a transient error is retried. */
  readonly retryFor: number;
  /**
   * How often in a row a crash may cut the job off before it is given up, since the job may be what causes the crash.
   */
  readonly maxCutOffs: number;
  /** Gives the latest time for a retry. A longer backoff is cut short to it. */
  deadlineOf?(work: W): number;
  /** Runs in the transaction that removes a job which has failed for good. */
  giveUp(agent: Agent, work: W, failure: Failure): void;
  /** Runs in a commit if an attempt is interrupted, or is still under way 9 s after the job was queued. */
  onDelay?(agent: Agent, work: W): void;
  /** Runs after each attempt that was not interrupted, whether it succeeded or failed. */
  afterwards?(agent: Agent): void;
}

export const DELIVERY_TIMEOUT_MS = 30_000;

/** Runs a call to another agent, a webhook or D1 under a time limit. */
export function withJobTimeout<T>(
  { agent, signal }: Attempt,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const error = (): Error =>
    new SystoleError("unavailable", `No answer came in ${DELIVERY_TIMEOUT_MS / 1000} s.`);
  return withDeadline({ clock: agent.host.clock, milliseconds: DELIVERY_TIMEOUT_MS, error, signal }, work);
}
