import { entryOf } from "../../base/collections.ts";
import { rulePrint } from "../../rules/rule-print.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import type { KnownRule, Manifest } from "../store/manifest.ts";

const manifests = new WeakMap<AgentType, Manifest>();

function knownRulesOf({ program }: AgentType): KnownRule[] {
  return [...program.rules.values()]
    .filter(({ onSignal, definition }) => !onSignal && !definition.derivation)
    .map((rule) => {
      const formerly = [rule.definition.formerly ?? []].flat();
      return { name: rule.name, print: rulePrint(rule), ...(formerly.length > 0 && { formerly }) };
    });
}

/** Gives the manifest that a new agent of this type starts with. */
export const manifestOf = (type: AgentType): Manifest =>
  entryOf(manifests, type, () => {
    const renames = type.factTypes
      .all()
      .flatMap(({ name, formerly }) => formerly.map((former): [string, string] => [name, former]));
    return {
      rules: [...type.program.rules.keys()],
      keys: Object.fromEntries([...type.facts.values()].map(({ name, key }) => [name, key ?? null])),
      known: knownRulesOf(type),
      ...(renames.length > 0 && { renames }),
    };
  });

/** Whether two names may belong to one fact type, by a known rename or a suspected one. */
export const isSameType = ({ renames = [], orphans = [] }: Manifest, a: string, b: string): boolean =>
  a === b ||
  [...renames, ...orphans.map(({ name, like }) => [name, like])].some(
    (pair) => pair.includes(a) && pair.includes(b),
  );
