// The one way into an agent for requests that may create it or run its rules. A deletion and an erasure must do
// neither, so they share only `findRepeat`.

import { quote } from "../../base/errors.ts";
import { checkNewName } from "../../base/validate.ts";
import { dedupeKey, type Envelope } from "../../define/envelope.ts";
import { parseSent } from "../../define/stored.ts";
import type { Agent, Cycle } from "../agent/agent.ts";
import type { SignalResult } from "../agent/answers.ts";
import { hooksOf } from "../agent/extension.ts";
import { hashedKey, wasDeliveredLongAgo } from "../agent/last-deliveries.ts";
import { queueListingChange } from "../agent/outbox.ts";
import type { RequestOf } from "../agent/protocol.ts";
import { decodeTrace, firedIn } from "../agent/trace.ts";
import type { PendingSignal } from "../agent/work.ts";
import { publicSignal } from "../catalog/agent-type.ts";
import { runCycle, signalCycle } from "../cycles/rule-cycle.ts";
import type { Connection, FleetPause } from "../store/directory.ts";
import { LISTING_DELAY_MS } from "../store/directory.ts";
import { eventOf, type Log, type LogRow } from "../store/log.ts";
import { catchUp } from "./catch-up.ts";
import { createAgent, holdSignal } from "./lifecycle.ts";

/** The first answer to a signal whose id is known, and its row in the log unless that has expired. */
export interface Repeat {
  result: SignalResult;
  row: LogRow | undefined;
}

/** The steps of `admit` that differ from one kind of request to another. */
interface Admission<T> {
  /** The dedupe key. By default it is made of the signal's sender and id. */
  key?: string;
  /** The connection that a route has claimed for this agent in order to deliver the signal. */
  connection?: Connection | undefined;
  /** Whether the type or space is paused, for an agent that this signal creates. By default the directory is asked. */
  pause?: FleetPause;
  /** Set to run the rules on `Created` after this commit, so that their failure cannot undo it. */
  holdCreated?: boolean;
  /** Gives the answer to a signal that has been admitted before. */
  repeat(repeat: Repeat): T;
  /** Runs before anything is stored. It may throw, or give an answer in place of `apply`. */
  check?(): T | undefined;
  /** Runs in the commit. `ready` is false if the agent is paused or catching up, so that no rule may run yet. */
  apply(ready: boolean, key: string): T;
}

/**
 * Asks whether a signal is a repeat, whether the agent exists, and whether it is paused or has overdue work.
 * It then commits what the signal brings, together with the agent's creation if that is needed.
 */
export async function admit<T>(agent: Agent, signal: Envelope, admission: Admission<T>): Promise<T> {
  const { key = dedupeKey(signal), connection } = admission;
  let pause = agent.alive ? agent.store.record.fleetPause : await prepareCreation(agent, admission.pause);
  // A fresh signal skips this wait. An erasure leaves that much time before it visits the first agent.
  if (signal.at <= agent.host.clock.now() - LISTING_DELAY_MS) {
    const wasAlive = agent.alive;
    if (await isErased(agent, signal)) {
      await releaseClaim(agent, connection);
      return admission.repeat({ row: undefined, result: { ...storedResult(signal), duplicate: true } });
    }
    if (wasAlive && !agent.alive) pause = await prepareCreation(agent, admission.pause);
  }
  // Nothing is awaited on the way to the commit, so no other request can come between it and this check.
  const repeat = findRepeat(agent, signal, key);
  if (repeat) {
    if (connection && !agent.alive) await releaseClaim(agent, connection);
    return admission.repeat(repeat);
  }
  const answer = admission.check?.();
  if (answer !== undefined) return answer;
  const ready = agent.alive ? catchUp(agent) : !pause.paused;
  return agent.commit(() => {
    if (!agent.alive) {
      createAgent(agent, signal, pause, admission.holdCreated ?? false);
      // The claim is in D1 already, but the erasure of an earlier incarnation may yet remove it.
      if (connection) queueListingChange(agent, { change: "connect", ...connection });
    }
    for (const onAccept of hooksOf(agent, "onAccept", signal)) onAccept(agent, signal);
    return admission.apply(ready, key);
  });
}

async function isErased(agent: Agent, signal: Envelope): Promise<boolean> {
  for (const check of hooksOf(agent, "isErased")) if (await check(agent, signal)) return true;
  return false;
}

/**
 * Gives back the connection that a route has claimed for an agent which stays deleted. It is not a job, since that
 * would store the connection, which may be an erased person's number.
 */
async function releaseClaim(agent: Agent, connection: Connection | undefined): Promise<void> {
  if (!connection || agent.alive) return;
  const { incarnation = 0, revision = 0 } = agent.stored?.record ?? {};
  await agent.host.fleet.record(agent.address, [
    { change: "disconnect", ...connection, incarnation, revision },
  ]);
}

/** Fetches what a new agent needs. */
async function prepareCreation(agent: Agent, known: FleetPause | undefined): Promise<FleetPause> {
  checkNewName(agent.address.id, "A new agent's id");
  const pause = known ?? (await agent.host.fleet.pauseOf(agent.address));
  for (const beforeCreate of hooksOf(agent, "beforeCreate")) await beforeCreate(agent);
  return pause;
}

/** The result of a signal that is stored and has fired no rule. */
export const storedResult = ({ id }: Envelope): SignalResult => ({
  id,
  duplicate: false,
  fired: [],
  events: [],
});

/** Admits a signal for the rules, or holds it until they can run. `parse` checks its data, unless it is a repeat. */
export function admitSignal(
  agent: Agent,
  signal: Envelope,
  parse: () => unknown,
  connection?: Connection,
): Promise<SignalResult> {
  let data: unknown;
  return admit(agent, signal, {
    connection,
    repeat: ({ result }) => result,
    check() {
      data = parse();
      return undefined;
    },
    apply(ready, key) {
      const { record, log } = agent.store;
      const heard: PendingSignal = { kind: "hear", id: `${record.stem}-${log.head.seq + 1}`, signal };
      if (!ready) {
        holdSignal(agent, heard, key);
        return { ...storedResult(signal), held: true };
      }
      const { cycle } = runCycle(agent, { ...signalCycle(agent, heard, { data }), key });
      return { id: signal.id, duplicate: false, fired: firedIn(cycle.details), events: cycle.events };
    },
  });
}

/** Admits a request that runs no rule, so that a pause does not hold it up. `work` gets a cycle of its own. */
export const admitChange = (
  agent: Agent,
  signal: Envelope,
  work: (cycle: Cycle) => void,
): Promise<SignalResult> =>
  admit(agent, signal, {
    repeat: ({ result }) => result,
    apply(_ready, key) {
      agent.cycle(signal, work, { key });
      return storedResult(signal);
    },
  });

/**
 * The `signal` operation, for all but a channel's updates, which the channels' extension takes first. It gives null if
 * the agent does not exist and may not be created.
 */
export function receiveSignal(
  agent: Agent,
  { signal, create, connection }: RequestOf<"signal">,
): Promise<SignalResult> | null {
  if (!create && !agent.alive) return null;
  function parse(): unknown {
    const type = publicSignal(agent.type, signal.type);
    return parseSent(type, signal.data, `Signal ${quote(type.name)}`);
  }
  return admitSignal(agent, signal, parse, connection);
}

/** Looks up whether a signal has been admitted before. The first answer is read only if it is asked for. */
export function findRepeat(
  agent: Agent,
  signal: Envelope,
  key: string = dedupeKey(signal),
): Repeat | undefined {
  const { stored, host } = agent;
  const row =
    stored?.log.withKey(key) ??
    (stored?.record.hashedKeys ? stored.log.withKey(hashedKey(host.env, key)) : undefined);
  if (!row && !(signal.from.kind === "agent" && wasDeliveredLongAgo(agent, signal))) return undefined;
  return {
    row,
    get result() {
      return readFirstAnswer(agent.store.log, signal.id, row);
    },
  };
}

function readFirstAnswer(log: Log, id: string, row: LogRow | undefined): SignalResult {
  // A deleted agent has kept the id and nothing else.
  if (!row?.trace) return { id, duplicate: true, fired: [], events: [] };
  const trace = decodeTrace(row.trace);
  const events = log.readEventsOf(row, trace.events ?? 0).map(eventOf);
  return { id, duplicate: true, fired: firedIn(trace), events, ...(trace.held && { held: true }) };
}
