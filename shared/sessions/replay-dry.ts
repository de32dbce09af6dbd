import type { Waiting } from "../flows/flow-stage.ts";
import { executionOf } from "../flows/start-run.ts";
import type { Rest } from "../runs/execution.ts";
import type { Journal } from "../runs/journal.ts";
import type { FlowRun } from "./state.ts";
import { TurnStage } from "./turn-stage.ts";
import type { Venue } from "./venue.ts";

/** Replays a stored run on the present code, and gives where that rests. No step runs, and nothing is saved. */
export function replayDry(
  venue: Venue,
  run: FlowRun,
  journal?: Journal,
  wouldRun: Venue["wouldRun"] = () => {},
): Promise<Rest<Waiting>> {
  const stage = new TurnStage({ ...venue, wouldRun, commit() {} });
  return executionOf(venue.type, run, journal ?? stage.journalOf(run), stage).advance(stage);
}
