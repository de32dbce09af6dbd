// Prints the built-in policy's learning curve beside a random policy's. The same code gives the same numbers.
import { BEST_STEPS, MAX_STEPS, mean, play } from "./policy/cellar.ts";

const CHARACTERS = 10;
const EPISODES = 80;
const BLOCK = 10;

async function runsOf(policy: "td" | "random"): Promise<number[][]> {
  const runs: number[][] = [];
  for (let seed = 0; seed < CHARACTERS; seed++) runs.push(await play(policy, EPISODES, seed));
  return runs;
}

const [td, random] = [await runsOf("td"), await runsOf("random")];
console.log(
  `Mean steps to the chest, of ${CHARACTERS} characters. The best is ${BEST_STEPS}, and an episode ends at ${MAX_STEPS}.\n`,
);
console.log("| Episodes | `td` | Its worst character | Random |\n| --- | --- | --- | --- |");
for (let from = 0; from < EPISODES; from += BLOCK) {
  const [learnt = [], drawn = []] = [td, random].map((runs) =>
    runs.map((run) => mean(run.slice(from, from + BLOCK))),
  );
  const figures = [mean(learnt), Math.max(...learnt), mean(drawn)].map((figure) => figure.toFixed(1));
  console.log(`| ${from + 1}–${from + BLOCK} | ${figures.join(" | ")} |`);
}
