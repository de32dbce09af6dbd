import { jsonSchema, type ModelMessage, type ToolResultPart, type ToolSet } from "ai";
import { z } from "zod";
import { messageOf, quote, SystoleError } from "../base/errors.ts";
import { asJson } from "../base/json.ts";
import { jsonSchemaOf } from "../base/json-schema.ts";
import { formerNames } from "../define/checks.ts";
import { checkTools, type Run, type ToolOptions } from "../define/run.ts";
import { isSkill, type Skill, type SkillOutput } from "../define/skill.ts";
import { shorten } from "../models/fit.ts";
import type { Generation, ModelRequest, ToolCall } from "../models/generate.ts";

const DEFAULT_ROUNDS = 5;
const MAX_RESULT_LENGTH = 8000;

type AskModel = (
  exchanges: readonly ModelMessage[],
  tools: Pick<ModelRequest, "tools" | "toolChoice">,
) => Promise<Pick<Generation, "text" | "toolCalls">>;

const shortened = (result: unknown = "done"): string =>
  shorten(typeof result === "string" ? result : JSON.stringify(asJson(result)), MAX_RESULT_LENGTH);

/** A tool may stream its progress. Its result is then the last value. */
async function lastOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (const value of result as AsyncIterable<unknown>) last = value;
  return last;
}

interface ToolLoop {
  run: Run;
  askModel: AskModel;
  callSkill(skill: Skill, input: unknown): Promise<SkillOutput>;
}

/** Whether a skill's input is wrapped as `{ input }`, which is needed because a tool's input must be an object. */
const isWrapped = ({ options }: Skill): boolean =>
  !options.input || jsonSchemaOf(options.input).type !== "object";

/**
 * Describes a skill as a tool. The SDK gets only a JSON schema, since the skill checks and transforms its own input.
 */
function declare(skill: Skill): object {
  const { description, input } = skill.options;
  const schema = isWrapped(skill) ? z.object(input ? { input } : {}) : (input as z.ZodType);
  return { description, inputSchema: jsonSchema(jsonSchemaOf(schema) as never) };
}

/** Runs one tool call. A failure is returned as its result, so that the model can try something else. */
async function resultOf(
  { run, callSkill }: ToolLoop,
  tools: ToolOptions["tools"],
  { id, name, input, problem }: ToolCall,
): Promise<ToolResultPart> {
  const part = { type: "tool-result", toolCallId: id, toolName: name } as const;
  try {
    const tool = Object.hasOwn(tools, name)
      ? tools[name]
      : Object.values(tools).find((other) => isSkill(other) && formerNames(other.options).includes(name));
    if (!problem && isSkill(tool)) {
      const { output, skillData } = await callSkill(tool, isWrapped(tool) ? Object(input).input : input);
      const value = shortened(skillData === undefined ? output : { output, data: skillData });
      return { ...part, output: { type: "text", value } };
    }
    const execute = tool?.execute;
    if (problem || !execute) throw new Error(problem ?? `The tool ${quote(name)} cannot be run.`);
    const value = await run.step(`tool ${name}`, async ({ key, signal }) => {
      const options = { toolCallId: key, messages: [], abortSignal: signal, context: undefined as never };
      return shortened(await lastOf(execute(input as never, options)));
    });
    return { ...part, output: { type: "text", value } };
  } catch (error) {
    return { ...part, output: { type: "error-text", value: shortened(messageOf(error)) } };
  }
}

/**
 * Lets the model call tools until it answers in text. The SDK's own loop is not used, since each model call and each
 * tool call has to be a journaled step.
 */
export async function useTools(
  { tools, maxRounds = DEFAULT_ROUNDS }: ToolOptions,
  loop: ToolLoop,
): Promise<string> {
  checkTools("useTools()", tools);
  const declared = Object.fromEntries(
    Object.entries(tools).map(([name, tool]) => [
      name,
      isSkill(tool) ? declare(tool) : { ...tool, execute: undefined },
    ]),
  ) as ToolSet;
  const exchanges: ModelMessage[] = [];
  for (let round = 0; ; round++) {
    const spent = round >= maxRounds;
    const { text, toolCalls } = await loop.askModel(exchanges, {
      tools: declared,
      toolChoice: spent ? "none" : "auto",
    });
    if (toolCalls.length === 0) return text;
    if (spent)
      throw new SystoleError(
        "model_failed",
        `The model still called tools after ${maxRounds} rounds. Raise maxRounds, or narrow the request.`,
      );
    const calls = toolCalls.map(
      ({ id, name, input }) => ({ type: "tool-call", toolCallId: id, toolName: name, input }) as const,
    );
    const results: ToolResultPart[] = [];
    for (const call of toolCalls) results.push(await resultOf(loop, tools, call));
    exchanges.push(
      { role: "assistant", content: text ? [{ type: "text", text }, ...calls] : calls },
      { role: "tool", content: results },
    );
  }
}
