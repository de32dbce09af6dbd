import { type ErrorCode, type Failure, messageOf, SystoleError } from "./errors.ts";

declare global {
  namespace Cloudflare {
    // `wrangler types` adds the Worker's own bindings to this interface.
    interface Env {}
  }
}

/** The Worker's bindings and settings. */
export interface Env extends Cloudflare.Env {}

/** Reads a text setting. One that is blank counts as unset. */
export function setting(env: Env, name: string): string | undefined {
  const value: unknown = Reflect.get(env, name);
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return String(value).trim() || undefined;
}

export const isSecretName = (name: string): boolean => /TOKEN|KEY|SECRET|PASSWORD|CREDENTIAL/i.test(name);

const MIN_SECRET_LENGTH = 6;
const MAX_DETAIL_LENGTH = 2000;

/** Gives a function that blanks the value of every setting that is named like a secret. */
export function redactorOf(env: Env, minLength = MIN_SECRET_LENGTH): (text: string) => string {
  const secrets = Object.keys(env).flatMap((name) => {
    const secret = isSecretName(name) ? setting(env, name) : undefined;
    return secret && secret.length >= minLength ? [{ name, secret }] : [];
  });
  // The longest is replaced first, since a secret that contains another would otherwise be left half
  // readable.
  secrets.sort((a, b) => b.secret.length - a.secret.length);
  return (text) => secrets.reduce((clean, { name, secret }) => clean.replaceAll(secret, `[${name}]`), text);
}

/** Turns an error into data, with secrets blanked. Every error that is stored or sent goes through here. */
export function failureOf(env: Env, error: unknown, fallback: ErrorCode = "internal"): Failure {
  const redact = redactorOf(env);
  const detail = redact(messageOf(error)).slice(0, MAX_DETAIL_LENGTH);
  if (!(error instanceof SystoleError)) return { code: fallback, detail };
  const failure: Failure = { code: error.code, detail };
  if (error.issues) {
    failure.issues = error.issues.map(({ path, message }) => ({ path, message: redact(message) }));
  }
  if (error.retryAfter !== undefined) failure.retryAfter = error.retryAfter;
  return failure;
}
