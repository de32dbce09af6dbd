import { type ErrorCode, listOf, messageOf, quote, SystoleError } from "../base/errors.ts";

/** A failed cycle, and the rules to blame. */
export class RuleError extends SystoleError {
  readonly rules: readonly string[];

  constructor(code: ErrorCode, message: string, rules: readonly string[], cause?: unknown) {
    const retryAfter = cause instanceof SystoleError && cause.code === code ? cause.retryAfter : undefined;
    super(code, `${message} The cycle was rolled back.`, { cause, retryAfter });
    this.rules = rules;
  }
}

/** An error with one of these codes keeps it, since it says more about what to do than `rule_failed` would. */
const KEPT_CODES: readonly ErrorCode[] = ["overloaded", "stored_data_rejected", "too_large"];

export function ruleFailed(name: string, cause: unknown): RuleError {
  if (cause instanceof RuleError) return cause;
  const code = cause instanceof SystoleError && KEPT_CODES.includes(cause.code) ? cause.code : "rule_failed";
  return new RuleError(
    code,
    `Rule ${quote(name)} failed: ${messageOf(cause).replace(/\.?$/, ".")}`,
    [name],
    cause,
  );
}

/** Blames the rules that were still repeating at the end, and not those that led up to the loop. */
export function ruleLoop(fired: readonly string[], limit: number): RuleError {
  const recent = Map.groupBy(fired.slice(fired.length >> 1), (name) => name);
  const repeating = [...recent].filter(([, times]) => times.length > 1).map(([name]) => name);
  const rules = (repeating.length > 0 ? repeating : [...recent.keys()]).sort();
  const fix = "Add a condition that ends it or, if the work is real, raise the agent's maxFirings.";
  return new RuleError(
    "rule_loop",
    `Rules ${listOf(rules)} kept firing past the limit of ${limit}. ${fix}`,
    rules,
  );
}
