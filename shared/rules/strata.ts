import { badDefinition, quote } from "../base/errors.ts";
import type { Condition } from "../define/conditions.ts";
import type { FactType } from "../define/fact.ts";
import { type CompiledRule, Watchers } from "./watchers.ts";

/** Deriving rules that settle together: those of one fact type, or of types that feed one another. */
export interface Stratum {
  readonly rules: readonly CompiledRule[];
  readonly watchers: Watchers;
}

export const factTypesIn = (conditions: readonly Condition[]): FactType[] =>
  conditions.flatMap((condition) =>
    "type" in condition && condition.type.kind === "fact" ? [condition.type] : [],
  );

/** Orders deriving rules so that each stratum reads only itself and earlier ones. */
export function stratify(rules: readonly CompiledRule[]): Stratum[] {
  const byType = Map.groupBy(rules, (rule) => rule.definition.derivation?.type as FactType);
  const sources = new Map<FactType, Set<FactType>>();
  for (const type of byType.keys()) {
    const reached = new Set([type]);
    for (const next of reached) {
      for (const rule of byType.get(next) ?? [])
        for (const input of factTypesIn(rule.conditions)) reached.add(input);
    }
    sources.set(type, reached);
  }

  // A type has more sources than any type that it reads, unless the two are in one circle.
  const waiting = new Set([...sources].sort(([, a], [, b]) => a.size - b.size).map(([type]) => type));
  const strata: Stratum[] = [];
  for (const type of waiting) {
    const circle = [...waiting].filter(
      (other) => sources.get(type)?.has(other) && sources.get(other)?.has(type),
    );
    const members = circle.flatMap((member) => byType.get(member) ?? []);
    for (const member of circle) waiting.delete(member);
    for (const rule of members) refuseSelfJudgement(rule, circle);
    strata.push({ rules: members, watchers: new Watchers(members) });
  }
  return strata;
}

function refuseSelfJudgement(rule: CompiledRule, circle: readonly FactType[]): void {
  const group = rule.conditions.find(
    (condition) => condition.kind === "group" && circle.includes(condition.type),
  );
  if (!group) return;
  badDefinition(
    `Rule ${quote(rule.name)}: ${quote(group.label)} reads facts that depend on what the rule derives, ` +
      "which has no single answer. Read them with match(), or derive a separate type.",
  );
}
