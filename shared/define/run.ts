import type { ToolSet } from "ai";
import type { z } from "zod";
import type { Address } from "../base/address.ts";
import type { Env } from "../base/env.ts";
import { badDefinition, quote } from "../base/errors.ts";
import type { Duration } from "../base/time.ts";
import type { ModelSource, Units } from "./model.ts";

export interface StepContext {
  /** The same whenever this step runs again. Pass it on as an idempotency key. */
  readonly key: string;
  /** Aborts on a timeout, and when the run is no longer wanted. */
  readonly signal: AbortSignal;
  readonly env: Env;
  /** In a chain, counts units against the budget. If they do not fit it throws, so call it before the work. */
  spend(units: Units): void;
}

export interface Renamed {
  /** The name that it had before, or several with the oldest first. Runs under way then repeat nothing. */
  formerly?: string | readonly string[] | undefined;
}

export interface StepOptions extends Renamed {
  /** Further tries after an error, with a growing pause. None by default. */
  retries?: number;
  /** For each try. A minute by default. */
  timeout?: Duration;
}

export interface ModelOptions extends Renamed {
  /** The system prompt for this call. In a flow, the one in force by default. */
  instructions?: string;
  /** Takes the place of the agent's model for this call. */
  model?: ModelSource;
  /** Where the model must stop. */
  maxOutputTokens?: number;
}

export interface ToolOptions extends ModelOptions {
  /** AI SDK tools and, outside tasks, skills. Each call of one is a step. */
  tools: Readonly<Record<string, ToolSet[string] | { readonly kind: "skill"; readonly execute?: never }>>;
  /** How many times the model may call tools before it has to answer. 5 by default. */
  maxRounds?: number;
}

/**
 * Refuses a tool with `needsApproval`. Systole runs tools in its own loop, which would call it without
 * asking.
 */
export function checkTools(owner: string, tools: ToolOptions["tools"] = {}): void {
  const guarded = Object.keys(tools).find((name) => Object(tools[name]).needsApproval);
  if (guarded !== undefined)
    badDefinition(
      `${owner}: the tool ${quote(guarded)} has needsApproval, which only the AI SDK's own loop heeds. Make it a skill with approval.`,
    );
}

export type Branches<R> = Record<string, (branch: R) => PromiseLike<unknown>>;
type Results<B extends Branches<never>> = { [K in keyof B]: Awaited<ReturnType<B[K]>> };
type Winner<B extends Branches<never>> = { [K in keyof B]: { branch: K; value: Results<B>[K] } }[keyof B];

/**
 * Async work made of named steps. After a crash its code runs again, and finished steps answer from
 * the journal. So anything that touches the world, or could differ a second time, belongs in a step.
 */
export interface Run {
  readonly id: string;
  readonly address: Address;
  readonly env: Env;
  /**
   * Runs `work` and stores its result or its failure in the journal, so that a replay does not run it again.
   * A crash in the middle does run it again, so pass `key` on as an idempotency key.
   *
   * @example
   * const status = await run.step("charge", async ({ key, signal }) => {
   *   const headers = { "idempotency-key": key };
   *   return (await fetch("https://pay.example/charges", { method: "POST", headers, signal })).status;
   * });
   */
  step<T>(
    name: string,
    work: (context: StepContext) => T | PromiseLike<T>,
    options?: StepOptions,
  ): Promise<T>;
  /** The present time, as a step, so that a replay sees the same one. */
  now(name?: string): Promise<number>;
  /** A random number from 0 up to 1, as a step, so that a replay sees the same one. */
  random(name?: string): Promise<number>;

  /** Has the model write text. */
  generate(name: string, prompt: string, options?: ModelOptions): Promise<string>;
  /**
   * Has the model give a value that fits a schema. A wrong one is sent back for repair.
   *
   * @example
   * const { city } = await run.extract("place", "Where is the Louvre?", z.object({ city: z.string() }));
   */
  extract<T>(name: string, prompt: string, schema: z.ZodType<T>, options?: ModelOptions): Promise<T>;
  /** Has the model answer yes or no. */
  decide(name: string, question: string): Promise<boolean>;
  /** Has the model pick one of the choices. */
  decide<const Choice extends string>(
    name: string,
    question: string,
    choices: readonly Choice[],
  ): Promise<Choice>;
  /** Lets the model work with tools, and gives the text that it ends with. */
  useTools(name: string, prompt: string, options: ToolOptions): Promise<string>;

  /** Runs branches side by side until all have ended. If some fail, the first one listed gives the error. */
  all<B extends Branches<this>>(name: string, branches: B, options?: Renamed): Promise<Results<B>>;
  /** Runs branches side by side until one ends, and abandons the others. */
  first<B extends Branches<this>>(name: string, branches: B, options?: Renamed): Promise<Winner<B>>;
}
