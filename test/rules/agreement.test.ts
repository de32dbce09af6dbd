import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scenarios } from "./oracle/generator.ts";
import { interpret } from "./oracle/interpreter.ts";
import { MAX_FIRINGS, WAKE_UP } from "./oracle/language.ts";
import { runProduct } from "./oracle/product.ts";

const PROGRAMS = Number(process.env.PROGRAMS ?? 200);
const SEED = Number(process.env.SEED ?? 1);

const EXERCISED = [
  ["on", "match", "literal", "test", "join", "join by key", "self-join", "where", "bind"],
  ["not", "exists", "forall", "count", "collect", "sum", "min", "max", "average"],
  ["after", "before", "absent", "within", "during", "outside", "expiry", "late"],
  ["insert", "update", "retract", "consume", "keyed replacement"],
  ["salience", "silenced by its group", "watched value changed", "match cancelled"],
  [
    "on derived facts",
    "derived low",
    "derived high",
    "derived by recursion",
    "withdrawn ping",
    "withdrawn high",
  ],
  ["rule_loop", "rule_failed", "step evict", "step redeploy", "step upgrade"],
].flat();

/** Chance hardly ever makes a cycle end right at the limit on firings, or one past it. */
const AT_THE_LIMIT = [MAX_FIRINGS, MAX_FIRINGS + 1].map((length) => ({
  tick: 1000,
  rules: Array.from({ length }, (_, n) => ({
    name: `drive-${n}`,
    conditions: [{ kind: "on", name: "s", type: WAKE_UP.type, equal: {} }],
    effects: [],
  })),
  steps: [{ step: "signal", ...WAKE_UP }],
}));

test(
  `the engine fires as the naive interpreter does, on ${PROGRAMS} generated programs`,
  async () => {
    const programsWith: Record<string, number> = {};
    let firings = 0;
    await fc.assert(
      fc.property(scenarios({ classic: false }), async (scenario) => {
        const { outcome, notes } = interpret(scenario);
        const decided = { ...scenario, steps: scenario.steps.slice(0, outcome.steps.length) };
        expect(await runProduct(decided)).toEqual(outcome);
        for (const note of new Set(notes)) programsWith[note] = (programsWith[note] ?? 0) + 1;
        for (const step of outcome.steps) firings += step.firings.length;
      }),
      {
        seed: SEED,
        examples: AT_THE_LIMIT.map((scenario) => [scenario]),
        numRuns: PROGRAMS + AT_THE_LIMIT.length,
        endOnFailure: process.env.SHRINK === "no",
        includeErrorInReport: true,
      },
    );

    if (process.env.PROGRAMS)
      console.log(`Seed ${SEED}: ${firings} firings agreed. Programs with:`, programsWith);
    expect(EXERCISED.filter((kind) => (programsWith[kind] ?? 0) < PROGRAMS / 50)).toEqual([]);
    expect(programsWith["cut short"] ?? 0).toBeLessThan(PROGRAMS / 4);
  },
  60_000 + PROGRAMS * 1000,
);
