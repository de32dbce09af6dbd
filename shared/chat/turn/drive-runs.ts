// The second half of a turn: the session's flows run until each waits, ends or fails.

import { failureOf } from "../../base/env.ts";
import type { Failure } from "../../base/errors.ts";
import { type ErrorCode, messageOf, quote, SystoleError } from "../../base/errors.ts";
import type { RunOutcome } from "../../runs/execution.ts";
import { storable } from "../../runs/execution.ts";
import type { Journal } from "../../runs/journal.ts";
import { BUILT_IN_FLOWS, executionOf } from "../flows/built-in.ts";
import { skillApprovedAt } from "../skills/run-skill.ts";
import { lineOf } from "../state/message.ts";
import { askedLine } from "../state/shown.ts";
import { askAgain, type FlowRun, questionOf, type SessionState } from "../state/state.ts";
import { checkpointAt, Unresumable } from "../steps/frame.ts";
import { CorrectionRefused } from "../steps/questions.ts";
import type { Ending } from "../steps/session-store.ts";
import { type DeclaredWait, type FlowExecution, TurnContext, type TurnSetup } from "../steps/turn-context.ts";

/** A step that fails this many turns in a row ends its flow. */
const MAX_FAILURES = 3;
/** An outage is not the flow's fault, and passes. */
const OUTAGES: readonly ErrorCode[] = ["model_failed", "model_timeout", "overloaded", "unavailable"];

/** Runs the top flow, and any other that has begun or has a signal. */
export async function driveRuns(context: TurnContext): Promise<Ending> {
  const driven = new Set<FlowRun>();
  let ending: Ending = {};
  let run = context.top;
  while (run && !ending.deadLetter) {
    driven.add(run);
    context.moveToTop(run);
    ending = { ...(await advance(context, run)), ...ending };
    run = context.runs.findLast(
      (other) => !driven.has(other) && ((other.busy && other.failures === 0) || context.hasMail(other)),
    );
  }
  // A person whose turn has failed tries it again with their next message.
  if (!ending.failure || context.turn().text === null) returnToQuestion(context);
  return ending;
}

/** Puts the latest flow that has a question on top. It asks again if anything has been said since. */
export function returnToQuestion(context: TurnContext): void {
  const latest = context.runs.findLast(questionOf);
  const { consent, again } = questionOf(latest) ?? {};
  // An approval that the person has passed over stays open, and gives way to a question that was asked before it.
  const givesWay = consent === "approval" && !again && !context.endsInQuestion;
  const run = (givesWay && context.runs.findLast((other) => questionOf(other)?.again)) || latest;
  const question = questionOf(run);
  if (!run || !question?.line) return;
  context.moveToTop(run);
  if (question.again) context.add(askedLine(run.id, question));
  question.again = undefined;
}

async function advance(context: TurnContext, run: FlowRun): Promise<Ending> {
  const journal = context.journalOf(run);
  const warm = context.executions.get(run.id);
  // A run that is still in memory has seen no deploy.
  const approval = warm ? undefined : openApproval(context.state, run, journal);
  if (approval && (await wouldMiss(context, run, approval.key)))
    return fail(context, run, new SkillGone(approval.skill), undefined);
  const execution = warm ?? executionOf(run, journal, context);
  const cameToApproval = approval && execution.watch(approval.key);
  context.executions.delete(run.id);
  run.busy = true;
  const outcome = await execution.advance(context);
  run.location = checkpointAt(journal, "")?.location;
  if (!approval || cameToApproval?.() || !hasMovedOn(outcome, journal))
    return endAt(context, run, execution, outcome);
  context.add(lineOf(context.phrases.approvedSkillGone));
  const failure = failureOf(context.env, new SkillGone(approval.skill));
  return {
    deadLetter: { failure, input: { kind: "resume", repeat: false } },
    ...endAt(context, run, execution, outcome),
  };
}

/** Leaves a run where it has come to rest: waiting, failed or finished. */
function endAt(
  context: TurnContext,
  run: FlowRun,
  execution: FlowExecution,
  outcome: RunOutcome<DeclaredWait>,
): Ending {
  if ("waits" in outcome) {
    suspendRun(context, run, outcome.waits);
    context.executions.set(run.id, execution);
    return {};
  }
  if ("error" in outcome) return fail(context, run, outcome.error, outcome.step);
  try {
    const result = storable(outcome.value ?? null);
    context.dropRun();
    return { result, flow: run.flow };
  } catch (error) {
    const detail = `The result of flow ${quote(run.flow)} cannot be stored: ${messageOf(error)}`;
    return fail(context, run, new SystoleError("invalid", detail), undefined);
  }
}

/** Of several questions at once only one is asked, so that no answer can go to the wrong one. */
function suspendRun(context: TurnContext, run: FlowRun, waiting: readonly DeclaredWait[]): void {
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
        timeout === undefined ? undefined : (before.get(wait.key)?.due ?? context.clock.now() + timeout);
      return { ...wait, due, ...(stands && wait.key === asked.key && { line: asked.line }) };
    });
  [run.busy, run.failures] = [false, 0];
  if (!question?.line || stands) return;
  const { key, reason } = question;
  const line = askedLine(run.id, question);
  context.journalOf(run).remove(key);
  context.add(reason ? { ...line, text: `${reason} ${line.text}` } : line);
}

function fail(context: TurnContext, run: FlowRun, error: unknown, step: string | undefined): Ending {
  if (error instanceof CorrectionRefused) throw error;
  const failure = failureOf(context.env, error, "step_failed");
  run.failures = OUTAGES.includes(failure.code) ? Math.max(1, run.failures) : run.failures + 1;
  if (step !== undefined && !BUILT_IN_FLOWS.has(run.flow) && run.failures < MAX_FAILURES) {
    // The conversation is kept. The next message, or a retry, runs the failed step again.
    context.journalOf(run).remove(step);
    return { failure, deadLetter: { failure, input: { kind: "resume", repeat: false } } };
  }
  const deadLetter =
    error instanceof Unresumable
      ? deadLetterWithRun(run, context.journalOf(run), failure)
      : ({ failure, input: { kind: "apply", name: run.flow, args: run.args } } as const);
  context.dropRun();
  if (BUILT_IN_FLOWS.has(run.flow) && !(error instanceof Unresumable)) return { failure, deadLetter };
  context.report(error);
  context.add(lineOf(error instanceof SkillGone ? context.phrases.approvedSkillGone : context.phrases.lost));
  askAgain(context.top);
  return { result: null, deadLetter };
}

/** The dead letter of a run that the deployed code has no place for. It holds the whole run, answers and all. */
function deadLetterWithRun(run: FlowRun, journal: Journal, failure: Failure): Ending["deadLetter"] {
  const detail = `${failure.detail.replace(/\.?$/, ".")} The conversation is kept here: retry this once the code can take it.`;
  return { failure: { ...failure, detail }, input: { kind: "revive", run, journal: journal.toRecord() } };
}

// A deploy can rename or remove a skill while its approval is open. The yes must not then vanish in silence.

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
  state: SessionState,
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
async function wouldMiss(context: TurnContext, run: FlowRun, key: string): Promise<boolean> {
  if (!BUILT_IN_FLOWS.has(run.flow) || context.type.definition.chains?.length) return false;
  const outcome = await replayDry(context.setup, run);
  return !("waits" in outcome && outcome.waits.some((wait) => wait.key === key));
}

/** Whether a run has gone on past the place of an approval that it never came to. */
export const hasMovedOn = (outcome: RunOutcome<DeclaredWait>, journal: Journal): boolean =>
  "value" in outcome ||
  ("waits" in outcome && outcome.waits.some(({ key }) => skillApprovedAt(key, journal) !== undefined));

/** Replays a stored run on the present code, and gives where that rests. No step runs, and nothing is saved. */
export function replayDry(
  setup: TurnSetup,
  run: FlowRun,
  journal?: Journal,
  wouldRun: TurnSetup["wouldRun"] = () => {},
): Promise<RunOutcome<DeclaredWait>> {
  const context = new TurnContext({ ...setup, wouldRun });
  return executionOf(run, journal ?? context.journalOf(run), context).advance(context);
}
