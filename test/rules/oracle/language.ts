// Rule programs as plain data, so that the product, the interpreter and CLIPS can each be given the same one.

export type Row = { a: number; b: number; t: number };
export type Bindings = Record<string, unknown>;

export const BASE_TYPES = ["plain", "other", "keyed", "fleeting"] as const;
/** Each may read those before it. The two in the middle may also read each other and themselves. */
export const STRATA = [["low"], ["ping", "pong"], ["high"]] as const;
export const RECURSIVE: readonly string[] = STRATA[1];
export const DERIVED_TYPES: readonly string[] = STRATA.flat();
export const SIGNALS = ["put", "drop", "change", "poke"] as const;
export const KEYS: Record<string, Array<keyof Row>> = { keyed: ["a"], fleeting: ["a", "b"] };
/** A fleeting fact expires this many ticks after its time. */
export const LIFE = 3;
export const MAX_FIRINGS = 20;
/** Midnight UTC on a Monday. */
const MIDNIGHT = Date.UTC(2027, 0, 4);
export const HOUR = 3_600_000;

/** A number, or a binding or one of its fields. */
export type Term = number | { of: string; field?: string };
export type Test = { left: Term; is: "<" | "!=" | ">="; right: Term };
/** In a filter's test, the fact under test is bound as `it`. */
export type Filter = { type: string; equal: Record<string, Term>; test?: Test };
export type Operation = "not" | "exists" | "forall" | "count" | "collect" | "sum" | "min" | "max" | "average";
export type Hours = { from: number; to: number; weekdays?: number[] };

export type Condition =
  | ({ kind: "on" | "match"; name: string } & Filter)
  | ({ kind: Operation; name?: string; within?: Term } & Filter)
  | ({ kind: "absent"; since: string; ticks: Term } & Filter)
  | { kind: "where"; test: Test }
  | { kind: "bind"; name: string; value: Term }
  | { kind: "after" | "before"; since: string; ticks: Term }
  | { kind: "during" | "outside"; hours: Hours };

export type Effect =
  | { does: "insert"; type: string; a: Term; b: Term; ticks: Term }
  | { does: "update"; name: string; field: keyof Row; value: Term }
  | { does: "retract"; name: string }
  | { does: "consume" };

export interface RuleSpec {
  name: string;
  conditions: Condition[];
  effects: Effect[];
  salience?: number;
  group?: string;
  watch?: Term;
  derive?: { type: string; a: Term; b: Term; timeOf?: string };
  /** Set if it exists only before the upgrade, or only after it. */
  era?: "old" | "new";
}

/** `on` picks one of the fact types that the scenario uses. */
export type Signal = { type: string; data: { on: number; a: number; b: number; ticks: number } };

export type Step =
  | ({ step: "signal" } & Signal)
  | { step: "advance" | "jump"; ticks: number }
  | { step: "evict" | "redeploy" | "upgrade" };

export interface Scenario {
  /** The unit of all times, in milliseconds. Agents stay warm across a short one. */
  tick: number;
  rules: RuleSpec[];
  steps: Step[];
}

export interface Firing {
  rule: string;
  now: number;
  late: number;
  bindings: Bindings;
}

/** All that can be seen of a scenario from outside. */
export interface Outcome {
  /** For each step, its firings and the code of the error that it was refused with. */
  steps: Array<{ firings: Firing[]; error?: string }>;
  facts: Record<string, Row[]>;
}

/** It is heard on both sides of an upgrade, which fixes the agent's last cycle and its next wake. */
export const WAKE_UP: Signal = { type: "poke", data: { on: 0, a: 0, b: 0, ticks: 0 } };

export const startOf = ({ tick }: Pick<Scenario, "tick">) => MIDNIGHT - 5 * tick;

export const rulesOf = ({ rules }: Scenario, era: "old" | "new") =>
  rules.filter((rule) => (rule.era ?? era) === era);

export function evaluate(term: Term, bindings: Bindings): number {
  if (typeof term === "number") return term;
  const bound = bindings[term.of];
  return (term.field === undefined ? bound : (bound as Bindings)[term.field]) as number;
}

/** Brings any value, null and fractions included, into 0, 1 or 2. */
export const digit = (value: number) => Math.floor(Math.abs(Number(value))) % 3;

export function passes({ left, is, right }: Test, bindings: Bindings): boolean {
  const [x, y] = [evaluate(left, bindings), evaluate(right, bindings)];
  return is === "<" ? x < y : is === "!=" ? x !== y : x >= y;
}

export const computed = (term: Term, bindings: Bindings) => digit(evaluate(term, bindings) + 1);

export const lengthOf = (ticks: Term, bindings: Bindings, tick: number) =>
  (typeof ticks === "number" ? ticks : digit(evaluate(ticks, bindings))) * tick;

export function inserted(effect: Effect & { does: "insert" }, bindings: Bindings, now: number, tick: number) {
  const [a, b] = [effect.a, effect.b].map((term) => digit(evaluate(term, bindings)));
  return { a, b, t: now + Math.trunc(evaluate(effect.ticks, bindings)) * tick } as Row;
}

export const patchOf = ({ field, value }: Effect & { does: "update" }, bindings: Bindings, now: number) => ({
  [field]: field === "t" ? now : digit(evaluate(value, bindings)),
});

export const concluded = ({ a, b, timeOf }: NonNullable<RuleSpec["derive"]>, bindings: Bindings): Row => ({
  a: digit(evaluate(a, bindings)),
  b: digit(evaluate(b, bindings)),
  t: timeOf === undefined ? MIDNIGHT : (bindings[timeOf] as Row).t,
});

/** The order of recursively derived facts is unspecified, so they are compared in this one. */
export const byValue = (x: Row, y: Row) => x.a - y.a || x.b - y.b || x.t - y.t;
