import { sameValue } from "../base/json.ts";
import { DAY_MS } from "../base/limits.ts";
import { millisecondsOf } from "../base/time.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";
import type { Moment } from "../define/conditions.ts";
import { every, type HeartbeatStrategy } from "../define/heartbeat.ts";
import { FreeWill } from "../define/persona.ts";
import type { Senses } from "../define/senses.ts";
import { isAbsent, readHandlers } from "./bindings.ts";
import { isAnyonePresent, replaceSenses } from "./senses.ts";

const SLOT = "will";
const DEFAULTS = FreeWill.parse({});

/** The stored state of an agent's free will. */
interface Will {
  /** Something has changed since its last decision. */
  stirred?: boolean;
  /** The time of its last decision, or of the last message to it. The cooldown counts from here. */
  busyAt?: number;
  /** The UTC day of its last model call, and how many it made that day. */
  day?: number;
  spent?: number;
  /** Whether a handler has already decided in this beat, and the thought that one has left for the model. */
  decided?: boolean;
  thought?: string | undefined;
}

export const readWill = ({ store }: Agent): Will => store.kv.slot<Will>(SLOT) ?? {};

export function amendWill(agent: Agent, changes: Will): void {
  const will = JSON.parse(JSON.stringify({ ...readWill(agent), ...changes })) as Will;
  if (!sameValue(will, readWill(agent))) agent.store.kv.setSlot(SLOT, will);
}

/**
 * The agent's settings for free will, or undefined if it has none. Binding a free-will handler gives it the
 * defaults.
 */
export const freeWillOf = (agent: Agent): FreeWill | undefined =>
  personaOf(agent).freeWill ??
  (agent.type.wills && readHandlers(agent, "freeWill").length > 0 ? DEFAULTS : undefined);

/** The handlers that each beat asks, in order. */
export const readBeatHandlers = (agent: Agent): ReturnType<typeof readHandlers> =>
  [...readHandlers(agent, "sense"), ...readHandlers(agent, "freeWill")].filter((bound) => !isAbsent(bound));

/** Gives the agent a reason to decide on its next beat. */
export function markChanged(agent: Agent, changes: Will = {}): void {
  if (freeWillOf(agent)) amendWill(agent, { ...changes, stirred: true });
}

/** Records that the agent has decided, which starts its cooldown. */
export function startCooldown(agent: Agent, moment: Moment, changes: Will = {}): void {
  amendWill(agent, { ...changes, stirred: false, busyAt: moment.now });
}

export function applySenses({ agent, moment }: Cycle, senses: Senses): void {
  // With a policy even unchanged senses count, since it may have to act twice in one state and costs no model
  // call.
  if (replaceSenses(agent, senses, moment.wall) || freeWillOf(agent)?.policy) markChanged(agent);
}

export const cooldownEnd = (agent: Agent): number =>
  (readWill(agent).busyAt ?? -Infinity) + millisecondsOf((freeWillOf(agent) ?? DEFAULTS).cooldown);

export const hasReasonToDecide = (agent: Agent, { whenIdle }: FreeWill, now: number): boolean =>
  whenIdle || readWill(agent).stirred === true || isAnyonePresent(agent, now);

export function readDailySpend(agent: Agent, time: number): Required<Pick<Will, "day" | "spent">> {
  const { day: last, spent = 0 } = readWill(agent);
  const day = Math.floor(time / DAY_MS);
  return { day, spent: day === last ? spent : 0 };
}

/** The earliest that a beat could do anything, or Infinity until something changes. */
function nextUsefulBeat(agent: Agent, now: number): number {
  if (readBeatHandlers(agent).length > 0) return now;
  const freeWill = freeWillOf(agent);
  if (!freeWill || !hasReasonToDecide(agent, freeWill, now)) return Infinity;
  const { day, spent } = readDailySpend(agent, now);
  if (freeWill.policy || spent < freeWill.dailyBudget) return now;
  return freeWill.dailyBudget > 0 ? (day + 1) * DAY_MS : Infinity;
}

const intervalOf = (agent: Agent): Required<HeartbeatStrategy> =>
  every(millisecondsOf((freeWillOf(agent) ?? DEFAULTS).every)) as Required<HeartbeatStrategy>;

/** The heartbeat of an agent that has no other use for one. It stops whenever a beat would do nothing. */
export const willHeartbeat = (agent: Agent): HeartbeatStrategy => ({
  kind: "heartbeat",
  replansOn: "facts",
  next(context) {
    const from = Math.max(nextUsefulBeat(agent, context.after), cooldownEnd(agent) - 1);
    return from === Infinity ? null : intervalOf(agent).next({ ...context, after: from });
  },
  catchUp: (due, wall) => intervalOf(agent).catchUp(due, wall),
});
