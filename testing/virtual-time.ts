import { setImmediate, setTimeout } from "node:timers/promises";
import { Heap } from "../shared/base/collections.ts";
import { type Clock, sleepOn } from "../shared/base/time.ts";

interface Appointment {
  readonly at: number;
  readonly order: number;
  callback: (() => void) | undefined;
}

interface Goal {
  readonly until: number;
  readonly reached: () => void;
}

/** A request that is still unanswered after this much virtual time never will be. */
const MAX_REQUEST_LENGTH = 3_600_000;

/**
 * The simulator's clock. It moves only while a test waits for it, and only once all work has come
 * to rest, so a month takes as long as the work in it.
 */
export class VirtualTime implements Clock {
  /** Work under way, less the work that is known to be waiting for this clock. */
  busy = 0;
  readonly #patience: number;
  readonly #appointments = new Heap<Appointment>((a, b) => a.at - b.at || a.order - b.order);
  readonly #goals = new Set<Goal>();
  #now: number;
  #order = 0;
  /** Work that has been waited for in vain. */
  #stuck = 0;
  #driving = false;

  constructor(start: number, patience: number) {
    this.#now = start;
    this.#patience = patience;
  }

  now(): number {
    return this.#now;
  }

  readonly timer = (milliseconds: number, callback: () => void): (() => void) => {
    const appointment: Appointment = {
      at: this.#now + Math.max(0, milliseconds),
      order: this.#order++,
      callback,
    };
    if (milliseconds !== Infinity) this.#appointments.push(appointment);
    return () => {
      appointment.callback = undefined;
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
    return new Promise((reached) => this.#pursue({ until: this.#now + milliseconds, reached }));
  }

  /** Moves the clock for as long as the work needs it to. */
  until<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const reached = (): void => reject(new Error("The request got no answer in an hour of virtual time."));
      const goal = { until: this.#now + MAX_REQUEST_LENGTH, reached };
      work.finally(() => this.#goals.delete(goal)).then(resolve, reject);
      this.#pursue(goal);
    });
  }

  #pursue(goal: Goal): void {
    this.#goals.add(goal);
    if (!this.#driving) void this.#drive();
  }

  async #drive(): Promise<void> {
    this.#driving = true;
    for (await this.#rest(); this.#goals.size > 0; await this.#rest()) {
      const goal = [...this.#goals].reduce((a, b) => (b.until < a.until ? b : a));
      const next = this.#next();
      const due = next !== undefined && next.at <= goal.until;
      this.#now = Math.max(this.#now, due ? next.at : goal.until);
      if (due) {
        this.#appointments.pop();
        next.callback?.();
      } else {
        this.#goals.delete(goal);
        goal.reached();
      }
    }
    this.#driving = false;
  }

  #next(): Appointment | undefined {
    while (this.#appointments.top && !this.#appointments.top.callback) this.#appointments.pop();
    return this.#appointments.top;
  }

  /** Work that is busy without running is doing real I/O, or hangs. It is given some real time. */
  async #rest(): Promise<void> {
    await setImmediate();
    const started = performance.now();
    while (this.busy > this.#stuck && performance.now() - started < this.#patience) {
      // The work may be waiting for just this, as a flow does before it rests, and it takes no time to run.
      if ((this.#next()?.at ?? Infinity) <= this.#now) return;
      await (performance.now() - started < 2 ? setImmediate() : setTimeout(1));
    }
    this.#stuck = Math.max(0, this.busy);
  }
}
