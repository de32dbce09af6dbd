import { z } from "zod";
import { checkTimestamp, hmac, toHex } from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import { validate } from "../../shared/base/validate.ts";
import type { InboundWebhook } from "../../shared/define/webhook.ts";
import { type InboundOptions, webhook } from "./inbound.ts";

const StripeEvent = z.looseObject({
  id: z.string(),
  type: z.string(),
  data: z.looseObject({ object: z.unknown().optional() }).nullish(),
});

const valuesOf = (header: string, scheme: string): string[] =>
  header
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item.startsWith(`${scheme}=`))
    .map((item) => item.slice(scheme.length + 1));

/**
 * Receives Stripe's webhooks at `/webhooks/stripe`. An event's data is its object, such as the invoice. A thin event
 * has no object, so its data is the whole event.
 *
 * @example
 * const app = createApp({ agents: [account], webhooks: [stripe({ events: { "invoice.paid": InvoicePaid } })] });
 */
export const stripe = (options: InboundOptions): InboundWebhook =>
  webhook({
    name: "stripe",
    ...options,
    async verify({ headers, body, now }, secret) {
      const header = headers.get("stripe-signature") ?? "";
      const [timestamp] = valuesOf(header, "t");
      // Unlike in Standard Webhooks, the key is the whole text of the secret.
      const expected = toHex(await hmac(secret, [`${timestamp}.`, body]));
      if (!valuesOf(header, "v1").some((given) => sameSecret(given, expected))) return false;
      checkTimestamp(timestamp, now);
      return true;
    },
    read(request) {
      const event = validate(StripeEvent, request.json(), "The Stripe event");
      return { id: event.id, type: event.type, data: event.data?.object ?? event, attributes: event };
    },
  });
