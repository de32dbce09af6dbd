// Takes an erased person's id out of the variables and the flows of another person's session, wherever that is kept.

import { quote } from "../../base/errors.ts";
import { unusedStandIn } from "../../base/pseudonyms.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import { type Entries, isInJournal, journalWithout, KEEPS_ID } from "../../runs/erased-journal.ts";
import type { SessionHead } from "../state/snapshot.ts";
import type { FlowRun, Wait } from "../state/state.ts";
import type { TurnSetup } from "../steps/turn-context.ts";
import { replayDry } from "./drive-runs.ts";

/** Gives a wait with the stand-in. `replayed` is the same wait as the code now declares it. */
function waitWithout(wait: Wait, key: string, replayed: Partial<Wait>): Wait {
  if (wait.kind !== "question") return { ...wait, key, topic: replayed.topic, line: replayed.line };
  // A question stays as it was shown. Its id comes from its key, so under a new key it has to be asked again.
  return key === wait.key ? wait : { ...wait, key, line: replayed.line, again: true };
}

/** Gives a run and its journal with a stand-in for the person, or undefined if they are to stay as they are. */
export async function runWithout(
  setup: TurnSetup,
  run: FlowRun,
  entries: Entries,
  person: PersonMatcher,
  standIn: string,
): Promise<{ run: FlowRun; entries: Entries } | undefined> {
  const topics = run.waits.map(({ topic }) => topic);
  if (!isInJournal(entries, person) && !person.isHeldIn([run.args, topics])) return undefined;
  // The message and the answers get the stand-in too, since the code may compare them with a step's result.
  const changed = { ...run, ...person.replaceIn({ args: run.args, message: run.message }, standIn) };
  const erased = await journalWithout(
    { id: run.id, entries },
    person,
    standIn,
    (journal, wouldRun) => replayDry(setup, run, journal, wouldRun),
    (journal, wouldRun) => replayDry(setup, changed, journal, wouldRun),
  );
  if (!erased) {
    setup.warn(`The flow ${quote(run.flow)} ${KEEPS_ID}`);
    return undefined;
  }
  const waits = run.waits.map((wait) => {
    const key = erased.rename(wait.key);
    const replayed = erased.waits?.find((other) => other.key === key);
    return waitWithout(wait, key, { ...person.replaceIn(wait, standIn), ...replayed });
  });
  // An id that the code itself has written out is still there, and must not count as a change each time.
  if (JSON.stringify([{ ...changed, waits }, erased.entries]) === JSON.stringify([run, entries]))
    return undefined;
  return { run: { ...changed, waits, revision: run.revision + 1 }, entries: erased.entries };
}

/** Gives a session's head with a stand-in for the person, or undefined if nothing in it changes. */
export async function headWithout(
  setup: TurnSetup,
  head: SessionHead,
  person: PersonMatcher,
): Promise<SessionHead | undefined> {
  const { state } = head;
  // A decision of theirs has the first stand-in already, and the code may compare that with a step's result.
  const entries = Object.values(head.journals).flatMap(Object.values<Entries[string]>);
  const standIn = unusedStandIn(
    JSON.stringify([state.variables, entries.filter(({ received, asked }) => !(received && asked))]),
  );
  const [runs, journals] = [[...state.runs], { ...head.journals }];
  let hasChanged = person.isHeldIn(state.variables);
  for (const [at, run] of state.runs.entries()) {
    const erased = await runWithout(setup, run, journals[run.id] ?? {}, person, standIn);
    if (!erased) continue;
    [runs[at], journals[run.id], hasChanged] = [erased.run, erased.entries, true];
  }
  const variables = person.replaceIn(state.variables, standIn);
  return hasChanged ? { state: { ...state, runs, variables }, journals } : undefined;
}
