import { listOf, quote } from "../../base/errors.ts";
import { FlushLevel, type Journal } from "../../runs/journal.ts";
import { stepNameIn, stepNamer } from "../../runs/scope.ts";
import type { FlowRun } from "../state/state.ts";
import { type Answer, CorrectionRefused } from "./questions.ts";

/**
 * Replaces the latest answer of a name. The other answers stay. What was thought or read after the old one
 * is forgotten, so the replay that follows does it again.
 */
export function correctAnswer(run: FlowRun, journal: Journal, name: string, value: unknown): void {
  const entries = journal.all();
  const answers = entries.filter(({ kind }) => kind === "answer");
  const nameOf = stepNamer(entries);
  const old = answers.findLast(({ key }) => nameOf(key) === name || stepNameIn(key) === name);
  if (!old) {
    const known = listOf(new Set(answers.map(({ key }) => nameOf(key))));
    throw new CorrectionRefused(
      "not_found",
      `There is no answer to ${quote(name)} to correct. Answered so far: ${known}.`,
    );
  }
  const later = entries.filter(({ order }) => order > old.order);
  const dependent =
    later.find(({ kind }) => kind === "effect") ?? run.waits.find(({ kind }) => kind === "approval");
  if (dependent) {
    const step = dependent.key.endsWith("@") ? "a goto" : `the step ${quote(stepNameIn(dependent.key))}`;
    throw new CorrectionRefused(
      "conflict",
      `The answer to ${quote(name)} can no longer be corrected: ${step} has acted on it. Cancel and start again.`,
    );
  }
  for (const { key, kind } of later) if (kind === "thought") journal.remove(key);
  const answer: Answer = {
    ...(typeof value === "string" ? { text: value } : { input: value }),
    correction: true,
  };
  journal.put(old.key, { kind: "answer", order: old.order, value: answer }, FlushLevel.choice);
}
