import { LAST_INSTANT } from "../../base/time.ts";
import type { Host } from "../agent/host.ts";

/** An alarm that is later than this may have been lost. */
const LOST_AFTER_MS = 10_000;

/** The one alarm. It is written only when it must come sooner, and cleared when nothing is due. */
export class Alarm {
  readonly #host: Host;
  /** No later than this, it will go off. Infinity if it is not set; undefined if that is not known. */
  #armed: number | undefined;
  #wokeAt = -Infinity;
  #waking = false;

  /**
   * Every commit leaves the alarm at or before the next due time, so a cold object can tell what
   * it is from its tables, without asking the platform. One that is overdue may have gone off in vain.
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
