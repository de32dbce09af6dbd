// Works out which earlier rule each rule of new code continues, even if it has been renamed.

import { sameValue } from "../../base/json.ts";
import { isSameType } from "../facts/manifest.ts";
import type { KnownRule, Manifest } from "../store/manifest.ts";

type Likeness = (rule: KnownRule, earlier: KnownRule) => boolean;

const namesOf = ({ name, formerly = [] }: KnownRule): string[] => [name, ...formerly];

/** Gives the rules that have seen the agent's facts. Version 0.1.0 stored only names, and included rules on signals. */
export function knownIn({ known, rules }: Manifest, waiting: readonly string[]): KnownRule[] {
  const all = known ?? rules.map((name): KnownRule => ({ name }));
  return all.filter(({ name, absence }) => absence || !waiting.includes(name));
}

/**
 * Pairs each rule with at most one earlier rule, trying the surest likeness first. The manifests in `names` say which
 * fact types have been renamed.
 */
export function predecessorsOf(
  rules: readonly KnownRule[],
  earlier: readonly KnownRule[],
  names: readonly Manifest[],
): Map<string, KnownRule> {
  const sameButForLengths: Likeness = ({ print }, { print: old }) =>
    !!print &&
    print.conditions === old?.conditions &&
    print.types.every((type, at) =>
      names.some((manifest) => isSameType(manifest, type, old.types[at] ?? "")),
    );
  const sameConditions: Likeness = (rule, old) =>
    sameButForLengths(rule, old) && sameValue(rule.print?.lengths, old.print?.lengths);
  const likenesses: Likeness[] = [
    (rule, old) => rule.name === old.name && !old.absence,
    (rule, old) => !old.absence && (namesOf(rule).includes(old.name) || namesOf(old).includes(rule.name)),
    (rule, old) => sameConditions(rule, old) && rule.print?.action === old.print?.action && !old.absence,
    (rule, old) => rule.name === old.name,
    (rule, old) => namesOf(rule).includes(old.name) || namesOf(old).includes(rule.name),
    (rule, old) => sameConditions(rule, old) && rule.print?.action === old.print?.action,
    // Long after a removal, the same conditions with another action are more likely another rule.
    (rule, old) => sameConditions(rule, old) && !old.absence,
    // An agent that sleeps through a rename and a change of length meets both at once.
    (rule, old) => sameButForLengths(rule, old) && rule.print?.action === old.print?.action && !old.absence,
  ];
  const predecessors = new Map<string, KnownRule>();
  const free = new Set(earlier);
  for (const isLike of likenesses) {
    for (const rule of rules.filter(({ name }) => !predecessors.has(name))) {
      const old = free.values().find((each) => isLike(rule, each));
      if (!old) continue;
      predecessors.set(rule.name, old);
      free.delete(old);
    }
  }
  return predecessors;
}

/** Gives a rule all the names that it has had, so that a rollback to any of them finds it. */
export function continuing(rule: KnownRule, predecessor: KnownRule): KnownRule {
  const formerly = [...new Set([...namesOf(predecessor), ...namesOf(rule)])].filter(
    (name) => name !== rule.name,
  );
  return { ...rule, ...(formerly.length > 0 && { formerly }) };
}

/** Gives a rule's current name, for work that was stored under an earlier one. */
export function presentName({ known = [], rules }: Manifest, name: string): string {
  if (rules.includes(name)) return name;
  return known.find(({ formerly, absence }) => !absence && formerly?.includes(name))?.name ?? name;
}
