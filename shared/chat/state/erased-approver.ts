// Takes an erased person out of other people's flows that have asked them for an approval.

import { STAND_IN } from "../../base/pseudonyms.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import type { Approval } from "../../define/chat.ts";
import type { JournalEntry } from "../../runs/journal.ts";
import type { SessionHead } from "./snapshot.ts";
import type { FlowRun, SessionInput, Wait } from "./state.ts";

type Decision = Extract<SessionInput, { kind: "resolve" }>;

export const isDecisionBy = (input: SessionInput, { user }: PersonMatcher): input is Decision =>
  input.kind === "resolve" && Object(input.value).by === user;

/** Gives what ends a wait for an approver who will never answer, unless their decision was already on its way. */
function outcomeOf(wait: Wait, decision: Decision | undefined): Omit<JournalEntry, "order"> {
  if (!decision && wait.due !== undefined) return { kind: "value", value: null };
  const value: Approval = { approved: Object(decision?.value).approved === true, by: STAND_IN };
  return { kind: "effect", value, received: true, asked: wait.line?.text };
}

/**
 * Blanks a person's name in the decisions that a run has had, and ends its waits for theirs, after which it is busy.
 * `underWay` has the inputs that its session has yet to take. It gives whether the run has changed.
 */
export function forgetApproverInRun(
  run: FlowRun,
  journal: Record<string, JournalEntry>,
  person: PersonMatcher,
  underWay: readonly SessionInput[] = [],
): boolean {
  const entries = Object.values(journal);
  const decided = entries.filter(({ received, value }) => received && Object(value).by === person.user);
  for (const { value } of decided) (value as Approval).by = STAND_IN;
  const open = run.waits.filter(({ approver }) => approver && person.isNamedIn(approver, "sure"));
  if (decided.length + open.length === 0) return false;

  const decisions = underWay.filter((input) => isDecisionBy(input, person));
  let order = Math.max(0, ...entries.map((entry) => entry.order));
  for (const wait of open) {
    const decision = decisions.find(
      (other) => other.run === run.id && other.key === wait.key && other.asked === wait.line?.text,
    );
    journal[wait.key] = { ...outcomeOf(wait, decision), order: ++order };
  }
  run.waits = run.waits.filter((wait) => !open.includes(wait));
  run.busy ||= open.length > 0;
  run.revision++;
  return true;
}

/** Does the same for all the runs of a session, in place. */
export function forgetApprover(
  { state: { runs, hold }, journals }: SessionHead,
  person: PersonMatcher,
  queued: readonly SessionInput[] = [],
): boolean {
  const underWay = [...queued, ...(hold?.deferred ?? [])];
  const changed = runs.filter((run) =>
    forgetApproverInRun(run, journals[run.id] as Record<string, JournalEntry>, person, underWay),
  );
  if (hold) hold.deferred = hold.deferred.filter((input) => !isDecisionBy(input, person));
  return changed.length > 0 || underWay.some((input) => isDecisionBy(input, person));
}
