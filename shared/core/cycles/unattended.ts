import { failureOf } from "../../base/env.ts";
import type { Failure } from "../../base/errors.ts";
import { hashFraction } from "../../base/hash.ts";
import type { Envelope } from "../../define/envelope.ts";
import { RuleError } from "../../rules/rule-error.ts";
import { matchKey } from "../../rules/situation.ts";
import type { Agent } from "../agent/agent.ts";
import { signalOrigin } from "../agent/cycle.ts";
import { addDeadLetter } from "../agent/outbox.ts";
import type { Pending } from "../agent/work.ts";
import { type CycleInput, type CycleOutcome, runCycle } from "./rule-cycle.ts";

/** So many matches fit in one dead letter's row. */
export const MATCHES_PER_LETTER = 2000;

export interface Unattended {
  /** Starts each try, inside its transaction: takes the work off the schedule, and describes the cycle. */
  take(): CycleInput;
  /** Ends the transaction. It is called without an outcome when the cycle was given up. */
  finish?(outcome: CycleOutcome | undefined): void;
  /** What to keep as a dead letter if the cycle cannot run at all. */
  toDeadLetter(signal: Envelope): Pending;
  /** Set for a cycle that recurs, so that each failure replaces the dead letter of the one before. */
  letterId?: string;
}

function addRuleDeadLetters(
  agent: Agent,
  { cycle, skipped, changedFacts }: CycleOutcome,
  failures: Map<string, Failure>,
  letterId?: string,
): void {
  const { signal } = cycle;
  const origin = signalOrigin(agent, cycle.origin);
  for (const [rule, failure] of failures) {
    const id = `${letterId ?? cycle.newId()}-${hashFraction(rule).toString(36).slice(2, 8)}`;
    if (agent.type.program.rules.get(rule)?.onSignal) {
      addDeadLetter(agent, { kind: "hear", id, signal, only: rule }, failure, rule);
      continue;
    }
    const matches = [...new Set(skipped.filter((match) => match.rule.name === rule).map(matchKey))];
    if (matches.length === 0) {
      addDeadLetter(
        agent,
        { kind: "refire", id, matches, unjudged: { rule, facts: [...changedFacts] }, origin },
        failure,
        rule,
      );
    }
    for (let part = 0; part < matches.length; part += MATCHES_PER_LETTER) {
      const some = matches.slice(part, part + MATCHES_PER_LETTER);
      addDeadLetter(
        agent,
        { kind: "refire", id: part ? `${id}-${part}` : id, matches: some, origin },
        failure,
        rule,
      );
    }
  }
}

/**
 * Runs a cycle that no caller waits for. If a rule fails, the cycle runs again without it, and the
 * rule's share becomes a dead letter. So a bad rule never stops an agent's clock.
 */
export function runUnattended(agent: Agent, { take, finish, toDeadLetter, letterId }: Unattended): void {
  const failures = new Map<string, Failure>();
  for (;;) {
    try {
      agent.commit(() => {
        const input = take();
        const optional = input.optional && failures.size === 0;
        const outcome = runCycle(agent, { ...input, optional, without: new Set(failures.keys()) });
        addRuleDeadLetters(agent, outcome, failures, letterId);
        finish?.(outcome);
      });
      return;
    } catch (error) {
      agent.report("a cycle", error);
      const failure = failureOf(agent.host.env, error);
      const blamed = error instanceof RuleError ? error.rules.filter((rule) => !failures.has(rule)) : [];
      for (const rule of blamed) failures.set(rule, failure);
      if (blamed.length > 0) continue;
      agent.commit(() => {
        addDeadLetter(agent, toDeadLetter(take().signal), failure);
        finish?.(undefined);
      });
      return;
    }
  }
}
