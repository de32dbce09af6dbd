import { LAST_INSTANT } from "../../base/time.ts";
import type { Host } from "../agent/host.ts";

/** An alarm that is overdue by more than this may have been lost, and is set again. */
const LOST_AFTER_MS = 10_000;

/** The object's one alarm. Each write is billed, so it is set only when it must come sooner, and cleared when idle. */
export class Alarm {
  readonly #host: Host;
  /**
   * The time by which the alarm will go off. It is Infinity if the alarm is not set, and
   * undefined if that is not known.
   */
  #armed: number | undefined;
  #wokeAt = -Infinity;
  #waking = false;

  /**
   * Every commit leaves the alarm at or before the next due time, so a cold object can infer the alarm from its
   * tables without asking the platform. If that time has passed, the alarm may have gone off already, so it counts as
   * unknown.
   */
  constructor(host: Host, nextDue: number | undefined) {
    this.#host = host;
    this.#armed = nextDue !== undefined && nextDue >= host.clock.now() ? nextDue : undefined;
  }

  /**
   * Runs a wake, whose work gives the next due time. The alarm is written once, at the end, since each
   * commit would set it for work that the same wake goes on to do. Nothing is awaited in between.
   */
  wake(work: () => number): void {
    // The platform clears an alarm that has gone off.
    this.#armed = Infinity;
    this.#waking = true;
    let due: number;
    try {
      due = work();
    } finally {
      this.#waking = false;
      this.#wokeAt = this.#host.clock.now();
    }
    this.ensure(due);
  }

  /** Makes sure that the alarm goes off no later than `due`, or clears it if `due` is never. */
  ensure(due: number): void {
    if (this.#waking) return;
    const now = this.#host.clock.now();
    if (due >= LAST_INSTANT) {
      if (this.#armed !== Infinity) this.#host.setAlarm(null);
      this.#armed = Infinity;
      return;
    }
    // The platform takes an alarm for the instant of the last wake to be that same alarm, and does not run it.
    const at = Math.max(due, now, this.#wokeAt + 1);
    // Setting a late alarm afresh makes it later still, so a busy agent's commits would keep putting it off.
    if (this.#armed !== undefined && this.#armed <= at && this.#armed >= now - LOST_AFTER_MS) return;
    this.#armed = at;
    this.#host.setAlarm(at);
  }
}
