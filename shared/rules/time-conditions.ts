import { type Duration, instantOf, millisecondsOf } from "../base/time.ts";
import { stretchAt, type WeeklyWindow } from "../base/weekly-window.ts";
import type { Bindings, TimeCondition } from "../define/conditions.ts";

export type FromBindings<T> = T | ((bindings: Bindings) => T);

/** A fixed duration is parsed here, so that a wrong one fails at start-up. */
export function lengthFrom(length: FromBindings<Duration>): (bindings: Bindings) => number {
  if (typeof length === "function") return (bindings) => millisecondsOf(length(bindings));
  const fixed = millisecondsOf(length);
  return () => fixed;
}

export function deadlineCondition(
  side: "after" | "before",
  length: FromBindings<Duration>,
  time: (bindings: Bindings) => unknown,
): TimeCondition {
  const lengthOf = lengthFrom(length);
  return {
    kind: "time",
    label: typeof length === "function" ? side : `${side} ${length}`,
    duration: length,
    start: time,
    written: [side],
    read(bindings, { now }) {
      const start = time(bindings);
      if (start === undefined || start === null) return { holds: false, next: Infinity };
      const deadline = instantOf(start) + lengthOf(bindings);
      const passed = now >= deadline;
      return { holds: passed === (side === "after"), next: passed ? Infinity : deadline };
    },
  };
}

export function windowCondition(
  side: "during" | "outside",
  window: FromBindings<WeeklyWindow>,
): TimeCondition {
  if (typeof window !== "function") stretchAt(window, 0);
  return {
    kind: "time",
    weekly: true,
    written: [side, window],
    label: typeof window === "function" ? side : `${side} ${window.from} to ${window.to} in ${window.zone}`,
    read(bindings, { now, wall }) {
      const { open, until } = stretchAt(typeof window === "function" ? window(bindings) : window, now);
      // A stretch that is over in real time does not count, so a late wake never speaks in quiet hours.
      return { holds: open === (side === "during") && wall < until, next: until };
    },
  };
}
