// Marks sessions as changed, and decides at the end of the transaction when each is copied to D1. A turn in a quiet
// agent is copied once, as it ends, under the recovery alarm that it has set anyway. That needs no wake of its own.

import type { Agent } from "../../core/agent/agent.ts";
import { queueChange } from "../../core/agent/outbox.ts";
import type { DeferredChange } from "../../core/agent/work.ts";
import { DIRECTORY_LANE } from "../../core/agent/work.ts";
import { sessionLane } from "../state/message.ts";
import type { Session } from "../state/state.ts";
import { sessionsIn, turnsIn } from "../state/tables.ts";

/** Changes that follow one another within this time share one write to D1. */
export const ARCHIVE_DELAY_MS = 3000;

/** A write starts at once only if D1 lacks at most this many turns. */
const MAX_TURNS_AT_ONCE = 8;

/** The queued write of a session. With `after`, it starts behind that turn, whatever the session's marks say. */
export interface QueuedWrite extends DeferredChange {
  after?: number;
}

/**
 * Starts a write now, if nothing else is under way and the last one was a while ago. The marks are moved on as if it
 * had succeeded, since the job is retried until it does. That spares the session another write afterwards.
 */
function startWrite(agent: Agent, { name, marks }: Session): boolean {
  const { jobs } = agent.store;
  const now = agent.host.clock.now();
  const { through, written = -Infinity } = marks;
  if (through === null || marks.unrestored || now < written + ARCHIVE_DELAY_MS) return false;
  if (!jobs.isEmpty(DIRECTORY_LANE) || !jobs.isEmpty(sessionLane(name))) return false;
  const turns = [...turnsIn(agent.store).after(name, through, MAX_TURNS_AT_ONCE + 1)];
  if (turns.length > MAX_TURNS_AT_ONCE || turns.some(({ status }) => status === "waiting")) return false;
  Object.assign(marks, { through: turns.at(-1)?.id ?? through, written: now });
  const change: QueuedWrite = { change: "session", name, after: through };
  queueChange(agent, change);
  return true;
}

/** Saves a session, and queues its write to D1 after a delay, unless one is queued already. */
export function queueWrite(agent: Agent, session: Session, delay: number = ARCHIVE_DELAY_MS): void {
  sessionsIn(agent.store).put(session);
  if (!agent.type.archives) return;
  const { name, marks } = session;
  const now = agent.host.clock.now();
  if (marks.queued === undefined) {
    marks.queued = now + delay;
    queueChange(agent, { change: "session", name }, delay);
  } else if (marks.queued < now || marks.queued > now + delay) {
    // The queued write is due too late, or has failed. After a long outage its next retry is up to an hour away.
    agent.store.jobs.bringForward(DIRECTORY_LANE, now + delay);
  }
}

/** The sessions that the present transaction has changed. */
class ChangedSessions {
  /** For each, whether a turn of it has been queued, or one has been left out of D1 for as long as it may be. */
  readonly names = new Map<string, "changed" | "newTurn" | "overdue">();
  agent: Agent | undefined;

  finish(): void {
    const agent = this.agent as Agent;
    for (const [name, how] of this.names) {
      const sessions = sessionsIn(agent.store);
      const session = sessions.get(name);
      if (!session) continue;
      if (how === "newTurn" && agent.willStart(sessionLane(name))) {
        sessions.undoTouch(session);
        continue;
      }
      const mayStart = agent.type.archives && session.marks.queued === undefined;
      if (mayStart && startWrite(agent, session)) continue;
      queueWrite(agent, session, how === "overdue" ? 0 : ARCHIVE_DELAY_MS);
    }
    this.names.clear();
  }
}

const changedSessions = (): ChangedSessions => new ChangedSessions();

/** Marks a session as changed. Call it within a commit, and change the state at any time until that commit ends. */
export function touch(agent: Agent, session: Session): Session {
  session.state.updatedAt = agent.host.clock.now();
  session.marks.revision++;
  sessionsIn(agent.store).put(session);
  const changed = agent.store.parts.get(changedSessions);
  changed.agent = agent;
  if (!changed.names.has(session.name)) changed.names.set(session.name, "changed");
  return session;
}

/** As `touch`, for a session that may be gone. */
export function touchNamed(agent: Agent, name: string): void {
  const session = agent.alive ? sessionsIn(agent.store).get(name) : undefined;
  if (session) touch(agent, session);
}

/**
 * Notes that a job will answer a turn of this session. If that starts at once, the copy to D1 is left to the turn's end.
 * So is saving the session, if the turn is all that is new.
 */
export function leaveToTurn({ store }: Agent, name: string): void {
  const { names } = store.parts.get(changedSessions);
  if (names.get(name) === "changed") names.set(name, "newTurn");
}

/** Copies a session without the usual delay, since the turn that this was left to has not ended in time. */
export function copyOverdue(agent: Agent, name: string): void {
  touchNamed(agent, name);
  const { names } = agent.store.parts.get(changedSessions);
  if (names.has(name)) names.set(name, "overdue");
}
