// Takes an erased person's id out of the variables and the flows of an agent's other sessions.

import { onDemand } from "../../base/on-demand.ts";
import { unusedStandIn } from "../../base/pseudonyms.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { runtimeEnvelope } from "../../core/agent/cycle.ts";
import { addDeadLetter } from "../../core/agent/outbox.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import type { DeadLetter } from "../../core/store/directory.ts";
import { checkUnchanged, parsedEntries, storedEntries } from "../../runs/erased-journal.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { headOf, writeJournals } from "../state/snapshot.ts";
import type { Session } from "../state/state.ts";
import { questionOf } from "../state/state.ts";
import { sessionsIn } from "../state/tables.ts";
import type { ChatWork } from "../state/work.ts";
import { clearRuns } from "./control.ts";
import { readSessionsWithClue } from "./erase-approver.ts";
import { queueResume } from "./inputs.ts";
import { setUpReplay } from "./replay-setup.ts";
import { setRuns } from "./waits.ts";

/** Only an agent that has the id in another's session loads the code that runs flows. */
const erasedHeads = onDemand(() => import("../turn/erased-head.ts"));

async function eraseFromSession(
  agent: Agent,
  name: string,
  person: PersonMatcher,
  ended: AbortSignal,
): Promise<boolean> {
  const { headWithout } = await erasedHeads.load();
  const read = (): Session | undefined => sessionsIn(agent.store).get(name);
  const flowsOf = (session: Session | undefined): unknown[] | undefined =>
    session && [
      session.state.runs,
      session.state.variables,
      headOf(session.state, journalsIn(agent.store)).journals,
    ];
  const stored = read();
  if (!stored) return false;
  const before = flowsOf(stored);
  const head = await headWithout(
    setUpReplay(agent, stored, ended),
    headOf(stored.state, journalsIn(agent.store)),
    person,
  );
  if (!head) return false;
  checkUnchanged(before, flowsOf(read()));
  const { runs, variables } = head.state;
  const signal = runtimeEnvelope(agent, "$forget", agent.host.clock.now());
  agent.commit(() =>
    agent.cycle(signal, (cycle) => {
      const session = read() as Session;
      const questions = session.state.runs.map((run) => questionOf(run)?.key);
      clearRuns(agent, name, runs);
      writeJournals(head, journalsIn(agent.store));
      session.state.variables = variables;
      setRuns(cycle, session, { runs, hold: session.state.hold });
      if (runs.some((run, at) => questionOf(run)?.key !== questions[at])) queueResume(cycle, name);
    }),
  );
  return true;
}

/** A run that the deployed code could not resume is kept whole in a dead letter. */
async function eraseFromDeadLetter(
  agent: Agent,
  id: string,
  person: PersonMatcher,
  ended: AbortSignal,
): Promise<boolean> {
  const json = agent.store.deadLetters.readWork(id) ?? "";
  const work = person.mayBeIn(json) ? (JSON.parse(json) as ChatWork) : undefined;
  const session = work && sessionsIn(agent.store).get(work.session);
  if (!session || work.input.kind !== "revive") return false;
  const { runWithout } = await erasedHeads.load();
  const { run, journal } = work.input;
  const setup = setUpReplay(agent, session, ended);
  const erased = await runWithout(
    setup,
    run,
    parsedEntries(Object.entries(journal)),
    person,
    unusedStandIn(json),
  );
  if (!erased) return false;
  checkUnchanged(json, agent.store.deadLetters.readWork(id));
  const { error } = agent.store.deadLetters.after("", -1).find((letter) => letter.id === id) as DeadLetter;
  const input = {
    kind: "revive",
    run: erased.run,
    journal: Object.fromEntries(storedEntries(erased.entries)),
  } as const;
  agent.commit(() => addDeadLetter(agent, { ...work, input }, error));
  return true;
}

export async function eraseFromFlows(
  agent: Agent,
  person: PersonMatcher,
  ended: AbortSignal,
): Promise<boolean> {
  let hasChanged = false;
  for (const name of readSessionsWithClue(agent.store, person))
    if (await eraseFromSession(agent, name, person, ended)) hasChanged = true;
  for (const id of agent.store.deadLetters.readIds("chat"))
    if (await eraseFromDeadLetter(agent, id, person, ended)) hasChanged = true;
  return hasChanged;
}
