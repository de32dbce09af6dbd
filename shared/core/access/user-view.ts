import { type Failure, statusOf } from "../../base/errors.ts";
import type { Sender } from "../../define/envelope.ts";

const NAMES_INSIDES = new Set(["rule_failed", "rule_loop", "stored_data_rejected"]);

/** A fault's detail may quote facts, prompts or a provider, so a user is told only its code. */
export function failureFor(user: string | undefined, failure: Failure): Failure {
  const { code, retryAfter } = failure;
  if (user === undefined || (statusOf(code) < 500 && !NAMES_INSIDES.has(code))) return failure;
  return { code, detail: "The agent could not answer. Its operator can see why.", retryAfter };
}

export const userIn = (sender: Sender): string | undefined =>
  sender.kind === "user" ? sender.user : undefined;
