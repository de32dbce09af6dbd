import { setImmediate, setTimeout } from "node:timers/promises";
import { Heap } from "../shared/base/collections.ts";
import { type Clock, sleepOn } from "../shared/base/time.ts";

interface Timer {
  readonly at: number;
  readonly order: number;
  callback: (() => void) | undefined;
}

interface Goal {
  readonly until: number;
  readonly reached: () => void;
}

/** A request that is still unanswered after this much virtual time never will be. */
const REQUEST_TIMEOUT_MS = 3_600_000;

/**
 * The simulator's clock. It moves only while a test waits for it, and only once all work has come
 * to rest, so a month takes as long as the work in it.
 */
export class VirtualTime implements Clock {
  /** Counts the work under way, less the work that is known to be waiting for this clock. */
  busy = 0;
  readonly #realTimeoutMs: number;
  readonly #timers = new Heap<Timer>((a, b) => a.at - b.at || a.order - b.order);
  readonly #goals = new Set<Goal>();
  #now: number;
  #order = 0;
  /** How much of `busy` has already outlasted the real-time wait, and so is not waited for again. */
  #stuck = 0;
  #driving = false;

  constructor(start: number, realTimeoutMs: number) {
    this.#now = start;
    this.#realTimeoutMs = realTimeoutMs;
  }

  now(): number {
    return this.#now;
  }

  readonly timer = (milliseconds: number, callback: () => void): (() => void) => {
    const timer: Timer = {
      at: this.#now + Math.max(0, milliseconds),
      order: this.#order++,
      callback,
    };
    if (milliseconds !== Infinity) this.#timers.push(timer);
    return () => {
      timer.callback = undefined;
    };
  };

  sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
    return this.counting(-1, sleepOn(this.timer, milliseconds, signal));
  }

  /** Adds to `busy` until the work settles. */
  async counting<T>(amount: number, work: Promise<T>): Promise<T> {
    this.busy += amount;
    try {
      return await work;
    } finally {
      this.busy -= amount;
    }
  }

  /** Moves the clock and runs nothing, as in an outage. */
  skip(milliseconds: number): void {
    this.#now += milliseconds;
  }

  advance(milliseconds: number): Promise<void> {
    return new Promise((reached) => this.#addGoal({ until: this.#now + milliseconds, reached }));
  }

  /** Moves the clock for as long as the work needs it to. */
  until<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const reached = (): void => reject(new Error("The request got no answer in an hour of virtual time."));
      const goal = { until: this.#now + REQUEST_TIMEOUT_MS, reached };
      work.finally(() => this.#goals.delete(goal)).then(resolve, reject);
      this.#addGoal(goal);
    });
  }

  #addGoal(goal: Goal): void {
    this.#goals.add(goal);
    if (!this.#driving) void this.#drive();
  }

  async #drive(): Promise<void> {
    this.#driving = true;
    for (await this.#waitUntilIdle(); this.#goals.size > 0; await this.#waitUntilIdle()) {
      const goal = [...this.#goals].reduce((a, b) => (b.until < a.until ? b : a));
      const next = this.#next();
      const due = next !== undefined && next.at <= goal.until;
      this.#now = Math.max(this.#now, due ? next.at : goal.until);
      if (due) {
        this.#timers.pop();
        next.callback?.();
      } else {
        this.#goals.delete(goal);
        goal.reached();
      }
    }
    this.#driving = false;
  }

  #next(): Timer | undefined {
    while (this.#timers.top && !this.#timers.top.callback) this.#timers.pop();
    return this.#timers.top;
  }

  /**
   * Waits until no work is busy. Work that stays busy is doing real I/O or has hung, so it gets a limited amount of
   * real time.
   */
  async #waitUntilIdle(): Promise<void> {
    await setImmediate();
    const started = performance.now();
    while (this.busy > this.#stuck && performance.now() - started < this.#realTimeoutMs) {
      // A timer that is already due runs first, since the busy work may be waiting for just that, and it moves the
      // clock no further.
      if ((this.#next()?.at ?? Infinity) <= this.#now) return;
      await (performance.now() - started < 2 ? setImmediate() : setTimeout(1));
    }
    this.#stuck = Math.max(0, this.busy);
  }
}
