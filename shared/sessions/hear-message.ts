// What a person's message does to a session's runs: it answers a question, starts a reply, or does neither.

import { flowGoesBy } from "../define/flow-parts.ts";
import type { Phrases } from "../define/phrases.ts";
import { REPLY } from "../flows/built-in.ts";
import { lineOf } from "../flows/line.ts";
import type { Answer } from "../flows/questions.ts";
import { folded, looksLikeConsent, yesOrNo } from "../flows/words.ts";
import { questionId } from "../questions/identity.ts";
import { buttonMeant } from "../questions/press.ts";
import { detectSkills } from "../skills/triggers.ts";
import { settle, startRun } from "./run-stack.ts";
import type { FlowRun, Line, Seen, SessionInput, SkillUse, Wait } from "./state.ts";
import { askAgain, questionOf } from "./state.ts";
import type { TurnStage } from "./turn-stage.ts";
import type { Ending, Venue } from "./venue.ts";

/** A button's label is an answer, whatever else it sounds like. */
function triggered(
  venue: Venue,
  stage: TurnStage,
  text: string | null,
  forced: readonly SkillUse[],
  asked: Wait | undefined,
): SkillUse[] {
  const { type, report } = venue;
  if (!text || asked?.line?.buttons?.some((label) => folded(label) === folded(text))) return [...forced];
  return [...forced, ...detectSkills([...type.skills.values()], text, stage.phrases, report)];
}

const takesYes = ({ consent, line }: Wait, phrases: Phrases): boolean =>
  consent !== undefined || line?.buttons?.some((label) => yesOrNo(label, phrases)) === true;

/** Whether a message counts for the question that it was written under. A no is safe to take at any time. */
function counts(question: Wait, text: string, { button, last }: Seen, phrases: Phrases): boolean {
  if (button !== undefined || !takesYes(question, phrases)) return true;
  const meaning = yesOrNo(text, phrases);
  if (meaning === false) return true;
  return last === true && (meaning === true || question.consent !== "approval");
}

/** Files a message under the question that was shown, whatever the code asks by now. */
function answer(stage: TurnStage, run: FlowRun, text: string, { button, runOn }: Seen): void {
  const question = questionOf(run) as Wait;
  const { buttons, values, scope, text: asked } = question.line as Line;
  const position = button ?? (values && buttons ? buttonMeant(text, buttons, stage.phrases) : -1);
  const value: Answer = {
    text,
    // Where the numbers ran on from earlier choices, a number is no place among these.
    shown: runOn ? [] : buttons,
    ...(values && position >= 0 && { input: values[position] }),
    ...(takesYes(question, stage.phrases) && { asked }),
  };
  stage.scope = scope;
  settle(stage, run, question, { kind: "answer", value });
}

/** A message that does not answer the open question. */
function hearAside(venue: Venue, stage: TurnStage, run: FlowRun, seen: Seen | undefined): Ending | undefined {
  const { text, attachments } = venue.turn();
  const question = questionOf(run) as Wait;
  const hasRoot = venue.type.definition.root !== undefined;
  // It arrived before the question, which has only just been put, and is not put twice.
  const isEarly = seen !== undefined && !seen.open?.includes(questionId(run.id, question));
  const isAimless =
    text === null ? !attachments : seen?.button === undefined && looksLikeConsent(text, stage.phrases);
  const passes = question.consent === "approval" && !isAimless;
  if (isEarly && !passes) return {};
  if (!passes) askAgain(run, { insist: true });
  // A root flow has the whole conversation, so the model speaks there only while an approval holds that up.
  if (passes || (text !== null && !hasRoot)) startRun(venue, stage, REPLY, undefined);
  return undefined;
}

/** Gives an ending if the message needs no flow to run. */
export function applyMessage(
  venue: Venue,
  stage: TurnStage,
  { args, skills: forced = [], seen }: Extract<SessionInput, { kind: "message" }>,
): Ending | undefined {
  const { root } = venue.type.definition;
  const { text } = venue.turn();
  const { runs, top, phrases } = stage;
  const asking = runs.find((run) => {
    const question = questionOf(run);
    return question && questionId(run.id, question) === seen?.question;
  });
  const isPress = seen?.button !== undefined;
  if (isPress && !asking && seen.open?.includes(seen.question as string)) {
    // Its question was still open when it arrived, and has ended while it waited.
    stage.add(lineOf(phrases.outdatedButton));
    return {};
  }
  const asked = questionOf(isPress || questionOf(top) ? asking : undefined);
  const skills = triggered(venue, stage, text, forced, asked);
  const failed = runs.findLast(({ busy }) => busy);
  const rootRun = runs.find(({ flow }) => flowGoesBy(root, flow));
  if (skills.length > 0) {
    if (root && !top) startRun(venue, stage, root, args);
    startRun(venue, stage, REPLY, { skills });
  } else if (asking && asked && seen && text && counts(asked, text, seen, phrases))
    answer(stage, asking, text, seen);
  else if (top && questionOf(top)) return hearAside(venue, stage, top, seen);
  else if (failed) stage.lift(failed);
  else if (!rootRun) startRun(venue, stage, root ?? REPLY, args);
  else if (text !== null && rootRun.waits.some(({ kind }) => kind === "approval"))
    startRun(venue, stage, REPLY, undefined);
  else {
    stage.add(lineOf(phrases.stillWaiting));
    return {};
  }
  return undefined;
}
