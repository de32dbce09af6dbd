import { z } from "zod";
import { badDefinition, type Failure, quote } from "../base/errors.ts";
import { checkDefinitionName, checkSchema, type Schema } from "./checks.ts";
import type { Run } from "./run.ts";
import { builtInSignal, type SignalType } from "./signal.ts";

/** Async work that a rule can start. */
export interface Task<Data = unknown, Input = Data, Result = unknown> {
  readonly kind: "task";
  readonly name: string;
  readonly schema: z.ZodType<Data, Input>;
  perform(input: Data, run: Run): Promise<Result>;
  /** The signal that carries its result, which must be JSON. */
  readonly done: SignalType<{ input: Data; result: Result }, unknown>;
  /** The signal that carries its failure. If no rule fires on it, the failure is a dead letter. */
  readonly failed: SignalType<{ input: Data; error: Failure }, unknown>;
}

/**
 * Defines a task: async work that a rule starts with `self.start`. Its steps survive a crash, and its end
 * reaches the rules as its `done` or `failed` signal. List it in the `tasks` of each agent that starts it.
 *
 * @example
 * const summarise = task("summarise", z.object({ text: z.string() }), (input, run) =>
 *   run.generate("write", input.text, { instructions: "Summarise this." }),
 * );
 * const report = rule("report")
 *   .on("done", summarise.done)
 *   .do(({ done }, self) => self.say(done.result));
 */
export function task<Data, Input, Result>(
  name: string,
  schema: Schema<Data, Input>,
  perform: (input: Data, run: Run) => Promise<Result>,
): Task<Data, Input, Result> {
  checkDefinitionName("task", name);
  checkSchema(`Task ${quote(name)}`, schema);
  if (typeof perform !== "function")
    badDefinition(`Task ${quote(name)} needs a function as its third argument.`);
  const outcome = <T>(ending: string, field: string): SignalType<T, unknown> =>
    builtInSignal(
      `${ending}:${name}`,
      z.object({ input: schema, [field]: z.unknown().optional() }) as z.ZodType as z.ZodType<T>,
    );
  return {
    kind: "task",
    name,
    schema: schema as z.ZodType<Data, Input>,
    perform,
    done: outcome("done", "result"),
    failed: outcome("failed", "error"),
  };
}
