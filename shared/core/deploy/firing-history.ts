import type { Member } from "../../define/conditions.ts";
import { Created } from "../../define/signal.ts";
import { decodeTrace } from "../agent/trace.ts";
import type { Log } from "../store/log.ts";

/** At most this many cycles are read, which bounds the cost of a deploy in a busy agent. */
export const MAX_CYCLES_READ = 2000;

/** What the log shows of a match: that it fired on these very versions of its facts, on earlier ones, or never. */
type Evidence = "fired" | "fired earlier" | "never" | "unknown";

/**
 * The firings that the log still holds. The log is read only at the first call of `of`,
 * which most deploys never make.
 */
export class FiringHistory {
  readonly #log: Log;
  /** For each match, the cycles that had last changed its facts when it last fired. */
  #firings: Map<string, number[]> | undefined;
  /** Every firing on a fact with a higher id is known. */
  #since = Infinity;

  constructor(log: Log) {
    this.#log = log;
  }

  /** Says whether a rule has fired on these facts, under any of these names. */
  of(names: readonly string[], members: readonly Member[]): Evidence {
    this.#firings ??= this.#read();
    const ids = members.map(({ id }) => id);
    const found = names
      .map((name) => this.#firings?.get(JSON.stringify([name, ...ids])))
      .filter((cycles) => !!cycles);
    if (found.some((cycles) => members.every(({ cycle }, at) => cycle === cycles[at]))) return "fired";
    if (found.length > 0) return "fired earlier";
    return Math.max(0, ...ids) > this.#since ? "never" : "unknown";
  }

  #read(): Map<string, number[]> {
    const firings = new Map<string, number[]>();
    for (const row of this.#log.tracedBefore(this.#log.head.seq + 1, MAX_CYCLES_READ)) {
      const trace = decodeTrace(row.trace as string);
      this.#since = row.lastFact;
      for (const [position = 0, ...matched] of trace.firings?.toReversed() ?? []) {
        const rule = trace.rules?.[position];
        // A trace that was too large has lost its facts.
        if (!rule || matched.length !== 3 * rule.facts.length) return firings;
        const key = JSON.stringify([rule.name, ...matched.filter((_, at) => at % 3 === 0)]);
        const cycles = matched.filter((_, at) => at % 3 === 1);
        if (!firings.has(key)) firings.set(key, cycles);
      }
      if (trace.signal.type !== Created.name) continue;
      this.#since = -1;
      break;
    }
    return firings;
  }
}
