// A rule that was removed and has come back fires for what became true meanwhile, and not for what it had fired for.

import type { Condition } from "../../define/conditions.ts";
import type { FactType } from "../../define/fact.ts";
import type { Match } from "../../rules/agenda.ts";
import type { Reading } from "../../rules/evaluate.ts";
import { nextFiring, startsAfter } from "../../rules/next-firing.ts";
import { matchKey } from "../../rules/situation.ts";
import { factTypesIn } from "../../rules/strata.ts";
import type { Agent } from "../agent/agent.ts";
import { matchTimer } from "../agent/timer-keys.ts";
import { isSameType } from "../facts/manifest.ts";
import { sceneOf, workingMemoryOf } from "../facts/view.ts";
import type { Absence, Manifest } from "../store/manifest.ts";
import {
  judgeDeadline,
  judgeMatches,
  type MatchVerdict,
  namesOf,
  type RuleUpgrade,
  wasWaiting,
} from "./deploy-matches.ts";

/** Records how the agent stands at a rule's removal, so that it can later be told what changed meanwhile. */
export function readAbsence({ store }: Agent): Absence {
  const { seq, clock, lastFact } = store.log.head;
  const digests = [...store.facts.types()].map((type): [string, string] => [type, store.facts.digest(type)]);
  return { cycle: seq, clock, lastFact, digests };
}

/**
 * Whether the facts of a type differ from those at the removal. Derived facts that went too
 * are judged by their sources.
 */
function hasChanged(
  agent: Agent,
  manifest: Manifest,
  absence: Absence,
  type: FactType,
  seen: Set<FactType> = new Set(),
): boolean {
  if (seen.size === seen.add(type).size) return false;
  const [, digest] = absence.digests.find(([name]) => isSameType(manifest, name, type.name)) ?? [];
  const { program } = agent.type;
  if (digest !== undefined || !program.derived.has(type))
    return (digest ?? "") !== agent.store.facts.digest(type.name);
  return [...program.rules.values()]
    .filter(({ definition }) => definition.derivation?.type === type)
    .some(
      ({ timed, conditions }) =>
        timed || factTypesIn(conditions).some((source) => hasChanged(agent, manifest, absence, source, seen)),
    );
}

/** Whether an update of a matched fact can change a condition's result. Time conditions are judged separately. */
const readsFields = (condition: Condition): boolean =>
  condition.kind !== "time" &&
  (!("equalities" in condition) ||
    !!condition.test ||
    condition.equalities.some(({ binding }) => condition.kind === "pattern" || binding !== undefined));

/** Decides for each match of a rule that has returned whether it fires, does not, or is left to the operator. */
export function resumeRule(upgrade: RuleUpgrade, manifest: Manifest, absence: Absence): void {
  const { cycle, rule, history } = upgrade;
  const { agent, moment } = cycle;
  const facts = workingMemoryOf(agent);
  const now = sceneOf(agent, moment);
  const then = sceneOf(agent, { now: absence.clock, wall: absence.clock });
  const changed = (type: FactType): boolean => hasChanged(agent, manifest, absence, type);
  const groupsChanged = rule.conditions.some((each) => each.kind === "group" && changed(each.type));
  const changedPatterns = rule.patterns.map(({ type }) => changed(type as FactType));
  const isSensitive = rule.definition.watch !== undefined || rule.conditions.some(readsFields);

  function judge(match: Match, reading: Reading): MatchVerdict {
    const members = match.ids.flatMap((id, at) => facts.get(rule.patterns[at]?.type as FactType, id) ?? []);
    // A fact that the deploy has derived again is new by its id alone.
    const rederived = members.filter(
      ({ id, type }) => agent.type.program.derived.has(type) && id > (absence.lastFactAtReturn ?? Infinity),
    );
    const isNew = members.some((fact) => fact.id > absence.lastFact && !rederived.includes(fact));
    const isUpdated = members.some((fact, at) => fact.cycle > absence.cycle && changedPatterns[at]);
    const isUntouched = !isNew && !isUpdated && !groupsChanged;
    const key = matchTimer(matchKey(match));
    const timer = agent.store.timers.get(key);
    const due = rule.timed ? nextFiring(match, then) : Infinity;

    const isSameDeadline =
      isUntouched ||
      timer?.payload === String(due) ||
      (!isNew && !groupsChanged && (due === Infinity || !startsAfter(absence.clock, match, reading)));
    let deadline: MatchVerdict = "leave";
    if (isSameDeadline && rederived.length === 0 && rule.timed)
      deadline = judgeDeadline(upgrade, match, reading, then);
    else if (timer?.payload) agent.store.timers.remove(key);
    if (agent.store.timers.get(key)?.payload) {
      // A spent timer in the past would never be reached again.
      if (due <= moment.now) agent.store.timers.remove(key);
      return deadline;
    }
    if (!reading.holds) return "leave";
    if (isNew || due <= moment.now || wasWaiting(upgrade, match, reading, now)) return "fire";
    if (isUntouched || (!groupsChanged && !isSensitive && rederived.length === 0)) return "leave";
    // A match that its group silenced counts as fired, and is in no log.
    const isLogged = rederived.length === 0 && rule.definition.group === undefined;
    return isLogged && history.of(namesOf(upgrade), members) === "never" ? "fire" : "doubt";
  }
  judgeMatches(upgrade, "was removed while its facts changed", judge);
}
