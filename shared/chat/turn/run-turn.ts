import { lineOf } from "../state/line.ts";
import { askAgain, type SessionInput } from "../state/state.ts";
import { CorrectionRefused } from "../steps/questions.ts";
import type { TurnSetup } from "../steps/turn-context.ts";
import { TurnContext } from "../steps/turn-context.ts";
import { applyInput } from "./apply-input.ts";
import { driveRuns, returnToQuestion } from "./drive-runs.ts";

const MAX_WARM = 64;

/** Applies one input to a session, and runs its flows to their next wait. If it throws, the input changed nothing more. */
export async function runTurn(setup: TurnSetup, input: SessionInput): Promise<void> {
  const context = new TurnContext(setup);
  takeWarm(setup, context);
  try {
    const ending = setup.state.applied === setup.id ? undefined : await applyInput(context, input);
    context.save(ending ?? (await driveRuns(context)));
    keepWarm(setup, context);
  } catch (error) {
    // A caller gets the error. A person, whose message a rule took as a correction, gets an answer.
    if (!(error instanceof CorrectionRefused) || context.saved || context.turn().text === null) throw error;
    refuse(new TurnContext(setup), error);
  }
}

/** They are taken out, so that an execution which this turn leaves half-way is never used again. */
function takeWarm({ warm }: TurnSetup, context: TurnContext): void {
  for (const { id, revision } of context.runs) {
    const kept = warm.get(id);
    warm.delete(id);
    if (kept?.revision === revision) context.executions.set(id, kept.execution);
  }
}

function keepWarm({ warm }: TurnSetup, context: TurnContext): void {
  for (const { id, revision } of context.runs) {
    const execution = context.executions.get(id);
    if (execution) warm.set(id, { revision, execution });
  }
  for (const oldest of [...warm.keys()].slice(0, -MAX_WARM)) warm.delete(oldest);
}

/** Tells a person why their correction was not made, and asks the open question again. */
function refuse(context: TurnContext, { reason }: CorrectionRefused): void {
  context.add(lineOf(reason ?? context.phrases.cannotCorrect));
  askAgain(context.top, { insist: true });
  returnToQuestion(context);
  context.save({});
}
