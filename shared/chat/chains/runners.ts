// The functions with which an app builds chains out of skills.

import { badDefinition, quote, SystoleError } from "../../base/errors.ts";
import type { Chain, Loop, Runner, RunnerContext } from "../../define/chain.ts";
import { checkDefinitionName, checkOptions, wholeNumber } from "../../define/checks.ts";
import { type ChainMessage, isSkill, type Skill, type SkillAction, skill } from "../../define/skill.ts";

type Step = Runner | Skill;

/** What a condition decides by. Its verdict is journaled, so it may read the budget or the clock. */
export interface ChainState extends Pick<RunnerContext, "message" | "messages" | "remaining"> {
  /** The last of `messages`. */
  readonly last: ChainMessage | undefined;
  /** How many times this loop's body has run. */
  readonly count: number;
}

export type ChainCondition = (state: ChainState) => boolean;

const DEFAULT_ROUNDS = 100;
const DEFAULT_CONCURRENCY = 5;

function checkSteps(owner: string, steps: readonly Step[]): void {
  if (steps.length === 0) badDefinition(`${owner} needs at least one skill or runner.`);
  const wrong = steps.findIndex(
    (step) => !isSkill(step) && (typeof step?.run !== "function" || !step.baseType),
  );
  if (wrong >= 0)
    badDefinition(`${owner}: part ${wrong + 1} is no skill, and no runner with type, baseType and run().`);
}

const numbered = (name: string, steps: readonly Step[]): Record<string, Step> =>
  Object.fromEntries(steps.map((step, position) => [`${name}[${position}]`, step]));

function stateOf(
  { message, messages, remaining }: RunnerContext,
  added: ChainMessage[],
  count = 0,
): ChainState {
  const all = [...messages, ...added];
  return { message, messages: all, last: all.at(-1), count, remaining };
}

function holds({ run }: RunnerContext, condition: ChainCondition, state: ChainState): Promise<boolean> {
  return run.read("condition", () => {
    const verdict: unknown = condition(state);
    if (verdict instanceof Promise)
      throw new SystoleError("invalid", "A condition cannot be async. Do that work in a skill before it.");
    return Boolean(verdict);
  });
}

/**
 * Joins the messages of parallel branches. It waits for all of them, so that which error is thrown does not depend
 * on which branch was slowest.
 */
async function inOrder(branches: ReadonlyArray<Promise<ChainMessage[]>>): Promise<ChainMessage[]> {
  return (await Promise.allSettled(branches)).flatMap((branch) => {
    if (branch.status === "rejected") throw branch.reason;
    return branch.value;
  });
}

/** Runs one after another. Each sees the messages before it. */
export function sequential(...steps: Step[]): Runner {
  checkSteps("sequential()", steps);
  const children = numbered("sequence", steps);
  return {
    type: "Sequential",
    baseType: "sequenceRunner",
    children,
    async run({ messages, child }) {
      const added: ChainMessage[] = [];
      for (const [name, step] of Object.entries(children))
        added.push(...(await child(name, step, { messages: [...messages, ...added] })));
      return added;
    },
  };
}

/** Runs side by side. Each sees only what came before the fork, and their messages follow in the order listed. */
export function parallel(...steps: Step[]): Runner {
  checkSteps("parallel()", steps);
  const children = numbered("parallel", steps);
  return {
    type: "Parallel",
    baseType: "parallelRunner",
    children,
    run: ({ child }) => inOrder(Object.entries(children).map(([name, step]) => child(name, step))),
  };
}

/** Runs `ifTrue` if the condition holds, and otherwise `ifFalse` if there is one. */
export function ifElse(condition: ChainCondition, ifTrue: Step, ifFalse?: Step): Runner {
  const branches = ifFalse ? [ifTrue, ifFalse] : [ifTrue];
  const names = ["then", "else"] as const;
  checkSteps("ifElse()", branches);
  return {
    type: "If",
    baseType: "ifRunner",
    children: Object.fromEntries(branches.map((step, position) => [names[position], step])),
    async run(context) {
      const taken = (await holds(context, condition, stateOf(context, []))) ? 0 : 1;
      const step = branches[taken];
      return step ? context.child(names[taken], step) : [];
    },
  };
}

export interface RepeatOptions {
  /** A loop that wants to go on after this many rounds fails. 100 by default. */
  maxRounds?: number;
}

function repeating(
  kind: "while" | "doWhile",
  condition: ChainCondition,
  body: Step,
  options: RepeatOptions,
): Runner {
  const owner = kind === "while" ? "whileDo()" : "doWhile()";
  const { maxRounds = DEFAULT_ROUNDS } = options;
  checkSteps(owner, [body]);
  checkOptions(owner, options, ["maxRounds"]);
  wholeNumber(owner, "maxRounds", maxRounds, 1);
  return {
    type: kind === "while" ? "While" : "DoWhile",
    baseType: `${kind}Runner`,
    children: { [`${kind}Body`]: body },
    async run(context) {
      const added: ChainMessage[] = [];
      for (let count = 0; ; count++) {
        const state = stateOf(context, added, count);
        if ((kind === "while" || count > 0) && !(await holds(context, condition, state))) return added;
        if (count >= maxRounds)
          throw new SystoleError(
            "step_failed",
            `${owner} ran ${maxRounds} rounds. Mend its condition, or raise maxRounds.`,
          );
        added.push(...(await context.child(`${kind}Body[${count}]`, body, { messages: state.messages })));
      }
    },
  };
}

/** Runs the body for as long as the condition holds. */
export const whileDo = (condition: ChainCondition, body: Step, options: RepeatOptions = {}): Runner =>
  repeating("while", condition, body, options);

/** Runs the body once, and again for as long as the condition holds. */
export const doWhile = (body: Step, condition: ChainCondition, options: RepeatOptions = {}): Runner =>
  repeating("doWhile", condition, body, options);

/**
 * Runs a skill with each item as its input. An item is drawn when the one `concurrency` places before it
 * has succeeded, so a replay draws the same. `items` runs again then, and must give the same ones.
 */
export function parallelFor<Item>(
  items: (state: ChainState) => Iterable<NoInfer<Item>>,
  each: Skill<Item>,
  options: { concurrency?: number } = {},
): Runner {
  const { concurrency = DEFAULT_CONCURRENCY } = options;
  checkSteps("parallelFor()", [each]);
  checkOptions("parallelFor()", options, ["concurrency"]);
  wholeNumber("parallelFor()", "concurrency", concurrency, 1);
  if (isSkill(each) && !each.options.input)
    badDefinition(
      `parallelFor() hands each item to ${quote(each.name)} as its input. Give that skill an input schema.`,
    );
  return {
    type: "ParallelFor",
    baseType: "parallelForRunner",
    children: { skill: each },
    async run(context) {
      const branches: Array<Promise<ChainMessage[]>> = [];
      const successes: Array<Promise<boolean>> = [];
      try {
        for (const input of items(stateOf(context, []))) {
          const branch = context.child(`skill[${branches.length}]`, each, { input });
          branches.push(branch);
          successes.push(branch.then(Boolean, () => false));
          if ((await successes.at(-concurrency)) === false) break;
        }
      } finally {
        await Promise.all(successes);
      }
      return inOrder(branches);
    },
  };
}

function named(name: string, description: string, body: Chain["body"]): Chain {
  checkDefinitionName("chain", name);
  if (typeof description !== "string")
    badDefinition(`Chain ${quote(name)} needs a description after its name.`);
  return { kind: "chain", name, description, body };
}

/**
 * Defines a chain: one way for an agent to answer a message. Its runners and skills run in sequence, and the
 * last message that they give is its answer. List it in the agent's `chains`.
 *
 * @example
 * const stock = skill("stock", { description: "Checks the stock." }, () => ({ output: "3 in stock." }));
 * const shop = agent("shop", { chains: [chain("catalogue", "Questions about products", [stock])] });
 */
export function chain(name: string, description: string, runners: readonly Step[]): Chain {
  const steps = [runners ?? []].flat();
  checkSteps(`Chain ${quote(String(name))}`, steps);
  return named(name, description, { runner: steps.length > 1 ? sequential(...steps) : (steps[0] as Step) });
}

/** Defines a chain that runs the loop of another agent, inline and on the outer budget. */
export function agentChain(name: string, description: string, agent: Loop): Chain {
  if (agent?.kind !== "agent" || !agent.chains?.length)
    badDefinition(`Chain ${quote(String(name))} needs an agent that has chains.`);
  return named(name, description, { agent });
}

/** A stand-in, for sketches and tests. Without an action it says its own name. */
export function mockSkill(name: string, action?: SkillAction<undefined, unknown>): Skill<undefined> {
  const greet = (): { output: string } => ({ output: `This is ${name}.` });
  return { ...skill(name, { description: "A stand-in" }, action ?? greet), type: "MockSkill" };
}
