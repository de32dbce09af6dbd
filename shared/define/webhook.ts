import type { Env } from "../base/env.ts";
import { badDefinition, quote } from "../base/errors.ts";
import type { SignalType } from "./signal.ts";

/** What a webhook is given of its surroundings. */
export interface WebhookContext {
  readonly env: Env;
  readonly now: number;
}

/** A signal that a verified request stands for. Without `signal`, the event is of no interest. */
export interface Arrival {
  readonly id: string;
  readonly type: string;
  readonly signal?: { readonly space: string; readonly type: string; readonly data: unknown };
}

/** Turns requests to `POST /webhooks/{name}` into routed signals. */
export interface InboundWebhook {
  readonly kind: "inbound webhook";
  readonly name: string;
  /** The setting that holds its secret. */
  readonly secret: string;
  readonly signals: readonly SignalType[];
  receive(request: Request, context: WebhookContext): Promise<Arrival[] | Response>;
}

/** The body of an outbound webhook. */
export interface WebhookPayload {
  type: string;
  /** In ISO 8601, as Standard Webhooks has it. */
  timestamp: string;
  data: unknown;
  space: string;
  agent: string;
  /** The event's place in the agent's feed. */
  seq: number;
}

/** Posts some of the events of agents to another system. */
export interface OutboundWebhook {
  readonly kind: "outbound webhook";
  readonly name: string;
  /** The settings that hold its secret and its address. */
  readonly secret: string;
  readonly url: string;
  readonly events: readonly string[];
  /** The names of the agent types whose events it takes. Undefined for all. */
  readonly agents: readonly string[] | undefined;
  send(
    id: string,
    payload: WebhookPayload,
    context: WebhookContext & { fetch: typeof fetch; signal: AbortSignal },
  ): Promise<void>;
}

export type Webhook = InboundWebhook | OutboundWebhook;

export interface Webhooks {
  readonly inbound: ReadonlyMap<string, InboundWebhook>;
  readonly outbound: ReadonlyMap<string, OutboundWebhook>;
}

function named<T extends Webhook>(webhooks: readonly T[]): Map<string, T> {
  const map = new Map<string, T>();
  for (const webhook of webhooks) {
    if (map.has(webhook.name))
      badDefinition(`Two ${webhook.kind}s are named ${quote(webhook.name)}. Give one another name.`);
    map.set(webhook.name, webhook);
  }
  return map;
}

export function compileWebhooks(
  webhooks: readonly Webhook[],
  types: readonly { name: string }[],
  routes: readonly { signal: SignalType }[],
): Webhooks {
  const inbound = webhooks.filter((webhook) => webhook?.kind === "inbound webhook");
  const outbound = webhooks.filter((webhook) => webhook?.kind === "outbound webhook");
  if (inbound.length + outbound.length < webhooks.length)
    badDefinition('Each of the app\'s webhooks must be made by a function of "systole/webhooks".');
  for (const { name, signals } of inbound) {
    for (const signal of signals) {
      const owner = `Webhook ${quote(name)} raises ${quote(signal.name)}`;
      const found = routes.filter((route) => route.signal.name === signal.name);
      if (found.length === 0) badDefinition(`${owner}, which no route takes. Add one to an agent's routes.`);
      if (found.some((route) => route.signal !== signal))
        badDefinition(`${owner}, and another signal of that name is routed. Rename one, or share one.`);
    }
  }
  for (const { name, agents } of outbound) {
    const unknown = agents?.find((wanted) => !types.some((type) => type.name === wanted));
    if (unknown) badDefinition(`Webhook ${quote(name)} names ${quote(unknown)}. Add it to the app's agents.`);
  }
  return { inbound: named(inbound), outbound: named(outbound) };
}
