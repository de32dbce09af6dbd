import { z } from "zod";
import { SystoleError } from "../../shared/base/errors.ts";
import { parseJson } from "../../shared/base/json.ts";
import { fromBase64, toBase64 } from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import { validate } from "../../shared/base/validate.ts";
import type { InboundWebhook } from "../../shared/define/webhook.ts";
import { bearerIn, percentDecoded } from "../http/access.ts";
import { textOf } from "../http/body.ts";
import { type InboundOptions, type WebhookEvent, type WebhookRequest, webhook } from "./inbound.ts";

const Attributes = z.looseObject({
  specversion: z.literal("1.0"),
  id: z.string().min(1),
  source: z.string().min(1),
  type: z.string().min(1),
  datacontenttype: z.string().nullish(),
});

const Structured = Attributes.extend({
  data: z.unknown().optional(),
  data_base64: z.base64().nullish(),
}).refine(
  ({ data, data_base64 }) => (data ?? null) === null || typeof data_base64 !== "string",
  "Give data or data_base64, not both",
);

/** JSON is parsed and text is decoded. Any other bytes are given as base64, since a signal holds JSON. */
function dataOf(bytes: Uint8Array<ArrayBuffer>, contentType: string | null | undefined): unknown {
  if (bytes.length === 0) return undefined;
  const media = (contentType ?? "").split(";", 1)[0]?.trim() ?? "";
  if (/[/+]json$/i.test(media)) return parseJson(textOf(bytes), "The event's data");
  return /^text\/|[/+]xml$/i.test(media) ? textOf(bytes) : toBase64(bytes);
}

/**
 * Makes an event whose id is the source and the id, joined by a space, since an id is unique only within its source.
 */
function eventOf(attributes: z.infer<typeof Attributes>, data: unknown): WebhookEvent {
  const source = attributes.source.replace(/[% ]/g, encodeURIComponent);
  return { id: `${source} ${attributes.id}`, type: attributes.type, data, attributes };
}

function structured({ data, data_base64, ...attributes }: z.infer<typeof Structured>): WebhookEvent {
  const bytes = typeof data_base64 === "string" ? fromBase64(data_base64) : undefined;
  return eventOf(attributes, bytes ? dataOf(bytes, attributes.datacontenttype) : data);
}

const unquoted = (value: string): string =>
  /^".*"$/s.test(value) ? value.slice(1, -1).replace(/\\(.)/gs, "$1") : value;

function binary({ headers, body }: WebhookRequest): WebhookEvent {
  const datacontenttype = headers.get("content-type");
  const fields = [...headers]
    .filter(([name]) => name.startsWith("ce-"))
    .map(([name, value]) => [name.slice(3), percentDecoded(unquoted(value), `The header ${name}`)]);
  const attributes = { ...Object.fromEntries(fields), datacontenttype };
  return eventOf(
    validate(Attributes, attributes, "The event in the ce- headers"),
    dataOf(body, datacontenttype),
  );
}

function read(request: WebhookRequest): WebhookEvent | WebhookEvent[] | Response {
  const { headers, method } = request;
  if (method === "OPTIONS") {
    const origin = headers.get("webhook-request-origin");
    if (!origin) throw new SystoleError("unreadable", "The handshake needs a WebHook-Request-Origin header.");
    const allowed = { "webhook-allowed-origin": origin, "webhook-allowed-rate": "*", allow: "POST" };
    return new Response(null, { headers: allowed });
  }
  const contentType = headers.get("content-type") ?? "";
  if (/^application\/cloudevents-batch/i.test(contentType))
    return validate(z.array(Structured), request.json(), "The batch").map(structured);
  if (/^application\/cloudevents/i.test(contentType))
    return structured(validate(Structured, request.json(), "The event"));
  return binary(request);
}

/**
 * Receives CloudEvents 1.0 in binary, structured or batch mode. They have no signature, so the sender gives the secret
 * as a bearer token.
 *
 * @example
 * const orders = cloudEvents({ name: "orders", events: { "com.example.order.placed": OrderPlaced } });
 * const app = createApp({ agents: [shop], webhooks: [orders] });
 */
export const cloudEvents = (options: InboundOptions): InboundWebhook =>
  webhook({
    name: "cloudevents",
    ...options,
    verify: ({ headers, url }, secret) =>
      sameSecret(bearerIn(headers), secret) || sameSecret(url.searchParams.get("access_token"), secret),
    read,
  });
