import type { z } from "zod";
import type { Bindings, Condition } from "./conditions.ts";
import type { FactType } from "./fact.ts";
import type { Sendable } from "./signal.ts";

export interface RuleOptions {
  /** Higher fires first. The default is 0. */
  salience?: number;
  /** Of the matches waiting in one group, the first fires and the others count as fired. */
  group?: string;
  /** Earlier names, so that a rule whose name and conditions have both changed is not taken for a new one. */
  formerly?: string | readonly string[];
  /** When a deploy adds this rule, it does not fire for what already holds. */
  skipExisting?: boolean;
}

export interface Derivation {
  readonly type: FactType;
  readonly compute: (bindings: Bindings) => unknown;
}

/** Conditions, and either an action or a fact that follows from them. Several agent types may share one. */
export interface Rule<Heard extends Sendable = Sendable> extends Readonly<RuleOptions> {
  readonly kind: "rule";
  readonly name: string;
  readonly conditions: readonly Condition[];
  readonly watch?: ((bindings: Bindings) => unknown) | undefined;
  readonly action?: (bindings: Bindings, self: never) => unknown;
  readonly derivation?: Derivation;
  /** Carries types only. */
  readonly types?: { heard: Heard };
}

/** Named conditions that list their matches on demand. */
export interface Query<Row = unknown, Args = never, Bound = unknown> {
  readonly kind: "query";
  readonly name: string;
  readonly args: z.ZodType | undefined;
  readonly conditions: readonly Condition[];
  readonly select: (bindings: Bindings) => Row;
  /** Carries types only. */
  readonly types?: { args: (args: Args) => void; bound: Bound };
}
