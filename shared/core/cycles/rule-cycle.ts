import type { Envelope } from "../../define/envelope.ts";
import type { Self } from "../../define/self.ts";
import type { Match } from "../../rules/agenda.ts";
import { Engine } from "../../rules/engine.ts";
import { Situation } from "../../rules/situation.ts";
import type { Agent, Cycle } from "../agent/agent.ts";
import { traceFirings } from "../agent/trace.ts";
import { overdueWindows, retimeExpiries, retimeMatches, tidyTimers } from "../facts/due-times.ts";
import { memoryOf } from "../facts/view.ts";
import { withdrawalsOf } from "../facts/withdrawals.ts";
import { ActingSelf } from "./acting-self.ts";
import { planAfterCycle } from "./heartbeat.ts";

export interface CycleInput {
  signal: Envelope;
  /** The instant that fell due. By default, the present. */
  now?: number | undefined;
  /** What a repeat of the signal is recognised by. */
  key?: string | undefined;
  /** Leaves no log entry if it changes nothing. */
  optional?: boolean;
  /** Set when `now` is an instant that has been run before. */
  hindsight?: boolean;
  without?: ReadonlySet<string> | undefined;
  /** May change rows of facts directly, since the cycle has not loaded any yet. */
  prepare?(): void;
  /** Tells the engine what happened. */
  begin(engine: Engine, cycle: Cycle, self: Self): void;
  /** The step of a flow that acts in `begin`. */
  step?: string;
  /** Runs when no rule can fire any more. */
  end?(cycle: Cycle, outcome: { consumed: boolean; fired: boolean }): void;
}

export interface CycleOutcome {
  cycle: Cycle;
  skipped: readonly Match[];
  /** The ids of the facts that it changed. Listed only if it ran without some rule. */
  changedFacts: readonly number[];
}

/** Runs the rules until none can fire, and writes the outcome. It must be called within a commit. */
export function runCycle(agent: Agent, input: CycleInput): CycleOutcome {
  input.prepare?.();
  return agent.cycle(input.signal, (cycle) => fireRules(cycle, input), input);
}

function fireRules(cycle: Cycle, input: CycleInput): CycleOutcome {
  const { agent } = cycle;
  const { store, type, host } = agent;
  const { moment } = cycle;
  const memory = memoryOf(agent);
  memory.cycle = cycle.seq;
  memory.firing = input.step === undefined ? 0 : -1;
  cycle.firing = () => memory.firing;

  const dormant = store.record.newRules && new Set(store.record.newRules);
  const situation = new Situation(type.program, memory, {
    moment,
    maxFirings: type.maxFirings,
    without: input.without,
    dormant,
    hindsight: input.hindsight,
    withdrawals: withdrawalsOf(agent, moment),
  });
  cycle.rule = () => situation.firings[memory.firing]?.rule.name ?? input.signal.type;
  const engine = new Engine(situation, store.supports);
  let consumed = false;
  const self = new ActingSelf(cycle, () => {
    consumed = true;
    engine.consume();
  });
  try {
    input.begin(engine, cycle, self);
    if (!input.hindsight) for (const match of overdueWindows(agent, moment)) engine.retry(match);
    engine.run(self);
  } finally {
    ActingSelf.expire(self);
  }
  const { firings, skipped } = situation;
  input.end?.(cycle, { consumed, fired: firings.some(({ rule }) => rule.onSignal) });

  const { changes } = memory.unsaved;
  const factsChanged = changes.size > 0;
  const changedFacts = input.without?.size ? [...changes.keys()] : [];
  store.facts.save(changes);
  retimeExpiries(agent, changes);
  memory.markSaved();
  retimeMatches(agent, situation, engine.touched);
  // A wake has been paid for already, so this is the time to move the timers that would cause an empty one.
  const woken = input.now !== undefined;
  if (engine.timesMoved || woken) tidyTimers(agent, moment, woken, engine.touched);

  const changed =
    factsChanged || cycle.acted || skipped.length > 0 || memory.lastId !== store.log.head.lastFact;
  cycle.discarded = input.optional === true && !changed;
  if (cycle.discarded) return { cycle, skipped, changedFacts };
  planAfterCycle(cycle, factsChanged);
  const { head } = store.log;
  head.lastFact = memory.lastId;
  head.clock = Math.max(head.clock, moment.now);
  Object.assign(cycle.details, traceFirings(firings), { step: input.step });
  agent.afterCommit(() =>
    agent.observe({
      type: "cycle",
      signal: input.signal.type,
      trace: input.signal.trace,
      firings: firings.length,
      events: cycle.events.length,
      late: moment.wall - moment.now,
      duration: Math.max(0, host.clock.now() - moment.wall),
    }),
  );
  return { cycle, skipped, changedFacts };
}
