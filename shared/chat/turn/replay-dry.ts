import type { Rest } from "../../runs/execution.ts";
import type { Journal } from "../../runs/journal.ts";
import { executionOf } from "../flows/built-in.ts";
import type { FlowRun } from "../state/state.ts";
import type { DeclaredWait, TurnSetup } from "../steps/turn-context.ts";
import { TurnContext } from "../steps/turn-context.ts";

/** Replays a stored run on the present code, and gives where that rests. No step runs, and nothing is saved. */
export function replayDry(
  setup: TurnSetup,
  run: FlowRun,
  journal?: Journal,
  wouldRun: TurnSetup["wouldRun"] = () => {},
): Promise<Rest<DeclaredWait>> {
  const context = new TurnContext({ ...setup, wouldRun });
  return executionOf(setup.type, run, journal ?? context.journalOf(run), context).advance(context);
}
