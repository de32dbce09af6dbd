// A character keeps a copy of its resolved definition. It reads the registry when it is created or woken, never on a turn.

import { pathOf } from "../base/address.ts";
import { serialQueue } from "../base/collections.ts";
import { quote, SystoleError } from "../base/errors.ts";
import { millisecondsOf, withDeadline } from "../base/time.ts";
import type { Agent } from "../core/agent/agent.ts";
import { runtimeEnvelope } from "../core/agent/cycle.ts";
import { queueListingChange } from "../core/agent/outbox.ts";
import { UNUSED_TIMER } from "../core/agent/timer-keys.ts";
import type { Pending } from "../core/agent/work.ts";
import { NOBODY } from "../define/names.ts";
import { amendPerson, readPerson } from "../memory/memory.ts";
import type { ModelServer, ResolvedCharacter } from "./entries.ts";

export const CHARACTER_SLOT = "character";
const LOOKUP_TIMEOUT_MS = 10_000;
/** A copy lives this many times as long as promised, so that its timer need not be written for each use. */
const EXPIRY_MARGIN = 1.1;

/** Separates a character's name from that of a copy, as in "guard@north-gate". */
export const COPY_SEPARATOR = "@";

const isCopy = ({ address }: Agent): boolean => address.id.slice(0, -1).includes(COPY_SEPARATOR);

const characterName = (agent: Agent): string =>
  isCopy(agent) ? (agent.address.id.split(COPY_SEPARATOR, 1)[0] as string) : agent.address.id;

export const readCharacter = (agent: Agent): ResolvedCharacter | undefined =>
  agent.type.registered ? agent.store.kv.slot<ResolvedCharacter>(CHARACTER_SLOT) : undefined;

const registryLookups = (): ReturnType<typeof serialQueue> => serialQueue();

/** The definition that has been fetched for a character that is about to be created. */
const fetched = (): { character?: ResolvedCharacter } => ({});

/**
 * Runs an agent's registry lookups one at a time, so that an older answer never replaces a newer one and
 * requests stay in order.
 */
export const inLookupOrder = <T>(agent: Agent, work: () => Promise<T>): Promise<T> =>
  agent.parts.get(registryLookups)((ahead) => ahead.then(work));

export function fetchCharacter(agent: Agent): Promise<ResolvedCharacter | undefined> {
  const { clock, fleet } = agent.host;
  const error = (): Error =>
    new SystoleError("unavailable", "The registry did not answer in time. Try again.");
  return withDeadline({ clock, milliseconds: LOOKUP_TIMEOUT_MS, error }, () =>
    fleet.character(agent.address.space, characterName(agent)),
  );
}

/** Fetches the definition that a new character will be created with, and refuses one that has none. */
export const fetchDefinition = (agent: Agent): Promise<void> =>
  inLookupOrder(agent, async () => {
    if (agent.alive) return;
    const character = await fetchCharacter(agent);
    if (!character) {
      throw new SystoleError(
        "unknown_agent",
        `There is no character ${quote(characterName(agent))} in the space ${quote(agent.address.space)}. Put it under /v1/characters first.`,
      );
    }
    agent.parts.get(fetched).character = character;
  });

export function storeCharacter(agent: Agent): void {
  agent.store.kv.setSlot(CHARACTER_SLOT, agent.parts.get(fetched).character);
}

/**
 * Postpones the erasure of a copy that is in use. With `restart` the timer is set afresh, since the time to
 * live may have changed.
 */
export function postponeCopyExpiry(agent: Agent, restart = false): void {
  if (!isCopy(agent)) return;
  const { timers, log } = agent.store;
  const life = readCharacter(agent)?.eraseCopiesAfter;
  if (restart) timers.remove(UNUSED_TIMER);
  if (life === undefined) return;
  const [now, length] = [agent.host.clock.now(), millisecondsOf(life)];
  if ((timers.get(UNUSED_TIMER)?.due ?? -Infinity) >= now + length) return;
  const signal = runtimeEnvelope(agent, "$unused", now);
  const erasure: Pending = { kind: "delete", id: signal.id, to: pathOf(agent.address), signal };
  timers.set(
    { key: UNUSED_TIMER, due: Math.ceil(now + length * EXPIRY_MARGIN), rank: log.head.seq },
    JSON.stringify(erasure),
  );
}

/**
 * The name of the connection that lists which characters know an interactor, so that removing one can reach
 * them all.
 */
export const INTERACTOR_CONNECTION = "$interactor";

/** Whether this is a character that has never met the person, or has forgotten them. */
export const isUnknownInteractor = (agent: Agent, user: string): boolean =>
  agent.type.registered && user !== NOBODY && !readPerson(agent, user)?.met;

/**
 * Lists this character in the directory as one that knows the person. It is called when a turn of theirs, or
 * a note on them, is stored.
 */
export function registerInteractor(agent: Agent, user: string): void {
  if (!isUnknownInteractor(agent, user)) return;
  amendPerson(agent, user, { met: true });
  queueListingChange(agent, { change: "connect", name: INTERACTOR_CONNECTION, value: user });
}

declare module "../core/agent/host.ts" {
  interface Fleet {
    /** Reads the registry. */
    character(space: string, name: string): Promise<ResolvedCharacter | undefined>;
    /** Opens the key of a registered model that has one. */
    modelKey(space: string, model: ModelServer, ended: AbortSignal): Promise<string>;
  }
}
