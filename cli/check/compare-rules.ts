import { type Finding, formatTime } from "../../shared/app/rehearsal/finding.ts";
import type { Survey } from "../../shared/app/rehearsal/survey.ts";
import type { MatchState } from "../../shared/app/rehearsal/survey-rules.ts";
import { quote } from "../../shared/base/errors.ts";
import type { AgentType } from "../../shared/core/catalog/agent-type.ts";
import type { Manifest } from "../../shared/core/store/manifest.ts";

/** A rule that fired in a rehearsal, and the facts that it matched. */
export type Fired = Pick<MatchState, "rule" | "ids">;

export interface RuleChange {
  /** The agent type as the new code defines it. */
  type: AgentType;
  /** What the copy has stored about its rules after the deploy, including the renames that it detected. */
  manifest: Manifest;
  before: Survey;
  after: Survey;
  /** The rules that the deploy itself made fire. */
  atOnce: readonly Fired[];
  /** The rules that fired after the deploy, until `end`. */
  later: readonly Fired[];
  /** When the copy was taken, and when its rehearsal ended. */
  now: number;
  end: number;
}

const keyOf = ({ rule, ids }: Fired): string => JSON.stringify([rule, ...ids]);

/** Maps the rules of the new code to the rules of the deployed code that they continue. */
interface Lineage {
  /** The names that a rule has had. */
  namesOf(rule: string): string[];
  /** For a rule that is added, the removed rules that it may be, with another name and other conditions. */
  guessesFor(rule: string): string[];
  added: Set<string>;
  removed: string[];
}

function lineage({ type, manifest, before }: RuleChange): Lineage {
  const known = new Map(manifest.known?.map((rule) => [rule.name, rule]));
  const namesOf = (rule: string): string[] =>
    [rule, known.get(rule)?.formerly ?? type.program.rules.get(rule)?.definition.formerly ?? []].flat();
  const rules = [...type.program.rules.keys()];
  const claimed = new Set(rules.flatMap(namesOf));
  const added = rules.filter((rule) => !namesOf(rule).some((name) => before.rules.includes(name)));
  const removed = before.rules.filter((rule) => !claimed.has(rule));
  const actionOf = (rule: string): string | undefined => known.get(rule)?.print?.action;
  // An added rule with the same action as a removed one is taken to be that rule, renamed. Any other removed rule could
  // have become any of the added ones.
  const renames = removed.map((old) => {
    const alike = added.filter((rule) => actionOf(rule) === actionOf(old));
    return { old, rules: alike.length > 0 ? alike : added };
  });
  const guessesFor = (rule: string): string[] =>
    renames.flatMap(({ old, rules }) => (rules.includes(rule) ? old : []));
  return { namesOf, guessesFor, added: new Set(added), removed };
}

/**
 * Finds the rules that the deploy makes fire at once, and those that would fire again for facts that they have fired
 * for.
 */
function* compareFirings(change: RuleChange): Generator<Finding> {
  const { before, after, atOnce, later, end } = change;
  const { namesOf, guessesFor, added } = lineage(change);
  const old = new Map(before.matches.map((match) => [keyOf(match), match]));
  const under = (names: string[], { ids }: Fired): MatchState | undefined =>
    names.map((rule) => old.get(keyOf({ rule, ids }))).find((match) => match);
  // A new rule on the very facts of a removed one may be that rule under another name.
  const earlier = (match: Fired) => under([...namesOf(match.rule), ...guessesFor(match.rule)], match);
  const repeat = ({ rule }: Fired, was: MatchState, when: string): Finding => ({
    kind: "repeats",
    part: "rule",
    name: rule,
    detail: added.has(rule)
      ? `It would fire ${when} for facts that ${quote(was.rule)} has fired for. If that is the same rule, give its old name as formerly.`
      : `It would fire again ${when}, for facts that it has fired for.`,
  });

  for (const fired of atOnce) {
    const was = earlier(fired);
    if (was?.state === "fired") yield repeat(fired, was, "at once");
    else if (added.has(fired.rule) && was?.state !== "owed") {
      const detail =
        "It is new, and holds already. With skipExisting, it fires only for what comes to hold later.";
      yield { kind: "fires", part: "rule", name: fired.rule, detail };
    } else if (!was)
      yield {
        kind: "fires",
        part: "rule",
        name: fired.rule,
        detail: "It would come to hold through the deploy.",
      };
  }
  const firedLater = new Set(later.map(keyOf));
  for (const match of after.matches) {
    const was = earlier(match);
    if (match.due === undefined || was?.state !== "fired" || was.due !== undefined) continue;
    if (match.due > end || firedLater.has(keyOf(match)))
      yield repeat(match, was, `at ${formatTime(match.due)}`);
  }
}

/** Pairs each deadline of the deployed code with one of the new code. Conditions may have gained or lost a pattern. */
function* compareDeadlines(change: RuleChange): Generator<Finding> {
  const { before, after, atOnce, now } = change;
  const { namesOf, guessesFor, removed } = lineage(change);
  const planned: MatchState[] = [
    ...after.matches.filter(({ due }) => due !== undefined),
    ...atOnce.map((fired) => ({ ...fired, due: before.at })),
  ];
  const ownNames = ({ rule }: MatchState): string[] => namesOf(rule);
  const guessedNames = ({ rule }: MatchState): string[] => guessesFor(rule);
  const pairings: Array<[names: typeof ownNames, mark: (match: MatchState) => unknown]> = [
    [ownNames, ({ ids }) => ids],
    [ownNames, ({ due }) => due],
    [ownNames, ({ ids }) => ids[0]],
    [guessedNames, ({ due }) => due],
  ];
  const successors = new Map<MatchState, MatchState>();
  const deadlines = before.matches.filter(({ due }) => due !== undefined);
  for (const [names, mark] of pairings) {
    const taken = new Set(successors.values());
    const open = Map.groupBy(
      deadlines.filter((match) => !successors.has(match)),
      (match) => JSON.stringify([match.rule, mark(match)]),
    );
    for (const match of planned.filter((candidate) => !taken.has(candidate))) {
      const was = names(match)
        .map((rule) => open.get(JSON.stringify([rule, mark(match)])))
        .find((matches) => matches?.length)
        ?.pop();
      if (was) successors.set(was, match);
    }
  }

  const failing = new Set(after.problems.flatMap(({ part, name }) => (part === "rule" ? namesOf(name) : [])));
  for (const was of deadlines.filter(({ rule }) => !failing.has(rule))) {
    const [from, to] = [was.due as number, successors.get(was)?.due];
    const about = { part: "rule", name: successors.get(was)?.rule ?? was.rule };
    if (to === undefined) {
      const cause = removed.includes(was.rule) ? "the rule is gone" : "it would no longer fire then or later";
      yield { kind: "vanishes", ...about, detail: `It is due at ${formatTime(from)}, and ${cause}.` };
    } else if (Math.max(to, now) !== Math.max(from, now)) {
      const when = to <= now ? "at once" : `at ${formatTime(to)}`;
      yield { kind: "moves", ...about, detail: `It is due at ${formatTime(from)}, and would fire ${when}.` };
    }
  }
}

export function compareRules(change: RuleChange): Finding[] {
  const { before, after } = change;
  const findings = [...compareFirings(change), ...compareDeadlines(change)];
  if (before.beats && !after.beats)
    findings.push({
      kind: "vanishes",
      part: "heartbeat",
      name: "",
      detail: "No rule is on Heartbeat, so it would stop.",
    });
  return findings;
}
