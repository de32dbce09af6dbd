// Reads sessions back from D1 for an object that has lost its storage. An agent asks D1 for its sessions' names
// once, and for each session when that is first used.

import { serialQueue } from "../../base/collections.ts";
import { messageOf, SystoleError } from "../../base/errors.ts";
import { withDeadline } from "../../base/time.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { SignalResult } from "../../core/agent/answers.ts";
import { runtimeEnvelope } from "../../core/agent/cycle.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import type { RequestOf } from "../../core/agent/protocol.ts";
import { admit, storedResult } from "../../core/runtime/admit.ts";
import type { FleetPause } from "../../core/store/directory.ts";
import type { Store } from "../../core/store/store.ts";
import type { Envelope } from "../../define/envelope.ts";
import { blankSession } from "../people/places.ts";
import { contactOf } from "../state/message.ts";
import { sessionsWithClue } from "../state/scans.ts";
import type { ArchiveContents, ArchivedName, Snapshot } from "../state/snapshot.ts";
import type { SessionState } from "../state/state.ts";
import { sessionsIn } from "../state/tables.ts";
import { queueResume } from "./inputs.ts";
import { installSnapshot } from "./load.ts";

const LOOKUP_TIMEOUT_MS = 10_000;
/** Asks D1 only for the list of names, since no session has an empty name. */
export const NO_SESSION = "";

/** What D1 answered about a session. */
interface ArchiveLookup {
  name: string;
  /** All that D1 has of the agent, if it had not asked before. */
  contents?: ArchiveContents | undefined;
  snapshot?: Snapshot | undefined;
}

const hasAsked = ({ record }: Store): boolean => (record.knowsArchive ?? record.recreated) === true;

/**
 * Whether the agent knows which sessions D1 has. One that is deleted, or was created again after a deletion, knows
 * that D1 has none.
 */
const knowsArchive = ({ stored, alive, type }: Agent): boolean =>
  !type.archives || (stored !== undefined && (!alive || hasAsked(stored)));

const isUnrestored = (agent: Agent, name: string): boolean =>
  sessionsIn(agent.stored)?.get(name)?.marks.unrestored === true;

const needsAsking = (agent: Agent, name: string): boolean =>
  !knowsArchive(agent) || isUnrestored(agent, name);

/** The key in `agent.parts` of the queue in which requests wait for their turn to ask D1. */
const archiveLookups = (): ReturnType<typeof serialQueue> => serialQueue();

/**
 * Asks D1 about a session, after the `earlier` requests. Waiting for those counts against the deadline, so that a
 * silent D1 holds nobody up for longer.
 */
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
      const contents = knowsArchive(agent) ? undefined : await host.fleet.archiveContents(address);
      const wanted = contents
        ? contents.sessions.some((listed) => listed.name === name)
        : isUnrestored(agent, name);
      return {
        name,
        contents,
        snapshot: wanted ? await host.fleet.archivedSession(address, name) : undefined,
      };
    });
  } catch (cause) {
    const message = `The archive could not say whether it has this session, so nothing was done. Try again. ${messageOf(cause)}`;
    throw new SystoleError("unavailable", message, { cause, retryAfter: 1000 });
  }
}

/**
 * Runs `work` with what D1 has of a session, which it must pass to `applyLookup` in its commit. Usually D1 need not
 * be asked. Requests that do ask wait for one another, so that they stay in order.
 */
export async function withArchive<T>(
  agent: Agent,
  name: string,
  work: (lookup?: ArchiveLookup) => T | Promise<T>,
): Promise<T> {
  if (!needsAsking(agent, name)) return work();
  return agent.parts.get(archiveLookups)((ahead) => askArchive(agent, name, ahead).then(work));
}

/**
 * Marks the sessions that D1 has, so that each is read back when it is first used. Those with pending work are
 * resumed at once.
 */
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

/**
 * Stores what D1 answered, within a commit. It checks again what is still missing, since other requests may have
 * run meanwhile.
 */
export function applyLookup(agent: Agent, lookup: ArchiveLookup | undefined): void {
  const { store, host, type } = agent;
  // If the type later starts to archive, old sessions in D1 must not replace what has been said since.
  if (!type.archives && !hasAsked(store)) store.updateRecord({ knowsArchive: true });
  if (!lookup) return;
  const { name, snapshot } = lookup;
  const { sessions: names = [], people = [] } = (!hasAsked(store) && lookup.contents) || {};
  if (!hasAsked(store)) store.updateRecord({ knowsArchive: true });
  if (names.length + people.length === 0 && !isUnrestored(agent, name)) return;

  agent.cycle(runtimeEnvelope(agent, "$restore", host.clock.now()), (cycle) => {
    noteArchived(cycle, names, name);
    for (const onStorageLost of hooksOf(agent, "onStorageLost"))
      onStorageLost(cycle, { sessions: names, people });
    const session = sessionsIn(store).get(name);
    if (session?.marks.unrestored) {
      session.marks = { ...session.marks, unrestored: undefined, through: snapshot ? 0 : null };
      sessionsIn(store).put(session);
      if (snapshot) installSnapshot(cycle, session, snapshot, "restored");
    }
  });
}

/** Makes sure that a living agent has whatever D1 has of a session. */
export const restore = (agent: Agent, name: string): Promise<void> =>
  withArchive(agent, name, (lookup) => {
    if (lookup && agent.alive) agent.commit(() => applyLookup(agent, lookup));
  });

/**
 * Recreates an agent if D1 has a session of it with pending work. Lost storage takes the alarm with it, so nothing
 * else would run a timeout before the next chat.
 */
export async function restorePending(agent: Agent, pause: FleetPause): Promise<void> {
  if (agent.type.flows.size === 0) return;
  await withArchive(agent, NO_SESSION, async (lookup) => {
    if (!lookup || !(agent.alive || lookup.contents?.sessions.some(({ pending }) => pending))) return;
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

/** Gives a session's state from the object, or else from what D1 answered. */
export function readSessionState(
  agent: Agent,
  name: string,
  lookup: ArchiveLookup | undefined,
): SessionState | undefined {
  const kept = sessionsIn(agent.stored)?.get(name);
  return (kept && !kept.marks.unrestored ? kept : lookup?.snapshot)?.state;
}

/** Admits a signal that a channel's route has led to this agent, after reading its session back from D1 if need be. */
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

/**
 * Waits for the lookups under way, which could otherwise bring back what an erasure is about to remove. It also reads
 * back the sessions that are named after the person, to learn whether they are theirs.
 */
export async function restoreNamed(agent: Agent, person: PersonMatcher): Promise<void> {
  await agent.parts.find(archiveLookups)?.((ahead) => ahead);
  for (const name of sessionsWithClue(agent.store, person.clues))
    if (person.namesSession(name) && isUnrestored(agent, name)) await restore(agent, name);
}
