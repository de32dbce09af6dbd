import { Cron, CronPattern } from "croner";
import { badDefinition, messageOf, quote } from "../base/errors.ts";
import { type Duration, instantOf, millisecondsOf } from "../base/time.ts";
import { instantAt, wallTime } from "../base/zone.ts";
import { checkOptions, inDefinition } from "./checks.ts";
import type { View } from "./view.ts";

export interface BeatContext {
  /** The instant from which the next beat is planned. */
  readonly after: number;
  /** A fraction from 0 to 1 that is fixed for an agent, to spread agents over an interval. */
  readonly phase: number;
  /** How many beats in a row have changed nothing. */
  readonly idle: number;
  readonly lastBeat: number | null;
  readonly view: View;
}

/** The last of several overdue beats, and how many came before it. */
export interface DueBeat {
  at: number;
  missed: number;
}

/** Decides when an agent beats. */
export interface HeartbeatStrategy {
  readonly kind: "heartbeat";
  /** What makes it plan again between beats. */
  readonly replansOn: "nothing" | "activity" | "facts";
  next(context: BeatContext): number | null;
  /** Skips to the last overdue beat after an outage. Without it, the missed beats are counted one by one. */
  catchUp?(due: number, wall: number): DueBeat;
}

/** The time of the next beat, worked out from the facts; null for none until they change. */
export type HeartbeatFunction = (self: View, beats: { lastBeat: number | null }) => number | null | undefined;

export const MIN_INTERVAL_MS = 100;
/** No zone puts its clocks back by more than this. */
const MAX_CLOCK_CHANGE_MS = 7_200_000;

function intervalOf(duration: Duration | string): number {
  const interval = inDefinition(() => millisecondsOf(duration), "A heartbeat");
  if (interval < MIN_INTERVAL_MS) {
    badDefinition(
      `A heartbeat of ${interval} ms is too fast. Give at least ${MIN_INTERVAL_MS} ms, or a unit: "30s".`,
    );
  }
  return interval;
}

/**
 * Makes a heartbeat with a fixed interval that never drifts. Each agent has its own offset within the
 * interval, so that they do not all wake at once.
 *
 * @example
 * const poll = rule("poll")
 *   .on("beat", Heartbeat)
 *   .do((_, self) => self.emit("polled"));
 * const watcher = agent("watcher", { rules: [poll], heartbeat: every("5m") });
 */
export function every(duration: Duration): HeartbeatStrategy {
  const interval = intervalOf(duration);
  return {
    kind: "heartbeat",
    replansOn: "nothing",
    next({ after, phase }) {
      const offset = Math.floor(phase * interval);
      return offset + (Math.floor((after - offset) / interval) + 1) * interval;
    },
    catchUp(due, wall) {
      const missed = Math.floor((wall - due) / interval);
      return { at: due + missed * interval, missed };
    },
  };
}

/**
 * Makes a heartbeat from a cron pattern, which is read on the wall clock of a zone (UTC by default). When the
 * clocks go back, a pattern for every hour keeps its pace, and any other runs once.
 *
 * @example
 * const reader = agent("reader", { rules: [poll], heartbeat: cron("0 9 * * *", { zone: "Europe/Zagreb" }) });
 */
export function cron(pattern: string, options: { zone?: string } = {}): HeartbeatStrategy {
  const owner = `The cron heartbeat ${quote(String(pattern))}`;
  checkOptions(owner, options, ["zone"]);
  const { zone = "UTC" } = options;
  let schedule: Cron;
  let hourly: boolean;
  try {
    hourly = new CronPattern(pattern.trim()).hour.every(Boolean);
    // Croner counts wall-clock time only. What a clock change does to it is settled below.
    schedule = new Cron(pattern.trim(), { utcOffset: 0 });
    wallTime(0, zone);
  } catch (error) {
    badDefinition(`${owner} is wrong: ${messageOf(error)}`);
  }
  const wallAfter = (wall: number): number => schedule.nextRun(new Date(wall))?.getTime() ?? Infinity;
  if (wallAfter(0) === Infinity) badDefinition(`${owner} never comes. Check its day and month.`);

  /** The next time of the pattern. Of a wall time that occurs twice, it takes the first. */
  function firstTime(after: number): number {
    for (let wall = wallAfter(wallTime(after, zone)); wall !== Infinity; wall = wallAfter(wall)) {
      const instant = instantAt(wall, zone);
      if (instant > after) return instant;
    }
    return Infinity;
  }

  /** The next time of the pattern under the offset that follows a clock change, which finds a repeated hour. */
  function repeatedTime(after: number): number {
    const offset = wallTime(after + MAX_CLOCK_CHANGE_MS, zone) - (after + MAX_CLOCK_CHANGE_MS);
    const wall = wallAfter(after + offset);
    return wall !== Infinity && wallTime(wall - offset, zone) === wall ? wall - offset : Infinity;
  }

  return {
    kind: "heartbeat",
    replansOn: "nothing",
    next: ({ after }) => Math.min(firstTime(after), hourly ? repeatedTime(after) : Infinity),
  };
}

/**
 * Makes a heartbeat that slows down while nothing happens. It beats after `min`, waits `factor` (2 by
 * default) times longer after each idle beat up to `max`, and starts over on activity.
 *
 * @example
 * const watcher = agent("watcher", { rules: [poll], heartbeat: backoff({ min: "10s", max: "1h" }) });
 */
export function backoff(options: { min: Duration; max: Duration; factor?: number }): HeartbeatStrategy {
  checkOptions("backoff()", options, ["min", "max", "factor"]);
  const { min, max, factor = 2 } = options;
  const [shortest, longest] = [intervalOf(min), intervalOf(max)];
  if (longest < shortest || !(factor >= 1))
    badDefinition("backoff() needs min up to max, and a factor of 1 or more.");
  const intervalAfter = (idle: number): number => Math.round(Math.min(longest, shortest * factor ** idle));
  return {
    kind: "heartbeat",
    replansOn: "activity",
    next: ({ after, idle }) => after + intervalAfter(idle),
  };
}

/** Turns a `heartbeat` option that is a function into a strategy. */
export function fromFacts(plan: HeartbeatFunction): HeartbeatStrategy {
  return {
    kind: "heartbeat",
    replansOn: "facts",
    next({ lastBeat, view }) {
      const time = plan(view, { lastBeat });
      return time === null || time === undefined ? null : instantOf(time);
    },
  };
}
