// A deploy can rename or remove a skill while its approval is open. The yes must not then vanish in silence.

import { quote } from "../errors.ts";
import { BUILT_IN_FLOWS } from "../flows/built-in.ts";
import type { Waiting } from "../flows/flow-stage.ts";
import { Unresumable } from "../flows/frame.ts";
import type { Rest } from "../runs/execution.ts";
import type { Journal } from "../runs/journal.ts";
import { skillApprovedAt } from "../skills/run-skill.ts";
import { replayDry } from "./replay-dry.ts";
import type { FlowRun } from "./state.ts";
import type { Venue } from "./venue.ts";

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
  { state }: Venue,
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
export async function wouldMiss(venue: Venue, run: FlowRun, key: string): Promise<boolean> {
  if (!BUILT_IN_FLOWS.has(run.flow) || venue.type.definition.chains?.length) return false;
  const rest = await replayDry(venue, run);
  return !("waits" in rest && rest.waits.some((wait) => wait.key === key));
}

/** Whether a run has gone on past the place of an approval that it never came to. */
export const hasMovedOn = (rest: Rest<Waiting>, journal: Journal): boolean =>
  "value" in rest ||
  ("waits" in rest && rest.waits.some(({ key }) => skillApprovedAt(key, journal) !== undefined));
