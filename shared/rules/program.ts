import { entryOf } from "../base/collections.ts";
import type { FactType } from "../define/fact.ts";
import type { Rule } from "../define/rule.ts";
import type { SignalType } from "../define/signal.ts";
import { type HasLiterals, LiteralIndex, literalsOf } from "./literal-index.ts";
import { bodyOf } from "./plan.ts";
import { type Stratum, stratify } from "./strata.ts";
import { type CompiledRule, Watchers } from "./watchers.ts";

/** A rule on a signal. Its watchers matter only in cycles whose signal fits. */
export interface Listener extends HasLiterals {
  readonly rule: CompiledRule;
  readonly watchers: Watchers;
}

/** The rules of one agent type, indexed so that a cycle meets only those that it concerns. */
export interface Program {
  /** In firing order. */
  readonly rules: ReadonlyMap<string, CompiledRule>;
  readonly listeners: ReadonlyMap<SignalType, LiteralIndex<Listener>>;
  /** The watchers of the rules that act on facts and time alone. */
  readonly watchers: Watchers;
  readonly groups: ReadonlyMap<string | undefined, readonly CompiledRule[]>;
  readonly strata: readonly Stratum[];
  readonly derived: ReadonlySet<FactType>;
  /** The deriving rules that have a weekly window. */
  readonly windowed: ReadonlySet<CompiledRule>;
}

const derivesInWindow = ({ definition, conditions }: CompiledRule): boolean =>
  !!definition.derivation && conditions.some((condition) => condition.kind === "time" && condition.weekly);

export function compileRules(definitions: readonly Rule[]): Program {
  const rules = definitions
    .toSorted((a, b) => (b.salience ?? 0) - (a.salience ?? 0))
    .map((definition, rank): CompiledRule => {
      const body = bodyOf(definition.conditions);
      const onSignal = body.patterns[0]?.type.kind === "signal";
      return { ...body, definition, name: definition.name, rank, onSignal };
    });

  const listeners = new Map<SignalType, LiteralIndex<Listener>>();
  for (const rule of rules) {
    const [first] = rule.patterns;
    if (first?.type.kind !== "signal") continue;
    const listener = { rule, literals: literalsOf(first.equalities), watchers: new Watchers([rule]) };
    entryOf(listeners, first.type, () => new LiteralIndex<Listener>()).add(listener);
  }

  return {
    rules: new Map(rules.map((rule) => [rule.name, rule])),
    listeners,
    watchers: new Watchers(rules.filter((rule) => !rule.onSignal && !rule.definition.derivation)),
    groups: Map.groupBy(rules, (rule) => rule.definition.group),
    strata: stratify(rules.filter((rule) => rule.definition.derivation)),
    derived: new Set(definitions.flatMap((definition) => definition.derivation?.type ?? [])),
    windowed: new Set(rules.filter(derivesInWindow)),
  };
}
