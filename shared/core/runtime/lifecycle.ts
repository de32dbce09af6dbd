import { pathOf } from "../../base/address.ts";
import { dedupeKey, type Envelope } from "../../define/envelope.ts";
import { NO_USAGE } from "../../define/model.ts";
import { Created } from "../../define/signal.ts";
import type { Agent, Cycle } from "../agent/agent.ts";
import { historyStart, runtimeEnvelope } from "../agent/cycle.ts";
import type { EraseScope } from "../agent/extension.ts";
import { hooksOf, performerOf, personInWork } from "../agent/extension.ts";
import { queueListingChange, removeDeadLetter } from "../agent/outbox.ts";
import { DIRECTORY_LANE, type PendingSignal } from "../agent/work.ts";
import { runCycle, signalCycle } from "../cycles/rule-cycle.ts";
import { manifestOf } from "../facts/manifest.ts";
import { DIRECTORY_DELAY_MS, type FleetPause } from "../store/directory.ts";
import type { JobRow } from "../store/jobs.ts";
import type { AgentRecord } from "../store/store.ts";

function queueListing(agent: Agent, delay?: number): void {
  const { createdAt } = agent.store.record;
  queueListingChange(agent, { change: "list", createdAt, paused: agent.paused }, delay);
}

/** Stores a signal for when the agent can run. It then takes its place in time among the due instants. */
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

function notifyStop(agent: Agent, reason: "paused" | "deleted"): void {
  agent.afterCommit(() => {
    for (const onStop of hooksOf(agent, "onStop")) onStop(agent, reason);
  });
}

/** Creates the agent, in the transaction of the signal that calls for it. With `holdCreated`, its first rules run later. */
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
  const record: AgentRecord = {
    address,
    incarnation,
    stem,
    createdAt,
    version: host.version,
    paused: false,
    fleetPause,

    usage: NO_USAGE,
  };
  if (stored) {
    stored.replaceRecord({ ...record, recreated: true });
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

/** Erases all content at once. The ids of signals stay until they expire, so a redelivery revives nobody. */
export function eraseAgent(agent: Agent, order: Envelope): void {
  const { store, host, address } = agent;
  const byItself = order.from.kind === "agent" && order.from.agent === pathOf(address);
  const isRun = (lane: string): boolean =>
    performerOf(agent, JSON.parse((store.jobs.firstIn(lane) as JobRow).payload))?.isRun === true;
  const dropped = new Set(
    store.jobs.lanes().filter((lane) => (byItself ? isRun(lane) : lane !== DIRECTORY_LANE)),
  );
  agent.interrupt((lane) => dropped.has(lane));
  for (const lane of dropped) store.jobs.removeLane(lane);
  store.eraseContent();
  agent.parts.dropCaches();

  const now = host.clock.now();
  const { incarnation, revision, stem, createdAt, version, fleetPause } = store.record;
  store.replaceRecord({
    address,
    incarnation,
    revision,
    stem,
    createdAt,
    deletedAt: now,
    version,
    paused: false,
    fleetPause,
    usage: NO_USAGE,
  });
  store.log.append(now, dedupeKey(order), null, -Infinity);
  queueListingChange(agent, { change: "erase" });
  notifyStop(agent, "deleted");
}

/** Applies a pause or a resume of the agent itself, or of its type or space. */
export function setPause(
  agent: Agent,
  change: Pick<AgentRecord, "paused"> | Pick<AgentRecord, "fleetPause">,
): void {
  const { store, host, paused: before } = agent;
  if ("fleetPause" in change && change.fleetPause.revision <= store.record.fleetPause.revision) return;
  const expiredBefore = historyStart(agent, host.clock.now());
  store.updateRecord(change);
  if (agent.paused === before) return;
  if (agent.paused) recordPause(agent, expiredBefore);
  else recordResume(agent);
  agent.cycle(runtimeEnvelope(agent, agent.paused ? "$pause" : "$resume", host.clock.now()), () => {});
  queueListing(agent);
  if (!agent.paused) return;
  agent.interrupt((lane) => lane !== DIRECTORY_LANE);
  notifyStop(agent, "paused");
}

/** Has each feature remove what it holds of a person or a session. */
export function eraseScope(cycle: Cycle, scope: EraseScope): void {
  for (const erase of hooksOf(cycle.agent, "erase").reverse()) erase(cycle, scope);
}

/** Erases a person from the features, the dead letters, the event feed and the traces. */
export function erasePerson(cycle: Cycle, user: string): void {
  const { agent } = cycle;
  const { deadLetters, log } = agent.store;
  eraseScope(cycle, { user });
  for (const { id } of deadLetters.after("", -1))
    if (personInWork(agent, JSON.parse(deadLetters.readWork(id) as string)) === user)
      removeDeadLetter(agent, id);
  log.eraseWordsOf(user);
}

// An agent forgets what is older than its history. Time in a pause does not count, since nothing was applied in it.

/** Older pauses are joined with the next, which only keeps things for longer. */
const MAX_PAUSES = 8;

export function recordPause(agent: Agent, expiredBefore: number): void {
  const { store, host } = agent;
  const pauses = (store.record.pauses ?? []).filter(({ to = Infinity }) => to > expiredBefore);
  const [first, second] = pauses;
  if (first && second && pauses.length >= MAX_PAUSES) pauses.splice(0, 2, { ...second, from: first.from });
  store.updateRecord({ pauses: [...pauses, { from: host.clock.now() }] });
}

/** Also gives each job back the time for retries that the pause has taken. */
export function recordResume({ store, host }: Agent): void {
  const to = host.clock.now();
  const pauses = store.record.pauses ?? [];
  const open = pauses.find((pause) => pause.to === undefined);
  // An agent that was created paused, or paused by version 0.1.0, has no start on record. Its oldest held signal gives one.
  const from = open?.from ?? Math.min(to, store.timers.earliest?.due ?? to);
  store.updateRecord({ pauses: [...pauses.filter((pause) => pause !== open), { from, to }] });
  store.jobs.postponeExpiry(to - from, to);
}
