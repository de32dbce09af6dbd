// Breaks the code in one place at a time, and checks that a quick test notices each.
// npm run test:sabotage -- [rules | deploys | runtime | people] [words of a fault's name]
import { spawnSync } from "node:child_process";
import { staleFaults, TARGETS } from "./targets.ts";

function runWith(test: string[], FAULT: string): { passed: boolean; output: string } {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [
      "node_modules/vitest/vitest.mjs",
      "run",
      "--root",
      ".",
      "--config",
      "test/sabotage/vitest.config.ts",
      ...test,
    ],
    { encoding: "utf8", maxBuffer: 2 ** 28, env: { ...process.env, FAULT, SHRINK: "no" } },
  );
  return { passed: status === 0, output: stdout + stderr };
}

const [only, words = ""] = process.argv.slice(2);
const targets = Object.entries(TARGETS).filter(([name]) => name === (only ?? name));
if (targets.length === 0) throw new Error(`Name one of ${Object.keys(TARGETS).join(", ")}, or none for all.`);
const stale = staleFaults();
if (stale.length > 0) throw new Error(`The code has moved on. In test/sabotage, update: ${stale.join("; ")}`);

let [planted, noticed] = [0, 0];
for (const [, { test, faults, finding }] of targets) {
  const sound = runWith(test, "");
  if (!sound.passed) throw new Error(`${test[0]} fails with no fault put in:\n${sound.output}`);
  for (const { name } of faults.filter(({ name }) => name.includes(words))) {
    // Only a counterexample counts. A module that no longer loads would prove nothing.
    const [, found] = finding.exec(runWith(test, name).output) ?? [];
    planted++;
    if (found) noticed++;
    console.log(`${(found ?? "MISSED").padEnd(24)} ${name}`);
  }
}
console.log(`${noticed} of ${planted} faults noticed`);
process.exit(planted > 0 && noticed === planted ? 0 : 1);
