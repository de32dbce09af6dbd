// A link that carries its own authorization, for a reader that cannot send a token, such as an audio element or a
// chat platform.

import * as base64url from "jose/base64url";
import { type Env, setting } from "./env.ts";
import { hmac, toHex } from "./signatures.ts";
import { sameSecret } from "./text.ts";

/** The purpose is signed too, so that a link to one kind of thing opens no other. */
async function signatureOf(env: Env, purpose: string, claim: string): Promise<string> {
  const secret = setting(env, "SYSTOLE_TOKEN");
  return secret ? toHex(await hmac(secret, [`${purpose}.`, claim])) : "";
}

/**
 * Gives the end of a link that holds `content`, or undefined if the app has no token to sign it with. The signature is
 * in the query, since Cloudflare's logs and traces can leave that out, but keep the path.
 */
export async function signLink(env: Env, purpose: string, content: object): Promise<string | undefined> {
  const claim = base64url.encode(JSON.stringify(content));
  const signature = await signatureOf(env, purpose, claim);
  return signature ? `${claim}?signature=${signature}` : undefined;
}

/** Gives what the link at this URL holds, or undefined if its signature is wrong. */
export async function readLink<T>(env: Env, purpose: string, url: string): Promise<T | undefined> {
  const { pathname, searchParams } = new URL(url);
  const claim = pathname.slice(pathname.lastIndexOf("/") + 1);
  if (!sameSecret(searchParams.get("signature"), await signatureOf(env, purpose, claim))) return undefined;
  return JSON.parse(new TextDecoder().decode(base64url.decode(claim))) as T;
}
