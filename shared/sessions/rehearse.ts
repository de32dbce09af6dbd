import { failureOf } from "../env.ts";
import { quote } from "../errors.ts";
import type { Waiting } from "../flows/flow-stage.ts";
import { executionOf } from "../flows/start-run.ts";
import type { Rest } from "../runs/execution.ts";
import { stepNameIn } from "../runs/scope.ts";
import type { FlowRun } from "./state.ts";
import { TurnStage } from "./turn-stage.ts";
import type { Venue } from "./venue.ts";

/** One way in which a stored session would not go on as it was. */
export interface SessionChange {
  flow: string;
  /** `lost`: the flow cannot go on, and the person will be told. The others are safe, but noticeable. */
  change: "lost" | "ends" | "runs" | "asks" | "skips";
  step: string | null;
  detail: string;
}

type Finding = Omit<SessionChange, "flow">;

function compareWaits({ waits: stored }: FlowRun, waiting: readonly Waiting[]): Finding[] {
  const stillAsked = waiting.some(
    ({ kind, key }) => kind === "question" && stored.some((wait) => wait.key === key),
  );
  const added = waiting.filter(
    ({ kind, key, reason }) =>
      reason || (!stored.some((wait) => wait.key === key) && !(kind === "question" && stillAsked)),
  );
  const dropped =
    added.length > 0 ? [] : stored.filter(({ key }) => !waiting.some((wait) => wait.key === key));
  const finding = (change: Finding["change"], key: string, detail: (name: string) => string): Finding => ({
    change,
    step: stepNameIn(key),
    detail: detail(quote(stepNameIn(key))),
  });
  const reworded = waiting.filter(({ key, consent, approver, line }) =>
    stored.some((wait) => wait.key === key && (consent ?? approver) && wait.line?.text !== line?.text),
  );
  return [
    ...reworded.map(({ key }) =>
      finding("asks", key, (name) => `It would ask ${name} again, since its wording has changed.`),
    ),
    ...added.map(({ key, reason }) =>
      finding("asks", key, (name) =>
        reason ? `It would ask ${name} again. ${reason}` : `It would wait at ${name}, where it has not been.`,
      ),
    ),
    ...dropped.map(({ key }) => finding("skips", key, (name) => `It would no longer wait at ${name}.`)),
  ];
}

/** Replays a stored run on the present code. It gives where that rests, and the steps that it would have run. */
export async function replayDry(
  venue: Venue,
  run: FlowRun,
): Promise<{ rest: Rest<Waiting>; steps: string[] }> {
  const steps: string[] = [];
  const stage = new TurnStage({ ...venue, wouldRun: (key) => steps.push(stepNameIn(key)), commit() {} });
  return { rest: await executionOf(venue.type, run, stage.journalOf(run), stage).advance(stage), steps };
}

async function rehearseRun(venue: Venue, run: FlowRun): Promise<Finding[]> {
  const { rest, steps } = await replayDry(venue, run);
  if ("error" in rest)
    return [{ change: "lost", step: null, detail: failureOf(venue.env, rest.error).detail }];
  // A run that was saved in the middle of a turn has work ahead of it under any code.
  if (run.busy) return [];
  if ("value" in rest)
    return [{ change: "ends", step: null, detail: "It would end, and not wait where it does." }];
  if (steps.length === 0) return compareWaits(run, rest.waits);
  return steps.map((step) => ({
    change: "runs",
    step,
    detail: `It would run ${quote(step)}, which it has not.`,
  }));
}

/** Replays each of a session's runs on the present code. No step runs, and nothing is saved. */
export async function rehearse(venue: Venue): Promise<SessionChange[]> {
  const changes: SessionChange[] = [];
  for (const run of venue.state.runs) {
    for (const finding of await rehearseRun(venue, run)) changes.push({ flow: run.flow, ...finding });
  }
  return changes;
}
