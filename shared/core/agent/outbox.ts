// Puts work into the job queue, and keeps the dead letters of work that was given up. Call these inside a commit.

import { type Failure, quote, SystoleError } from "../../base/errors.ts";
import { storedJson } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { SignalType } from "../../define/signal.ts";
import type { DeadLetter, ListingChange, ListingVersion } from "../store/directory.ts";
import type { Agent, Cycle } from "./agent.ts";
import { performerOf, subjectOf } from "./extension.ts";
import { DIRECTORY_LANE, type DirectoryWork, type Pending, type Work } from "./work.ts";

/** How many expired dead letters go each time that one is added. */
const MAX_PRUNED = 8;

/** Queues a change to the directory. A delay lets later changes share its round trip. */
export function queueChange(agent: Agent, change: DirectoryWork["change"], delay = 0): void {
  const work: DirectoryWork = { kind: "directory", change };
  const now = agent.host.clock.now();
  const { jobs } = agent.store;
  const ahead = jobs.add(DIRECTORY_LANE, JSON.stringify(work), now, now + delay);
  if (ahead > 0) jobs.bringForward(DIRECTORY_LANE, now + delay);
}

/**
 * Queues a change to the agent's listing. It is numbered, so that a write which reaches D1
 * late loses to newer ones.
 */
export function queueListingChange(agent: Agent, change: ListingChange, delay = 0): void {
  queueChange(agent, { ...change, ...nextListingVersion(agent) }, delay);
}

/** Takes the next number for such a change. */
export function nextListingVersion({ store }: Agent): ListingVersion {
  const { incarnation, revision = 0 } = store.record;
  store.updateRecord({ revision: revision + 1 });
  return { incarnation, revision: revision + 1 };
}

export function removeDeadLetter(agent: Agent, id: string): void {
  agent.store.deadLetters.remove(id);
  queueListingChange(agent, { change: "unbury", id });
}

/**
 * Keeps work that was given up, so that an operator can see and retry it. `rule` names the
 * rule that failed, if one did.
 */
export function addDeadLetter(agent: Agent, pending: Pending, error: Failure, rule?: string): void {
  const { deadLetters } = agent.store;
  const at = agent.host.clock.now();
  for (const expired of deadLetters.readIdsBefore(at - LIMITS.deadLetter, MAX_PRUNED))
    removeDeadLetter(agent, expired);
  const { id } = pending;
  const kind = rule !== undefined ? "rule" : "fact" in pending ? "fact" : pending.kind;
  const letter: DeadLetter = { id, at, kind, subject: rule ?? subjectOf(agent, pending), error };
  deadLetters.remove(id);
  deadLetters.add(letter, JSON.stringify(pending));
  queueListingChange(agent, { change: "bury", letter });
  agent.afterCommit(() => agent.observe({ type: "dead-letter", id, kind, code: error.code }));
}

/** Turns a signal that has come through too many agents without a pause into a dead letter, and says whether it did. */
export function stopsAtHopLimit(agent: Agent, pending: Pending): boolean {
  const { maxHops } = agent.catalog;
  if (!("signal" in pending) || pending.signal.hops <= maxHops) return false;
  const detail =
    `${quote(pending.signal.type)} follows from ${maxHops} signals without a pause, which looks like a loop. ` +
    "Add a condition that ends it, or delay one of the signals by a second or more.";
  addDeadLetter(agent, pending, { code: "hop_limit", detail });
  return true;
}

/** Adds a job to the end of its lane. It throws `overloaded` if the lane is full. */
export function enqueue(agent: Agent, work: Work): void {
  const now = agent.host.clock.now();
  const performer = performerOf(agent, work);
  // Work that a newer Systole has stored has no performer here. It waits in the queue until that version is back.
  const lane = performer?.laneOf(work) ?? `unknown:${work.kind}`;
  const limit = performer?.maxWaiting ?? LIMITS.waitingDeliveries;
  const due = now + (performer?.delay ?? 0);
  const ahead = agent.store.jobs.add(lane, storedJson(work, `The ${work.kind}`), now, due);
  if (ahead < limit) return;
  const message = `${limit} messages are already waiting for ${quote(subjectOf(agent, work))}. Try again later.`;
  throw new SystoleError("overloaded", message, { retryAfter: 5000 });
}

/** Has the rules hear a built-in signal in a cycle that follows this one. It costs nothing unless a rule listens. */
export function postIfHeard(
  cycle: Cycle,
  type: SignalType,
  data: unknown,
  more?: Pick<Partial<Envelope>, "origin" | "about">,
): void {
  if (!cycle.agent.type.program.listeners.has(type)) return;
  const signal = { ...cycle.envelope(type.name, data), ...more };
  cycle.post({ kind: "hear", id: signal.id, signal });
}
