// Decides which matches still have to fire under new code. No row says that a match has fired, but one that waits for
// a deadline has a timer, and loses it when it fires. So the timers that the old code left show what is still to
// come.

import { chunksOf } from "../../base/collections.ts";
import { quote } from "../../base/errors.ts";
import { instantOf, LAST_INSTANT } from "../../base/time.ts";
import type { Match } from "../../rules/agenda.ts";
import type { Engine } from "../../rules/engine.ts";
import { type Reading, read, type Scene } from "../../rules/evaluate.ts";
import { nextFiring } from "../../rules/next-firing.ts";
import type { RulePrint } from "../../rules/rule-print.ts";
import { matchKey } from "../../rules/situation.ts";
import type { CompiledRule } from "../../rules/watchers.ts";
import type { Cycle } from "../agent/agent.ts";
import { addDeadLetter } from "../agent/outbox.ts";
import { matchKeyIn, matchTimer } from "../agent/timer-keys.ts";
import { MATCHES_PER_LETTER } from "../cycles/unattended.ts";
import { sceneOf } from "../facts/view.ts";
import type { KnownRule } from "../store/manifest.ts";
import type { Timer, TimerStore } from "../store/timers.ts";
import type { FiringHistory } from "./firing-history.ts";

/** One rule of the new code, the rule that it continues, and the cycle in which they are compared. */
export interface RuleUpgrade {
  readonly cycle: Cycle;
  readonly engine: Engine;
  readonly history: FiringHistory;
  readonly rule: CompiledRule;
  readonly print: RulePrint;
  readonly predecessor: KnownRule;
}

/** With `doubt`, the match does not fire, and a dead letter offers to fire it. */
export type MatchVerdict = "fire" | "leave" | "doubt";

/** Gives every name under which the rule may have fired before. */
export const namesOf = ({ predecessor }: RuleUpgrade): string[] => [
  predecessor.name,
  ...(predecessor.formerly ?? []),
];

function reportDoubt(cycle: Cycle, rule: string, matches: readonly Match[], reason: string): void {
  const detail =
    `Rule ${quote(rule)} ${reason}, and the runtime cannot tell whether it has fired for ${matches.length} of its matches. ` +
    "Retry this letter to let them fire, or discard it if they have.";
  for (const some of chunksOf(matches.map(matchKey), MATCHES_PER_LETTER)) {
    const work = { kind: "refire" as const, id: cycle.newId(), matches: some };
    addDeadLetter(cycle.agent, work, { code: "stored_data_rejected", detail }, rule);
  }
}

/** Asks `judge` about each set of facts that the rule may match now or later, and carries out its verdicts. */
export function judgeMatches(
  { cycle, engine, rule }: Pick<RuleUpgrade, "cycle" | "engine" | "rule">,
  reason: string,
  judge: (match: Match, reading: Reading) => MatchVerdict,
): Match[] {
  const scene = sceneOf(cycle.agent, cycle.moment);
  const doubted: Match[] = [];
  const matches = engine.review(rule, (match) => {
    const verdict = judge(match, read(rule, match.ids, scene));
    if (verdict === "doubt") doubted.push(match);
    return verdict === "fire";
  });
  reportDoubt(cycle, rule.name, doubted, reason);
  return matches;
}

/**
 * Whether a match that has no timer had fired by the time `then`, under an earlier deadline than the new code's
 * `due`. It gives undefined if that cannot be told.
 */
function hadFired(
  upgrade: RuleUpgrade,
  { members }: Reading,
  due: number,
  then: number,
): boolean | undefined {
  const { print, predecessor, history } = upgrade;
  const old = predecessor.print;
  const isFixed =
    old?.lengths.length === print.lengths.length && ![...old.lengths, ...print.lengths].includes(null);
  const isComparable = isFixed && old.starts === print.starts;
  const growths = print.lengths.map((length, at) => Number(length) - Number(old?.lengths[at]));
  const wasDue = isComparable && due - Math.max(0, ...growths) <= then;
  const isEdited = old?.conditions !== print.conditions;
  if (wasDue && !isEdited) return true;
  // Either the old conditions left it out, or its deadline has moved in a way that the lengths do not show.
  const evidence = history.of(namesOf(upgrade), members);
  if (evidence === "never") return false;
  if (evidence === "fired" || wasDue) return true;
  if (isComparable && (isEdited || predecessor.absence)) return false;
  return evidence === "fired earlier" ? true : undefined;
}

/**
 * Judges a match that does not hold in `scene`. If it has fired at an earlier deadline, its
 * timer is marked as spent.
 */
export function judgeDeadline(
  upgrade: RuleUpgrade,
  match: Match,
  reading: Reading,
  scene: Scene,
): MatchVerdict {
  const { timers } = upgrade.cycle.agent.store;
  const key = matchTimer(matchKey(match));
  const timer = timers.get(key);
  if (timer && timer.payload === null) return "leave";
  const due = nextFiring(match, scene);
  if (due >= LAST_INSTANT) return "leave";
  const fired = timer ? true : hadFired(upgrade, reading, due, scene.moment.now);
  if (fired !== false && timer?.due !== due) timers.setSpent(key, due);
  return fired === undefined ? "doubt" : "leave";
}

/** Whether the match was still waiting under the old code for a fixed duration that the new code has shortened. */
function wasEarly({ rule, print, predecessor }: RuleUpgrade, { bindings }: Reading, now: number): boolean {
  const old = predecessor.print;
  if (old?.starts !== print.starts) return false;
  return rule.conditions
    .filter(({ duration }) => duration !== undefined)
    .some(({ start, written }, at) => {
      const length = old.lengths[at] ?? 0;
      const isShorter = length > (print.lengths[at] ?? Infinity) && written?.[0] !== "before";
      return isShorter && typeof start === "function" && instantOf(start(bindings) ?? 0) + length > now;
    });
}

/** Whether a match that holds was still waiting under the old code. One that can fire again has a timer either way. */
export function wasWaiting(upgrade: RuleUpgrade, match: Match, reading: Reading, scene: Scene): boolean {
  const { cycle, print, predecessor } = upgrade;
  if (cycle.agent.store.timers.get(matchTimer(matchKey(match)))?.payload !== null) return false;
  if (wasEarly(upgrade, reading, scene.moment.now)) return true;
  return !(predecessor.print ?? print).recurs && nextFiring(match, scene) === Infinity;
}

/**
 * Works out the due times of a rule that the agent ran before, so that each deadline fires once. It gives the matches.
 * `isGuess` is set if the rule may continue another one than its forebear, which a deadline that has moved would show.
 */
export function retimeRule(upgrade: RuleUpgrade, isGuess: boolean): Match[] {
  const { cycle } = upgrade;
  const { timers } = cycle.agent.store;
  const scene = sceneOf(cycle.agent, cycle.moment);
  const reason = isGuess ? "was renamed along with a rule that looks the same" : "has new deadlines";
  return judgeMatches(upgrade, reason, (match, reading) => {
    if (reading.holds) {
      if (!wasWaiting(upgrade, match, reading, scene)) return "leave";
      return isGuess ? "doubt" : "fire";
    }
    const key = matchTimer(matchKey(match));
    const wasSpent = timers.isSpent(key);
    const verdict = judgeDeadline(upgrade, match, reading, scene);
    return isGuess && !wasSpent && timers.isSpent(key) ? "doubt" : verdict;
  });
}

/** Reads the timers of matches, parked ones included, each with its rule's name and the ids of its facts. */
export function readMatchTimers(timers: TimerStore): Array<Timer & { rule: string; ids: number[] }> {
  return timers.readConditions().flatMap((timer) => {
    const match = matchKeyIn(timer.key);
    if (match === undefined) return [];
    const [rule, ...ids] = JSON.parse(match) as [string, ...number[]];
    return [{ ...timer, rule, ids }];
  });
}
