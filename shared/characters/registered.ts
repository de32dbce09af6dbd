// A character keeps a copy of its resolved definition. It reads the registry when it is created or woken, never on a turn.
import { pathOf } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import { runtimeEnvelope } from "../agent/cycle.ts";
import { UNUSED_TIMER } from "../agent/timer-keys.ts";
import { quote, SystoleError } from "../errors.ts";
import type { Pending } from "../jobs/work.ts";
import { withDeadline } from "../time/clock.ts";
import { millisecondsOf } from "../time/duration.ts";
import { waitingLine } from "../waiting-line.ts";
import type { ResolvedCharacter } from "./entries.ts";
import { CHARACTER_SLOT } from "./persona.ts";

const PATIENCE = 10_000;
/** The timer is set this much late, so that it need not be moved for each use. */
const SLACK = 1.1;

/** Parts a character's name from a copy's. */
export const COPY_MARK = "@";

const isCopy = ({ address }: Agent): boolean => address.id.slice(0, -1).includes(COPY_MARK);

const characterName = (agent: Agent): string =>
  isCopy(agent) ? (agent.address.id.split(COPY_MARK, 1)[0] as string) : agent.address.id;

export const storedCharacter = (agent: Agent): ResolvedCharacter | undefined =>
  agent.type.registered ? agent.store.shelves.slot<ResolvedCharacter>(CHARACTER_SLOT) : undefined;

const joinLookups = waitingLine<Agent>();
const unborn = new WeakMap<Agent, ResolvedCharacter>();

/** Lookups take turns, so an older answer never lands after a newer one, and requests stay in order. */
export const inTurn = <T>(agent: Agent, work: () => Promise<T>): Promise<T> =>
  joinLookups(agent, (ahead) => ahead.then(work));

export function lookUp(agent: Agent): Promise<ResolvedCharacter | undefined> {
  const { clock, fleet } = agent.host;
  const error = (): Error =>
    new SystoleError("unavailable", "The registry did not answer in time. Try again.");
  return withDeadline({ clock, milliseconds: PATIENCE, error }, () =>
    fleet.character(agent.address.space, characterName(agent)),
  );
}

/** Fetches the definition that a new character will be created with, and refuses one that has none. */
export const prepareBirth = (agent: Agent): Promise<void> =>
  inTurn(agent, async () => {
    if (agent.alive) return;
    const character = await lookUp(agent);
    if (!character) {
      throw new SystoleError(
        "unknown_agent",
        `There is no character ${quote(characterName(agent))} in the space ${quote(agent.address.space)}. Put it under /v1/characters first.`,
      );
    }
    unborn.set(agent, character);
  });

export function settleIn(agent: Agent): void {
  agent.store.shelves.setSlot(CHARACTER_SLOT, unborn.get(agent));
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
