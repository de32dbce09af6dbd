// The first half of a turn: an input is filed in the session's runs. No flow's code runs here.

import { partOf } from "../define/agent-type.ts";
import { storedFlow } from "../define/renamed-parts.ts";
import { BUILT_IN_FLOWS } from "../flows/built-in.ts";
import { correctAnswer } from "../flows/correct.ts";
import { type Answer, CorrectionRefused } from "../flows/questions.ts";
import { callExternal } from "./call-external.ts";
import { applyMessage } from "./hear-message.ts";
import { settle, startRun } from "./run-stack.ts";
import { askAgain, nextTimeout, type SessionInput } from "./state.ts";
import type { TurnStage } from "./turn-stage.ts";
import type { Ending, Venue } from "./venue.ts";

/** Gives an ending if the input needs no flow to run. */
export async function applyInput(
  venue: Venue,
  stage: TurnStage,
  input: SessionInput,
): Promise<Ending | undefined> {
  const { type, clock } = venue;
  const { runs } = stage;
  switch (input.kind) {
    case "message":
      return applyMessage(venue, stage, input);
    case "apply": {
      const part =
        BUILT_IN_FLOWS.get(input.name) ??
        storedFlow(type, input.name) ??
        partOf(type, "flow or external function", type.callables, input.name);
      return part.kind === "flow"
        ? startRun(venue, stage, part, input.args)
        : callExternal(stage, part, input.args);
    }
    case "correct":
      return correct(stage, input.name, input.value);
    case "resolve": {
      const run = runs.find(({ id }) => id === input.run);
      const wait = run?.waits.find(({ key }) => key === input.key);
      // A decision on an earlier wording is none on this one, whose own request is open.
      if (!run || !wait || (input.asked ?? wait.line?.text) !== wait.line?.text) return {};
      // Another person has now acted on what came before, so no correction may reach back past this.
      return settle(stage, run, wait, {
        kind: "effect",
        value: input.value,
        received: true,
        asked: input.asked,
      });
    }
    case "revive":
      askAgain(stage.top);
      stage.revive(input.run, input.journal);
      return undefined;
    case "timeout": {
      const wait = nextTimeout({ runs });
      const run = runs.find(({ waits }) => wait && waits.includes(wait));
      if (!run || !wait || (wait.due as number) > clock.now()) return {};
      const timedOut: Answer = { timedOut: true };
      return settle(
        stage,
        run,
        wait,
        wait.kind === "question" ? { kind: "answer", value: timedOut } : { kind: "value", value: null },
      );
    }
    case "resume": {
      if (input.repeat) askAgain(stage.top, { insist: true });
      const run = runs.find((run) => stage.hasMail(run)) ?? runs.findLast(({ busy }) => busy);
      if (run) stage.lift(run);
      return undefined;
    }
  }
}

function correct(stage: TurnStage, name: string, value: unknown): undefined {
  const run = stage.top;
  if (!run)
    throw new CorrectionRefused(
      "conflict",
      "No flow is under way in this session, so there is nothing to correct.",
    );
  const journal = stage.journalOf(run);
  correctAnswer(run, journal, name, value);
  stage.executions.delete(run.id);
  stage.tentative = () =>
    journal.all().some(({ kind, value }) => kind === "answer" && (value as Answer).correction);
  run.busy = true;
  askAgain(run, { insist: true });
}
