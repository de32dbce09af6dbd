import { entryOf } from "../base/collections.ts";
import { canonicalJson } from "../base/json.ts";
import type { Equality, GroupCondition, PatternCondition, StoredFact } from "../define/conditions.ts";
import type { FactType } from "../define/fact.ts";
import type { Rule } from "../define/rule.ts";
import type { Delta } from "./delta.ts";
import { LiteralIndex, literalsOf } from "./literal-index.ts";
import { type Body, type Plan, planSearch } from "./plan.ts";

/** A rule as one agent type runs it. */
export interface CompiledRule extends Body {
  readonly definition: Rule;
  readonly name: string;
  /** Its place in the firing order. */
  readonly rank: number;
  readonly onSignal: boolean;
}

/** One condition's interest in a fact type. */
export class Watcher {
  readonly rule: CompiledRule;
  readonly condition: PatternCondition | GroupCondition;
  readonly literals: readonly Equality[];
  #plan: Plan | undefined;

  constructor(rule: CompiledRule, condition: PatternCondition | GroupCondition) {
    this.rule = rule;
    this.condition = condition;
    this.literals = literalsOf(condition.equalities);
  }

  /** The search plan. It is made on first use, to keep start-up short. */
  get plan(): Plan {
    this.#plan ??= planSearch(this.rule.conditions, this.condition);
    return this.#plan;
  }
}

/** A version of a changed fact that a condition may care about. */
export interface Hit {
  readonly watcher: Watcher;
  readonly fact: StoredFact;
  /** Whether this is the version that went away. */
  readonly leaving: boolean;
  readonly previous: StoredFact | undefined;
}

/** The watchers of some rules, by fact type. */
export class Watchers {
  readonly #byType = new Map<FactType, LiteralIndex<Watcher>>();

  constructor(rules: readonly CompiledRule[]) {
    for (const rule of rules) {
      for (const condition of rule.conditions) {
        if ((condition.kind !== "pattern" && condition.kind !== "group") || condition.type.kind !== "fact")
          continue;
        entryOf(this.#byType, condition.type, () => new LiteralIndex<Watcher>()).add(
          new Watcher(rule, condition),
        );
      }
    }
  }

  hits(delta: Delta, found: Hit[] = []): Hit[] {
    if (this.#byType.size === 0) return found;
    for (const { type, before, after } of delta.changes.values()) {
      const index = this.#byType.get(type);
      if (!index) continue;
      if (after) {
        for (const watcher of index.fitting(after.data)) {
          found.push({ watcher, fact: after, leaving: false, previous: before });
        }
      }
      if (before) {
        for (const watcher of index.fitting(before.data)) {
          found.push({ watcher, fact: before, leaving: true, previous: before });
        }
      }
    }
    return found;
  }
}

/**
 * Drops the hits that join a group condition in the same way as an earlier one, since they lead to the same
 * matches.
 */
export function distinctHits(hits: Hit[]): Hit[] {
  if (hits.length < 2) return hits;
  const searched = new Map<Watcher, Set<string>>();
  return hits.filter(({ watcher, fact }) => {
    if (watcher.condition.kind !== "group") return true;
    const joins = entryOf(searched, watcher, () => new Set<string>());
    const join = canonicalJson(
      watcher.condition.equalities.map(({ field }) => [typeof fact.data[field], fact.data[field]]),
    );
    return joins.size < joins.add(join).size;
  });
}
