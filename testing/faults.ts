import type { AgentPath } from "../shared/base/address.ts";
import type { Clock } from "../shared/base/time.ts";

export type Service = "agent" | "d1" | "queue";

/** The delays and losses that one request meets. Times are in milliseconds. */
export interface Trip {
  /** How long the request takes to arrive, and the answer to return. */
  there?: number;
  back?: number;
  /** With a lost answer the work is done, and the caller cannot tell. */
  lost?: "request" | "answer" | undefined;
}

/**
 * Hooks for injecting faults. The simulated platform calls each at its moment, and nothing goes wrong if it returns
 * undefined.
 */
export interface Faults {
  /** Whether to kill the agent just before this commit, or just after it. */
  commit?(agent: AgentPath): "before" | "after" | undefined;
  /** How late an alarm that is being set will go off, and how long after that it goes off again. */
  alarm?(agent: AgentPath): { late?: number; again?: number | undefined } | undefined;
  /** Decides the fate of a request to an agent, to D1 or to the queue. */
  request?(to: Service): Trip | undefined;
  /** One delay for each time that a queued message is to be delivered. */
  delivery?(): readonly [number, ...number[]] | undefined;
}

export type Travel = <T>(to: Service, work: () => Promise<T>) => Promise<T>;

export const connectionLost = (): Error =>
  Object.assign(new Error("Network connection lost."), { retryable: true });

export async function makeTrip<T>(
  clock: Clock,
  { there, back, lost }: Trip,
  work: () => Promise<T>,
): Promise<T> {
  if (there) await clock.sleep(there);
  if (lost === "request") throw connectionLost();
  const [outcome] = await Promise.allSettled([work()]);
  if (back) await clock.sleep(back);
  if (lost) throw connectionLost();
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}
