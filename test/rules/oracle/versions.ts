// Runs a scenario while deploys rename its rules, fact types and fields, and roll all that back. None of it changes what the
// program means, so the interpreter, which knows of no deploy, says what must happen.
import { agent, createApp, fact, SystoleError, signal } from "systole";
import { simulate } from "systole/testing";
import { z } from "zod";
import { factsByType } from "./interpreter.ts";
import {
  BASE_TYPES,
  DERIVED_TYPES,
  type Firing,
  KEYS,
  LIFE,
  MAX_FIRINGS,
  type Outcome,
  type RuleSpec,
  rulesOf,
  type Scenario,
  SIGNALS,
  startOf,
} from "./language.ts";
import { Row, ruleFrom, SignalData } from "./product.ts";

export interface Version {
  renamesRules: boolean;
  renamesTypes: boolean;
  /** It calls the field `points` by the name `balance`. */
  renamesField: boolean;
  /** It knows the field `tier`. */
  addsField: boolean;
  /** It lacks the rules that only watch. */
  removesRules: boolean;
}

const PURSE = 500;

/** No other rule can tell whether such a rule is there. */
export const onlyWatches = ({ derive, effects, group, conditions }: RuleSpec) =>
  !derive && effects.length === 0 && group === undefined && conditions[0]?.kind !== "on";

function appOf(scenario: Scenario, version: Version) {
  const { tick } = scenario;
  const [purse, oldPurse] = version.renamesField ? ["balance", "points"] : ["points", "balance"];
  const fields = { [purse]: PURSE, ...(version.addsField && { tier: "gold" }) };
  const Base = Row.extend({
    [purse]: z.number().default(0),
    ...(version.addsField && { tier: z.string().default("gold") }),
  });
  const facts = [...BASE_TYPES, ...DERIVED_TYPES].map((name) => {
    const isBase = !DERIVED_TYPES.includes(name);
    const type = fact(version.renamesTypes ? `${name} 2` : name, isBase ? Base : Row, {
      key: KEYS[name],
      expires: name === "fleeting" ? ({ t }) => t + LIFE * tick : undefined,
      formerly: version.renamesTypes ? name : [],
      migrate: isBase ? (old) => ({ ...old, [purse]: old[oldPurse] }) : undefined,
    });
    return [name, type];
  });
  const types = Object.fromEntries([...facts, ...SIGNALS.map((name) => [name, signal(name, SignalData)])]);
  const rules = rulesOf(scenario, "old")
    .filter((spec) => !(version.removesRules && onlyWatches(spec)))
    .map((spec) =>
      ruleFrom(spec, types, tick, { name: spec.name + (version.renamesRules ? " 2" : ""), fields }),
    );
  return createApp({ agents: [agent("subject", { rules, maxFirings: MAX_FIRINGS })] });
}

/** Takes the added fields out again, and notes each purse that does not hold what was put in. */
function plain(value, faults: string[]) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => plain(item, faults));
  const { points, balance, tier, ...rest } = value;
  if ((points ?? balance ?? PURSE) !== PURSE || (points !== undefined && balance !== undefined))
    faults.push(`a purse is wrong in ${JSON.stringify(value)}`);
  return Object.fromEntries(Object.entries(rest).map(([field, item]) => [field, plain(item, faults)]));
}

/** Each `redeploy` step takes the next version. `faults` lists dropped fields and reports of orphans. */
export async function runVersions(
  scenario: Scenario,
  versions: Version[],
): Promise<Outcome & { faults: string[] }> {
  const { tick } = scenario;
  const world = simulate(appOf(scenario, versions[0]), { start: startOf(scenario) });
  const subject = world.agent("subject/one");
  const faults: string[] = [];
  const tiered = new Set<number>();
  const steps: Outcome["steps"] = [];
  let [born, deploys, rows] = [false, 0, []];
  for (const step of scenario.steps) {
    const seen = subject.events.length;
    let error: string | undefined;
    if (step.step === "signal") {
      try {
        await subject.send(signal(step.type, SignalData), {
          ...step.data,
          t: world.now + step.data.ticks * tick,
        });
        born = true;
      } catch (thrown) {
        if (!(thrown instanceof SystoleError && thrown.code.startsWith("rule_"))) throw thrown;
        error = thrown.code;
      }
    } else if (step.step === "advance" || step.step === "jump") await world[step.step](step.ticks * tick);
    else if (step.step === "evict") world.evict();
    else world.redeploy(appOf(scenario, versions[++deploys % versions.length]));
    steps.push({
      firings: subject.events.slice(seen).map(({ data }) => plain(data, faults) as Firing),
      error,
    });

    rows = born ? (await subject.request("GET", "/facts?limit=1000")).items : [];
    for (const { id, data } of rows) {
      if (data.tier) tiered.add(id);
      else if (tiered.has(id)) faults.push(`fact ${id} has lost its tier`);
    }
  }
  for (const { kind, error } of born ? await subject.deadLetters() : [])
    if (kind === "fact") faults.push(error.detail);
  const facts = rows.map(({ type, data }) => ({ type: type.replace(" 2", ""), data: plain(data, faults) }));
  return { steps, facts: factsByType(facts), faults };
}
