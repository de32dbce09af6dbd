// The two ways in which an input moves a session's stack of runs.

import { SystoleError } from "../../base/errors.ts";
import type { Flow } from "../../define/flow-parts.ts";
import type { JournalEntry } from "../../runs/journal.ts";
import { FlushLevel } from "../../runs/journal.ts";
import { argsFor } from "../flows/start-run.ts";
import type { FlowRun, Wait } from "../state/state.ts";
import { askAgain, questionOf } from "../state/state.ts";
import type { Answer } from "../steps/questions.ts";
import type { TurnContext } from "../steps/turn-context.ts";

const MAX_RUNS = 8;

/** Ends a wait with what it came to, and puts its run on top. */
export function endWait(
  context: TurnContext,
  run: FlowRun,
  wait: Wait,
  entry: Omit<JournalEntry, "order">,
): undefined {
  context.lift(run);
  context.journalOf(run).put(wait.key, entry, FlushLevel.choice);
  run.waits = run.waits.filter((other) => other !== wait);
  run.busy = true;
}

/** Times the oldest open approval of a skill out, so that unanswered ones never lock a person out. */
function expireApproval(context: TurnContext): boolean {
  const run = context.runs.find((run) => questionOf(run)?.consent === "approval");
  const timedOut: Answer = { timedOut: true };
  if (run) endWait(context, run, questionOf(run) as Wait, { kind: "answer", value: timedOut });
  return run !== undefined;
}

export function startRun(context: TurnContext, flow: Flow, args: unknown): undefined {
  const { runs } = context;
  if (runs.length >= MAX_RUNS && !expireApproval(context)) {
    throw new SystoleError(
      "conflict",
      `${MAX_RUNS} flows are open in this session already. Finish or cancel them first.`,
    );
  }
  argsFor(flow, args);
  const { id } = context;
  const { text } = context.turn();
  if (text !== null) askAgain(context.top);
  runs.push({
    id: runs.some((run) => run.id === id) ? `${id}-aside` : id,
    flow: flow.name,
    args,
    message: text,
    waits: [],
    busy: true,
    failures: 0,
    revision: 0,
  });
}
