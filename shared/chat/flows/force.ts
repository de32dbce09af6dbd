import { quote } from "../../base/errors.ts";
import { frozenJson } from "../../base/json.ts";
import { type AgentType, partOf } from "../../core/catalog/agent-type.ts";
import { inputFor } from "../skills/run-skill.ts";
import type { SessionInput, SkillUse } from "../state/state.ts";
import { REPLY } from "./built-in.ts";

/** Without an input, the model looks for one in the message. */
export function forcedUse(type: AgentType, name: string, given: unknown): SkillUse {
  const skill = partOf(type, "skill", type.skills, name);
  if (given === undefined) return { name, forced: true };
  const input = frozenJson(given, `The input of skill ${quote(name)}`);
  inputFor(skill, input);
  return { name, input, forced: true };
}

/** The input that forces a skill. The flow that writes any reply runs it. */
export const forcingInput = (type: AgentType, name: string, given: unknown): SessionInput => ({
  kind: "apply",
  name: REPLY.name,
  args: { skills: [forcedUse(type, name, given)] },
});
