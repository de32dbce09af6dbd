import type { Agent } from "../../core/agent/agent.ts";
import { queueChange } from "../../core/agent/outbox.ts";
import { DIRECTORY_LANE } from "../../core/agent/work.ts";
import { sessionAt, userAt } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { sessionsIn } from "../state/session-table.ts";
import { newState, type Session } from "../state/state.ts";

/** Changes that follow one another within this time share one write to D1. */
export const ARCHIVE_DELAY = 3000;

export function queueArchive(agent: Agent, session: Session, atOnce = false): void {
  sessionsIn(agent.store).put(session);
  if (!agent.type.archives) return;
  const { name, marks } = session;
  const now = agent.host.clock.now();
  const delay = atOnce ? 0 : ARCHIVE_DELAY;
  if (marks.queued === undefined) {
    marks.queued = now + delay;
    queueChange(agent, { change: "session", name }, delay);
  } else if (marks.queued < now) {
    // After a long outage the next retry is up to an hour away, though D1 may be back by now.
    agent.store.jobs.hasten(DIRECTORY_LANE, now + delay);
  }
}

/** Marks a session as changed, within a commit. Its state may be changed until that ends. */
export function touch(agent: Agent, session: Session): Session {
  session.state.updatedAt = agent.host.clock.now();
  session.marks.revision++;
  queueArchive(agent, session);
  return session;
}

export const blankSession = (agent: Agent, contact: Contact): Session => ({
  name: sessionAt(contact),
  state: newState(userAt(contact), contact, agent.host.clock.now()),
  marks: { revision: 0, epoch: agent.store.log.head.seq, through: null },
});

/** The session at a contact, made if need be, and marked as changed. It belongs to the first user in it. */
export const touchAt = (agent: Agent, contact: Contact): Session =>
  touch(agent, sessionsIn(agent.store).get(sessionAt(contact)) ?? blankSession(agent, contact));
