// The second half of a turn: the session's flows run until each waits, ends or fails.

import { failureOf } from "../env.ts";
import type { Failure } from "../errors.ts";
import { type ErrorCode, messageOf, quote, SystoleError } from "../errors.ts";
import { BUILT_IN_FLOWS } from "../flows/built-in.ts";
import type { FlowExecution, Waiting } from "../flows/flow-stage.ts";
import { checkpointAt, Unresumable } from "../flows/frame.ts";
import { lineOf } from "../flows/line.ts";
import { CorrectionRefused } from "../flows/questions.ts";
import { executionOf } from "../flows/start-run.ts";
import { askedLine } from "../questions/identity.ts";
import type { Rest } from "../runs/execution.ts";
import { storable } from "../runs/execution.ts";
import type { Journal } from "../runs/journal.ts";
import { hasMovedOn, openApproval, SkillGone, wouldMiss } from "./lost-approval.ts";
import { askAgain, type FlowRun, questionOf } from "./state.ts";
import type { TurnStage } from "./turn-stage.ts";
import type { Ending, Venue } from "./venue.ts";

/** A step that fails this many turns in a row ends its flow. */
const MOST_FAILURES = 3;
/** An outage is not the flow's fault, and passes. */
const OUTAGES: readonly ErrorCode[] = ["model_failed", "model_timeout", "overloaded", "unavailable"];

/** Runs the top flow, and any other that has begun or has a signal. */
export async function driveRuns(venue: Venue, stage: TurnStage): Promise<Ending> {
  const driven = new Set<FlowRun>();
  let ending: Ending = {};
  let run = stage.top;
  while (run && !ending.letter) {
    driven.add(run);
    stage.lift(run);
    ending = { ...(await advance(venue, stage, run)), ...ending };
    run = stage.runs.findLast(
      (other) => !driven.has(other) && ((other.busy && other.failures === 0) || stage.hasMail(other)),
    );
  }
  // A person whose turn has failed tries it again with their next message.
  if (!ending.failure || venue.turn().text === null) returnToQuestion(stage);
  return ending;
}

/** Puts the latest flow that has a question on top. It asks again if anything has been said since. */
export function returnToQuestion(stage: TurnStage): void {
  const latest = stage.runs.findLast(questionOf);
  const { consent, again } = questionOf(latest) ?? {};
  // An approval that the person has passed over stays open, and gives way to a question that was asked before it.
  const givesWay = consent === "approval" && !again && !stage.endsInQuestion;
  const run = (givesWay && stage.runs.findLast((other) => questionOf(other)?.again)) || latest;
  const question = questionOf(run);
  if (!run || !question?.line) return;
  stage.lift(run);
  if (question.again) stage.add(askedLine(run.id, question));
  question.again = undefined;
}

async function advance(venue: Venue, stage: TurnStage, run: FlowRun): Promise<Ending> {
  const journal = stage.journalOf(run);
  const warm = stage.executions.get(run.id);
  // A run that is still in memory has seen no deploy.
  const approval = warm ? undefined : openApproval(venue, run, journal);
  if (approval && (await wouldMiss(venue, run, approval.key)))
    return fail(venue, stage, run, new SkillGone(approval.skill), undefined);
  const execution = warm ?? executionOf(venue.type, run, journal, stage);
  const cameToApproval = approval && execution.watch(approval.key);
  stage.executions.delete(run.id);
  run.busy = true;
  const rest = await execution.advance(stage);
  run.location = checkpointAt(journal, "")?.location;
  if (!approval || cameToApproval?.() || !hasMovedOn(rest, journal))
    return endAt(venue, stage, run, execution, rest);
  stage.add(lineOf(stage.phrases.approvedSkillGone));
  const failure = failureOf(stage.env, new SkillGone(approval.skill));
  return {
    letter: { failure, input: { kind: "resume", repeat: false } },
    ...endAt(venue, stage, run, execution, rest),
  };
}

/** Leaves a run where it has come to rest: waiting, failed or finished. */
function endAt(
  venue: Venue,
  stage: TurnStage,
  run: FlowRun,
  execution: FlowExecution,
  rest: Rest<Waiting>,
): Ending {
  if ("waits" in rest) {
    putToRest(stage, run, rest.waits);
    stage.executions.set(run.id, execution);
    return {};
  }
  if ("error" in rest) return fail(venue, stage, run, rest.error, rest.step);
  try {
    const result = storable(rest.value ?? null);
    stage.dropRun();
    return { result, flow: run.flow };
  } catch (error) {
    const detail = `The result of flow ${quote(run.flow)} cannot be stored: ${messageOf(error)}`;
    return fail(venue, stage, run, new SystoleError("invalid", detail), undefined);
  }
}

/** Of several questions at once only one is asked, so that no answer can go to the wrong one. */
function putToRest(stage: TurnStage, run: FlowRun, waiting: readonly Waiting[]): void {
  const before = new Map(run.waits.map((wait) => [wait.key, wait]));
  const questions = waiting.filter(({ kind }) => kind === "question");
  const question =
    questions.find(({ key }) => before.has(key)) ?? questions.find(({ reason }) => reason) ?? questions[0];
  const asked = question && before.get(question.key);
  // A yes must fit the wording that the code has now. Any other question stays as it was shown.
  const isReworded = question?.consent !== undefined && asked?.line?.text !== question.line?.text;
  const stands = asked !== undefined && !asked.again && !isReworded;
  run.waits = waiting
    .filter((wait) => wait.kind !== "question" || wait === question)
    .map(({ timeout, reason, ...wait }) => {
      const due =
        timeout === undefined ? undefined : (before.get(wait.key)?.due ?? stage.clock.now() + timeout);
      return { ...wait, due, ...(stands && wait.key === asked.key && { line: asked.line }) };
    });
  [run.busy, run.failures] = [false, 0];
  if (!question?.line || stands) return;
  const { key, reason } = question;
  const line = askedLine(run.id, question);
  stage.journalOf(run).remove(key);
  stage.add(reason ? { ...line, text: `${reason} ${line.text}` } : line);
}

function fail(
  venue: Venue,
  stage: TurnStage,
  run: FlowRun,
  error: unknown,
  step: string | undefined,
): Ending {
  if (error instanceof CorrectionRefused) throw error;
  const failure = failureOf(stage.env, error, "step_failed");
  run.failures = OUTAGES.includes(failure.code) ? Math.max(1, run.failures) : run.failures + 1;
  if (step !== undefined && !BUILT_IN_FLOWS.has(run.flow) && run.failures < MOST_FAILURES) {
    // The conversation is kept. The next message, or a retry, runs the failed step again.
    stage.journalOf(run).remove(step);
    return { failure, letter: { failure, input: { kind: "resume", repeat: false } } };
  }
  const letter =
    error instanceof Unresumable
      ? keep(run, stage.journalOf(run), failure)
      : ({ failure, input: { kind: "apply", name: run.flow, args: run.args } } as const);
  stage.dropRun();
  if (BUILT_IN_FLOWS.has(run.flow) && !(error instanceof Unresumable)) return { failure, letter };
  venue.report(error);
  stage.add(lineOf(error instanceof SkillGone ? stage.phrases.approvedSkillGone : stage.phrases.lost));
  askAgain(stage.top);
  return { result: null, letter };
}

/** The dead letter of a run that the deployed code has no place for. It holds the whole run, answers and all. */
function keep(run: FlowRun, journal: Journal, failure: Failure): Ending["letter"] {
  const detail = `${failure.detail.replace(/\.?$/, ".")} The conversation is kept here: retry this once the code can take it.`;
  return { failure: { ...failure, detail }, input: { kind: "revive", run, journal: journal.toRecord() } };
}
