import { type AgentType, partOf } from "../define/agent-type.ts";
import { quote } from "../errors.ts";
import { REPLY } from "../flows/built-in.ts";
import { frozenJson } from "../json.ts";
import type { SessionInput, SkillUse } from "../sessions/state.ts";
import { inputFor } from "./run-skill.ts";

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
