import type { Member } from "../../define/conditions.ts";
import { Created } from "../../define/signal.ts";
import type { Agent } from "../agent/agent.ts";
import { decodeTrace } from "../agent/trace.ts";

/** Bounds the cost of one deploy in a busy agent. */
export const MAX_CYCLES_READ = 2000;

/** What the log shows of a match: that it fired on these very versions of its facts, on earlier ones, or never. */
export type Evidence = "fired" | "fired earlier" | "never" | "unknown";

/** The firings that the log still holds. It is read at the first question, which most deploys never ask. */
export class FiringHistory {
  readonly #agent: Agent;
  /** By the rule and the ids of the facts: the cycle that had made each fact, at the latest firing. */
  #firings: Map<string, number[]> | undefined;
  /** Every firing on a fact with a higher id is known. */
  #since = Infinity;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** `names` are those that the rule may have fired under. */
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
    const { log } = this.#agent.store;
    const firings = new Map<string, number[]>();
    for (const row of log.tracedBefore(log.head.seq + 1, MAX_CYCLES_READ)) {
      const trace = decodeTrace(row.trace as string);
      this.#since = row.lastFact;
      for (const [position = 0, ...matched] of trace.firings?.toReversed() ?? []) {
        const rule = trace.rules?.[position];
        // A trace that was too large has lost its facts.
        if (!rule || matched.length !== 3 * rule.facts.length) return firings;
        const key = JSON.stringify([rule.name, ...matched.filter((_, at) => at % 3 === 0)]);
        if (!firings.has(key))
          firings.set(
            key,
            matched.filter((_, at) => at % 3 === 1),
          );
      }
      if (trace.signal.type !== Created.name) continue;
      this.#since = -1;
      break;
    }
    return firings;
  }
}
