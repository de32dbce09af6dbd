import { SystoleError } from "../../shared/base/errors.ts";
import { parseJson } from "../../shared/base/json.ts";
import { hmac, toHex } from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import type { InboundWebhook } from "../../shared/define/webhook.ts";
import { type InboundOptions, type WebhookRequest, webhook } from "./inbound.ts";

/**
 * GitHub sends JSON, or a form with the JSON in one field. The body decides which, since the Content-Type is not
 * signed.
 */
function payloadOf(request: WebhookRequest): unknown {
  const text = request.text();
  return parseJson(text.startsWith("payload=") ? (new URLSearchParams(text).get("payload") as string) : text);
}

/**
 * Receives GitHub's webhooks at `/webhooks/github`. An event's type is its name and its action, if it has one, such as
 * `push` or `issues.opened`.
 *
 * @example
 * const app = createApp({ agents: [repo], webhooks: [github({ events: { "issues.opened": IssueOpened } })] });
 */
export const github = (options: InboundOptions): InboundWebhook =>
  webhook({
    name: "github",
    ...options,
    verify: async ({ headers, body }, secret) =>
      sameSecret(headers.get("x-hub-signature-256"), `sha256=${toHex(await hmac(secret, [body]))}`),
    read(request) {
      const id = request.headers.get("x-github-delivery");
      const name = request.headers.get("x-github-event");
      if (!id || !name)
        throw new SystoleError("unreadable", "The headers X-GitHub-Delivery and X-GitHub-Event are needed.");
      const data = payloadOf(request);
      const { action } = Object(data) as { action?: unknown };
      return { id, type: typeof action === "string" ? `${name}.${action}` : name, data };
    },
  });
