import { SystoleError } from "../../shared/base/errors.ts";
import { isPlainObject } from "../../shared/base/json.ts";
import {
  type Bytes,
  checkTimestamp,
  fromBase64,
  hmac,
  toBase64,
  verifyEd25519,
} from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import type { InboundWebhook } from "../../shared/define/webhook.ts";
import { type InboundOptions, type WebhookRequest, webhook } from "./inbound.ts";

const PUBLIC_KEY = "whpk_";
/** Only so many signatures are checked, since each can cost a pass over the body. No key rotation needs more. */
const MAX_SIGNATURES = 8;

function keyOf(secret: string, prefix: string): Uint8Array<ArrayBuffer> {
  const key = fromBase64(secret.startsWith(prefix) ? secret.slice(prefix.length) : secret);
  if (key?.length) return key;
  throw new SystoleError(
    "not_configured",
    'A Standard Webhooks secret is "whsec_" and then base64. Make one with: echo whsec_$(openssl rand -base64 32)',
  );
}

export const standardSignature = async (
  secret: string,
  id: string,
  timestamp: string,
  body: Bytes,
): Promise<string> => `v1,${toBase64(await hmac(keyOf(secret, "whsec_"), [`${id}.${timestamp}.`, body]))}`;

/** Svix sends the same headers under its own name. */
const headerOf = ({ headers }: WebhookRequest, name: string): string =>
  headers.get(`webhook-${name}`) ?? headers.get(`svix-${name}`) ?? "";

async function isSigned(request: WebhookRequest, secret: string): Promise<boolean> {
  const [id, timestamp] = [headerOf(request, "id"), headerOf(request, "timestamp")];
  const given = headerOf(request, "signature").split(" ", MAX_SIGNATURES);
  if (!secret.startsWith(PUBLIC_KEY)) {
    const expected = await standardSignature(secret, id, timestamp, request.body);
    return given.some((signature) => sameSecret(signature, expected));
  }
  const key = keyOf(secret, PUBLIC_KEY);
  for (const signature of given.filter((one) => one.startsWith("v1a,"))) {
    if (await verifyEd25519(key, fromBase64(signature.slice(4)), [`${id}.${timestamp}.`, request.body]))
      return true;
  }
  return false;
}

/**
 * Receives from any sender of Standard Webhooks, Svix included. A body of `{ type, data }` gives the event's type and
 * data. Any other body is the data of an event of the type "*".
 *
 * @example
 * const accounts = standardWebhook({ name: "accounts", events: { "user.created": SignedUp } });
 * const app = createApp({ agents: [member], webhooks: [accounts] });
 */
export const standardWebhook = (options: InboundOptions & { name: string }): InboundWebhook =>
  webhook({
    ...options,
    async verify(request, secret) {
      if (!(await isSigned(request, secret))) return false;
      checkTimestamp(headerOf(request, "timestamp"), request.now);
      return true;
    },
    read(request) {
      const body = request.json();
      const attributes = isPlainObject(body) ? body : {};
      const { type, data = body } = attributes;
      const id = headerOf(request, "id");
      return type && typeof type === "string"
        ? { id, type, data, attributes }
        : { id, type: "*", data: body, attributes };
    },
  });
