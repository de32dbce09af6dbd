import { readFileSync } from "node:fs";
import { DEPLOY_FAULTS } from "./deploy-faults.ts";
import { PEOPLE_FAULTS } from "./people-faults.ts";
import { RULE_FAULTS } from "./rule-faults.ts";
import { RUNTIME_FAULTS } from "./runtime-faults.ts";

/** Each has a quick test, the faults that it must notice, and what its output says when it does. */
export const TARGETS = {
  rules: {
    test: ["test/rules/agreement.test.ts"],
    faults: RULE_FAULTS,
    finding: /Property failed (after \d+ test)/,
  },
  deploys: {
    test: ["test/rules/deploy-properties.test.ts"],
    faults: DEPLOY_FAULTS,
    finding: /Property failed (after \d+ test)/,
  },
  runtime: {
    test: ["test/simulation/seeds.test.ts", "-t", "stories of work"],
    faults: RUNTIME_FAULTS,
    finding: /(Seed \d+: Promise \d) is broken/,
  },
  people: {
    test: ["test/simulation/seeds.test.ts", "-t", "stories of people"],
    faults: PEOPLE_FAULTS,
    finding: /(Seed \d+: Promise [89]) is broken/,
  },
};

export const ALL_FAULTS = Object.values(TARGETS).flatMap(({ faults }) => faults);

/** The names of the faults that no longer fit the code. */
export const staleFaults = () =>
  ALL_FAULTS.filter(({ file, edit }) => readFileSync(file, "utf8").split(edit[0]).length !== 2).map(
    ({ name }) => name,
  );
