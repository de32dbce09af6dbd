import { type Fault, fault } from "./fault.ts";

export const RULE_FAULTS: Fault[] = [
  fault("salience is ignored", "shared/rules/program.ts", "(b.salience ?? 0) - (a.salience ?? 0)", "0"),
  fault(
    "the oldest facts fire first",
    "shared/rules/agenda.ts",
    "return newestFirst(a.ids, b.ids);",
    "return newestFirst(b.ids, a.ids);",
  ),
  fault(
    "a match that stays true fires again",
    "shared/rules/next-firing.ts",
    "return !before.holds ||",
    "return true ||",
  ),
  fault("watch is ignored", "shared/rules/next-firing.ts", "(!!watch &&", "(false &&"),
  fault("a group silences nobody", "shared/rules/engine.ts", "this.#matcher.closeGroup(rule);", ""),
  fault("consume hides nothing", "shared/rules/engine.ts", "this.#situation.signal = undefined;", ""),
  fault(
    "a retraction never satisfies not",
    "shared/rules/matcher.ts",
    "? !leaving : leaving;",
    "? !leaving : false;",
  ),
  fault(
    "an update leaves a fact in its old bucket",
    "shared/rules/fact-table.ts",
    "index.separates(before, after)",
    "false",
  ),
  fault(
    "a cold read brings back a retracted fact",
    "shared/rules/working-memory.ts",
    " || this.unsaved.changes.has(row.id)",
    "",
  ),
  fault(
    "a derived fact goes with its first support",
    "shared/rules/derivation.ts",
    "for (const fact of survivors) facts.replace(undefined, fact);",
    "",
  ),
  fault(
    "a circle holds itself up",
    "shared/rules/derivation.ts",
    "if (!fact) continue;",
    "if (!fact || this.#supports.upholds(supported)) continue;",
  ),
  fault(
    "a sliding window keeps a fact too long",
    "shared/rules/evaluate.ts",
    "<= now && now < leaves",
    "<= now && now <= leaves",
  ),
  fault(
    "a deadline that comes sooner keeps its timer",
    "shared/core/store/timers.ts",
    ": due < stored",
    ": stored === Infinity",
  ),
  fault("a late wake opens a closed window", "shared/rules/time-conditions.ts", " && wall < until", ""),
  fault(
    "a deploy takes every rule for new",
    "shared/core/deploy/deploy-rules.ts",
    "return isNew || absence ?",
    "return true ?",
  ),
  fault("the firing limit is one too high", "shared/rules/engine.ts", "> maxFirings +", "> maxFirings + 1 +"),
];
