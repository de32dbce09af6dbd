import { type Env, setting } from "../../shared/base/env.ts";
import { badDefinition, messageOf, quote, SystoleError } from "../../shared/base/errors.ts";
import { retryAfterIn } from "../../shared/base/retry-after.ts";
import { isName } from "../../shared/base/validate.ts";
import type { AgentDefinition } from "../../shared/define/agent.ts";
import { checkOptions } from "../../shared/define/checks.ts";
import type { OutboundWebhook } from "../../shared/define/webhook.ts";
import { checkWebhookName, notSet, secretsOf, settingName } from "./secrets.ts";
import { standardSignature } from "./standard.ts";

export interface OutboundOptions {
  name: string;
  /** The types of event to post: those of `self.emit`, and `"message"` or `"action"`. */
  events: readonly string[];
  /** Whose events. By default every agent's. */
  agents?: readonly AgentDefinition[];
  /** The name of the setting that holds the address. By default `{NAME}_WEBHOOK_URL`. */
  url?: string;
  /** The name of the setting that holds the secret. By default `{NAME}_WEBHOOK_SECRET`. */
  secret?: string;
}

/** These statuses reject the event itself, or ask us to stop. A retry would only delay the events behind it. */
const PERMANENT_STATUSES = [400, 410, 413, 415, 422];

/** Reads the URL to post to. It may hold a secret of its own, so no error includes it. */
function addressIn(env: Env, webhook: string, name: string): string {
  const text = setting(env, name);
  if (!text) throw notSet(webhook, name);
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new SystoleError("not_configured", `${name} must be an HTTP address with no user or password in it.`);
}

function failureOf(
  owner: string,
  urlSetting: string,
  { status, headers }: Response,
  now: number,
): SystoleError {
  if (status >= 300 && status < 400) {
    const message = `${owner} was redirected (${status}), which is never followed. Set ${urlSetting} to the final address.`;
    return new SystoleError("refused", message);
  }
  return new SystoleError(
    PERMANENT_STATUSES.includes(status) ? "refused" : "unavailable",
    `${owner} got a ${status}.`,
    {
      retryAfter: retryAfterIn(headers.get("retry-after"), now),
    },
  );
}

/**
 * Posts events to another system as signed Standard Webhooks: at least once, and in order for each agent.
 *
 * @example
 * // Posts to the URL in CRM_WEBHOOK_URL, and signs with CRM_WEBHOOK_SECRET.
 * const crm = outboundWebhook({ name: "crm", events: ["order.placed"] });
 * const app = createApp({ agents: [shop], webhooks: [crm] });
 */
export function outboundWebhook(options: OutboundOptions): OutboundWebhook {
  const name = checkWebhookName(options?.name);
  const owner = `Webhook ${quote(name)}`;
  checkOptions(owner, options, ["name", "events", "agents", "url", "secret"]);
  const { events, agents } = options;
  if (!Array.isArray(events) || events.length === 0 || !events.every(isName))
    badDefinition(`${owner} needs the types of event to post, as in { events: ["order.placed"] }.`);
  if (agents && !(Array.isArray(agents) && agents.every((type) => type?.kind === "agent")))
    badDefinition(`${owner}: agents must be a list of types made by agent().`);
  const url = settingName(name, "url", options.url);
  const secret = settingName(name, "secret", options.secret);
  return {
    kind: "outbound webhook",
    name,
    url,
    secret,
    events,
    agents: agents?.map((type) => type.name),
    async send(id, payload, { env, now, fetch, signal }) {
      const address = addressIn(env, name, url);
      const body = JSON.stringify(payload);
      const timestamp = String(Math.floor(now / 1000));
      const signatures = await Promise.all(
        secretsOf(env, name, secret).map((one) => standardSignature(one, id, timestamp, body)),
      );
      const headers = {
        "content-type": "application/json",
        "user-agent": "Systole",
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signatures.join(" "),
      };
      const response = await fetch(address, {
        method: "POST",
        headers,
        body,
        redirect: "manual",
        signal,
      }).catch((cause) => {
        const reason = messageOf(cause).replaceAll(address, `[${url}]`);
        throw new SystoleError("unavailable", `${owner} got no answer: ${reason}`, { cause });
      });
      // Only the status counts, so a body that breaks off must not undo a success.
      await response.body?.cancel().catch(() => {});
      if (!response.ok) throw failureOf(owner, url, response, now);
    },
  };
}
