// npm run test:sabotage -- --help
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { Argument, program } from "commander";
import { runStory } from "../simulation/run.ts";
import { type Hunt, staleFaults, TARGETS } from "./targets.ts";

const KNOWN_SEEDS = "test/sabotage/known-seeds.json";
const VITEST = [
  "node_modules/vitest/vitest.mjs",
  "run",
  "--root",
  ".",
  "--config",
  "test/sabotage/vitest.config.ts",
];
/** A fault may make the code loop for ever, which counts as a miss. */
const MAX_RUN_LENGTH = 300_000;

const knownSeeds: Record<string, number> = JSON.parse(readFileSync(KNOWN_SEEDS, "utf8"));

function runWith(FAULT: string, args: string[], PROGRAMS?: string): { passed: boolean; output: string } {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--conditions=systole-source", ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: MAX_RUN_LENGTH,
    env: { ...process.env, FAULT, PROGRAMS, SHRINK: "no" },
  });
  return { passed: status === 0, output: stdout + stderr };
}

/** Only a counterexample counts. A module that no longer loads would prove nothing. */
function byProperty({ test, programs }: { test: string; programs?: string }) {
  const sound = runWith("", [...VITEST, test], programs);
  if (!sound.passed) throw new Error(`${test} fails with no fault put in:\n${sound.output}`);
  return (name: string) => {
    const [, tests] =
      /Property failed after (\d+) test/.exec(runWith(name, [...VITEST, test], programs).output) ?? [];
    return tests && `Case ${tests} fails`;
  };
}

/** Only a broken promise counts, and only in a story that keeps its promises on the sound code. */
const byStories = (stories: Hunt) => async (name: string) => {
  const hunt = JSON.stringify({ ...stories, known: knownSeeds[name] });
  const { passed, output } = runWith(name, ["test/sabotage/hunt.ts", hunt]);
  const [finding, seed] = /^Seed (\d+) breaks promise \d+$/m.exec(output) ?? [];
  if (!finding && !passed) console.error(output.slice(-2000));
  if (!finding) return undefined;
  const { failure } = await runStory(stories.kind, Number(seed));
  if (failure) throw new Error(`Seed ${seed} fails with no fault put in.`, { cause: failure });
  knownSeeds[name] = Number(seed);
  return finding;
};

async function sabotage(only: string | undefined, words: string, { remember }: { remember?: boolean }) {
  const stale = staleFaults();
  if (stale.length > 0) program.error(`The code has moved on. In test/sabotage, update: ${stale.join("; ")}`);
  let [planted, noticed] = [0, 0];
  for (const target of TARGETS.filter(({ name }) => name === (only ?? name))) {
    const faults = target.faults.filter(({ name }) => name.includes(words));
    if (faults.length === 0) continue;
    const notice = "test" in target ? byProperty(target) : byStories(target.stories);
    for (const { name } of faults) {
      const finding = await notice(name);
      planted++;
      if (finding) noticed++;
      console.log(`${(finding ?? "MISSED").padEnd(28)} ${name}`);
      if (remember) writeFileSync(KNOWN_SEEDS, `${JSON.stringify(knownSeeds, null, 2)}\n`);
    }
  }
  if (planted === 0) program.error(`No fault has "${words}" in its name.`);
  console.log(`${noticed} of ${planted} faults noticed`);
  process.exitCode = noticed === planted ? 0 : 1;
}

await program
  .name("npm run test:sabotage --")
  .description("break the code in one place at a time, in memory, and check that a test notices each")
  .addArgument(
    new Argument("[target]", "which faults, if not all").choices([
      ...new Set(TARGETS.map(({ name }) => name)),
    ]),
  )
  .argument("[words]", "only the faults with these words in their names", "")
  .option("--remember", `keep the seed that noticed each fault in ${KNOWN_SEEDS}, to be tried first`)
  .action(sabotage)
  .parseAsync();
