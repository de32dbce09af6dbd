import { quote, SystoleError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { type AgentType, partOf } from "../../core/catalog/agent-type.ts";
import { argsFor } from "../flows/start-run.ts";

export function checkText(text: string, mayBeEmpty: boolean): string {
  const limit = LIMITS.messageCharacters;
  // A character outside the basic plane takes two units of `length`.
  if (text.length > 2 * limit || (text.length > limit && [...text].length > limit)) {
    throw new SystoleError(
      "too_large",
      `The text is over the limit of ${limit} characters. Send it in parts.`,
    );
  }
  if (!mayBeEmpty && text.trim() === "") {
    throw new SystoleError("invalid", "The text is empty. Write a message.", {
      issues: [{ path: "text", message: "It is empty" }],
    });
  }
  return text.toWellFormed();
}

/** An empty message lets a root flow speak first. A model has nothing to answer in one. */
export function checkMessage(
  { definition: { root } }: AgentType,
  { text, args }: { text: string; args?: unknown },
): { text: string } {
  if (args !== undefined && !root?.args)
    throw new SystoleError("invalid", "This agent has no root flow that takes args. Leave them out.");
  if (args !== undefined && root) argsFor(root, args);
  return { text: checkText(text, root !== undefined) };
}

export function checkApplied(type: AgentType, name: string, args: unknown): void {
  const part = partOf(type, "flow or external function", type.callables, name);
  if (args !== undefined && !part.args)
    throw new SystoleError("invalid", `The flow ${quote(name)} takes no args. Leave them out.`);
  argsFor(part, args);
}
