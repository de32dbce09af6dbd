// Makes a `Question` from the arguments of a step that asks one. `../steps/questions.ts` then asks it.

import { z } from "zod";
import { quote } from "../../base/errors.ts";
import type { Duration } from "../../base/time.ts";
import type { AskOptions, Text } from "../../define/chat.ts";
import { checkOptions } from "../../define/checks.ts";
import type { Extras } from "../../define/message.ts";
import { FlushLevel, type Journal } from "../../runs/journal.ts";
import { checkStepText, type Scope } from "../../runs/scope.ts";
import { choicesOf, takesYesOrNo } from "../reading/read-answer.ts";
import type { Line, Wait } from "../state/state.ts";
import type { Question } from "../steps/answer-entry.ts";
import type { FlowExecution } from "../steps/turn-context.ts";
import { timeoutOf } from "../steps/wait-steps.ts";

const ASK_OPTIONS = [
  "timeout",
  "buttons",
  "data",
  "attachments",
  "template",
  "formerly",
  "verbatim",
] satisfies (keyof AskOptions)[];

/** The point in a flow at which a question is asked. */
export interface Asker {
  readonly execution: FlowExecution;
  readonly scope: Scope;
  /** Makes the line for a text, which the model may have to write first. */
  compose(key: string, text: Text, extras: Extras): Promise<Line>;
}

/**
 * Journals the instruction from which the model words a yes-or-no question. If a deploy changes it, the old
 * wording is dropped, so that a yes cannot count for a different question.
 */
function recordInstruction(journal: Journal, key: string, write: string): void {
  const before = journal.get(`${key}+brief`)?.value;
  if (before === write) return;
  if (before !== undefined) journal.remove(`${key}+text`);
  journal.put(`${key}+brief`, { kind: "value", value: write }, FlushLevel.nothing);
}

function questionFor(
  { execution, scope, compose }: Asker,
  name: string,
  text: Text,
  schema: z.ZodType,
  options: AskOptions,
  consent: Wait["consent"],
): Question {
  const key = scope.nextKey(name, options);
  return {
    key,
    name,
    wording: typeof text === "string" ? text : `${text.write} ${text.ending ?? ""}`,
    schema,
    timeout: timeoutOf(options),
    consent,
    verbatim: options.verbatim,
    compose() {
      if (consent && typeof text !== "string") recordInstruction(execution.journal, key, text.write);
      return compose(key, text, { buttons: choicesOf(schema, execution.context.phrases), ...options });
    },
  };
}

/** Makes the question of `ask`, or of a form's field. It refuses arguments that are wrong, with the fix. */
export function makeQuestion(
  asker: Asker,
  name: string,
  text: Text,
  schema: z.ZodType,
  options: AskOptions,
): Question {
  checkStepText(name, text);
  checkOptions(`The step ${quote(name)}`, options, ASK_OPTIONS);
  return questionFor(asker, name, text, schema, options, takesYesOrNo(schema) ? "confirm" : undefined);
}

/** Makes the question that asks the session's own person to approve a skill or a tool. */
export const approvalQuestion = (asker: Asker, text: string, timeout: Duration): Question =>
  questionFor(asker, "approval", text, z.boolean(), { timeout }, "approval");
