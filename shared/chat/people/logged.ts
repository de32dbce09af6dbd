// Notes where a session's words are in the agent's log and event feed, so that deleting the session need not search
// them. An index would cost each turn a billed row. So the places go into the turn, whose row those cycles write anyway.

import type { Cycle } from "../../core/agent/agent.ts";
import type { AgentEvent, Envelope } from "../../define/envelope.ts";
import type { Logged, Range, Session, Turn } from "../state/state.ts";
import { sessionsIn } from "../state/tables.ts";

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
