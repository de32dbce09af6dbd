import { LAST_INSTANT } from "../../base/time.ts";
import { type Moment, onTime } from "../../define/conditions.ts";
import type { Match } from "../../rules/agenda.ts";
import type { Change } from "../../rules/delta.ts";
import { expiryOf } from "../../rules/engine.ts";
import { nextFiring } from "../../rules/next-firing.ts";
import { matchAt, type Situation } from "../../rules/situation.ts";
import type { Agent } from "../agent/agent.ts";
import { expiryTimer, matchKeyIn, matchTimer } from "../agent/timer-keys.ts";
import type { Timer } from "../store/timers.ts";
import { setExpiry } from "./fact-rows.ts";
import { workingMemoryOf } from "./view.ts";

// A match's timer is a lower bound. Postponing a deadline writes nothing: the old timer goes off,
// finds nothing due and moves. That keeps a busy agent's signals cheap. A spent timer is exact, since a deadline
// that has moved on is a new one, and must lose the mark.

function move(agent: Agent, key: string, due: number, exactly: boolean): void {
  const { timers } = agent.store;
  const stored = timers.readDue(key);
  if (due >= LAST_INSTANT) {
    if (stored !== Infinity) timers.remove(key);
  } else if (exactly || timers.isSpent(key) ? due !== stored : due < stored)
    timers.set({ key, due, rank: 0 });
}

/** A fact that was derived from a window must go when it closes, however long ago that is in real time. */
function dueOf(agent: Agent, key: string, match: Match, moment: Moment): number {
  const upholds = agent.type.program.windowed.has(match.rule) && agent.store.supports.of(key);
  const scene = {
    facts: workingMemoryOf(agent),
    moment: upholds ? onTime(moment) : moment,
    signal: undefined,
  };
  return nextFiring(match, scene);
}

/** The deriving matches whose window may have closed while a cycle was late. No rule may act on their facts. */
export function readOverdueWindows(agent: Agent, { now, wall }: Moment): Match[] {
  const { program } = agent.type;
  if (now === wall || program.windowed.size === 0) return [];
  for (let limit = 4; ; limit *= 8) {
    const timers = agent.store.timers.inOrder(limit).filter(({ due }) => due <= wall);
    if (timers.length === limit) continue;
    return timers
      .flatMap(({ key }) => matchKeyIn(key) ?? [])
      .flatMap((key) => matchAt(program, key) ?? [])
      .filter(({ rule }) => program.windowed.has(rule));
  }
}

export function retimeMatches(agent: Agent, situation: Situation, touched: ReadonlyMap<string, Match>): void {
  for (const [key, match] of touched) {
    move(
      agent,
      matchTimer(key),
      situation.judge(match.rule, () => dueOf(agent, key, match, situation.moment)) ?? Infinity,
      false,
    );
  }
}

export function retimeExpiries(agent: Agent, changes: ReadonlyMap<number, Change>): void {
  for (const [id, { type, after }] of changes) {
    if (!type.expires) continue;
    if (after) setExpiry(agent, type.name, id, expiryOf(after));
    else agent.store.timers.remove(expiryTimer(type.name, id));
  }
}

/** When a timer really has something to do. */
function readActualDue(agent: Agent, { key, due }: Timer, wall: number): number {
  const matchKey = matchKeyIn(key);
  if (matchKey === undefined) return due;
  const match = matchAt(agent.type.program, matchKey);
  if (!match) return Infinity;
  try {
    return dueOf(agent, matchKey, match, { now: due - 1, wall });
  } catch {
    // Its own cycle will meet the error, and report it.
    return due;
  }
}

/** Drops dead timers from the front, so that none costs a wake. With `exactly`, it also moves postponed ones. */
export function tidyTimers(
  agent: Agent,
  { wall }: Moment,
  exactly: boolean,
  fresh: ReadonlyMap<string, Match>,
): void {
  const { timers } = agent.store;
  for (let timer = timers.earliest; timer; timer = timers.earliest) {
    if (!exactly && fresh.has(matchKeyIn(timer.key) ?? "")) return;
    const due = readActualDue(agent, timer, wall);
    if (due === timer.due || (due !== Infinity && !exactly)) return;
    move(agent, timer.key, due, true);
  }
}

const MAX_TIMERS_READ = 256;

/** The first instant at which a timer has something to do. */
export function readFirstDeadline(agent: Agent, wall: number): number {
  let deadline = Infinity;
  for (let limit = 4; ; limit *= 8) {
    const timers = agent.store.timers.inOrder(limit);
    for (const timer of timers) {
      if (timer.due >= deadline) return deadline;
      const isSpent = timer.rank === 0 && agent.store.timers.isSpent(timer.key);
      deadline = Math.min(
        deadline,
        readActualDue(agent, isSpent ? { ...timer, due: timer.due + 1 } : timer, wall),
      );
    }
    if (timers.length < limit) return deadline;
    if (limit >= MAX_TIMERS_READ) return Math.min(deadline, (timers.at(-1) as Timer).due);
  }
}
