import * as fc from "fast-check";
import { agent, createApp, fact, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { scenarios } from "./oracle/generator.ts";
import { interpret } from "./oracle/interpreter.ts";
import { HOUR, type Outcome, type Step } from "./oracle/language.ts";
import { onlyWatches, runVersions } from "./oracle/versions.ts";

const PROGRAMS = Number(process.env.PROGRAMS ?? 60);
const TIMEOUT = 60_000 + PROGRAMS * 1000;
const settings = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns,
  endOnFailure: process.env.SHRINK === "no",
  includeErrorInReport: true,
});

const flag = fc.boolean();
const versions = fc.record({
  renamesRules: flag,
  renamesTypes: flag,
  renamesField: flag,
  addsField: flag,
  removesRules: flag,
});

test(
  `deploys, renames and rollbacks double no effect, lose none and drop no field, in ${PROGRAMS} generated programs`,
  async () => {
    let [firings, deploys] = [0, 0];
    const history = fc.noBias(fc.array(versions, { minLength: 2, maxLength: 4 }));
    await fc.assert(
      fc.property(scenarios({ classic: false }), history, flag, async (generated, drawn, removes) => {
        const steps = generated.steps.flatMap((step, at): Step[] =>
          step.step === "upgrade"
            ? [{ step: "redeploy" }]
            : at % 5 === 4
              ? [step, { step: "redeploy" }]
              : [step],
        );
        const { outcome } = interpret({ ...generated, steps });
        const scenario = { ...generated, steps: steps.slice(0, outcome.steps.length) };
        // Generated rules share their source, so a rule that is renamed as another goes could be taken for it.
        const history = drawn.map((version) => ({
          ...version,
          removesRules: removes && version.removesRules,
          renamesRules: !removes && version.renamesRules,
        }));
        const actual = await runVersions(scenario, history);

        const away = removes ? scenario.rules.filter(onlyWatches).map(({ name }) => name) : [];
        const others = ({ steps }: Outcome) =>
          steps.map((step) => ({
            ...step,
            firings: step.firings.filter(({ rule }) => !away.includes(rule)),
          }));
        const count = ({ steps }: Outcome, name: string) =>
          steps.flatMap((step) => step.firings).filter(({ rule }) => rule === name).length;
        // A rule that is away cannot count towards the limit on firings, so the two runs may part ways.
        if (away.length > 0 && outcome.steps.some(({ error }) => error === "rule_loop")) return;
        expect(actual.faults).toEqual([]);
        expect(others(actual)).toEqual(others(outcome));
        expect(actual.facts).toEqual(outcome.facts);
        for (const name of away) expect(count(actual, name), name).toBeLessThanOrEqual(count(outcome, name));
        firings += outcome.steps.flatMap((step) => step.firings).length;
        deploys += scenario.steps.filter(({ step }) => step === "redeploy").length;
      }),
      settings(PROGRAMS),
    );
    expect(Math.min(firings / 10, deploys / 2)).toBeGreaterThan(PROGRAMS);
  },
  TIMEOUT,
);

const Bill = z.object({ id: z.number(), at: z.number(), note: z.number() });
const Put = signal("put", Bill);

/** Without `hours` it has no rule on bills. */
function billing({ hours, ruleName, typeName, idiom }) {
  const type = fact(typeName, Bill, { key: "id", formerly: typeName === "bill" ? [] : "bill" });
  const put = rule("put")
    .on("put", Put)
    .do(({ put }, self) => self.insert(type, put));
  const bills = rule(ruleName, { formerly: ruleName === "charge" ? [] : "charge" }).match("bill", type);
  const length = (hours ?? 0) * HOUR;
  const due =
    idiom === "fixed"
      ? bills.after(length, ({ bill }) => bill.at)
      : bills.after(
          () => length,
          ({ bill }) => bill.at,
        );
  const charge = due.do(({ bill }, self) => self.say(`charge ${bill.id} ${bill.at}`));
  const open = rule(`${ruleName} opens`)
    .match("bill", type)
    .do(({ bill }, self) => self.say(`open ${bill.id}`));
  return createApp({
    agents: [agent("subject", { rules: hours === undefined ? [put] : [put, charge, open] })],
  });
}

const names = {
  ruleName: fc.constantFrom("charge", "collect"),
  typeName: fc.constantFrom("bill", "invoice"),
};
const moves = fc.oneof(
  fc.record({ does: fc.constantFrom("renew", "renew", "touch"), id: fc.nat(2) }),
  fc.record({ does: fc.constant("wait"), hours: fc.constantFrom(1, 2, 4, 9) }),
  fc.record({
    does: fc.constant("deploy"),
    hours: fc.constantFrom(1, 3, 7, 12, undefined),
    wakes: flag,
    ...names,
  }),
);

test(
  "each deadline fires once, however deploys move, rename, remove and restore its rule",
  async () => {
    const stories = fc.noBias(fc.array(moves, { minLength: 8, maxLength: 25 }));
    await fc.assert(
      fc.property(stories, fc.constantFrom("fixed", "function"), async (story, idiom) => {
        const first = { hours: 3, ruleName: "charge", typeName: "bill", idiom };
        const world = simulate(billing(first));
        const subject = world.agent("subject/one");
        const bills = new Map<number, number>();
        const owed = new Set<string>();
        let hours: number | undefined = first.hours;
        const wake = () => world.request("POST", "/v1/types/subject/wake").then(() => world.advance("1s"));
        /** What has fallen due under the present code must have fired by the time that a signal is answered. */
        function noteDue() {
          for (const [id, at] of bills)
            if (hours !== undefined && at + hours * HOUR <= world.now) owed.add(`charge ${id} ${at}`);
        }

        for (const [note, move] of [{ does: "renew", id: 0 }, ...story].entries()) {
          if (move.does === "wait") await world.advance(move.hours * HOUR);
          else if (move.does === "deploy") {
            hours = move.hours;
            world.redeploy(billing({ ...move, idiom }));
            if (move.wakes) await wake();
          } else {
            noteDue();
            // A second apart, no two deadlines of a bill are the same.
            await world.advance("1s");
            if (move.does === "renew" || !bills.has(move.id)) bills.set(move.id, world.now);
            await subject.send(Put, { id: move.id, at: bills.get(move.id), note });
            expect(subject.said).toEqual(expect.arrayContaining([...owed]));
          }
        }
        world.redeploy(billing(first));
        await wake();
        await world.advance("1d");
        const last = [...bills].flatMap(([id, at]) => [`charge ${id} ${at}`, `open ${id}`]);
        expect(subject.said).toEqual(expect.arrayContaining(last));
        expect(subject.said).toEqual([...new Set(subject.said)]);
        expect(await subject.deadLetters()).toEqual([]);
      }),
      settings(2 * PROGRAMS),
    );
  },
  TIMEOUT,
);
