import { type Env, setting } from "../../shared/base/env.ts";
import { badDefinition, quote, SystoleError } from "../../shared/base/errors.ts";

/** The name is part of a path and of a setting's name, so it has to be plain. */
export function checkWebhookName(name: string): string {
  if (typeof name === "string" && /^[a-z][a-z\d_-]{0,63}$/i.test(name)) return name;
  badDefinition(
    `${quote(String(name))} is no name for a webhook. Start with a letter, and use up to 64 letters, digits, "-" and "_".`,
  );
}

/** The name of a webhook's setting. What was given is never shown, since it may be the secret itself. */
export function settingName(webhook: string, option: "secret" | "url", given: string | undefined): string {
  const usual = `${webhook.replaceAll("-", "_")}_WEBHOOK_${option}`.toUpperCase();
  if (given === undefined) return usual;
  if (/^[A-Z][A-Z\d_]*$/.test(given)) return given;
  badDefinition(
    `Webhook ${quote(webhook)}: ${option} is the name of a setting, such as "${usual}", not its value.`,
  );
}

export const notSet = (webhook: string, name: string): SystoleError =>
  new SystoleError(
    "not_configured",
    `Webhook ${quote(webhook)} is closed until ${name} is set: wrangler secret put ${name}`,
  );

/** The present secret and, during a rotation, the one before it. */
export function secretsOf(env: Env, webhook: string, name: string): string[] {
  const present = setting(env, name);
  if (!present) throw notSet(webhook, name);
  const previous = setting(env, `${name}_PREVIOUS`);
  return previous ? [present, previous] : [present];
}
