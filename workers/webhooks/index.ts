export { checkTimestamp, hmac, toBase64, toHex } from "../../shared/base/signatures.ts";
export { sameSecret } from "../../shared/base/text.ts";
export type { InboundWebhook, OutboundWebhook, WebhookPayload } from "../../shared/define/webhook.ts";
export { cloudEvents } from "./cloud-events.ts";
export { github } from "./github.ts";
export {
  type Conversion,
  convert,
  type InboundOptions,
  type WebhookEvent,
  type WebhookRequest,
  type WebhookScheme,
  webhook,
} from "./inbound.ts";
export { type OutboundOptions, outboundWebhook } from "./outbound.ts";
export { standardWebhook } from "./standard.ts";
export { stripe } from "./stripe.ts";
