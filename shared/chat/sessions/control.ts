// Cancels a session's work, and drops its messages that have yet to be heard.

import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { enqueue } from "../../core/agent/outbox.ts";
import type { PendingSignal } from "../../core/agent/work.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Canceller } from "../../define/flow-signals.ts";
import { Edited, Message } from "../../define/signal.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { touch } from "../people/changed-sessions.ts";
import type { FlowStart } from "../state/flow-ends.ts";
import { announceEnd, isSameStart } from "../state/flow-ends.ts";
import type { ChatMessage } from "../state/message.ts";
import { intakeLane, sessionLane } from "../state/message.ts";
import type { FlowRun, Session, SessionInput } from "../state/state.ts";
import type { ChatWork, IntakeWork } from "../state/work.ts";
import { closeTurn, warmRunsOf } from "./waiters.ts";
import { setRuns } from "./waits.ts";

/** Whether a turn is under way or queued. */
export const isWorking = (agent: Agent, session: string): boolean =>
  !agent.store.jobs.isEmpty(sessionLane(session));

const readQueued = (agent: Agent, session: string): ChatWork[] =>
  agent.store.jobs.inLane(sessionLane(session), -1).map(({ payload }) => JSON.parse(payload) as ChatWork);

const startsIn = (inputs: readonly SessionInput[]): FlowStart[] =>
  inputs.flatMap((input) => (input.kind === "apply" ? { flow: input.name, args: input.args } : []));

/** Gives the flows that are open in a session or wait to begin there. One that was started twice is given once. */
export function readOpenFlows(agent: Agent, { name, state }: Session): FlowStart[] {
  const queued = readQueued(agent, name).flatMap(({ id, input }) => (id === state.applied ? [] : input));
  const open: FlowStart[] = state.runs.map(({ flow, args }) => ({ flow, args }));
  for (const start of startsIn([...queued, ...(state.hold?.deferred ?? [])]))
    if (!open.some((other) => isSameStart(agent.type, start, other))) open.push(start);
  return open;
}

/** Drops the journals of some of a session's runs, and all that is in memory of them. */
export function clearRuns(agent: Agent, session: string, runs: readonly FlowRun[]): void {
  // A turn that is under way would write its own copy of the runs over the caller's change.
  agent.interrupt((lane) => lane === sessionLane(session));
  for (const { id } of runs) {
    journalsIn(agent.store).clear(id);
    warmRunsOf(agent).delete(id);
  }
}

/**
 * Stops all that a session is doing, at once and without running any of its code. Queued messages stay in the
 * transcript, unanswered. It gives whether there was anything to stop. Without `by` the rules are not told, since one
 * that answered would bring back a session that is being removed.
 */
export function cancelSession(cycle: Cycle, session: Session, by?: Canceller): boolean {
  const { agent } = cycle;
  const { name, state } = session;
  const queued = readQueued(agent, name);
  if (queued.length === 0 && state.runs.length === 0 && !state.hold?.deferred.length) return false;
  if (by)
    for (const start of readOpenFlows(agent, session))
      announceEnd(cycle, name, state, { ...start, ending: "cancelled", by });
  clearRuns(agent, name, state.runs);
  agent.store.jobs.removeLane(sessionLane(name));
  for (const work of queued) closeTurn(agent, work);
  state.applied = undefined;
  setRuns(cycle, session, { runs: [], hold: state.hold && { ...state.hold, deferred: [] } });
  cycle.acted = true;
  return true;
}

/** Removes some of a session's runs without telling the rules. Its other runs and its queued messages go on. */
export function cancelRuns(cycle: Cycle, session: Session, cancelled: readonly FlowRun[]): void {
  const { name, state } = session;
  const runs = state.runs.filter((run) => !cancelled.includes(run));
  clearRuns(cycle.agent, name, cancelled);
  setRuns(cycle, session, { runs, hold: state.hold });
  cycle.acted = true;
}

/** Drops the messages that `shouldDrop` picks among those that wait for their files. */
function dropFromIntake(agent: Agent, shouldDrop: (heard: PendingSignal) => boolean): boolean {
  const { jobs } = agent.store;
  let hasDropped = false;
  const prefix = intakeLane("");
  for (
    let first = jobs.firstBeyond(prefix);
    first?.lane.startsWith(prefix);
    first = jobs.firstBeyond(first.lane)
  ) {
    const { lane } = first;
    const queued = jobs.inLane(lane, -1).map(({ payload }) => JSON.parse(payload) as IntakeWork);
    const isDropped = (work: IntakeWork): boolean => shouldDrop({ ...work, kind: "hear" });
    if (!queued.some(isDropped)) continue;
    hasDropped = true;
    agent.interrupt((other) => other === lane);
    jobs.removeLane(lane);
    for (const work of queued) {
      if (isDropped(work)) closeTurn(agent, { ...work, session: (work.signal.data as ChatMessage).session });
      else enqueue(agent, work);
    }
  }
  return hasDropped;
}

/**
 * Drops the held signals that `shouldDrop` picks, and gives whether there were any. Signals are held among the
 * timers while an agent is paused or catching up, so clearing a session's lane misses them. A dropped message stays
 * in its transcript, unanswered.
 */
export function dropHeld(agent: Agent, shouldDrop: (heard: PendingSignal) => boolean): boolean {
  const { timers, log } = agent.store;

  const dropped = timers
    .dueSignals(Math.max(agent.host.clock.now(), log.head.clock))
    .map(({ key, payload }) => ({ key, heard: JSON.parse(payload as string) as PendingSignal }))
    .filter(({ heard }) => shouldDrop(heard))
    .toArray();
  for (const { key, heard } of dropped) {
    timers.remove(key);
    if (heard.turn !== undefined)
      closeTurn(agent, { session: (heard.signal.data as ChatMessage).session, turn: heard.turn });
  }
  return dropFromIntake(agent, shouldDrop) || dropped.length > 0;
}

/** Whether a signal is a message, or the edit of one, in this session. */
export const isWrittenIn = (session: string, { type, data }: Envelope): boolean =>
  (type === Message.name || type === Edited.name) && (data as ChatMessage).session === session;

/**
 * Cancels a session for an operator, along with its held messages. A rule's cancel and a person's "stop" use
 * `cancelSession` instead, since whatever is still held was sent after them.
 */
export function stopSession(cycle: Cycle, session: Session, by?: Canceller): boolean {
  const hadHeld = dropHeld(cycle.agent, ({ signal }) => isWrittenIn(session.name, signal));
  if (hadHeld) touch(cycle.agent, session);
  return cancelSession(cycle, session, by) || hadHeld;
}
