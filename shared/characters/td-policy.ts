import { z } from "zod";
import { Name, validate } from "../base/validate.ts";
import { inDefinition } from "../define/checks.ts";
import type { Experience, Policy } from "../define/policy.ts";

export interface TdOptions {
  /** "td" by default. */
  name?: string;
  /** The units of the one hidden layer. 16 by default. */
  hidden?: number;
  /** 0.05 by default. */
  learningRate?: number;
  /** What a reward is worth for each action that it lies ahead. 0.9 by default. */
  discount?: number;
  /** The share of random choices that remains in the end. 0.05 by default. */
  exploration?: number;
  /** The experiences over which that share falls from all to `exploration`. 300 by default. */
  explorationSteps?: number;
}

const Share = z.number().min(0).max(1);
const Options = z.strictObject({
  name: Name.default("td"),
  hidden: z.int().min(1).max(64).default(16),
  learningRate: Share.default(0.05),
  discount: Share.default(0.9),
  exploration: Share.default(0.05),
  explorationSteps: z.int().min(1).default(300),
});

/** Each row is one unit's weights, with its bias last. */
type Layer = number[][];

interface Network {
  hidden: Layer;
  output: Layer;
  /** Recent experiences. They are learnt from again, so that a rare reward is not lost among the rest. */
  replay: Experience[];
  steps: number;
  /** The largest reward so far. Rewards are divided by it, so their unit does not matter. */
  scale: number;
}

const MAX_EXPERIENCES = 200;
const REPLAYS_PER_STEP = 16;

const weighted = (layer: Layer, inputs: readonly number[]): number[] =>
  layer.map((unit) =>
    inputs.reduce((sum, input, i) => sum + input * (unit[i] as number), unit.at(-1) as number),
  );

/** Scales inputs logarithmically, so that a large one, such as 5,000 gold, does not swamp the others. */
const logScaled = (state: readonly number[]): number[] =>
  state.map((x) => Math.sign(x) * Math.log2(1 + Math.abs(x)));

const hiddenOf = ({ hidden }: Network, inputs: readonly number[]): number[] =>
  weighted(hidden, inputs).map(Math.tanh);

const valuesOf = (network: Network, state: readonly number[]): number[] =>
  weighted(network.output, hiddenOf(network, logScaled(state)));

function adjustWeights(unit: number[], inputs: readonly number[], amount: number): void {
  for (let i = 0; i < unit.length; i++) unit[i] = (unit[i] as number) + amount * (inputs[i] ?? 1);
}

/** The built-in learner: Q-learning with a small neural network, and a short replay of experiences. */
export function tdPolicy(options: TdOptions = {}): Policy {
  const settings = inDefinition(() => validate(Options, options, "tdPolicy()"));
  const { name, learningRate, discount, exploration, explorationSteps } = settings;

  function train(network: Network, { state, action, reward, next }: Experience): void {
    const inputs = logScaled(state);
    const hidden = hiddenOf(network, inputs);
    const unit = network.output[action] as number[];
    const target =
      reward / (network.scale || 1) + (next ? discount * Math.max(...valuesOf(network, next)) : 0);
    // The error is clipped, so that no single experience can move the weights far.
    const error = Math.max(-1, Math.min(1, target - (weighted([unit], hidden)[0] as number)));
    hidden.forEach((activation, h) => {
      const slope = (unit[h] as number) * (1 - activation ** 2);
      adjustWeights(network.hidden[h] as number[], inputs, learningRate * error * slope);
    });
    adjustWeights(unit, hidden, learningRate * error);
  }

  const policy: Policy<Network> = {
    name,
    start({ inputs, actions }, random) {
      const layer = (units: number, width: number, spread: number): Layer =>
        Array.from({ length: units }, () =>
          Array.from({ length: width + 1 }, () => (2 * random() - 1) * spread),
        );
      return {
        hidden: layer(settings.hidden, inputs, Math.sqrt(3 / (inputs + 1))),
        output: layer(actions.length, settings.hidden, 0.01),
        replay: [],
        steps: 0,
        scale: 0,
      };
    },
    choose(network, state, random) {
      const share = Math.max(exploration, 1 - network.steps / explorationSteps);
      if (random() < share) return Math.floor(random() * network.output.length);
      const values = valuesOf(network, state);
      return values.indexOf(Math.max(...values));
    },
    learn(network, experience, random) {
      const replay = [...network.replay, experience].slice(-MAX_EXPERIENCES);
      network.scale = Math.max(network.scale, Math.abs(experience.reward));
      train(network, experience);
      for (let n = 0; n < REPLAYS_PER_STEP; n++)
        train(network, replay[Math.floor(random() * replay.length)] as Experience);
      return { ...network, replay, steps: network.steps + 1 };
    },
  };
  return policy;
}
