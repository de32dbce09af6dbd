import { entryOf } from "../../base/collections.ts";
import { SystoleError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { RequestOf } from "../agent/protocol.ts";

interface Window {
  until: number;
  used: number;
}

/**
 * Counts users' requests in memory. No storage is needed, since an object stays in memory for at least one window
 * after its last request.
 */
export class RateLimiter {
  readonly #windows = new Map<string, Window>();

  /** Counts one request of a user, or refuses it. */
  spend({ user, rate }: RequestOf<"spend">, now: number): null {
    // A map keeps the order of insertion, which is the order in which windows end.
    for (const [name, { until }] of this.#windows) {
      if (until > now) break;
      this.#windows.delete(name);
    }
    const window = entryOf(this.#windows, user, () => ({ until: now + LIMITS.rateWindow, used: 0 }));
    if (++window.used <= rate) return null;
    throw new SystoleError(
      "rate_limited",
      `This user may make ${rate} requests in ${LIMITS.rateWindow / 1000} seconds. Wait a moment.`,
      { retryAfter: window.until - now },
    );
  }
}
