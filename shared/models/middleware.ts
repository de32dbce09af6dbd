import { withDeadline } from "../base/clock.ts";
import { failureOf } from "../base/env.ts";
import { messageOf, SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { ModelCallInfo, ModelMiddleware, ModelOutcome } from "../define/model-middleware.ts";
import type { ModelHost } from "./host.ts";

/** One call's way through the app's middleware: inwards in the order listed, and outwards in reverse. */
export class Passage {
  readonly #host: ModelHost;
  readonly #call: ModelCallInfo;
  readonly #entered: ModelMiddleware[] = [];

  constructor(host: ModelHost, call: ModelCallInfo) {
    this.#host = host;
    this.#call = call;
  }

  async enter(list: readonly ModelMiddleware[]): Promise<void> {
    for (const middleware of list) {
      await this.#run(() => middleware.before?.(this.#call));
      this.#entered.unshift(middleware);
    }
  }

  /** Every hook runs, even after one has refused the answer, so that none misses what the call cost. */
  async leave(outcome: ModelOutcome): Promise<void> {
    let refusal: unknown;
    for (const middleware of this.#entered.splice(0)) {
      await this.#run(() => middleware.after?.(this.#call, outcome)).catch((error) => {
        if (outcome.error || refusal)
          this.#host.log(`A model middleware failed: ${failureOf(this.#host.env, error).detail}`);
        else refusal = error;
      });
    }
    if (refusal) throw refusal;
  }

  async #run(hook: () => unknown): Promise<void> {
    const milliseconds = LIMITS.modelMiddleware;
    const error = (): Error => new Error(`it took more than ${milliseconds / 1000} s.`);
    try {
      await withDeadline({ clock: this.#host.clock, milliseconds, error }, hook);
    } catch (cause) {
      if (cause instanceof SystoleError) throw cause;
      throw new SystoleError("model_refused", `Middleware refused the model call: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}
