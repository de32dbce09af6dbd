import { z } from "zod";
import type { Env } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { fromBase64 } from "../../shared/base/signatures.ts";
import { readLink } from "../../shared/base/signed-link.ts";
import { openChannel, withChannelContext } from "../../shared/channels/context.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { FileLink } from "../../shared/files/file-link.ts";
import { surroundingsOf } from "../bindings.ts";
import { callAgent } from "../call-agent.ts";
import { readBytes } from "../http/body.ts";
import { type Background, type Endpoint, endpoint, type SignedRoute } from "../http/endpoint.ts";
import { fileResponse } from "../http/file-response.ts";
import { deliverBy, deliverSignal } from "../queue/deliver.ts";
import { download } from "./download.ts";
import { deliverUpdates, type Intake } from "./updates.ts";

/** The part of a platform's patience that is left for the network and the Worker's start. */
const TRAVEL_MS = 700;

async function handle(
  env: Env,
  catalog: Catalog,
  name: string,
  raw: Request,
  background: Background,
): Promise<Response> {
  const started = surroundingsOf(env).clock.now();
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
  const { updates, answerWithin } = parsed;
  const deliver: Intake["deliver"] = (space, signal) =>
    answerWithin === undefined
      ? deliverSignal(env, catalog, space, signal)
      : deliverBy(env, catalog, { space, signal }, started + answerWithin - TRAVEL_MS, background);
  const base = url.replace(/\/channels\/[^/?]*(\?.*)?$/, "");
  await deliverUpdates({ env, catalog, channel, base, receivedAt: started, deliver }, updates);
  return parsed.answer ?? new Response(null);
}

async function serveLinkedFile(env: Env, link: string): Promise<Response> {
  const claim = await readLink<FileLink>(env, "file", link);
  if (!claim) throw new SystoleError("unauthorized", "The file's link is wrong. Use it as it was sent.");
  if (claim.expires <= surroundingsOf(env).clock.now())
    throw new SystoleError(
      "token_expired",
      "The file's link has expired. One lasts a week on a channel, and an hour in a web chat.",
    );
  const { base64, mediaType, name } = await callAgent(env, claim.address, "file", { id: claim.id });
  return fileResponse(fromBase64(base64), mediaType, name);
}

const path = "/channels/{name}";

export const CHANNEL_ROUTES: SignedRoute[] = [
  { method: "post", path, summary: "Take a chat platform's updates", handle },
  { method: "get", path, summary: "Answer a chat platform's handshake", handle },
  {
    method: "get",
    path: "/files/{name}",
    summary: "A file in a message on a channel or in a web chat. The link comes with the message.",
    handle: (env, _catalog, _name, { url }) => serveLinkedFile(env, url),
  },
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
      return fileResponse(body, headers.get("content-type"));
    },
  }),
];
