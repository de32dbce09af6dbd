import { unusedStandIn } from "../../base/pseudonyms.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import type { TurnContent } from "./state.ts";

/** The fields of a turn that hold what the app's code has given, and not what was said. */
export const RESULT_FIELDS = ["result", "toolCalls", "executedSkills", "acts", "failure"] as const;

/** Gives another person's turn with a stand-in for this person in those fields, or undefined if they are in none. */
export function resultsWithout<T extends TurnContent>(turn: T, person: PersonMatcher): T | undefined {
  const held = RESULT_FIELDS.filter((field) => person.isHeldIn(turn[field]));
  if (held.length === 0) return undefined;
  const results = Object.fromEntries(held.map((field) => [field, turn[field]]));
  return { ...turn, ...person.replaceIn(results, unusedStandIn(JSON.stringify(results))) };
}
