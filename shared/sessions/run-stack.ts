// The two ways in which an input moves a session's stack of runs.

import type { Flow } from "../define/flow-parts.ts";
import { SystoleError } from "../errors.ts";
import type { Answer } from "../flows/questions.ts";
import { argsFor } from "../flows/start-run.ts";
import type { Entry } from "../runs/journal.ts";
import { Loss } from "../runs/journal.ts";
import type { FlowRun, Wait } from "./state.ts";
import { askAgain, questionOf } from "./state.ts";
import type { TurnStage } from "./turn-stage.ts";
import type { Venue } from "./venue.ts";

const MOST_RUNS = 8;

/** Ends a wait with what it came to, and puts its run on top. */
export function settle(stage: TurnStage, run: FlowRun, wait: Wait, entry: Omit<Entry, "order">): undefined {
  stage.lift(run);
  stage.journalOf(run).put(wait.key, entry, Loss.choice);
  run.waits = run.waits.filter((other) => other !== wait);
  run.busy = true;
}

/** Times the oldest open approval of a skill out, so that unanswered ones never lock a person out. */
function expireApproval(stage: TurnStage): boolean {
  const run = stage.runs.find((run) => questionOf(run)?.consent === "approval");
  const timedOut: Answer = { timedOut: true };
  if (run) settle(stage, run, questionOf(run) as Wait, { kind: "answer", value: timedOut });
  return run !== undefined;
}

export function startRun(venue: Venue, stage: TurnStage, flow: Flow, args: unknown): undefined {
  const { runs } = stage;
  if (runs.length >= MOST_RUNS && !expireApproval(stage)) {
    throw new SystoleError(
      "conflict",
      `${MOST_RUNS} flows are open in this session already. Finish or cancel them first.`,
    );
  }
  argsFor(flow, args);
  const { id, turn } = venue;
  if (turn().text !== null) askAgain(stage.top);
  runs.push({
    id: runs.some((run) => run.id === id) ? `${id}-aside` : id,
    flow: flow.name,
    args,
    message: turn().text,
    waits: [],
    busy: true,
    failures: 0,
    revision: 0,
  });
}
