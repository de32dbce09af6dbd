// A renamed step keeps the key of its oldest name. So a rollback finds its entry, and one that a deploy cuts off
// runs again under the same idempotency key. A further entry leads from the new name to that key, which lets
// the run go on after `formerly` has been taken out of the code.

import type { Renamed } from "../define/run.ts";
import type { Journal, JournalEntry } from "./journal.ts";
import { FlushLevel } from "./journal.ts";
import { stepNameIn } from "./scope.ts";

const ALIAS = "=";

/** The key under which a step is journaled, given the keys that its name and its former names would have. */
export function resolveKey(journal: Journal, own: string, former: readonly string[]): string {
  const aliasOf = (key: string): string | undefined => journal.get(key + ALIAS)?.value as string | undefined;
  const known = aliasOf(own);
  if (known !== undefined || former.length === 0) return known ?? own;
  const earlier = former.map((key) => aliasOf(key) ?? key);
  const key = [own, ...earlier].find((candidate) => journal.hasStep(candidate)) ?? (earlier[0] as string);
  if (key !== own) journal.put(own + ALIAS, { kind: "value", value: key }, FlushLevel.nothing);
  return key;
}

/** Gives the name that the code last used for the step with a key. `entries` must be in the order made. */
export function stepNamer(entries: ReadonlyArray<JournalEntry & { key: string }>): (key: string) => string {
  const aliases = new Map(
    entries.flatMap(({ key, value }) => (key.endsWith(ALIAS) ? [[value, key] as const] : [])),
  );
  return (key) => stepNameIn(aliases.get(key) ?? key);
}

/** The names of a step that runs a flow or a skill: those that the call gives, or else the part's own. */
export const stepNameFor = (
  { name, formerly }: Renamed & { name?: string | undefined },
  part: Renamed & { name: string },
): [string, Renamed] => [
  name ?? part.name,
  { formerly: formerly ?? (name === undefined ? part.formerly : undefined) },
];
