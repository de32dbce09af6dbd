import { sameValue } from "../base/json.ts";
import { millisecondsOf } from "../base/time.ts";
import { DAY } from "../base/zone.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";
import type { Moment } from "../define/conditions.ts";
import { every, type HeartbeatStrategy } from "../define/heartbeat.ts";
import { FreeWill } from "../define/persona.ts";
import type { Senses } from "../define/senses.ts";
import { handlersOf, isAbsent } from "./bindings.ts";
import { hasCompany, replaceSenses } from "./senses.ts";

const SLOT = "will";
const DEFAULTS = FreeWill.parse({});

export interface Will {
  /** Something has changed since its last decision. */
  stirred?: boolean;
  /** Its last decision, or the last message to it. The cooldown counts from here. */
  busyAt?: number;
  /** The UTC day of its last model call, and how many it made that day. */
  day?: number;
  spent?: number;
  /** What its handlers have come to in this beat. */
  decided?: boolean;
  thought?: string | undefined;
}

export const readWill = ({ store }: Agent): Will => store.kv.slot<Will>(SLOT) ?? {};

export function amendWill(agent: Agent, changes: Will): void {
  const will = JSON.parse(JSON.stringify({ ...readWill(agent), ...changes })) as Will;
  if (!sameValue(will, readWill(agent))) agent.store.kv.setSlot(SLOT, will);
}

/** Undefined if it does not decide for itself. Binding a free-will handler gives it the defaults. */
export const freeWillOf = (agent: Agent): FreeWill | undefined =>
  personaOf(agent).freeWill ??
  (agent.type.wills && handlersOf(agent, "freeWill").length > 0 ? DEFAULTS : undefined);

/** The handlers that each beat asks, in order. */
export const askedOnBeat = (agent: Agent): ReturnType<typeof handlersOf> =>
  [...handlersOf(agent, "sense"), ...handlersOf(agent, "freeWill")].filter((bound) => !isAbsent(bound));

export function markChanged(agent: Agent, changes: Will = {}): void {
  if (freeWillOf(agent)) amendWill(agent, { ...changes, stirred: true });
}

/** It has decided, which starts the cooldown. */
export function rest(agent: Agent, moment: Moment, changes: Will = {}): void {
  amendWill(agent, { ...changes, stirred: false, busyAt: moment.now });
}

export function perceive({ agent, moment }: Cycle, senses: Senses): void {
  // A policy may have to act twice in the same state, and costs nothing.
  if (replaceSenses(agent, senses, moment.wall) || freeWillOf(agent)?.policy) markChanged(agent);
}

export const cooldownEnd = (agent: Agent): number =>
  (readWill(agent).busyAt ?? -Infinity) + millisecondsOf((freeWillOf(agent) ?? DEFAULTS).cooldown);

export const hasReasonToDecide = (agent: Agent, { whenIdle }: FreeWill, now: number): boolean =>
  whenIdle || readWill(agent).stirred === true || hasCompany(agent, now);

export function spentOn(agent: Agent, time: number): Required<Pick<Will, "day" | "spent">> {
  const { day: last, spent = 0 } = readWill(agent);
  const day = Math.floor(time / DAY);
  return { day, spent: day === last ? spent : 0 };
}

/** The earliest that a beat could do anything, or Infinity until something changes. */
function worthBeatingFrom(agent: Agent, now: number): number {
  if (askedOnBeat(agent).length > 0) return now;
  const freeWill = freeWillOf(agent);
  if (!freeWill || !hasReasonToDecide(agent, freeWill, now)) return Infinity;
  const { day, spent } = spentOn(agent, now);
  if (freeWill.policy || spent < freeWill.dailyBudget) return now;
  return freeWill.dailyBudget > 0 ? (day + 1) * DAY : Infinity;
}

/** The heartbeat of an agent that has no other use for one. It stops whenever a beat would do nothing. */
export const willHeartbeat = (agent: Agent): HeartbeatStrategy => ({
  kind: "heartbeat",
  replansOn: "facts",
  next(context) {
    const from = Math.max(worthBeatingFrom(agent, context.after), cooldownEnd(agent) - 1);
    const interval = millisecondsOf((freeWillOf(agent) ?? DEFAULTS).every);
    return from === Infinity ? null : every(interval).next({ ...context, after: from });
  },
  catchUp: (due, wall) =>
    every(millisecondsOf((freeWillOf(agent) ?? DEFAULTS).every)).catchUp?.(due, wall) ?? {
      at: wall,
      missed: 0,
    },
});
