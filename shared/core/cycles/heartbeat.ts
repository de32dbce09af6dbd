// Plans an agent's next heartbeat and stores it in the record. The beats themselves are run by runtime/catch-up.ts.

import { objectName } from "../../base/address.ts";
import { setting } from "../../base/env.ts";
import { hashFraction } from "../../base/hash.ts";
import { sameValue } from "../../base/json.ts";
import { durationSetting, LAST_INSTANT } from "../../base/time.ts";
import type { Moment } from "../../define/conditions.ts";
import {
  type DueBeat,
  every,
  fromFacts,
  type HeartbeatStrategy,
  MIN_INTERVAL_MS,
} from "../../define/heartbeat.ts";
import { Heartbeat } from "../../define/signal.ts";
import type { Agent, Cycle } from "../agent/agent.ts";
import { hooksOf } from "../agent/extension.ts";
import { AgentView, currentMoment } from "../facts/view.ts";
import type { Beat } from "../store/store.ts";

const DEFAULT_INTERVAL_MS = 30_000;
/** A strategy that throws is asked again after this long, so that one error cannot stop the heartbeat for good. */
const AFTER_ERROR_MS = 60_000;
/** If a strategy keeps giving a time in the past, beats come this far apart, so that the agent does not spin. */
const AFTER_STALE_TIME_MS = 1000;
/** The most missed beats that are counted one by one. */
const MAX_COUNTED = 10_000;
const FIRST: Beat = { next: null, last: null, idle: 0 };

/** Whether an agent beats only because a feature needs it to, in which case that feature plans the beats. */
const beatsForFeature = ({ type }: Agent): boolean =>
  type.beats && !type.definition.heartbeat && !type.program.listeners.has(Heartbeat);

function strategyOf(agent: Agent): HeartbeatStrategy {
  const { type, host } = agent;
  const [supplied] = beatsForFeature(agent) ? hooksOf(agent, "heartbeat") : [];
  if (supplied) return supplied(agent);
  const { heartbeat } = type.definition;
  if (heartbeat) return typeof heartbeat === "function" ? fromFacts(heartbeat) : heartbeat;
  const name = "SYSTOLE_HEARTBEAT";
  return every(durationSetting(name, setting(host.env, name), DEFAULT_INTERVAL_MS, MIN_INTERVAL_MS));
}

function askStrategy(agent: Agent, { idle, last }: Beat, moment: Moment, after: number): number {
  const phase = hashFraction(objectName(agent.address));
  const view = new AgentView(agent, moment);
  return strategyOf(agent).next({ after, phase, idle, lastBeat: last, view }) ?? Infinity;
}

function nextBeat(agent: Agent, beat: Beat, moment: Moment, after = moment.now): number | null {
  try {
    const time = askStrategy(agent, beat, moment, after);
    if (time >= LAST_INSTANT) return null;
    // The time is compared with the beat's own instant, so one that passed only because the beat ran late is kept.
    return Math.max(after, time > moment.now ? time : (beat.last ?? -Infinity) + AFTER_STALE_TIME_MS);
  } catch (error) {
    agent.report("planning a heartbeat", error);
    return moment.wall + AFTER_ERROR_MS;
  }
}

function saveBeat(agent: Agent, beat: Beat | undefined): void {
  if (!sameValue(beat, agent.store.record.beat)) agent.store.updateRecord({ beat });
}

function plan(agent: Agent, beat: Beat, moment: Moment): void {
  saveBeat(agent, { ...beat, next: beat.paused ? null : nextBeat(agent, beat, moment) });
}

const replansOn = ({ type: { definition } }: Agent): HeartbeatStrategy["replansOn"] =>
  typeof definition.heartbeat === "function" ? "facts" : (definition.heartbeat?.replansOn ?? "nothing");

/** Counts the beats that were missed between `due` and `wall`, supposing that each would have changed nothing. */
function countBeats(agent: Agent, beat: Beat, due: number, wall: number): DueBeat {
  let at = due;
  for (let missed = 0; missed < MAX_COUNTED; missed++) {
    const skipped = { ...beat, last: at, idle: beat.idle + missed + 1 };
    const next = askStrategy(agent, skipped, { now: at, wall }, at);
    if (next <= at || next > wall) return { at, missed };
    at = next;
  }
  return { at: wall, missed: MAX_COUNTED };
}

/** Gives the beat to run now, if any. Beats that were missed are not made up: one beat stands for all due by `wall`. */
export function dueBeat(agent: Agent, wall: number): DueBeat | undefined {
  const { beat = FIRST } = agent.store.record;
  if (beat.next === null || beat.next > wall) return undefined;
  try {
    return strategyOf(agent).catchUp?.(beat.next, wall) ?? countBeats(agent, beat, beat.next, wall);
  } catch {
    // Planning the beat after this one meets the same error, and reports it.
    return { at: wall, missed: 0 };
  }
}

/** Plans the beat after one that has just run. `changed` says whether that one did anything. */
export function planAfterBeat(agent: Agent, moment: Moment, changed: boolean): void {
  const before = agent.store.record.beat ?? FIRST;
  const beat = { ...before, last: moment.now, idle: changed ? 0 : before.idle + 1 };
  let next = beat.paused ? null : nextBeat(agent, beat, moment);
  // This beat stood for all that were due, also where a deploy has since moved them.
  if (next !== null && next <= moment.wall) next = nextBeat(agent, beat, moment, moment.wall);
  saveBeat(agent, { ...beat, next });
}

/** Plans again, and keeps the beat that was planned if it comes sooner. */
function bringForward(agent: Agent, beat: Beat, moment: Moment): void {
  if (beat.paused) return;
  const next = Math.min(beat.next ?? Infinity, nextBeat(agent, beat, moment) ?? Infinity);
  saveBeat(agent, { ...beat, next: next === Infinity ? null : next });
}

/** Plans the first beat, or plans again if the strategy depends on facts or on activity. */
export function planAfterCycle({ agent, signal, moment }: Cycle, factsChanged: boolean): void {
  if (!agent.type.beats || (signal.type === Heartbeat.name && signal.from.kind === "runtime")) return;
  const { beat } = agent.store.record;
  if (!beat || beatsForFeature(agent)) plan(agent, beat ?? FIRST, moment);
  else if (replansOn(agent) === "facts" && factsChanged) plan(agent, beat, moment);
  else if (replansOn(agent) === "activity" && beat.idle > 0)
    bringForward(agent, { ...beat, idle: 0 }, moment);
}

/** A feature that plans the beats calls this when its plan has changed outside a cycle of rules. */
export function replanBeat(agent: Agent, moment: Moment = currentMoment(agent)): void {
  if (beatsForFeature(agent)) plan(agent, agent.store.record.beat ?? FIRST, moment);
}

/**
 * Plans the next beat by the new code. An overdue beat stays as it is, so that a deploy neither drops nor doubles it.
 */
export function planAfterDeploy(agent: Agent, moment: Moment): void {
  const beat = agent.store.record.beat ?? FIRST;
  if (!agent.type.beats) saveBeat(agent, undefined);
  else if (replansOn(agent) === "activity" && !beat.paused) bringForward(agent, beat, moment);
  else if (beat.next === null || beat.next > moment.wall) plan(agent, beat, moment);
}

export function setBeatPaused(cycle: Cycle, pause: boolean): void {
  const { agent, moment } = cycle;
  const { paused = false, ...beat } = agent.store.record.beat ?? FIRST;
  if (!agent.type.beats || paused === pause) return;
  cycle.acted = true;
  plan(agent, pause ? { ...beat, paused: true } : { ...beat, idle: 0 }, moment);
}
