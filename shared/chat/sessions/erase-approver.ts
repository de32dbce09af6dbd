// Erases an approver from the sessions and dead letters of the flows that have asked them.

import type { Cycle } from "../../core/agent/agent.ts";
import { addDeadLetter } from "../../core/agent/outbox.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import type { Store } from "../../core/store/store.ts";
import { parsedEntries } from "../../runs/erased-journal.ts";
import { journalsIn, readRunsWithClue } from "../../runs/step-table.ts";
import { forgetApprover, forgetApproverInRun, isDecisionBy } from "../state/erased-approver.ts";
import { sessionLane } from "../state/message.ts";
import { sessionsWithClue, sessionsWithRuns } from "../state/scans.ts";
import { headOf, writeJournals } from "../state/snapshot.ts";
import type { Session } from "../state/state.ts";
import { sessionsIn } from "../state/tables.ts";
import type { ChatWork } from "../state/work.ts";
import { queueResume } from "./inputs.ts";
import { setRuns } from "./waits.ts";

function eraseFromSession(cycle: Cycle, session: Session, person: PersonMatcher): void {
  const { agent } = cycle;
  const { name, state } = session;
  const [{ jobs }, journals, lane] = [agent.store, journalsIn(agent.store), sessionLane(name)];
  const decisions = jobs
    .inLane(lane, -1)
    .map((job) => ({ job, input: (JSON.parse(job.payload) as ChatWork).input }))
    .filter(({ input }) => isDecisionBy(input, person));
  const head = structuredClone(headOf(state, journals));
  if (
    !forgetApprover(
      head,
      person,
      decisions.map(({ input }) => input),
    )
  )
    return;

  // A turn that is under way would write its own copy of the runs over this one.
  agent.interrupt((other) => other === lane);
  for (const { job } of decisions) jobs.remove(job, agent.host.clock.now());
  writeJournals(head, journals);
  // Withdrawing the request would write to the person, so `setRuns` must not find their waits.
  for (const run of state.runs)
    run.waits = run.waits.map((wait) =>
      person.isNamedIn(wait.approver, "sure") ? { ...wait, approver: undefined } : wait,
    );
  setRuns(cycle, session, head.state);
  if (state.runs.some(({ busy, failures }) => busy && failures === 0)) queueResume(cycle, name);
}

/** A run that the deployed code could not resume is kept whole in a dead letter. */
function eraseFromDeadLetters({ agent }: Cycle, person: PersonMatcher): void {
  const { deadLetters } = agent.store;
  for (const { id, kind, error } of deadLetters.after("", -1)) {
    const json = kind === "chat" ? (deadLetters.readWork(id) as string) : "";
    const work = person.mayBeIn(json) ? (JSON.parse(json) as ChatWork) : undefined;
    if (work?.input.kind !== "revive") continue;
    const { input } = work;
    const journal = parsedEntries(Object.entries(input.journal));
    if (!forgetApproverInRun(input.run, journal, person)) continue;
    for (const [key, entry] of Object.entries(journal)) input.journal[key] = JSON.stringify(entry);
    addDeadLetter(agent, work, error);
  }
}

/** Gives the sessions of other people whose state or journals may hold this person. */
export function readSessionsWithClue(store: Store, person: PersonMatcher): string[] {
  const runs = new Set(readRunsWithClue(store, person.clues));
  const named = new Set(sessionsWithClue(store, person.clues));
  return [...new Set([...named, ...(runs.size > 0 ? sessionsWithRuns(store) : [])])].filter((name) => {
    const { state } = sessionsIn(store).get(name) as Session;
    return state.owner !== person.user && (named.has(name) || state.runs.some(({ id }) => runs.has(id)));
  });
}

/** The flows go on: a decision that the person has made stands, and one that was still open is refused or times out. */
export function eraseApprover(cycle: Cycle, person: PersonMatcher): void {
  const { store } = cycle.agent;
  for (const name of readSessionsWithClue(store, person))
    eraseFromSession(cycle, sessionsIn(store).get(name) as Session, person);
  eraseFromDeadLetters(cycle, person);
}
