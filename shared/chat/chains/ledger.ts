// Counts what a loop of chains uses against its budget, and aborts its steps when that runs out.

import { quote, SystoleError } from "../../base/errors.ts";
import { type Clock, type Duration, millisecondsOf, untilAborted } from "../../base/time.ts";
import type { Budget } from "../../define/chain.ts";
import type { ModelSource, Units, Usage } from "../../define/model.ts";
import { addUsage, NO_USAGE } from "../../define/model.ts";
import type { Generate } from "../../models/generate.ts";
import type { Meter, MeteredWork, StepResources, StepUsage } from "../../runs/meter.ts";

/** Sums of money are not exact in floating point, and 0.1 three times has to fit 0.3. */
const EPSILON = 1e-9;

interface LedgerOptions {
  budget: Budget;
  /** The model for the calls that name none. */
  model: ModelSource | undefined;
  /** The ledger of the outer loop. What an inner agent uses counts against that too. */
  outer: Ledger | undefined;
  clock(): Clock;
  /** What the journaled steps used before a crash or a wait. */
  past: readonly StepUsage[];
  exhausted: string | undefined;
  onExhausted(unit: string): void;
}

/** Adds amounts to a total in place, and gives that total. */
export function addUnits(total: Map<string, number>, units: Units): Map<string, number> {
  for (const [unit, amount] of Object.entries(units)) total.set(unit, (total.get(unit) ?? 0) + amount);
  return total;
}

/** Gives the time during which any of these steps ran. Steps that overlap count once. */
function timeCovered(spans: readonly StepUsage[]): number {
  let [total, reached] = [0, -Infinity];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

/** Checks a budget, and gives its limit for each unit. Time is in milliseconds. */
export function limitsOf({ time, ...counted }: Budget): Map<string, number> {
  const limits = new Map<string, number>(time === undefined ? [] : [["time", millisecondsOf(time)]]);
  for (const [unit, limit] of Object.entries<Duration | undefined>(counted)) {
    if (limit === undefined) continue;
    if (typeof limit !== "number" || !(limit >= 0))
      throw new SystoleError("invalid", `A budget of ${quote(unit)} must be a number of 0 or more.`);
    limits.set(unit, limit);
  }
  return limits;
}

const overBudget = (unit: string): SystoleError =>
  new SystoleError("out_of_budget", `The budget of ${quote(unit)} has run out.`);

/** One budget and its use. Its clock runs only while a step is at work, so waiting holds no timer. */
export class Ledger implements Meter {
  readonly #options: LedgerOptions;
  readonly #limits: Map<string, number>;
  readonly #spent: Map<string, number>;
  /** This ledger and those of the loops around it. */
  readonly #all: readonly Ledger[];
  readonly #working = new Set<AbortController>();
  #exhausted: string | undefined;
  #since = 0;
  #cancelTimer: (() => void) | undefined;

  constructor(options: LedgerOptions) {
    this.#options = options;
    this.#limits = limitsOf(options.budget);
    this.#spent = new Map([["time", timeCovered(options.past)]]);
    for (const { units } of options.past) addUnits(this.#spent, units);
    this.#all = options.outer ? [this, ...options.outer.#all] : [this];
    this.#exhausted = options.exhausted;
  }

  get exhausted(): string | undefined {
    return this.#all.map((ledger) => ledger.#exhausted).find((unit) => unit !== undefined);
  }

  remaining(): Units {
    const units = new Set(this.#all.flatMap((ledger) => [...ledger.#limits.keys()]));
    const least = (unit: string): number => Math.min(...this.#all.map((ledger) => ledger.#left(unit)));
    return Object.fromEntries([...units].map((unit) => [unit, Math.max(0, least(unit))]));
  }

  async measure<T>(
    work: MeteredWork<T>,
    signal: AbortSignal,
    generate: Generate,
    report: (used: StepUsage) => void,
  ): Promise<T> {
    const clock = this.#options.clock();
    const start = clock.now();
    const units = new Map<string, number>();
    const controller = new AbortController();
    const forward = (): void => controller.abort(signal.reason);
    signal.addEventListener("abort", forward, { once: true });
    try {
      this.#demand("time", 1);
      for (const ledger of this.#all) ledger.#enter(controller);
      return await untilAborted(
        work(controller.signal, this.#resourcesFor(generate, units)),
        controller.signal,
      );
    } finally {
      signal.removeEventListener("abort", forward);
      for (const ledger of this.#all) ledger.#leave(controller);
      report({ start, end: clock.now(), units: Object.fromEntries(units) });
    }
  }

  #resourcesFor(generate: Generate, own: Map<string, number>): StepResources {
    const count = (units: Units): void => {
      addUnits(own, units);
      for (const ledger of this.#all) {
        addUnits(ledger.#spent, units);
        for (const unit of Object.keys(units)) if (ledger.#left(unit) < -EPSILON) ledger.#runOut(unit);
      }
    };
    const spend = (units: Units): void => {
      for (const [unit, amount] of Object.entries(units)) {
        if (unit === "time" || !(Number.isFinite(amount) && amount >= 0))
          throw new SystoleError("invalid", `spend() takes amounts of 0 or more, of any unit but "time".`);
        this.#demand(unit, amount);
      }
      count(units);
    };
    return {
      spend,
      generate: async (request) => {
        // What a call will use is not known beforehand, so it only needs something to be left.
        for (const unit of ["tokens", "cost"]) this.#demand(unit, 2 * EPSILON);
        spend({ calls: 1 });
        let used = NO_USAGE;
        const settle = (): void => {
          const { totalTokens: tokens, cost } = used;
          if (used.calls > 0) count(cost > 0 ? { tokens, cost } : { tokens });
          used = NO_USAGE;
        };
        const onUsage = (usage: Usage): void => {
          used = addUsage(used, usage);
          request.onUsage?.(usage);
          // An aborted step is reported before its call has unwound.
          if (request.signal.aborted) settle();
        };
        return generate({ ...request, model: request.model ?? this.#options.model, onUsage }).finally(settle);
      },
    };
  }

  #demand(unit: string, amount: number): void {
    for (const ledger of this.#all) if (ledger.#left(unit) < amount - EPSILON) ledger.#runOut(unit);
    const { exhausted } = this;
    if (exhausted !== undefined) throw overBudget(exhausted);
  }

  #left(unit: string): number {
    const running = unit === "time" && this.#working.size > 0 ? this.#options.clock().now() - this.#since : 0;
    return (this.#limits.get(unit) ?? Infinity) - (this.#spent.get(unit) ?? 0) - running;
  }

  #enter(step: AbortController): void {
    const left = this.#left("time");
    if (this.#working.add(step).size > 1) return;
    this.#since = this.#options.clock().now();
    if (left < Infinity) this.#after(left, () => this.#runOut("time"));
  }

  #leave(step: AbortController): void {
    if (!this.#working.delete(step) || this.#working.size > 0) return;
    this.#cancelTimer?.();
    addUnits(this.#spent, { time: this.#options.clock().now() - this.#since });
  }

  #runOut(unit: string): void {
    if (this.#exhausted !== undefined) return;
    this.#exhausted = unit;
    this.#options.onExhausted(unit);
    // The steps are aborted a moment later, so that the one which used the last of the budget can still return its
    // result.
    if (this.#working.size > 0) {
      this.#after(0, () => {
        for (const step of [...this.#working]) step.abort(overBudget(unit));
      });
    }
  }

  #after(milliseconds: number, callback: () => void): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.#options.clock().timer(milliseconds, callback);
  }
}
