import { badDefinition, quote } from "../../base/errors.ts";
import type { Loop } from "../../define/chain.ts";
import { inDefinition, wholeNumber } from "../../define/checks.ts";
import { partsOf } from "./basic-parts.ts";
import { limitsOf } from "./ledger.ts";

const METHODS = { controller: "plan", evaluator: "evaluate", filter: "keep" } as const;

/** Refuses a mistaken loop at start-up, inner agents included. */
export function checkLoop(loop: Loop): void {
  const owner = `Agent ${quote(loop.name)}`;
  const { chains, ...parts } = partsOf(loop);
  if (!Array.isArray(chains) || chains.some((chain) => chain?.kind !== "chain"))
    badDefinition(`${owner}: its chains must be a list of what chain() or agentChain() makes.`);
  const twice = chains.find(
    (chain, position) => chains.findIndex(({ name }) => name === chain.name) < position,
  );
  if (twice) badDefinition(`${owner} has two chains named ${quote(twice.name)}. Rename one.`);
  const idle = (["controller", "evaluator", "filter", "budget", "maxIterations"] as const).find(
    (option) => loop[option],
  );
  if (idle && chains.length === 0)
    badDefinition(`${owner} has ${idle} set, which only chains use. Add chains.`);
  for (const [slot, method] of Object.entries(METHODS)) {
    const part: object = parts[slot as keyof typeof METHODS];
    if (typeof Reflect.get(part, method) !== "function" || typeof Reflect.get(part, "type") !== "string")
      badDefinition(
        `${owner}: its ${slot} must be a value with a type and ${method}(). If it is a factory, call it.`,
      );
  }
  const { maxIterations = 1, budget = {} } = loop;
  wholeNumber(owner, "maxIterations", maxIterations, 1);
  inDefinition(() => limitsOf(budget), owner);
  for (const { body } of chains) if ("agent" in body) checkLoop(body.agent);
}
