import type { DeadLetter, ListingChange } from "../directory.ts";
import { type Failure, quote, SystoleError } from "../errors.ts";
import {
  DIRECTORY_LANE,
  type DirectoryWork,
  laneOf,
  type Pending,
  subjectOf,
  type Work,
} from "../jobs/work.ts";
import { storedJson } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Agent } from "./context.ts";

const PRUNE_AT_MOST = 8;

type SessionChange = Extract<DirectoryWork["change"], { change: "session" | "forget" }>;

/** A write that timed out may still reach D1, after those that followed it. The stamp makes it lose. */
function stamped({ store }: Agent, change: ListingChange | SessionChange): DirectoryWork["change"] {
  if (change.change === "session" || change.change === "forget") return change;
  const { incarnation, revision = 0 } = store.record;
  store.amend({ revision: revision + 1 });
  return { ...change, incarnation, revision: revision + 1 };
}

/** Queues a change to the directory. A delay lets later changes share its round trip. */
export function tellDirectory(agent: Agent, change: ListingChange | SessionChange, delay = 0): void {
  const work: DirectoryWork = { kind: "directory", change: stamped(agent, change) };
  const now = agent.host.clock.now();
  const { jobs } = agent.store;
  const ahead = jobs.add(DIRECTORY_LANE, JSON.stringify(work), now, now + delay);
  if (ahead > 0) jobs.hasten(DIRECTORY_LANE, now + delay);
}

export function unbury(agent: Agent, id: string): void {
  agent.store.deadLetters.remove(id);
  tellDirectory(agent, { change: "unbury", id });
}

/** Keeps work that was given up, so that it can be seen and retried. */
export function bury(agent: Agent, pending: Pending, error: Failure, rule?: string): void {
  const { deadLetters } = agent.store;
  const at = agent.host.clock.now();
  for (const expired of deadLetters.idsBefore(at - LIMITS.deadLetter, PRUNE_AT_MOST)) unbury(agent, expired);
  const { id } = pending;
  const kind = rule !== undefined ? "rule" : "fact" in pending ? "fact" : pending.kind;
  const letter: DeadLetter = { id, at, kind, subject: rule ?? subjectOf(pending), error };
  deadLetters.remove(id);
  deadLetters.add(letter, JSON.stringify(pending));
  tellDirectory(agent, { change: "bury", letter });
  agent.afterCommit(() => agent.observe({ type: "dead-letter", id, kind, code: error.code }));
}

/** Buries a signal that has come through too many agents without a pause, and says whether it did. */
export function stopsAtHopLimit(agent: Agent, pending: Pending): boolean {
  const { maxHops } = agent.catalog;
  if (!("signal" in pending) || pending.signal.hops <= maxHops) return false;
  const detail =
    `${quote(pending.signal.type)} follows from ${maxHops} signals without a pause, which looks like a loop. ` +
    "Add a condition that ends it, or delay one of the signals by a second or more.";
  bury(agent, pending, { code: "hop_limit", detail });
  return true;
}

export function enqueue(agent: Agent, work: Exclude<Work, { kind: "directory" | "feed" }>): void {
  const now = agent.host.clock.now();
  const ahead = agent.store.jobs.add(laneOf(work), storedJson(work, `The ${work.kind}`), now, now);
  const limit = work.kind === "chat" ? LIMITS.waitingTurns : LIMITS.waitingDeliveries;
  if (ahead < limit) return;
  const message = `${limit} messages are already waiting for ${quote(subjectOf(work))}. Try again later.`;
  throw new SystoleError("overloaded", message, { retryAfter: 5000 });
}
