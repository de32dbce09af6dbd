import { keepCopy, prepareBirth } from "../characters/registered.ts";
import { openSignal } from "../define/agent-type.ts";
import { parseSent } from "../define/stored.ts";
import type { Connection, FleetPause } from "../directory.ts";
import { dedupeKey, type Envelope } from "../envelope.ts";
import { quote } from "../errors.ts";
import type { Hearing } from "../jobs/work.ts";
import { joinFeed } from "../live/announce.ts";
import type { RequestOf, SignalResult } from "../protocol.ts";
import { eventOf, type LogRow } from "../store/log.ts";
import { catchUp } from "./catch-up.ts";
import type { Agent } from "./context.ts";
import { Cycle } from "./cycle.ts";
import { hearing } from "./hearing.ts";
import { wasDeliveredLongAgo } from "./last-deliveries.ts";
import { beBorn, hold } from "./lifecycle.ts";
import { tellDirectory } from "./outbox.ts";
import { runCycle } from "./rule-cycle.ts";
import { decodeTrace, firedIn, type Trace } from "./trace.ts";

/**
 * The only wait on a signal's way in, and only a new agent's. Everything after it must be
 * synchronous, so that no other request can come between the dedupe check and the commit.
 */
export async function withBirthPause<T>(agent: Agent, admit: (pause: FleetPause) => T): Promise<T> {
  if (agent.alive) return admit(agent.store.record.fleetPause);
  const pause = await agent.host.fleet.pauseOf(agent.address);
  if (agent.type.registered) await prepareBirth(agent);
  return admit(pause);
}

/** Commits what a signal brings, and the agent's creation with it. `ready` is false if it must be held. */
export function admit<T>(
  agent: Agent,
  signal: Envelope,
  pause: FleetPause,
  apply: (ready: boolean) => T,
  { holdCreated = false } = {},
): T {
  const ready = agent.alive ? catchUp(agent) : !pause.paused;
  return agent.commit(() => {
    if (!agent.alive) beBorn(agent, signal, pause, holdCreated);
    if (agent.type.registered) keepCopy(agent);
    joinFeed(agent, signal);
    return apply(ready);
  });
}

function firstAnswer(agent: Agent, id: string, row: LogRow): SignalResult {
  // A deleted agent has kept the id and nothing else.
  if (row.trace === null) return { id, duplicate: true, fired: [], events: [] };
  const trace = decodeTrace(row.trace);
  const count = trace.events ?? 0;
  const events = count > 0 ? [...agent.store.log.eventsAfter(row.lastEvent - count, count)].map(eventOf) : [];
  return { id, duplicate: true, fired: firedIn(trace), events, ...(trace.held && { held: true }) };
}

export function applySignal(agent: Agent, signal: Envelope, data: unknown, ready: boolean): SignalResult {
  const { id } = signal;
  const key = dedupeKey(signal);
  const heard: Hearing = {
    kind: "hear",
    id: `${agent.store.record.stem}-${agent.store.log.head.seq + 1}`,
    signal,
  };
  if (!ready) {
    hold(agent, heard, key);
    return { id, duplicate: false, fired: [], events: [], held: true };
  }
  const { cycle, trace } = runCycle(agent, { ...hearing(agent, heard, { data }), key });
  return { id, duplicate: false, fired: firedIn(trace as Trace), events: cycle.events };
}

export function repeatOf(agent: Agent, signal: Envelope): SignalResult | undefined {
  const row = agent.stored?.log.withKey(dedupeKey(signal));
  if (row) return firstAnswer(agent, signal.id, row);
  return wasDeliveredLongAgo(agent, signal)
    ? { id: signal.id, duplicate: true, fired: [], events: [] }
    : undefined;
}

/** As `repeatOf`. It also frees the connection that a redelivery has claimed for an agent that stays deleted. */
export function repeatOfRouted(
  agent: Agent,
  signal: Envelope,
  connection: Connection | undefined,
): SignalResult | undefined {
  const repeat = repeatOf(agent, signal);
  if (repeat && connection && !agent.alive)
    agent.commit(() => tellDirectory(agent, { change: "disconnect", ...connection }));
  return repeat;
}

export function receiveSignal(
  agent: Agent,
  { signal, create, connection }: RequestOf<"signal">,
): Promise<SignalResult | null> | null {
  if (!create && !agent.alive) return null;
  return withBirthPause(agent, (pause) => {
    const repeat = repeatOfRouted(agent, signal, connection);
    if (repeat) return repeat;
    const type = openSignal(agent.type, signal.type);
    const data = parseSent(type, signal.data, `Signal ${quote(type.name)}`);
    const isNew = !agent.alive;
    return admit(agent, signal, pause, (ready) => {
      // The claim is in D1 already, but the erasure of an earlier incarnation may yet remove it.
      if (isNew && connection) tellDirectory(agent, { change: "connect", ...connection });
      return applySignal(agent, signal, data, ready);
    });
  });
}

export function receiveCreation(agent: Agent, { signal }: RequestOf<"create">): Promise<null> {
  return withBirthPause(agent, (pause) => {
    if (!repeatOf(agent, signal))
      admit(agent, signal, pause, () => new Cycle(agent, signal).close(dedupeKey(signal)));
    return null;
  });
}
