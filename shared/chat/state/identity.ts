// A question has an id, which each of its buttons carries, so that an answer cannot land on another.

import { fingerprint } from "../../base/hash.ts";
import type { Line, SessionState, Wait } from "./state.ts";
import { questionOf } from "./state.ts";

/** The id of what a run waits on. Another wording is another question. */
export const questionId = (run: string, { key, line }: Pick<Wait, "key" | "line">): string =>
  `q${fingerprint(JSON.stringify([run, key, line?.text, line?.buttons]))}`;

/** The line of a wait, as it is put to the person. */
export const askedLine = (run: string, wait: Pick<Wait, "key" | "line">): Line => ({
  ...(wait.line as Line),
  question: questionId(run, wait),
});

/** The questions that wait for a session's person, with the one that was put last at the end. */
export function openQuestions({
  runs,
  approvals: [request],
}: Pick<SessionState, "runs" | "approvals">): Line[] {
  const asked = runs.flatMap((run) => {
    const question = questionOf(run);
    return question?.line ? askedLine(run.id, question) : [];
  });
  return request ? [...asked, askedLine(request.run, request)] : asked;
}

/** A line as people get it. The buttons' values stay behind, and only buttons need the id. */
export function asSaid({ values, question, ...line }: Line): Line {
  return line.buttons && question ? { ...line, question } : line;
}

/** The first sign keeps an id from passing for a label, which is all that older buttons carry. */
const BUTTON_ID = /^~([\w-]+):(\d{1,6})$/;

export const buttonIds = (question: string, labels: readonly string[]): string[] =>
  labels.map((_, position) => `~${question}:${position}`);

/** What a press says about itself. It is empty if the button had no id of ours. */
export interface Pressed {
  question?: string | undefined;
  /** Without it, the message's text is the button's label. */
  button?: number | undefined;
}

export function readButtonId(id: string): Pressed {
  const [, question, position] = BUTTON_ID.exec(id) ?? [];
  return question ? { question, button: Number(position) } : {};
}
