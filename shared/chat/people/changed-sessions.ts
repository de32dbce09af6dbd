// Marks sessions as changed, and decides at the end of the transaction when each is copied to D1. A turn in a quiet
// agent is copied once, as it ends, under the recovery alarm that it has set anyway. That needs no wake of its own.

import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { queueChange } from "../../core/agent/outbox.ts";
import type { DeferredChange } from "../../core/agent/work.ts";
import { DIRECTORY_LANE } from "../../core/agent/work.ts";
import type { AgentEvent, Envelope } from "../../define/envelope.ts";
import { sessionLane } from "../state/message.ts";
import type { Logged, Range, Session, Turn } from "../state/state.ts";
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

// Where a session's words are in the agent's log and event feed is noted too, so that deleting it need not search
// them. An index would cost each turn a billed row. So the places go into the turn, whose row those cycles write anyway.

/** The runtime's events that hold what was said in a session. */
const SPOKEN_EVENTS = ["message", "session.held", "session.message", "chain"];
/** Beyond this many ranges, the two that are closest become one, so that a row does not grow with each step. */
const MAX_RANGES = 16;

const sessionIn = (data: unknown): string | undefined => {
  const { session } = Object(data);
  return typeof session === "string" ? session : undefined;
};

/** Gives the session whose words a signal holds. Only the runtime's own signals count. */
export const sessionOfSignal = ({ type, data }: Envelope): string | undefined =>
  type.startsWith("$") ? sessionIn(data) : undefined;

export const sessionOfEvent = ({ type, data }: AgentEvent): string | undefined =>
  SPOKEN_EVENTS.includes(type) ? sessionIn(data) : undefined;

/** Sorts ranges, and joins those that overlap or touch. */
function joined(ranges: readonly Range[]): Range[] {
  const result: Range[] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => a - b)) {
    const before = result.at(-1);
    if (before && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else result.push([first, last]);
  }
  return result;
}

function bounded(known: Range[] | undefined, added: readonly Range[] | undefined): Range[] | undefined {
  if (!added) return known;
  const ranges = joined([...(known ?? []), ...added]);
  while (ranges.length > MAX_RANGES) {
    const gaps = ranges.slice(1).map(([first], at) => first - (ranges[at] as Range)[1]);
    const at = gaps.indexOf(Math.min(...gaps));
    ranges.splice(at, 2, [(ranges[at] as Range)[0], (ranges[at + 1] as Range)[1]]);
  }
  return ranges;
}

const merged = (known: Logged | undefined, added: Logged): Logged => ({
  cycles: bounded(known?.cycles, added.cycles),
  events: bounded(known?.events, added.events),
});

const everythingThrough = ({ seq, agent }: Cycle): Logged => ({
  cycles: [[0, seq]],
  events: [[0, agent.store.log.head.lastEvent]],
});

/** Makes up for turns that are removed while their session stays. Deleting it then searches the history up to now. */
export function noteRemovedTurns(cycle: Cycle, { marks }: Session): void {
  marks.logged = everythingThrough(cycle);
}

function note(cycle: Cycle, name: string, turn: Turn | undefined, added: Logged): void {
  if (turn) {
    turn.logged = merged(turn.logged, added);
    return;
  }
  const sessions = sessionsIn(cycle.agent.store);
  const session = sessions.get(name);
  if (!session?.marks.logged) return;
  session.marks.logged = merged(session.marks.logged, added);
  sessions.put(session);
}

/** Moves a session's own ranges to its turn before they get so many that they would be joined. */
function passToTurn(cycle: Cycle, turn: Turn): void {
  const sessions = sessionsIn(cycle.agent.store);
  const session = sessions.get(turn.session);
  if (!session) return;
  const { logged = everythingThrough(cycle) } = session.marks;
  const count = Math.max(logged.cycles?.length ?? 0, logged.events?.length ?? 0);
  if (session.marks.logged && count < MAX_RANGES / 2) return;
  turn.logged = merged(turn.logged, logged);
  session.marks.logged = {};
  sessions.put(session);
}

/**
 * Notes a closing cycle and its events in the sessions whose words they hold. `open` has the turns that it is about to
 * save. A turn's id and the `seq` of its lines tell of the rest.
 */
export function noteLogged(cycle: Cycle, open: ReadonlyMap<string, { turn: Turn }> | undefined): void {
  const { seq } = cycle;
  const name = sessionOfSignal(cycle.signal);
  if (name !== undefined) {
    const turn = open?.get(name)?.turn;
    if (turn?.id !== seq) note(cycle, name, turn, { cycles: [[seq, seq]] });
  }
  let lines: ReadonlySet<number | undefined> | undefined;
  for (const event of cycle.events) {
    const name = sessionOfEvent(event);
    if (name === undefined) continue;
    lines ??= new Set(open?.values().flatMap(({ turn }) => turn.lines.map((line) => line.seq)));
    if (!lines.has(event.seq)) note(cycle, name, open?.get(name)?.turn, { events: [[event.seq, event.seq]] });
  }
  for (const { turn } of open?.values() ?? []) if (turn.status !== "waiting") passToTurn(cycle, turn);
}

/** Gives all the places that a turn stands for. */
export function placesOf({ id, lines, logged }: Turn): Record<keyof Logged, Range[]> {
  const said = lines.flatMap(({ seq }): Range[] => (seq === undefined ? [] : [[seq, seq]]));
  return {
    cycles: joined([...(logged?.cycles ?? []), [id, id]]),
    events: joined([...(logged?.events ?? []), ...said]),
  };
}

/** Gives the ranges of the log and of the feed that have all of a session's words, and perhaps other rows. */
export function readLogged(
  cycle: Cycle,
  { marks }: Session,
  turns: Iterable<Turn>,
): Record<keyof Logged, Range[]> {
  const { cycles = [], events = [] } = structuredClone(marks.logged ?? everythingThrough(cycle));
  for (const turn of turns) {
    const places = placesOf(turn);
    // A loaded or restored turn has a negative id, and no cycle.
    cycles.push(...places.cycles.filter(([, last]) => last > 0));
    for (const range of places.events) events.push(range);
  }
  for (const { seq } of cycle.events) events.push([seq, seq]);
  return { cycles: joined(cycles), events: joined(events) };
}
