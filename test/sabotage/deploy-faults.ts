import { type Fault, fault } from "./fault.ts";

const MATCHES = "shared/core/deploy/deploy-matches.ts";
const FACTS = "shared/core/facts/deploy-facts.ts";
const RETURNING = "shared/core/deploy/returning-rules.ts";

export const DEPLOY_FAULTS: Fault[] = [
  fault(
    "an update drops unknown fields",
    "shared/core/store/facts.ts",
    "after.whole ?? after.data",
    "after.data",
  ),
  fault("data that fits is never migrated", "shared/define/stored.ts", "lacking.length > 0", "false"),
  fault("formerly moves no facts", FACTS, "if (type.formerly.includes(name)) return true;", ""),
  fault(
    "a rollback leaves facts under the new name",
    FACTS,
    "later === name && former === type.name",
    "false",
  ),
  fault(
    "supports keep the old type name",
    "shared/core/facts/fact-rows.ts",
    "supports.retype(from, type.name);",
    "",
  ),
  fault(
    "a renamed rule is new",
    "shared/core/deploy/rule-lineage.ts",
    "print.conditions === old?.conditions",
    "false",
  ),
  fault(
    "timers keep the old rule name",
    "shared/core/deploy/deploy-rules.ts",
    "successors.get(rule) ?? rule",
    "rule",
  ),
  fault(
    "a removed rule is forgotten",
    "shared/core/deploy/deploy-rules.ts",
    "MAX_ABSENT_RULES = 100",
    "MAX_ABSENT_RULES = 0",
  ),
  fault("a lengthened deadline fires again", MATCHES, "timers.setSpent(key, due)", "void 0"),
  fault(
    "a shortened deadline is lost",
    MATCHES,
    "if (!wasWaiting(upgrade, match, reading, scene))",
    "if (true)",
  ),
  fault(
    "a deadline that moves on stays spent",
    "shared/core/store/timers.ts",
    "exactly || this.isSpent(key)",
    "exactly",
  ),
  fault("a returning rule misses new facts", RETURNING, "if (isNew || due", "if (due"),
  fault("a returning rule misses what fell due", RETURNING, "isNew || due <= moment.now ||", "isNew ||"),
];

/** The seeded simulation must notice these, through its check of promise 10 alone. */
export const RELEASE_FAULTS: Fault[] = [
  fault("a deploy sets no expiries", FACTS, "retime(agent, name, types);", ""),
  fault(
    "a deploy finds no rule's forebear",
    "shared/core/deploy/deploy-rules.ts",
    "predecessorsOf(present, free, [before, facts])",
    "new Map()",
  ),
  fault(
    "a spent deadline fires when it is reached",
    "shared/rules/engine.ts",
    "this.#matcher.spent = spent;",
    "",
  ),
  fault(
    "a deadline that a rollback passes is dropped",
    MATCHES,
    'return isGuess ? "doubt" : "fire";',
    'return "leave";',
  ),
  fault(
    "older code erases a newer field",
    "shared/core/store/facts.ts",
    "after.whole ?? after.data",
    "after.data",
  ),
  fault("a rollback forgets that a type was renamed", FACTS, "...(before.renames ?? []), ", ""),
];
