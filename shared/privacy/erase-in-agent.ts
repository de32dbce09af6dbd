// What one agent does when an erasure visits it. A visit can be repeated, and a repeat that finds nothing writes
// nothing.

import { SystoleError } from "../base/errors.ts";
import { keyedHash } from "../base/pseudonyms.ts";
import { withDeadline } from "../base/time.ts";
import type { Agent } from "../core/agent/agent.ts";
import { runtimeEnvelope } from "../core/agent/cycle.ts";
import { holderOf, hooksOf } from "../core/agent/extension.ts";
import { PersonMatcher } from "../core/agent/person.ts";
import type { RequestOf } from "../core/agent/protocol.ts";
import { DIRECTORY_LANE } from "../core/agent/work.ts";
import { findRepeat } from "../core/runtime/admit.ts";
import { eraseAgent, eraseScope } from "../core/runtime/lifecycle.ts";
import { LISTING_DELAY_MS } from "../core/store/directory.ts";
import type { JobRow } from "../core/store/jobs.ts";
import type { Envelope } from "../define/envelope.ts";
import { dedupeKey } from "../define/envelope.ts";
import { RuleError } from "../rules/rule-error.ts";
import { eraseFacts } from "./facts.ts";
import { eraseHistory } from "./history.ts";
import { erasureVisits } from "./ledger.ts";
import { dropWork } from "./work.ts";

/** What an agent answers to an erasure's visit. */
export interface VisitResult {
  /** `absent` is an object with no storage, and `namesake` an agent that only has the person's id as its own. */
  found: "nothing" | "part" | "whole" | "absent" | "namesake";
  /** It was at work on something of theirs, which may have reached agents that were visited earlier. */
  wasActive?: boolean;
  /** Why it has to be visited again. */
  waitingFor?: string | undefined;
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    /** `since` is the time at which the erasure's present round began. */
    erasePerson(request: { signal: Envelope; user: string; since: number }): VisitResult;
    /** Erases a person's part of one agent, and never the agent. */
    forget(request: { signal: Envelope; user: string }): null;
  }
}

declare module "../core/store/store.ts" {
  interface AgentRecord {
    /** Set on a deleted agent that was an erased person's. */
    wasErased?: true | undefined;
  }
}

const TIMEOUT_MS = 20_000;
const DIRECTORY_TIMEOUT_MS = 2000;
const MAX_DIRECTORY_BATCHES = 8;

const withTimeout = <T>(
  { host: { clock } }: Agent,
  milliseconds: number,
  work: (ended: AbortSignal) => Promise<T>,
): Promise<T> =>
  withDeadline(
    { clock, milliseconds, error: () => new SystoleError("unavailable", "No answer came in time.") },
    work,
  );

/** Writes the changes that are queued for D1 at once, and gives whether D1 has taken those from before `through`. */
async function flushDirectory(agent: Agent, through: number): Promise<boolean> {
  const first = (): JobRow | undefined => agent.store.jobs.firstIn(DIRECTORY_LANE);
  for (let batch = 0, job = first(); job && batch < MAX_DIRECTORY_BATCHES; batch++, job = first()) {
    agent.commit(() => agent.store.jobs.bringForward(DIRECTORY_LANE, agent.host.clock.now()));
    await withTimeout(agent, DIRECTORY_TIMEOUT_MS, () => agent.whenIdle(DIRECTORY_LANE)).catch(() => {});
    if (first()?.attempts) break;
  }
  return (first()?.since ?? Infinity) > through;
}

/** Erases all that is not a fact. It gives whether there was anything, and how many jobs that name the person are left. */
function eraseTraces(agent: Agent, person: PersonMatcher, key: string): { held: boolean; jobsLeft: number } {
  return agent.commit(() => {
    const { store, host } = agent;
    const [writes, record] = [store.countWrites(), store.record];
    const heard = store.log.withKey(key);
    let jobsLeft = 0;
    eraseHistory(agent, person);
    const held = agent.cycle(runtimeEnvelope(agent, "$forget", host.clock.now()), (cycle) => {
      eraseScope(cycle, { user: person.user, person });
      jobsLeft = dropWork(agent, person, heard && `${record.stem}-${heard.seq}-`);
      cycle.discarded = !cycle.acted && store.countWrites() === writes && store.record === record;
      return !cycle.discarded;
    });
    // Nothing tells whose the hash of an expired id is, so all of them go.
    store.log.dropExpiredKeys();
    return { held, jobsLeft };
  });
}

/** Erases a person's part of an agent. If a rule fails on it, the rest is erased all the same before that is thrown. */
function erasePart(
  agent: Agent,
  person: PersonMatcher,
  order: Envelope,
): { held: boolean; jobsLeft: number } {
  const key = dedupeKey(order, keyedHash(agent.host.env, person.user));
  try {
    const hadFacts = eraseFacts(agent, person, order, key);
    const { held, jobsLeft } = eraseTraces(agent, person, key);
    return { held: held || hadFacts, jobsLeft };
  } catch (error) {
    if (error instanceof RuleError) eraseTraces(agent, person, key);
    throw error;
  }
}

async function prepare(agent: Agent, person: PersonMatcher, whole: boolean): Promise<void> {
  await withTimeout(agent, TIMEOUT_MS, async (ended) => {
    for (const beforeErase of hooksOf(agent, "beforeErase")) await beforeErase(agent, person, whole, ended);
  });
}

/** Takes the person's id out of other people's flows and tasks. It gives whether any had it. */
async function eraseFromRuns(agent: Agent, person: PersonMatcher, order: Envelope): Promise<boolean> {
  let hasChanged = false;
  await withTimeout(agent, TIMEOUT_MS, async (ended) => {
    for (const afterErase of hooksOf(agent, "afterErase"))
      if (agent.alive && (await afterErase(agent, person, ended))) hasChanged = true;
  });
  // Withdrawing a request for approval that named them may have said their id once more.
  if (hasChanged && agent.alive) erasePart(agent, person, order);
  return hasChanged;
}

/**
 * Drops a deleted agent's work for the person, and gives what else may still name them. Its own id goes with its last
 * job, so if that names them, all its jobs are run now and waited for.
 */
async function eraseRemains(agent: Agent, person: PersonMatcher): Promise<string | undefined> {
  const { host, address } = agent;
  const isTheirs =
    agent.store.record.wasErased || address.id === person.user || person.isMentionedIn(address.id);
  const jobsLeft = agent.commit(() => {
    const { jobs } = agent.store;
    const left = dropWork(agent, person, undefined);
    if (isTheirs) for (const lane of jobs.lanes()) jobs.bringForward(lane, host.clock.now());
    return left;
  });
  const isWritten = await flushDirectory(agent, host.clock.now());
  if (agent.alive) return undefined;
  const { record, jobs } = agent.store;
  if (record.plainKeysFrom !== undefined) return "the deleted agent, which is hashing its signals' ids";
  const isDone = isWritten && (isTheirs ? jobs.lanes().length : jobsLeft) === 0;
  return isDone ? undefined : "D1, or a delivery of the deleted agent";
}

export async function erasePerson(
  agent: Agent,
  { signal, user, since }: RequestOf<"erasePerson">,
): Promise<VisitResult> {
  if (!agent.stored) return { found: "absent" };
  const person = new PersonMatcher(agent.catalog, user);
  const isNamed = agent.address.id === user;
  if (agent.alive) await prepare(agent, person, holderOf(agent) === user);
  agent.parts.get(erasureVisits).count++;
  const { log, jobs } = agent.store;
  const isBusy = jobs.hasTaken() || (log.at(log.head.seq)?.at ?? 0) > since - LISTING_DELAY_MS;
  const isWhole = agent.alive && holderOf(agent) === user;
  if (isWhole)
    agent.commit(() => {
      eraseAgent(agent, { ...signal, id: agent.host.uuid() }, { silent: true });
      agent.store.updateRecord({ wasErased: true });
    });
  if (!agent.alive) {
    const waitingFor = await eraseRemains(agent, person);
    return { found: isWhole ? "whole" : "nothing", wasActive: isWhole && isBusy, waitingFor };
  }
  const heardBefore = agent.store.log.head.seq;
  const { held, jobsLeft } = erasePart(agent, person, signal);
  const rulesActed = agent.store.log.head.seq > heardBefore + 1 && agent.store.jobs.hasTaken();
  const wasInRuns = await eraseFromRuns(agent, person, signal);
  const isWritten = await flushDirectory(agent, agent.host.clock.now());
  return {
    found: isNamed ? "namesake" : held || wasInRuns ? "part" : "nothing",
    wasActive: (held && (isBusy || rulesActed)) || wasInRuns || jobsLeft > 0,
    waitingFor:
      jobsLeft > 0 ? "a delivery or a task that a rule on Erased has started" : isWritten ? undefined : "D1",
  };
}

/** It works during a pause, and it runs no overdue work first, since that could speak to the person once more. */
export async function forget(agent: Agent, { signal, user }: RequestOf<"forget">): Promise<null> {
  const person = new PersonMatcher(agent.catalog, user);
  if (!agent.alive || findRepeat(agent, signal)) return null;
  await prepare(agent, person, false);
  if (!agent.alive || findRepeat(agent, signal)) return null;
  erasePart(agent, person, signal);
  await eraseFromRuns(agent, person, signal);
  if (!agent.alive || findRepeat(agent, signal)) return null;
  // The id is kept, so that a repeat of the order does not erase what the person has said since.
  agent.commit(() => agent.cycle(signal, () => {}, { key: dedupeKey(signal) }));
  await flushDirectory(agent, agent.host.clock.now());
  return null;
}
