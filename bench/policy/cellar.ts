// A task with a delayed reward. The key lies at one end of a cellar and the chest at the other, and
// only opening the chest is rewarded. So the first steps of the best way lead away from the reward.
import { type Act, type AgentEvent, characters, createApp, type Policy } from "systole";
import { simulate } from "systole/testing";

const CELLS = 5;
const START = 2;
export const BEST_STEPS = START + CELLS - 1;
export const MAX_STEPS = 30;

const random: Policy<number> = {
  name: "random",
  start: ({ actions }) => actions.length,
  choose: (count, _state, random) => Math.floor(random() * count),
  learn: (count) => count,
};

const app = createApp({ agents: [characters({ policies: [random] })] });

/** Plays through the HTTP routes, and gives the steps that each episode took. The character is evicted after each. */
export async function play(policy: "td" | "random", episodes: number, seed = 0): Promise<number[]> {
  const world = simulate(app, { start: Date.UTC(2027, 0, 4 + seed) });
  for (const action of ["left", "right"]) await world.request("PUT", `/v1/actions/${action}`, {});
  await world.request("PUT", "/v1/characters/thief", {
    actions: ["left", "right"],
    freeWill: { policy, every: "1s", cooldown: 0 },
  });
  const thief = world.agent("character/thief");

  async function episode(): Promise<number> {
    let [cell, hasKey] = [START, false];
    for (let steps = 1; ; steps++) {
      const state = [...Array.from({ length: CELLS }, (_, i) => Number(i === cell)), Number(hasKey)];
      await thief.request("POST", "/sense", { state });
      await world.advance("1s");
      const { name } = (thief.events.at(-1) as AgentEvent).data as Act;
      cell = Math.max(0, Math.min(CELLS - 1, cell + (name === "left" ? -1 : 1)));
      hasKey ||= cell === 0;
      const opened = hasKey && cell === CELLS - 1;
      if (!opened && steps < MAX_STEPS) continue;
      await thief.request("POST", "/reward", { value: Number(opened), done: true });
      return steps;
    }
  }

  const lengths: number[] = [];
  while (lengths.length < episodes) {
    lengths.push(await episode());
    thief.evict();
  }
  return lengths;
}

export const mean = (numbers: readonly number[]): number =>
  numbers.reduce((sum, n) => sum + n, 0) / numbers.length;
