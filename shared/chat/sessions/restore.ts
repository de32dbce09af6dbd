import { serialQueue } from "../../base/collections.ts";
import { messageOf, SystoleError } from "../../base/errors.ts";
import { withDeadline } from "../../base/time.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { SignalResult } from "../../core/agent/answers.ts";
import { runtimeEnvelope } from "../../core/agent/cycle.ts";
import type { RequestOf } from "../../core/agent/protocol.ts";
import { admit, storedResult } from "../../core/runtime/admit.ts";
import type { FleetPause } from "../../core/store/directory.ts";
import type { Store } from "../../core/store/store.ts";
import type { Envelope } from "../../define/envelope.ts";
import { blankSession } from "../people/places.ts";
import { contactOf } from "../state/message.ts";
import type { ArchivedName, Snapshot } from "../state/snapshot.ts";
import type { SessionState } from "../state/state.ts";
import { sessionsIn } from "../state/tables.ts";
import { queueResume } from "./inputs.ts";
import { installSnapshot } from "./load.ts";

const LOOKUP_TIMEOUT_MS = 10_000;
/** No session has an empty name. */
const NO_SESSION = "";

/** What D1 said, for an object that may have lost its storage. */
interface ArchiveLookup {
  name: string;
  /** The agent's sessions, if it had not asked before. */
  names?: ArchivedName[];
  snapshot?: Snapshot | undefined;
}

const hasAsked = ({ record }: Store): boolean => (record.knowsArchive ?? record.recreated) === true;

/** An agent that is deleted, or was created over its own tombstone, knows that D1 has nothing for it. */
const knowsArchive = ({ stored, alive, type }: Agent): boolean =>
  !type.archives || (stored !== undefined && (!alive || hasAsked(stored)));

const isUnrestored = (agent: Agent, name: string): boolean =>
  sessionsIn(agent.stored)?.get(name)?.marks.unrestored === true;

const needsAsking = (agent: Agent, name: string): boolean =>
  !knowsArchive(agent) || isUnrestored(agent, name);

/** The key in `agent.parts` of the queue in which requests wait for their turn to ask D1. */
const archiveLookups = (): ReturnType<typeof serialQueue> => serialQueue();

/** The wait for earlier requests counts against the deadline, so that a silent D1 holds nobody up for longer. */
async function askArchive(agent: Agent, name: string, earlier: unknown): Promise<ArchiveLookup | undefined> {
  const { host, address } = agent;
  const deadline = {
    clock: host.clock,
    milliseconds: LOOKUP_TIMEOUT_MS,
    error: () => new Error("It did not answer in time."),
  };
  try {
    return await withDeadline(deadline, async () => {
      await earlier;
      if (!needsAsking(agent, name)) return undefined;
      const names = knowsArchive(agent) ? undefined : await host.fleet.archivedSessions(address);
      const wanted = names ? names.some((listed) => listed.name === name) : isUnrestored(agent, name);
      return { name, names, snapshot: wanted ? await host.fleet.archivedSession(address, name) : undefined };
    });
  } catch (cause) {
    const message = `The archive could not say whether it has this session, so nothing was done. Try again. ${messageOf(cause)}`;
    throw new SystoleError("unavailable", message, { cause, retryAfter: 1000 });
  }
}

/**
 * Runs `work` with whatever D1 has to say about a session, which it must pass to `applyLookup` in its commit.
 * As a rule nothing needs asking. Requests that do ask take turns, so they stay in order.
 */
export async function withArchive<T>(
  agent: Agent,
  name: string,
  work: (lookup?: ArchiveLookup) => T | Promise<T>,
): Promise<T> {
  if (!needsAsking(agent, name)) return work();
  return agent.parts.get(archiveLookups)((ahead) => askArchive(agent, name, ahead).then(work));
}

/** Sessions are only marked here, and read back when first used. Those with something pending are used at once. */
function noteArchived(cycle: Cycle, names: readonly ArchivedName[], except: string): void {
  const { agent } = cycle;
  for (const { name, pending } of names) {
    const session =
      sessionsIn(agent.store).get(name) ?? blankSession(agent, contactOf({ user: name, session: name }));
    session.marks.unrestored = true;
    sessionsIn(agent.store).put(session);
    if (pending && name !== except) queueResume(cycle, name);
  }
}

/** Takes in what D1 said. It looks again at what is still needed, since other requests ran meanwhile. */
export function applyLookup(agent: Agent, lookup: ArchiveLookup | undefined): void {
  const { store, host, type } = agent;
  // Should the type start archiving, what D1 has from earlier must not replace what has been said since.
  if (!type.archives && !hasAsked(store)) store.updateRecord({ knowsArchive: true });
  if (!lookup) return;
  const { name, snapshot } = lookup;
  const names = hasAsked(store) ? [] : (lookup.names ?? []);
  if (!hasAsked(store)) store.updateRecord({ knowsArchive: true });
  if (names.length === 0 && !isUnrestored(agent, name)) return;

  agent.cycle(runtimeEnvelope(agent, "$restore", host.clock.now()), (cycle) => {
    noteArchived(cycle, names, name);
    const session = sessionsIn(store).get(name);
    if (session?.marks.unrestored) {
      session.marks = { ...session.marks, unrestored: undefined, through: snapshot ? 0 : null };
      sessionsIn(store).put(session);
      if (snapshot) installSnapshot(cycle, session, snapshot, true);
    }
  });
}

/** Makes sure that a living agent has whatever D1 has of a session. */
export const restore = (agent: Agent, name: string): Promise<void> =>
  withArchive(agent, name, (lookup) => {
    if (lookup && agent.alive) agent.commit(() => applyLookup(agent, lookup));
  });

/**
 * Lost storage takes the alarm with it, so nothing would run a timeout before the next chat. This brings
 * an agent back if D1 has a session of it with something pending.
 */
export async function restorePending(agent: Agent, pause: FleetPause): Promise<void> {
  if (agent.type.flows.size === 0) return;
  await withArchive(agent, NO_SESSION, async (lookup) => {
    if (!lookup || !(agent.alive || lookup.names?.some(({ pending }) => pending))) return;
    const { host } = agent;
    const id = host.uuid();
    const reason: Envelope = {
      id,
      type: "$restore",
      data: {},
      at: host.clock.now(),
      from: { kind: "runtime" },
      trace: id,
      hops: 0,
    };
    await admit(agent, reason, { pause, repeat() {}, apply: () => applyLookup(agent, lookup) });
  });
}

/** A session's state, in the object or else in what D1 said. */
export function readSessionState(
  agent: Agent,
  name: string,
  lookup: ArchiveLookup | undefined,
): SessionState | undefined {
  const kept = sessionsIn(agent.stored)?.get(name);
  return (kept && !kept.marks.unrestored ? kept : lookup?.snapshot)?.state;
}

/** Admits something that a channel's route has led here, with the session's archive read first. */
export const admitRouted = (
  agent: Agent,
  { signal, connection }: Pick<RequestOf<"signal">, "signal" | "connection">,
  session: string,
  apply: (ready: boolean, key: string) => void,
  { holdCreated = false } = {},
): Promise<SignalResult> =>
  withArchive(agent, session, (lookup) =>
    admit(agent, signal, {
      connection,
      holdCreated,
      repeat: ({ result }) => result,
      apply(ready, key) {
        applyLookup(agent, lookup);
        apply(ready, key);
        return storedResult(signal);
      },
    }),
  );
