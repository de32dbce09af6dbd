import { z } from "zod";
import { DEFAULT_SPACE } from "../../shared/base/address.ts";
import { chunksOf } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { openChannel, withChannelContext } from "../../shared/channels/context.ts";
import { decodeReceipt } from "../../shared/channels/receipt.ts";
import { RECEIPT, type ReceiptData } from "../../shared/channels/receive.ts";
import { readButtonId } from "../../shared/chat/state/shown.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { Channel, Update } from "../../shared/define/channel.ts";
import { sessionAt, userAt } from "../../shared/define/names.ts";
import { Delivered, Edited, Message } from "../../shared/define/signal.ts";
import { surroundingsOf } from "../bindings.ts";
import { readBytes } from "../http/body.ts";
import { type Endpoint, endpoint, envelopeOf, type SignedRoute } from "../http/endpoint.ts";
import { deliverSignal, tryAgain } from "../queue/deliver.ts";
import { visitAll } from "../queue/visits.ts";
import { download } from "./download.ts";

const PEOPLE_AT_ONCE = 25;

/**
 * Delivers one update as a signal. A delivery receipt or an edit that no rule listens to is dropped, so it wakes no
 * agent.
 */
async function deliverUpdate(env: Env, catalog: Catalog, channel: Channel, update: Update): Promise<void> {
  const origin = { env, sender: { kind: "channel", name: channel.name } } as const;
  if ("receipt" in update) {
    const receipt = decodeReceipt(update.receipt);
    const type = receipt && catalog.types.get(receipt.agent.split("/", 1)[0] as string);
    const error =
      update.kind === "failed" ? ({ code: "refused", detail: update.detail } as const) : undefined;
    if (!receipt || !type || !(error || (receipt.last && type.program.listeners.has(Delivered)))) return;
    const signal = envelopeOf(origin, RECEIPT, { ...receipt, error } satisfies ReceiptData, update.id);
    const visit = { kind: "visit", space: receipt.space, to: receipt.agent, signal, create: false } as const;
    if ((await visitAll(env, catalog, [visit])).postponed > 0) throw tryAgain();
    return;
  }
  const { kind, id, from, text, button, attachments, source } = update;
  if (kind === "edit" && !catalog.channelRoutes.get(channel.name)?.type.program.listeners.has(Edited)) return;
  const contact = { ...from, channel: channel.name };
  const data = {
    text: text.toWellFormed(),
    user: userAt(contact),
    session: sessionAt(contact),
    contact,
    attachments: attachments?.length ? attachments : undefined,
    pressed: button === undefined ? undefined : readButtonId(button),
    source,
  };
  // The round trip through JSON drops undefined fields, so the signal is the same whether or not it was queued on the
  // way.
  const signal = envelopeOf(
    origin,
    (kind === "edit" ? Edited : Message).name,
    JSON.parse(JSON.stringify(data)),
    id,
  );
  await deliverSignal(env, catalog, channel.leadsTo?.space ?? DEFAULT_SPACE, signal);
}

/** Delivers each person's updates in order, and different people's in parallel, so one failure holds up nobody else. */
async function deliverUpdates(
  env: Env,
  catalog: Catalog,
  channel: Channel,
  updates: readonly Update[],
): Promise<void> {
  const byPerson = Map.groupBy(updates, (update) =>
    "from" in update ? update.from.recipient : update.receipt,
  );
  const errors: unknown[] = [];
  async function inOrder(theirs: readonly Update[]): Promise<void> {
    for (const update of theirs) await deliverUpdate(env, catalog, channel, update);
  }
  for (const people of chunksOf([...byPerson.values()], PEOPLE_AT_ONCE))
    await Promise.all(people.map((theirs) => inOrder(theirs).catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}

async function handle(env: Env, catalog: Catalog, name: string, raw: Request): Promise<Response> {
  const channel = openChannel(catalog, env, name);
  if (!channel.leadsTo) throw new SystoleError("not_found", `The channel ${quote(name)} only sends.`);
  const { method, url, headers } = raw;
  const request = { method, url, headers, body: new Uint8Array(await readBytes(raw, LIMITS.channelBody)) };
  const parsed = await withChannelContext({ ...surroundingsOf(env), env }, async (context) =>
    (await channel.verify?.(request, context)) === true ? channel.parse?.(request, context) : undefined,
  );
  if (!parsed) {
    const message =
      "The signature is missing or does not match. Give both sides the same secret, and pass the request on unchanged.";
    throw new SystoleError("unauthorized", message);
  }
  await deliverUpdates(env, catalog, channel, parsed.updates);
  return parsed.answer ?? new Response(null);
}

const path = "/channels/{name}";

export const CHANNEL_ROUTES: SignedRoute[] = [
  { method: "post", path, summary: "Take a chat platform's updates", handle },
  { method: "get", path, summary: "Answer a chat platform's handshake", handle },
];

export const CHANNEL_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "get",
    path: "/v1/channels/{name}/files/{file}",
    summary: "Download the file of an attachment, by its id",
    access: "admin",
    answer: z.string().describe("The file's bytes"),
    file: true,
    async handle({ env, catalog, param }) {
      const { body, headers } = await download(
        openChannel(catalog, env, param("name")),
        { id: param("file") },
        env,
      );
      // The file comes from a stranger, so these headers stop a browser from running it as a page of this site.
      return new Response(body, {
        headers: {
          "content-type": headers.get("content-type") ?? "application/octet-stream",
          "content-disposition": "attachment",
          "x-content-type-options": "nosniff",
        },
      });
    },
  }),
];
