import { SystoleError } from "../../shared/base/errors.ts";
import { hmac, sha256, toBase64, toHex } from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import type { ChannelRequest } from "../../shared/define/channel.ts";
import { textIn } from "./adapter.ts";

/** The settings that a signature is checked with. Each is "" if it is not set. */
interface Settings {
  readonly authToken: string;
  readonly sharedKey: string;
  /** Behind a proxy, the address that Twilio called is not the one that we see. */
  readonly publicUrl: string;
}

/** Twilio may have signed the address with its port or without. */
function spellingsOf(url: string): string[] {
  const [, origin = "", scheme, rest = ""] = /^((https?):\/\/[^/?]+?)(?::\d+)?([/?].*)?$/.exec(url) ?? [];
  return [...new Set([url, origin + rest, `${origin}:${scheme === "https" ? 443 : 80}${rest}`])];
}

function signedFields(form: URLSearchParams): string {
  const byName = Map.groupBy(form, ([name]) => name);
  const valuesOf = (name: string): string[] =>
    [...new Set(byName.get(name)?.map(([, value]) => value))].sort();
  return [...byName.keys()]
    .sort()
    .flatMap((name) => valuesOf(name).map((value) => name + value))
    .join("");
}

export async function isFromTwilio(
  request: ChannelRequest,
  { authToken, sharedKey, publicUrl }: Settings,
): Promise<boolean> {
  const { url, headers, body } = request;
  const scheme = headers.get("x-twilio-webhooks-signature-settings");
  if (scheme && !sharedKey) {
    const message =
      "It is signed with a shared key. Put that key's secret in the channel's WEBHOOK_SECRET setting.";
    throw new SystoleError("unauthorized", message);
  }
  const hash = scheme?.includes("HMAC_SHA256") ? "SHA-256" : "SHA-1";
  // Twilio signs a body that is not a form by putting its hash into the signed URL.
  const bodyHash = new URL(url).searchParams.get("bodySHA256");
  if (bodyHash !== null && bodyHash !== toHex(await sha256(body))) return false;
  const fields = bodyHash === null ? signedFields(new URLSearchParams(textIn(request))) : "";
  const urls = publicUrl ? [url, url.replace(/^[^?]*/, () => publicUrl)] : [url];
  for (const signed of urls.flatMap(spellingsOf)) {
    const expected = await hmac(scheme ? sharedKey : authToken, [signed, fields], hash);
    if (sameSecret(headers.get("x-twilio-signature"), toBase64(expected))) return true;
  }
  return false;
}
