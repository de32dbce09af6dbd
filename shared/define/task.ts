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

/** Defines a task. List it in the `tasks` of each agent that starts it. */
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
