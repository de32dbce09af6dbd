// Which secret seals the keys of registered models, and where an earlier one is found.
import { DEFAULT_SPACE } from "../../shared/base/address.ts";
import { type Env, setting } from "../../shared/base/env.ts";
import { hmac, toHex } from "../../shared/base/signatures.ts";
import { hubAddress } from "../../shared/core/runtime/hub.ts";
import { callAgent } from "../call-agent.ts";
import { adminSecret } from "../http/access.ts";
import { secretId } from "../seal.ts";

export const SEAL_SECRET = "SYSTOLE_SEAL_SECRET";
export const PREVIOUS_SEAL_SECRET = "SYSTOLE_SEAL_SECRET_PREVIOUS";
const TOKEN = "SYSTOLE_TOKEN";

/** One object keeps the secrets of all spaces. */
const KEEPER = hubAddress(DEFAULT_SPACE, "secrets", "sealing");

/** A setting is never used as it is, so a secret that is kept does not give away the token. */
const derive = async (value: string): Promise<string> => toHex(await hmac(value, ["systole sealing secret"]));

/** The id of the secret that keys should be sealed under. Undefined if the app has neither setting. */
export async function currentSecretId(env: Env): Promise<string | undefined> {
  const value = setting(env, SEAL_SECRET) ?? setting(env, TOKEN);
  return value && secretId(await derive(value));
}

/**
 * The secret to seal with. Without a setting for it, it is derived from the token. A token may be replaced
 * at any time, and the old one forgotten, so such a secret is first stored apart from all that it seals.
 */
export async function secretForSealing(env: Env): Promise<string> {
  const own = setting(env, SEAL_SECRET);
  if (own) return derive(own);
  const secret = await derive(adminSecret(env));
  await callAgent(env, KEEPER, "keepSecret", { id: await secretId(secret), secret });
  return secret;
}

/** The secret that has this id, among the settings or else among those derived from earlier tokens. */
export async function findSecret(env: Env, id: string | undefined): Promise<string | undefined> {
  if (id === undefined) return undefined;
  for (const name of [SEAL_SECRET, PREVIOUS_SEAL_SECRET, TOKEN]) {
    const value = setting(env, name);
    const secret = value && (await derive(value));
    if (secret && (await secretId(secret)) === id) return secret;
  }
  return (await callAgent(env, KEEPER, "readSecret", { id })) ?? undefined;
}
