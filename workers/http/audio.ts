import { type Env, failureOf } from "../../shared/base/env.ts";
import { errorFrom, type SystoleError } from "../../shared/base/errors.ts";
import { fromBase64 } from "../../shared/base/signatures.ts";
import { failureFor } from "../../shared/core/access/grant.ts";
import { DEFAULT_USER } from "../../shared/define/names.ts";
import { readAudioLink } from "../../shared/speech/speech.ts";
import { surroundingsOf } from "../bindings.ts";
import { callAgent } from "../call-agent.ts";
import type { SignedRoute } from "./endpoint.ts";

/** Hides an error's details as they are hidden from a user, since anyone may hold the link. The details are logged. */
function errorForListener(env: Env, error: unknown): SystoleError {
  const failure = failureOf(env, error);
  const told = failureFor(DEFAULT_USER, failure);
  if (told !== failure) surroundingsOf(env).log(`A reply could not be spoken: ${failure.detail}`);
  return errorFrom(told);
}

/** Serves a spoken reply. The link carries its own authorization, since an audio element cannot send a token. */
async function serveAudio(env: Env, link: string): Promise<Response> {
  const now = surroundingsOf(env).clock.now();
  const { address, spoken } = await readAudioLink(env, link, now);
  const { mediaType, base64 } = await callAgent(env, address, "speak", spoken).catch((error) => {
    throw errorForListener(env, error);
  });
  return new Response(fromBase64(base64), {
    headers: {
      "content-type": mediaType.startsWith("audio/") ? mediaType : "application/octet-stream",
      "cache-control": `private, max-age=${Math.floor((spoken.expires - now) / 1000)}`,
      "x-content-type-options": "nosniff",
    },
  });
}

export const AUDIO_ROUTE: SignedRoute = {
  method: "get",
  path: "/audio/{name}",
  summary: "A reply, spoken. The link comes with the chat answer, and lasts an hour.",
  handle: (env, _catalog, _name, { url }) => serveAudio(env, url),
};
