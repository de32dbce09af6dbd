// Creating, deleting, pausing and resuming an agent. Call these inside a commit.

import { pathOf } from "../../base/address.ts";
import { TOMBSTONE_PREFIX, tombstoneName } from "../../base/pseudonyms.ts";
import { dedupeKey, type Envelope } from "../../define/envelope.ts";
import { Created } from "../../define/signal.ts";
import type { Agent, Cycle } from "../agent/agent.ts";
import { historyStart, runtimeEnvelope } from "../agent/cycle.ts";
import { type EraseScope, hooksOf, performerOf } from "../agent/extension.ts";
import { hashedKey } from "../agent/last-deliveries.ts";
import { enqueue, queueListingChange } from "../agent/outbox.ts";
import { DIRECTORY_LANE, type PendingSignal } from "../agent/work.ts";
import { runCycle, signalCycle } from "../cycles/rule-cycle.ts";
import { manifestOf } from "../facts/manifest.ts";
import { DIRECTORY_DELAY_MS, type FleetPause } from "../store/directory.ts";
import type { JobRow } from "../store/jobs.ts";
import { type AgentRecord, blankRecord } from "../store/store.ts";

/** The record lists at most this many pauses. The two oldest are then merged, which only makes history last longer. */
const MAX_PAUSES = 8;
/** A deleted agent hashes this many keys at a time, so that a log of any length fits the limits of memory and CPU. */
const KEYS_AT_ONCE = 4096;

/**
 * Creates the agent, in the transaction of the signal that calls for it. With `holdCreated`,
 * its first rules run later.
 */
export function createAgent(
  agent: Agent,
  reason: Envelope,
  fleetPause: FleetPause,
  holdCreated: boolean,
): void {
  const { host, address, type, stored } = agent;
  const createdAt = host.clock.now();
  const incarnation = Math.max(createdAt, (stored?.record.incarnation ?? 0) + 1);
  const stem = incarnation.toString(36) + host.uuid().slice(-12);
  const record = blankRecord({ address, incarnation, stem, createdAt, version: host.version }, fleetPause);
  if (stored) {
    stored.replaceRecord({ ...record, recreated: true, hashedKeys: stored.record.hashedKeys });
    stored.manifest = manifestOf(type);
  } else agent.createStore(record, manifestOf(type));
  for (const onCreate of hooksOf(agent, "onCreate", reason)) onCreate(agent, reason);
  queueListing(agent, DIRECTORY_DELAY_MS);
  const { trace, hops, cause } = reason;
  const signal = { ...runtimeEnvelope(agent, Created.name, createdAt), trace, hops, cause };
  const created: PendingSignal = { kind: "hear", id: signal.id, signal };
  if (agent.paused || holdCreated) holdSignal(agent, created);
  else runCycle(agent, signalCycle(agent, created));
}

/**
 * Stores a signal as a timer, to be run once the agent is resumed or has caught up. It keeps its order among the
 * other timers. `alsoStore` adds to the cycle that stores it.
 */
export function holdSignal(
  agent: Agent,
  heard: PendingSignal,
  key?: string,
  alsoStore?: (cycle: Cycle) => void,
): void {
  const store = (cycle: Cycle): void => {
    alsoStore?.(cycle);
    cycle.post(heard);
    cycle.details.held = true;
  };
  agent.cycle(heard.signal, store, { key });
}

/**
 * Deletes the agent and all its content. Hashes of the ids of past signals stay until they expire, so that a redelivery
 * does not create the agent again. An agent that deletes itself still sends the deliveries that it has queued. One that
 * goes with its person is `silent`, since what it told other agents would name them.
 */
export function eraseAgent(agent: Agent, order: Envelope, { silent = false } = {}): void {
  const { store, host, address } = agent;
  const byItself = order.from.kind === "agent" && order.from.agent === pathOf(address);
  function isDropped(lane: string): boolean {
    const performer = performerOf(agent, JSON.parse((store.jobs.firstIn(lane) as JobRow).payload));
    return byItself ? performer?.isRun === true : !performer?.outlivesAgent;
  }
  const last = silent ? [] : hooksOf(agent, "lastDeliveries").flatMap((read) => read(agent));
  const dropped = new Set(store.jobs.lanes().filter(isDropped));
  agent.interrupt((lane) => dropped.has(lane));
  for (const lane of dropped) store.jobs.removeLane(lane);
  store.eraseContent();
  agent.parts.dropCaches();

  const now = host.clock.now();
  const { fleetPause, revision } = store.record;
  store.replaceRecord({ ...blankRecord(store.record, fleetPause), revision, deletedAt: now });
  store.log.append(now, dedupeKey(order), null, -Infinity);
  for (const work of last) enqueue(agent, work);
  hashSomeKeys(agent);
  // What is left may name anyone, so the agent must not drop out of an erasure's sight before that has gone.
  if (store.record.plainKeysFrom !== undefined || store.jobs.lanes().some((lane) => lane !== DIRECTORY_LANE))
    store.updateRecord({ isFindable: true });
  queueListingChange(agent, { change: "erase", isFindable: store.record.isFindable });
  notifyStop(agent, "deleted");
}

/** Replaces the next of a deleted agent's dedupe keys by their hashes, unless all have been. */
function hashSomeKeys({ store, host }: Agent): void {
  const { log, record } = store;
  if (record.hashedKeys !== undefined && record.plainKeysFrom === undefined) return;
  const rows = log.readFrom(record.plainKeysFrom ?? 0, KEYS_AT_ONCE + 1);
  const next = rows.length > KEYS_AT_ONCE ? rows.pop() : undefined;
  for (const row of rows) {
    const key = row.key && hashedKey(host.env, row.key);
    if (key !== row.key) log.rewrite(row, { ...row, key });
  }
  if (!next) log.dropExpiredKeys();
  store.updateRecord({ hashedKeys: log.head.seq, plainKeysFrom: next?.seq });
}

/**
 * Takes the next step in ridding a deleted agent of all names, at the end of each of its commits. Its keys go first.
 * Its jobs need its id, so that goes last, from the directory and then from the record.
 */
export function clearRemains(agent: Agent): void {
  const { store, host } = agent;
  const { address } = store.record;
  hashSomeKeys(agent);
  if (store.record.plainKeysFrom !== undefined || store.jobs.earliest < Infinity || store.jobs.hasTaken())
    return;
  if (store.record.isFindable) {
    store.updateRecord({ isFindable: undefined });
    queueListingChange(agent, { change: "erase" });
  } else if (!address.id.startsWith(TOMBSTONE_PREFIX))
    store.updateRecord({ address: { ...address, id: tombstoneName(host.env, address.id) } });
}

/** Has each feature remove what it holds of a person or a session. */
export function eraseScope(cycle: Cycle, scope: EraseScope): void {
  for (const erase of hooksOf(cycle.agent, "erase").reverse()) erase(cycle, scope);
}

/** Applies a pause or a resume of the agent itself, or of its type or space. */
export function setPause(
  agent: Agent,
  change: Pick<AgentRecord, "paused"> | Pick<AgentRecord, "fleetPause">,
): void {
  const { store, host, paused: before } = agent;
  if ("fleetPause" in change && change.fleetPause.revision <= store.record.fleetPause.revision) return;
  const expiredBefore = historyStart(agent, host.clock.now());
  const wasPausedByFleet = isPausedByFleet(store.record);
  store.updateRecord(change);
  if (agent.paused === before) {
    if (isPausedByFleet(store.record) !== wasPausedByFleet) queueListing(agent);
    return;
  }
  if (agent.paused) recordPause(agent, expiredBefore);
  else recordResume(agent);
  agent.cycle(runtimeEnvelope(agent, agent.paused ? "$pause" : "$resume", host.clock.now()), () => {});
  queueListing(agent);
  if (!agent.paused) return;
  agent.interrupt((lane) => lane !== DIRECTORY_LANE);
  notifyStop(agent, "paused");
}

/** Records the start of a pause, which `historyStart` leaves out of the agent's history. */
function recordPause(agent: Agent, expiredBefore: number): void {
  const { store, host } = agent;
  const pauses = (store.record.pauses ?? []).filter(({ to = Infinity }) => to > expiredBefore);
  const [first, second] = pauses;
  if (first && second && pauses.length >= MAX_PAUSES) pauses.splice(0, 2, { ...second, from: first.from });
  store.updateRecord({ pauses: [...pauses, { from: host.clock.now() }] });
}

/** Records the end of a pause, and gives each job back the time for retries that the pause has taken. */
function recordResume({ store, host }: Agent): void {
  const to = host.clock.now();
  const pauses = store.record.pauses ?? [];
  const open = pauses.find((pause) => pause.to === undefined);
  // An agent that was created paused, or paused by version 0.1.0, has no start on record. Its oldest held signal gives one.
  const from = open?.from ?? Math.min(to, store.timers.earliest?.due ?? to);
  store.updateRecord({ pauses: [...pauses.filter((pause) => pause !== open), { from, to }] });
  store.jobs.postponeExpiry(to - from, to);
}

const isPausedByFleet = ({ paused, fleetPause }: AgentRecord): boolean => fleetPause.paused && !paused;

/** Queues the agent's row in the directory, which says that it exists, whether it is paused, and how it is indexed. */
export function queueListing(agent: Agent, delay?: number): void {
  const { record } = agent.store;
  const { createdAt, indexed } = record;
  const pausedByFleet = isPausedByFleet(record);
  queueListingChange(
    agent,
    { change: "list", createdAt, paused: agent.paused, pausedByFleet, indexed },
    delay,
  );
}

function notifyStop(agent: Agent, reason: "paused" | "deleted"): void {
  agent.afterCommit(() => {
    for (const onStop of hooksOf(agent, "onStop")) onStop(agent, reason);
  });
}
