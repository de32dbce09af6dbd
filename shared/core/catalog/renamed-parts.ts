// What is stored names a flow or a skill as the code did at the time, which a deploy may have changed since.

import type { Flow } from "../../define/flow-parts.ts";
import { flowGoesBy } from "../../define/flow-parts.ts";
import type { Skill } from "../../define/skill.ts";
import { skillGoesBy } from "../../define/skill.ts";
import type { AgentType } from "./agent-type.ts";
import { partOf } from "./agent-type.ts";

export const storedFlow = ({ flows }: AgentType, name: string): Flow | undefined =>
  flows.get(name) ?? flows.values().find((flow) => flowGoesBy(flow, name));

/** It throws a 404 that lists the type's skills if none goes by that name. */
export const storedSkill = (type: AgentType, name: string): Skill =>
  type.skills.get(name) ??
  type.skills.values().find((skill) => skillGoesBy(skill, name)) ??
  partOf(type, "skill", type.skills, name);
