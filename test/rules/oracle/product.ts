// Runs a scenario on the real engine, through the public API.
import { agent, createApp, fact, rule, SystoleError, signal } from "systole";
import { simulate } from "systole/testing";
import { z } from "zod";
import { factsByType } from "./interpreter.ts";
import {
  BASE_TYPES,
  type Condition,
  computed,
  concluded,
  DERIVED_TYPES,
  evaluate,
  type Filter,
  type Firing,
  type Hours,
  inserted,
  KEYS,
  LIFE,
  lengthOf,
  MAX_FIRINGS,
  type Outcome,
  passes,
  patchOf,
  type RuleSpec,
  rulesOf,
  type Scenario,
  SIGNALS,
  type Signal,
  startOf,
  type Term,
  WAKE_UP,
} from "./language.ts";

export const Row = z.object({ a: z.number(), b: z.number(), t: z.number() });
export const SignalData = Row.extend({ on: z.number(), ticks: z.number() });
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

function typesFor(tick: number) {
  const facts = [...BASE_TYPES, ...DERIVED_TYPES].map((name) =>
    fact(name, Row, {
      key: KEYS[name],
      expires: name === "fleeting" ? ({ t }) => t + LIFE * tick : undefined,
    }),
  );
  const signals = SIGNALS.map((name) => signal(name, SignalData));
  return { facts, named: Object.fromEntries([...facts, ...signals].map((type) => [type.name, type])) };
}

const filterOf = ({ equal, test }: Filter) => [
  (refs) => Object.fromEntries(Object.entries(equal).map(([field, term]) => [field, evaluate(term, refs)])),
  test && ((it, bindings) => passes(test, { ...bindings, it })),
];

const windowOf = ({ from, to, weekdays }: Hours) => ({
  from: `${from}:00`,
  to: `${to}:00`,
  days: weekdays?.map((day) => WEEKDAYS[day]),
  zone: "UTC",
});

function withCondition(draft, condition: Condition, types, tick: number) {
  const length = (ticks: Term) =>
    typeof ticks === "number" ? ticks * tick : (bindings) => lengthOf(ticks, bindings, tick);
  switch (condition.kind) {
    case "where":
      return draft.where((bindings) => passes(condition.test, bindings));
    case "bind":
      return draft.bind(condition.name, (bindings) => computed(condition.value, bindings));
    case "after":
    case "before":
      return draft[condition.kind](length(condition.ticks), (bindings) => bindings[condition.since].t);
    case "during":
    case "outside":
      return draft[condition.kind](windowOf(condition.hours));
    case "absent": {
      const span = { within: length(condition.ticks), since: (bound) => bound[condition.since].t, at: "t" };
      return draft.absent(types[condition.type], span, ...filterOf(condition));
    }
    default: {
      const name = condition.name === undefined ? [] : [condition.name];
      const field = ["sum", "min", "max", "average"].includes(condition.kind) ? ["b"] : [];
      const next = draft[condition.kind](...name, types[condition.type], ...field, ...filterOf(condition));
      const within = "within" in condition ? condition.within : undefined;
      return within === undefined ? next : next.within(length(within), "t");
    }
  }
}

/** `as` gives the rule another name than it reports, and what it inserts more fields. */
export function ruleFrom(
  { name, salience, group, conditions, watch, derive, effects }: RuleSpec,
  types,
  tick: number,
  as = { name, fields: {} },
) {
  let draft = rule(as.name, { salience, group });
  for (const condition of conditions) draft = withCondition(draft, condition, types, tick);
  if (derive) return draft.derive(types[derive.type], (bindings) => concluded(derive, bindings));
  return (watch === undefined ? draft : draft.watch((bindings) => evaluate(watch, bindings))).do(
    (bindings, self) => {
      self.emit("fired", { rule: name, now: self.now, late: self.late, bindings });
      for (const effect of effects) {
        if (effect.does === "consume") self.consume();
        else if (effect.does === "retract") self.retract(bindings[effect.name]);
        else if (effect.does === "update")
          self.update(bindings[effect.name], patchOf(effect, bindings, self.now));
        else self.insert(types[effect.type], { ...inserted(effect, bindings, self.now, tick), ...as.fields });
      }
    },
  );
}

/** `afterwards` is given the world and its app once the last step has run. */
export async function runProduct(scenario: Scenario, afterwards = undefined): Promise<Outcome> {
  const { tick } = scenario;
  const { facts, named } = typesFor(tick);
  const appOf = (era: "old" | "new") => {
    const rules = rulesOf(scenario, era).map((spec) => ruleFrom(spec, named, tick));
    return createApp({ agents: [agent("subject", { rules, facts, maxFirings: MAX_FIRINGS })] });
  };
  let app = appOf("old");
  const world = simulate(app, { start: startOf(scenario) });
  const subject = world.agent("subject/one");
  let born = false;

  async function send({ type, data }: Signal): Promise<string | undefined> {
    try {
      await subject.send(named[type], { ...data, t: world.now + data.ticks * tick });
      born = true;
    } catch (error) {
      if (error instanceof SystoleError && error.code.startsWith("rule_")) return error.code;
      throw error;
    }
  }

  const steps: Outcome["steps"] = [];
  for (const step of scenario.steps) {
    const seen = subject.events.length;
    let error: string | undefined;
    if (step.step === "signal") error = await send(step);
    else if (step.step === "advance" || step.step === "jump") await world[step.step](step.ticks * tick);
    else if (step.step === "upgrade") {
      error = await send(WAKE_UP);
      if (!error) {
        app = appOf("new");
        world.redeploy(app);
      }
      error ??= await send(WAKE_UP);
    } else world[step.step]();
    steps.push({ firings: subject.events.slice(seen).map(({ data }) => data as Firing), error });
  }
  if (born) await afterwards?.(world, app);
  return { steps, facts: factsByType(born ? (await subject.request("GET", "/facts?limit=1000")).items : []) };
}
