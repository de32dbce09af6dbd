import { failureOf } from "../../base/env.ts";
import { type Failure, messageOf, SystoleError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import type { Attempt, Performer } from "../../core/agent/job.ts";
import { addDeadLetter } from "../../core/agent/outbox.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { MAX_CUT_OFFS } from "../../runs/steps.ts";
import { touch } from "../people/touch.ts";
import { heardIn } from "../state/message.ts";
import { sessionsIn } from "../state/session-table.ts";
import type { Session } from "../state/state.ts";
import { turnsIn } from "../state/turn-table.ts";
import type { ChatWork } from "../state/work.ts";
import { sessionLane } from "../state/work.ts";
import { runTurn } from "../turn/run-turn.ts";
import { announceFailure, setUpTurn } from "./agent-session.ts";
import { endTurn } from "./control.ts";
import { restore } from "./restore.ts";
import { reopenTurn } from "./turn.ts";
import { setRuns } from "./waits.ts";

const AFTER_OUTAGE = 10_000;

function closeTurn(agent: Agent, { session, turn: id }: ChatWork, failure?: Failure): void {
  const turn = id === undefined ? undefined : turnsIn(agent.store).get(session, id);
  if (!turn) return;
  endTurn(agent, turn, failure ? "failed" : "done");
  turnsIn(agent.store).save({ ...turn, failure });
}

/** While a person has taken over, messages are theirs to answer, and all else waits for the release. */
function leaveToPerson(agent: Agent, session: Session, work: ChatWork): void {
  const { state } = touch(agent, session);
  const { input } = work;
  const waits = input.kind !== "message" && input.kind !== "timeout" && input.kind !== "resume";
  if (waits && state.applied !== work.id)
    state.hold?.deferred.push(input.kind === "apply" ? { ...input, run: work.id } : input);
  closeTurn(agent, work);
}

/** Ends a turn that could not be taken. A run that it had begun to move cannot be trusted to move again. */
function failTurn(cycle: Cycle, work: ChatWork, failure: Failure): void {
  const { agent } = cycle;
  const session = sessionsIn(agent.store).get(work.session);

  closeTurn(agent, work, failure);
  announceFailure(cycle, work, failure);
  if (session) {
    const { runs, hold, applied } = session.state;
    const broken = applied === work.id && runs.at(-1)?.busy ? runs.at(-1) : undefined;
    if (broken) journalsIn(agent.store).clear(broken.id);
    session.state.applied = undefined;
    setRuns(cycle, session, { runs: runs.filter((run) => run !== broken), hold });
  }
  // A caller who is refused has been told why, and would only be refused again.
  const refused =
    work.turn !== undefined && work.input.kind !== "message" && failure.code !== "out_of_attempts";
  if (!refused) addDeadLetter(agent, work, failure);
}

const giveUp = (agent: Agent, work: ChatWork, failure: Failure): void =>
  agent.cycle(work.origin, (cycle) => failTurn(cycle, work, failure));

async function restored({ agent, job, work, commit }: Attempt<ChatWork>): Promise<Session | undefined> {
  try {
    await restore(agent, work.session);
  } catch (cause) {
    // Waiting for D1 is not being cut off, so it uses up no attempts.
    commit(() => agent.store.jobs.setAttempts(job, 0));
    throw new SystoleError("unavailable", messageOf(cause), { cause, retryAfter: AFTER_OUTAGE });
  }
  return sessionsIn(agent.store).get(work.session);
}

export const chatPerformer: Performer<ChatWork> = {
  laneOf: ({ session }) => sessionLane(session),
  subjectOf: ({ session }) => session,
  personOf: ({ origin }) => Object(origin.data).user,
  maxWaiting: LIMITS.waitingTurns,
  isRun: true,
  onRetry({ agent }, work) {
    reopenTurn(agent, work);
    return work;
  },
  retryFor: LIMITS.retrying,
  maxCutOffs: MAX_CUT_OFFS,
  async perform(attempt) {
    const { agent, work, finish } = attempt;
    const session = await restored(attempt);
    if (!session) return finish();
    if (session.state.hold) return finish(() => leaveToPerson(agent, session, work));
    if (heardIn(work.origin)) for (const onAnswering of hooksOf(agent, "onAnswering")) onAnswering(attempt);
    try {
      await runTurn(setUpTurn(attempt, session), work.input);
    } catch (error) {
      finish(() => giveUp(agent, work, failureOf(agent.host.env, error)));
    }
  },
  giveUp,
};
