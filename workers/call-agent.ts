import { type Address, objectName, pathOf } from "../shared/base/address.ts";
import type { Env } from "../shared/base/env.ts";
import { errorFrom, messageOf, quote, SystoleError } from "../shared/base/errors.ts";
import { untilAborted } from "../shared/base/time.ts";
import type { Operation, Reply, RequestOf, ResultOf } from "../shared/core/agent/protocol.ts";
import { type Bindings, binding, surroundingsOf } from "./bindings.ts";

const RETRY_DELAYS_MS = [50, 250];

/**
 * Runs an operation in the agent's Durable Object, and throws its failure as a `SystoleError`.
 *
 * Every request that changes something carries an id or sets a value, so it is safe to send again when the platform
 * says that a retry may help. If `user` is given, the agent lets the call touch only that user's sessions.
 */
export async function callAgent<K extends Operation>(
  env: Env,
  address: Address,
  operation: K,
  request: RequestOf<K>,
  user?: string,
): Promise<ResultOf<K>> {
  const agents = binding(env, "SYSTOLE_AGENTS");
  for (let attempt = 0; ; attempt++) {
    let reply: Reply<K>;
    try {
      // A stub is broken after any exception, so each try takes a new one.
      reply = (await agents
        .getByName(objectName(address))
        .call({ address, operation, request, user })) as Reply<K>;
    } catch (cause) {
      const { retryable, overloaded } = Object(cause) as { retryable?: boolean; overloaded?: boolean };
      const pause = RETRY_DELAYS_MS[attempt];
      if (overloaded || !retryable || pause === undefined) throw noAnswer(address, cause);
      await surroundingsOf(env).clock.sleep(pause);
      continue;
    }
    if ("failure" in reply) throw errorFrom(reply.failure);
    return reply.result;
  }
}

/** Makes the error for an object that could not be reached. */
export function noAnswer(address: Address, cause: unknown): SystoleError {
  const message = `Agent ${quote(pathOf(address))} did not answer: ${messageOf(cause)}`;
  return new SystoleError(Object(cause).overloaded ? "overloaded" : "unavailable", message, {
    cause,
    retryAfter: 1000,
  });
}

/** The platform lets requests nest about 16 deep. Half is left for D1, `fetch`, and Workers in front of the app. */
const MAX_DEPTH = 8;

/**
 * Keeps an object's calls to other objects within the platform's limit on nested requests.
 *
 * The platform counts a call under the caller's newest incoming request, whichever request caused it.
 * So two agents that only answer each other go one deeper with each signal. An alarm starts afresh,
 * and a call that would go too deep waits for one. Its job stays at the head of its lane meanwhile.
 */
export class CallDepth {
  readonly #requestAlarm: () => void;
  #depth = 1;
  #belowLimit: PromiseWithResolvers<void> | undefined;

  constructor(requestAlarm: () => void) {
    this.#requestAlarm = requestAlarm;
  }

  /** Whether a call waits for the alarm. */
  get waiting(): boolean {
    return this.#belowLimit !== undefined;
  }

  /** Records the depth of the object's newest request. An alarm, like a call from the Worker, has a depth of 1. */
  enter(depth = 1): void {
    this.#depth = depth;
    if (depth >= MAX_DEPTH) return;
    this.#belowLimit?.resolve();
    this.#belowLimit = undefined;
  }

  /**
   * Returns a copy of `env` in which a call to an object waits until the depth is below the limit, and then passes its
   * own depth on. The wait ends early if `ended` aborts.
   */
  limit(env: Env, ended: AbortSignal): Env {
    const agents = binding(env, "SYSTOLE_AGENTS");
    const SYSTOLE_AGENTS: Bindings["SYSTOLE_AGENTS"] = {
      getByName: (name) => ({
        fetch: (request) => agents.getByName(name).fetch(request),
        call: async (call) => {
          while (this.#depth >= MAX_DEPTH) {
            ended.throwIfAborted();
            this.#belowLimit ??= Promise.withResolvers();
            this.#requestAlarm();
            await untilAborted(this.#belowLimit.promise, ended);
          }
          return agents.getByName(name).call({ ...call, depth: this.#depth + 1 });
        },
      }),
    };
    return { ...env, SYSTOLE_AGENTS } as Env;
  }
}
