// The controller, evaluator and filter that a loop of chains has by default. None of them calls a model.

import { badDefinition } from "../../base/errors.ts";
import type { Chain, Controller, Evaluator, Filter, LoopOptions } from "../../define/chain.ts";
import { checkOptions, wholeNumber } from "../../define/checks.ts";

export interface Cut {
  /** The least score that counts. */
  threshold?: number;
  /** How many of the best count. */
  topK?: number;
}

/** Checks the options, and gives a function that keeps the best items, highest score first. Equal scores keep their order. */
export function bestByScore(
  owner: string,
  { threshold = -Infinity, topK = Infinity }: Cut,
): <T extends { score: number }>(items: readonly T[]) => T[] {
  if (typeof threshold !== "number" || Number.isNaN(threshold))
    badDefinition(`${owner}: threshold must be a number.`);
  if (topK !== Infinity) wholeNumber(owner, "topK", topK, 1);
  return (items) =>
    items
      .filter(({ score }) => score >= threshold)
      .sort((a, b) => b.score - a.score)
      .slice(0, topK);
}

/** Runs every chain: in order, or with `parallel` together. */
export function basicController(options: { parallel?: boolean } = {}): Controller {
  checkOptions("basicController()", options, ["parallel"]);
  return {
    type: "BasicController",
    ...options,
    plan: (chains) => chains.map(({ name }) => ({ chain: name })),
  };
}

/** Scores 1 for a success and 0 for an error. */
export const basicEvaluator = (): Evaluator => ({
  type: "BasicEvaluator",
  evaluate: (answers) => answers.map(({ error }) => (error ? 0 : 1)),
});

/** Keeps answers by their scores. Without options it keeps all. */
export function basicFilter(options: Cut = {}): Filter {
  checkOptions("basicFilter()", options, ["threshold", "topK"]);
  return { type: "BasicFilter", keep: bestByScore("basicFilter()", options) };
}

/** Gives a loop's parts, with the defaults for those that it leaves out. */
export function partsOf({
  chains = [],
  controller = basicController(),
  evaluator = basicEvaluator(),
  filter = basicFilter(),
}: LoopOptions): { chains: readonly Chain[]; controller: Controller; evaluator: Evaluator; filter: Filter } {
  return { chains, controller, evaluator, filter };
}
