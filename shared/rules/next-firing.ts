import { sameValue } from "../base/json.ts";
import { instantOf, LAST_INSTANT } from "../base/time.ts";
import type { Match } from "./agenda.ts";
import { type Reading, read, type Scene } from "./evaluate.ts";
import type { CompiledRule } from "./watchers.ts";

const MAX_LOOKAHEAD = 32;

/** Whether a match that holds is due to fire, given how it read before. */
export function becameTrue(
  { definition: { watch } }: CompiledRule,
  before: Reading,
  after: Reading,
): boolean {
  return !before.holds || (!!watch && !sameValue(watch(before.bindings), watch(after.bindings)));
}

function matters(rule: CompiledRule, before: Reading, after: Reading): boolean {
  const { derivation } = rule.definition;
  if (!derivation) return after.holds && becameTrue(rule, before, after);
  if (before.holds !== after.holds) return true;
  return after.holds && !sameValue(derivation.compute(before.bindings), derivation.compute(after.bindings));
}

/**
 * The next instant at which time alone makes a match fire or changes what it derives; Infinity if none.
 * Conditions are pure, so the future can be read ahead, and an instant that changes nothing costs no wake.
 */
export function nextFiring({ rule, ids }: Match, { facts, moment }: Scene): number {
  let before = read(rule, ids, { facts, moment, signal: undefined });
  for (let looks = 0; before.next < LAST_INSTANT; looks++) {
    const now = before.next;
    if (looks === MAX_LOOKAHEAD) return now;
    try {
      const after = read(rule, ids, {
        facts,
        moment: { now, wall: Math.max(now, moment.wall) },
        signal: undefined,
      });
      if (matters(rule, before, after)) return now;
      before = after;
    } catch {
      // The error belongs to that instant's cycle, which will report it.
      return now;
    }
  }
  return Infinity;
}

/** Whether the deadline of a match may count from a time after `then`, which makes it a new one. */
export function startsAfter(then: number, { rule }: Match, { bindings }: Reading): boolean {
  // The facts in a sliding window each have a time of their own.
  if (rule.conditions.some((each) => each.kind === "group" && each.window)) return true;
  return rule.conditions.some(
    ({ start }) => typeof start === "function" && instantOf(start(bindings) ?? 0) > then,
  );
}
