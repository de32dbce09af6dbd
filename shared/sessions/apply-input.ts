// The first half of a turn: an input is filed in the session's runs. No flow's code runs here.
import { partOf } from "../define/agent-type.ts";
import type { Flow } from "../define/flow-parts.ts";
import { SystoleError } from "../errors.ts";
import { BUILT_IN_FLOWS, REPLY } from "../flows/built-in.ts";
import { correctAnswer } from "../flows/correct.ts";
import { lineOf } from "../flows/line.ts";
import { type Answer, CorrectionRefused } from "../flows/questions.ts";
import { argsFor } from "../flows/start-run.ts";
import { folded } from "../flows/words.ts";
import { type Entry, Loss } from "../runs/journal.ts";
import { detectSkills } from "../skills/triggers.ts";
import { callExternal } from "./call-external.ts";
import {
  askAgain,
  type FlowRun,
  nextTimeout,
  questionOf,
  type SessionInput,
  type SkillUse,
  type Wait,
} from "./state.ts";
import type { TurnStage } from "./turn-stage.ts";
import type { Ending, Venue } from "./venue.ts";

const MOST_RUNS = 8;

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
      return hear(venue, stage, input.args, input.skills);
    case "apply": {
      const part =
        BUILT_IN_FLOWS.get(input.name) ??
        partOf(type, "flow or external function", type.callables, input.name);
      return part.kind === "flow"
        ? start(venue, stage, part, input.args)
        : callExternal(stage, part, input.args);
    }
    case "correct":
      return correct(stage, input.name, input.value);
    case "resolve": {
      const run = runs.find(({ id }) => id === input.run);
      const wait = run?.waits.find(({ key }) => key === input.key);
      if (!run || !wait) return {};
      // Another person has now acted on what came before, so no correction may reach back past this.
      return settle(stage, run, wait, { kind: "effect", value: input.value });
    }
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
      if (input.repeat) askAgain(stage.top);
      const run = runs.find((run) => stage.hasMail(run)) ?? runs.findLast(({ busy }) => busy);
      if (run) stage.lift(run);
      return undefined;
    }
  }
}

/** A button's label is an answer, whatever else it sounds like. */
function triggered(
  venue: Venue,
  stage: TurnStage,
  text: string | null,
  forced: readonly SkillUse[],
): SkillUse[] {
  const { type, report } = venue;
  const buttons = questionOf(stage.top)?.line?.buttons;
  if (!text || buttons?.some((label) => folded(label) === folded(text))) return [...forced];
  return [...forced, ...detectSkills([...type.skills.values()], text, stage.phrases, report)];
}

function hear(
  venue: Venue,
  stage: TurnStage,
  args: unknown,
  forced: readonly SkillUse[] = [],
): Ending | undefined {
  const { root } = venue.type.definition;
  const { text } = venue.turn();
  const top = stage.top;
  const question = questionOf(top);
  const { runs } = stage;
  const failed = runs.findLast(({ busy }) => busy);
  const skills = triggered(venue, stage, text, forced);
  if (skills.length > 0) {
    if (root && !top) start(venue, stage, root, args);
    start(venue, stage, REPLY, { skills });
  } else if (top && question && text) {
    // Filed under the question that was shown, whatever the code asks by now.
    stage.scope = question.line?.scope;
    settle(stage, top, question, {
      kind: "answer",
      value: { text, shown: question.line?.buttons } satisfies Answer,
    });
  } else if (question) askAgain(top);
  else if (failed) stage.lift(failed);
  else if (!runs.some(({ flow }) => flow === root?.name)) start(venue, stage, root ?? REPLY, args);
  else {
    stage.add(lineOf(stage.phrases.stillWaiting));
    return {};
  }
  return undefined;
}

function settle(stage: TurnStage, run: FlowRun, wait: Wait, entry: Omit<Entry, "order">): undefined {
  stage.lift(run);
  stage.journalOf(run).put(wait.key, entry, Loss.choice);
  run.waits = run.waits.filter((other) => other !== wait);
  run.busy = true;
}

function start(venue: Venue, stage: TurnStage, flow: Flow, args: unknown): undefined {
  const { runs } = stage;
  if (runs.length >= MOST_RUNS) {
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
  askAgain(run);
}
