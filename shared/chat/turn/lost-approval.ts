// A deploy can rename or remove a skill while its approval is open. The yes must not then vanish in silence.

import { quote } from "../../base/errors.ts";
import type { Rest } from "../../runs/execution.ts";
import type { Journal } from "../../runs/journal.ts";
import { BUILT_IN_FLOWS } from "../flows/built-in.ts";
import { skillApprovedAt } from "../skills/run-skill.ts";
import type { FlowRun } from "../state/state.ts";
import { Unresumable } from "../steps/frame.ts";
import type { DeclaredWait, TurnContext, TurnSetup } from "../steps/turn-context.ts";
import { replayDry } from "./replay-dry.ts";

/** The skill that a run was waiting to have approved is no longer where it was. */
export class SkillGone extends Unresumable {
  constructor(name: string) {
    super(
      `The skill ${quote(name)} was renamed or removed while its approval was open, and has not run. ` +
        `Deploy it again, or give its successor formerly: ${quote(name)}.`,
    );
  }
}

/** The approval that a run was waiting on when this turn began. */
export function openApproval(
  { state }: TurnSetup,
  run: FlowRun,
  journal: Journal,
): { key: string; skill: string } | undefined {
  for (const { key } of state.runs.find(({ id }) => id === run.id)?.waits ?? []) {
    const skill = skillApprovedAt(key, journal);
    if (skill !== undefined) return { key, skill };
  }
  return undefined;
}

/**
 * Whether a reply's replay would miss its approval, and go to the model instead. In an app's own flow or chain
 * a new step may rightly come first, so that can only be told afterwards.
 */
export async function wouldMiss(context: TurnContext, run: FlowRun, key: string): Promise<boolean> {
  if (!BUILT_IN_FLOWS.has(run.flow) || context.type.definition.chains?.length) return false;
  const rest = await replayDry(context.setup, run);
  return !("waits" in rest && rest.waits.some((wait) => wait.key === key));
}

/** Whether a run has gone on past the place of an approval that it never came to. */
export const hasMovedOn = (rest: Rest<DeclaredWait>, journal: Journal): boolean =>
  "value" in rest ||
  ("waits" in rest && rest.waits.some(({ key }) => skillApprovedAt(key, journal) !== undefined));
