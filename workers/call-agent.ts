import { type Address, objectName, pathOf } from "../shared/base/address.ts";
import type { Env } from "../shared/base/env.ts";
import { errorFrom, messageOf, quote, SystoleError } from "../shared/base/errors.ts";
import type { Operation, Reply, RequestOf, ResultOf } from "../shared/core/agent/protocol.ts";
import { binding, surroundingsOf } from "./bindings.ts";

const RETRY_PAUSES = [50, 250];

export function noAnswer(address: Address, cause: unknown): SystoleError {
  const message = `Agent ${quote(pathOf(address))} did not answer: ${messageOf(cause)}`;
  return new SystoleError(Object(cause).overloaded ? "overloaded" : "unavailable", message, {
    cause,
    retryAfter: 1000,
  });
}

/**
 * The one way from an address to an object. Every request that changes something carries an id
 * or sets a value, so it is safe to send again when the platform says that a retry may help.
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
      const pause = RETRY_PAUSES[attempt];
      if (overloaded || !retryable || pause === undefined) throw noAnswer(address, cause);
      await surroundingsOf(env).clock.sleep(pause);
      continue;
    }
    if ("failure" in reply) throw errorFrom(reply.failure);
    return reply.result;
  }
}
