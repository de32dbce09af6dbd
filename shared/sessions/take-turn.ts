import { lineOf } from "../flows/line.ts";
import { CorrectionRefused } from "../flows/questions.ts";
import { applyInput } from "./apply-input.ts";
import { driveRuns, returnToQuestion } from "./drive-runs.ts";
import { askAgain, type SessionInput } from "./state.ts";
import { TurnStage } from "./turn-stage.ts";
import type { Venue } from "./venue.ts";

const MOST_WARM = 64;

/** Applies one input to a session, and runs its flows to their next wait. If it throws, the input changed nothing more. */
export async function takeTurn(venue: Venue, input: SessionInput): Promise<void> {
  const stage = new TurnStage(venue);
  takeWarm(venue, stage);
  try {
    const ending = venue.state.applied === venue.id ? undefined : await applyInput(venue, stage, input);
    stage.save(ending ?? (await driveRuns(venue, stage)));
    keepWarm(venue, stage);
  } catch (error) {
    // A caller gets the error. A person, whose message a rule took as a correction, gets an answer.
    if (!(error instanceof CorrectionRefused) || stage.saved || venue.turn().text === null) throw error;
    refuse(new TurnStage(venue), error);
  }
}

/** They are taken out, so that an execution which this turn leaves half-way is never used again. */
function takeWarm({ warm }: Venue, stage: TurnStage): void {
  for (const { id, revision } of stage.runs) {
    const kept = warm.get(id);
    warm.delete(id);
    if (kept?.revision === revision) stage.executions.set(id, kept.execution);
  }
}

function keepWarm({ warm }: Venue, stage: TurnStage): void {
  for (const { id, revision } of stage.runs) {
    const execution = stage.executions.get(id);
    if (execution) warm.set(id, { revision, execution });
  }
  for (const oldest of [...warm.keys()].slice(0, -MOST_WARM)) warm.delete(oldest);
}

/** Tells a person why their correction was not made, and asks the open question again. */
function refuse(stage: TurnStage, { reason }: CorrectionRefused): void {
  stage.add(lineOf(reason ?? stage.phrases.cannotCorrect));
  askAgain(stage.top, { insist: true });
  returnToQuestion(stage);
  stage.save({});
}
