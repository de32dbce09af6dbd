// Runs the body of a chain, which is a skill or a runner that combines several.

import { quote, SystoleError } from "../../base/errors.ts";
import { tryParse } from "../../base/validate.ts";
import type { Runner } from "../../define/chain.ts";
import { type ChainMessage, isSkill, type Skill } from "../../define/skill.ts";
import { runSkill } from "../skills/run-skill.ts";
import type { Node } from "./node.ts";

/** What a chain has been asked, and how far it has come. */
export interface Progress {
  readonly message: string;
  readonly iteration: number;
  readonly instructions: string | undefined;
  readonly messages: readonly ChainMessage[];
  readonly input?: unknown;
}

/**
 * Finds a skill's input. It takes the first of these that fits: what a runner passes, the last skill's data, no
 * input, or what the model finds in the request.
 */
async function inputOf(node: Node, { name, options }: Skill, progress: Progress): Promise<unknown> {
  const { input: schema, description } = options;
  if (!schema) return undefined;
  if (progress.input !== undefined) return progress.input;
  for (const candidate of [progress.messages.at(-1)?.data, undefined])
    if (tryParse(schema, candidate).success) return candidate;
  const { message, instructions, messages } = progress;
  const known = JSON.stringify({ skill: name, description, request: message, instructions, found: messages });
  const input = await node.position.extractInput(
    "input",
    `Give the input for this skill, or null if the request does not state it. ${known}`,
    schema.nullable(),
  );
  if (input !== null) return input;
  throw new SystoleError("invalid", `The request does not give the input of skill ${quote(name)}.`);
}

async function runSkillIn(node: Node, skill: Skill, progress: Progress): Promise<ChainMessage[]> {
  const input = await inputOf(node, skill, progress);
  const draft = progress.messages.at(-1)?.text ?? "";
  const { output, skillData: data } = await runSkill(node.position, skill, { ...progress, input, draft });
  if (output !== undefined || data !== undefined)
    node.messages = [{ source: skill.name, text: output ?? draft, ...(data !== undefined && { data }) }];
  return node.messages;
}

/** Runs a runner or a skill as a child of a node, and gives the messages that it adds. */
export function runRunner(
  parent: Node,
  segment: string,
  runner: Runner | Skill,
  progress: Progress,
): Promise<ChainMessage[]> {
  if (isSkill(runner)) return parent.add(segment, runner).watch((node) => runSkillIn(node, runner, progress));
  const { message, iteration, instructions, messages } = progress;
  return parent.add(segment, { type: runner.type }).watch((node) =>
    runner.run({
      ...node.context(message, iteration),
      instructions,
      messages,
      child: (name, child, options = {}) =>
        runRunner(node, name, child, {
          ...progress,
          messages: options.messages ?? messages,
          input: options.input ?? progress.input,
        }),
    }),
  );
}
