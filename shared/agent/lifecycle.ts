import { pathOf } from "../address.ts";
import { relayedIn, routedBy } from "../channels/relay.ts";
import { settleIn } from "../characters/registered.ts";
import type { Contact } from "../define/message.ts";
import { Created, Message } from "../define/signal.ts";
import { DIRECTORY_DELAY, type FleetPause } from "../directory.ts";
import { dedupeKey, type Envelope } from "../envelope.ts";
import { SystoleError } from "../errors.ts";
import { DIRECTORY_LANE, type Hearing, isRunLane } from "../jobs/work.ts";
import { joinFeed } from "../live/announce.ts";
import { NO_USAGE } from "../models/usage.ts";
import { readOrigin } from "../people/origin.ts";
import { noteFounder } from "../people/owner.ts";
import type { ChatMessage } from "../sessions/turn.ts";
import type { AgentRecord } from "../store/record.ts";
import type { Agent } from "./context.ts";
import { Cycle, runtimeEnvelope } from "./cycle.ts";
import { hearing } from "./hearing.ts";
import { historyStart, notePause, noteResume } from "./history.ts";
import { manifestOf } from "./manifest.ts";
import { tellDirectory } from "./outbox.ts";
import { runCycle } from "./rule-cycle.ts";

function list(agent: Agent, delay?: number): void {
  const { createdAt } = agent.store.record;
  tellDirectory(agent, { change: "list", createdAt, paused: agent.paused }, delay);
}

/** Stores a signal for when the agent can run. It then takes its place in time among the due instants. */
export function hold(agent: Agent, heard: Hearing, key: string | null): void {
  const cycle = new Cycle(agent, heard.signal);
  cycle.post(heard);
  cycle.close(key, { held: true });
}

/** Rules on `Created` run before the first message is stored, and must already reach the owner that it shows. */
function meetFounder(agent: Agent, reason: Envelope): void {
  if (reason.type === Message.name)
    noteFounder(agent, readOrigin(agent, reason) as Contact, (reason.data as ChatMessage).text);
  const relayed = relayedIn(reason);
  const routed = relayed && routedBy(relayed);
  if (routed) noteFounder(agent, routed.contact, routed.text);
}

/** Creates the agent, in the transaction of the signal that calls for it. With `holdCreated`, its first rules run later. */
export function beBorn(agent: Agent, reason: Envelope, fleetPause: FleetPause, holdCreated: boolean): void {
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
    people: {},
    usage: NO_USAGE,
  };
  if (stored) {
    stored.replaceRecord({ ...record, knowsArchive: true });
    stored.manifest = manifestOf(type);
  } else agent.createStore(record, manifestOf(type));
  if (type.registered) settleIn(agent);

  meetFounder(agent, reason);
  joinFeed(agent, reason);
  list(agent, DIRECTORY_DELAY);
  const { trace, hops, cause } = reason;
  const signal = { ...runtimeEnvelope(agent, Created.name, createdAt), trace, hops, cause };
  const created: Hearing = { kind: "hear", id: signal.id, signal };
  if (agent.paused || holdCreated) hold(agent, created, null);
  else runCycle(agent, hearing(agent, created));
}

/** Erases all content at once. The ids of signals stay until they expire, so a redelivery revives nobody. */
export function erase(agent: Agent, order: Envelope): void {
  const { store, host, address } = agent;
  const byItself = order.from.kind === "agent" && order.from.agent === pathOf(address);
  const dropped = (lane: string): boolean => (byItself ? isRunLane(lane) : lane !== DIRECTORY_LANE);
  agent.interrupt(dropped);
  for (const lane of store.jobs.lanes().filter(dropped)) store.jobs.removeLane(lane);
  store.eraseContent();
  agent.warm.clear();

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
  tellDirectory(agent, { change: "erase" });
  agent.afterCommit(() =>
    agent.waiters.dismissAll(new SystoleError("deleted", "The agent was deleted before it answered.")),
  );
}

/** Applies a pause or a resume of the agent itself, or of its type or space. */
export function setPause(
  agent: Agent,
  change: Pick<AgentRecord, "paused"> | Pick<AgentRecord, "fleetPause">,
): void {
  const { store, host, paused: before } = agent;
  if ("fleetPause" in change && change.fleetPause.revision <= store.record.fleetPause.revision) return;
  const expiredBefore = historyStart(agent, host.clock.now());
  store.amend(change);
  if (agent.paused === before) return;
  if (agent.paused) notePause(agent, expiredBefore);
  else noteResume(agent);
  new Cycle(agent, runtimeEnvelope(agent, agent.paused ? "$pause" : "$resume", host.clock.now())).close(null);
  list(agent);
  if (!agent.paused) return;
  agent.interrupt((lane) => lane !== DIRECTORY_LANE);
  agent.afterCommit(() => agent.waiters.dismissAll());
}
