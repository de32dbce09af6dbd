import type { Env } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { Arrival } from "../../shared/define/webhook.ts";
import { surroundingsOf } from "../bindings.ts";
import { envelopeOf, type SignedRoute } from "../http/endpoint.ts";
import { type DeliveryOutcome, deliverSignal } from "../queue/deliver.ts";

type Outcome = DeliveryOutcome | "ignored";

/** Handles a request to an inbound webhook. No event is delivered unless the whole request is verified and valid. */
async function handle(env: Env, catalog: Catalog, name: string, request: Request): Promise<Response> {
  const webhook = catalog.webhooks.inbound.get(name);
  if (!webhook) throw new SystoleError("not_found", `There is no webhook ${quote(name)}.`);
  const origin = { env, sender: { kind: "webhook", name } } as const;
  const arrivals = await webhook.receive(request, { env, now: surroundingsOf(env).clock.now() });
  if (arrivals instanceof Response) return arrivals;
  const items: Array<Omit<Arrival, "signal"> & { outcome: Outcome }> = [];
  for (const { id, type, signal } of arrivals) {
    const outcome = signal
      ? await deliverSignal(env, catalog, signal.space, envelopeOf(origin, signal.type, signal.data, id))
      : "ignored";
    items.push({ id, type, outcome });
  }
  return Response.json({ items }, { status: items.some(({ outcome }) => outcome === "queued") ? 202 : 200 });
}

const path = "/webhooks/{name}";

export const WEBHOOK_ROUTES: SignedRoute[] = [
  { method: "post", path, summary: "Take a webhook, and route its events as signals", handle },
  { method: "options", path, summary: "Answer the handshake of a CloudEvents sender", handle },
];
