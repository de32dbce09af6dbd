import { APICallError } from "ai";
import { type ErrorCode, type ErrorDetails, messageOf, quote, SystoleError } from "../base/errors.ts";
import { retryAfterIn } from "../base/retry-after.ts";

/** What could help: the same call again, a shorter prompt, or asking for JSON in words alone. */
type Remedy = "retry" | "shorten" | "plain";

/**
 * An error of one model, after which a fallback may still answer. A refusal by a budget or by middleware is
 * not one.
 */
export class ModelFailure extends SystoleError {
  readonly remedy: Remedy | undefined;

  constructor(
    code: ErrorCode,
    message: string,
    details: ErrorDetails & { remedy?: Remedy | undefined } = {},
  ) {
    super(code, message, details);
    this.remedy = details.remedy;
  }
}

/** Providers have no common error codes for these two cases, so their messages are matched. */
const TOO_LONG =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|input token count|maximum prompt length|reduce the length/i;
const NO_SCHEMA = /response_format|json[ _-]?(schema|mode)|grammar|structured output/i;

export const statusIn = (error: unknown): number | undefined =>
  APICallError.isInstance(error) ? error.statusCode : undefined;

function retryAfterOf(error: unknown, now: number): number | undefined {
  const headers = (APICallError.isInstance(error) && error.responseHeaders) || {};
  const exact = Number.parseFloat(headers["retry-after-ms"] ?? "");
  return exact >= 0 && exact < Infinity ? exact : retryAfterIn(headers["retry-after"], now);
}

/**
 * Recognises workerd's network errors. The AI SDK knows only those of Node and Bun, and takes these for
 * permanent.
 */
function lostConnection(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { retryable } = error as { retryable?: boolean };
  return retryable === true || /^Network connection lost/.test(error.message) || lostConnection(error.cause);
}

function remedyFor(cause: unknown, reason: string): Remedy | undefined {
  const status = statusIn(cause);
  const words =
    APICallError.isInstance(cause) && status !== 200
      ? `${reason} ${cause.responseBody?.slice(0, 4000)}`
      : reason;
  if (status !== 429 && (status === 413 || TOO_LONG.test(words))) return "shorten";
  if (NO_SCHEMA.test(words)) return "plain";
  if (APICallError.isInstance(cause) && cause.isRetryable) return "retry";
  // Servers that take no schema refuse one in many ways, some of which do not mention it.
  return status === 400 || status === 422 ? "plain" : undefined;
}

export function failureOfModel(model: string, cause: unknown, now: number): ModelFailure {
  if (cause instanceof ModelFailure) return cause;
  if (lostConnection(cause)) {
    const message = `The connection to the model ${quote(model)} failed. Check its address, and that its server is up.`;
    return new ModelFailure("model_failed", message, { cause, remedy: "retry" });
  }
  const status = statusIn(cause);
  const reason =
    cause instanceof Error || typeof cause !== "object" ? messageOf(cause) : JSON.stringify(cause);
  return new ModelFailure(
    "model_failed",
    `The model ${quote(model)} failed${status ? ` (HTTP ${status})` : ""}: ${reason}`,
    {
      cause,
      retryAfter: retryAfterOf(cause, now),
      remedy: remedyFor(cause, reason),
    },
  );
}
