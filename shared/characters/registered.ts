// A character keeps a copy of its resolved definition. It reads the registry when it is created or woken, never on a turn.

import { pathOf } from "../base/address.ts";
import { waitingLine } from "../base/collections.ts";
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

const LOOKUP_TIMEOUT_MS = 10_000;
/** The timer is set this much late, so that it need not be moved for each use. */
const SLACK = 1.1;

/** Parts a character's name from a copy's. */
export const COPY_MARK = "@";

const isCopy = ({ address }: Agent): boolean => address.id.slice(0, -1).includes(COPY_MARK);

const characterName = (agent: Agent): string =>
  isCopy(agent) ? (agent.address.id.split(COPY_MARK, 1)[0] as string) : agent.address.id;

export const storedCharacter = (agent: Agent): ResolvedCharacter | undefined =>
  agent.type.registered ? agent.store.kv.slot<ResolvedCharacter>(CHARACTER_SLOT) : undefined;

const registryLookups = (): ReturnType<typeof waitingLine> => waitingLine();

/** The definition that has been fetched for a character that is about to be created. */
const fetched = (): { character?: ResolvedCharacter } => ({});

/** Lookups take turns, so an older answer never lands after a newer one, and requests stay in order. */
export const inTurn = <T>(agent: Agent, work: () => Promise<T>): Promise<T> =>
  agent.parts.get(registryLookups)((ahead) => ahead.then(work));

export function lookUp(agent: Agent): Promise<ResolvedCharacter | undefined> {
  const { clock, fleet } = agent.host;
  const error = (): Error =>
    new SystoleError("unavailable", "The registry did not answer in time. Try again.");
  return withDeadline({ clock, milliseconds: LOOKUP_TIMEOUT_MS, error }, () =>
    fleet.character(agent.address.space, characterName(agent)),
  );
}

/** Fetches the definition that a new character will be created with, and refuses one that has none. */
export const fetchDefinition = (agent: Agent): Promise<void> =>
  inTurn(agent, async () => {
    if (agent.alive) return;
    const character = await lookUp(agent);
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

/** Puts off the erasure of a copy that is in use. With `anew`, its time to live may have changed. */
export function keepCopy(agent: Agent, anew = false): void {
  if (!isCopy(agent)) return;
  const { timers, log } = agent.store;
  const life = storedCharacter(agent)?.eraseCopiesAfter;
  if (anew) timers.remove(UNUSED_TIMER);
  if (life === undefined) return;
  const [now, length] = [agent.host.clock.now(), millisecondsOf(life)];
  if ((timers.get(UNUSED_TIMER)?.due ?? -Infinity) >= now + length) return;
  const signal = runtimeEnvelope(agent, "$unused", now);
  const erasure: Pending = { kind: "delete", id: signal.id, to: pathOf(agent.address), signal };
  timers.set(
    { key: UNUSED_TIMER, due: Math.ceil(now + length * SLACK), rank: log.head.seq },
    JSON.stringify(erasure),
  );
}

export const CHARACTER_SLOT = "character";

declare module "../core/agent/host.ts" {
  interface Fleet {
    /** Reads the registry. */
    character(space: string, name: string): Promise<ResolvedCharacter | undefined>;
    /** Opens the key of a registered model that has one. */
    modelKey(space: string, model: ModelServer, ended: AbortSignal): Promise<string>;
  }
}

// Which characters know an interactor, so that removing one can reach them all.

/** The connection by which the registry finds them. */
export const MET = "$interactor";

/** Whether this is a character that has never met the person, or has forgotten them. */
export const isStranger = (agent: Agent, user: string): boolean =>
  agent.type.registered && user !== NOBODY && !readPerson(agent, user)?.met;

/** Called wherever a turn of a person's, or a note on them, is first stored. */
export function meet(agent: Agent, user: string): void {
  if (!isStranger(agent, user)) return;
  amendPerson(agent, user, { met: true });
  queueListingChange(agent, { change: "connect", name: MET, value: user });
}
