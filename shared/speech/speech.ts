import { generateSpeech } from "ai";
import { base64url } from "jose";
import type { Address } from "../base/address.ts";
import { type Env, setting } from "../base/env.ts";
import { messageOf, quote, SystoleError } from "../base/errors.ts";
import { hashFraction } from "../base/hash.ts";
import { LIMITS } from "../base/limits.ts";
import { hmac, sameSecret, toHex } from "../base/signatures.ts";
import { withDeadline } from "../base/time.ts";
import { replyOf } from "../chat/state/answer.ts";
import type { Turn } from "../chat/state/state.ts";
import { turnsIn } from "../chat/state/tables.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { Extension } from "../core/agent/extension.ts";
import type { RequestOf, ResultOf } from "../core/agent/protocol.ts";
import type { SpeechOptions } from "../define/model.ts";
import { NO_USAGE } from "../define/model.ts";

/** Which reply a link speaks. With `hash`, a session that was replaced cannot answer in its place. */
export interface Spoken {
  session: string;
  turn: number;
  hash: number;
  expires: number;
}

const LIFETIME = 3_600_000;
const TIMEOUT = 60_000;
/** The keys of stored audio start with its expiry. */
const AUDIO = "speech";
const PART = 1_000_000;

/** The audio that is being made, by its key. */
const underWay = (): Map<string, Promise<ResultOf<"speak">>> => new Map();

const speechOf = ({ type, catalog }: Agent): SpeechOptions | undefined =>
  type.definition.speech ?? catalog.options.speech;

/** The host is told of work that takes real time outside any job, or a virtual clock would run on without it. */
function underWayIn<T>({ host }: Agent, work: Promise<T>): Promise<T> {
  host.background(work.catch(() => {}));
  return work;
}

async function signatureOf(env: Env, claim: string): Promise<string> {
  const secret = setting(env, "SYSTOLE_TOKEN");
  return secret ? toHex(await hmac(secret, ["audio.", claim])) : "";
}

/** The path of a turn's audio, if the agent has a voice. */
async function audioPathOf(agent: Agent, turn: Turn): Promise<string | null> {
  const text = speechOf(agent) && replyOf(turn);
  if (!text) return null;
  const expires = turn.at + (turn.duration ?? 0) + LIFETIME;
  const spoken: Spoken = { session: turn.session, turn: turn.id, hash: hashFraction(text), expires };
  const claim = base64url.encode(JSON.stringify({ address: agent.address, spoken }));
  const signature = await underWayIn(agent, signatureOf(agent.host.env, claim));
  return signature ? `/audio/${claim}.${signature}` : null;
}

export async function readAudioLink(
  env: Env,
  link: string,
  now: number,
): Promise<{ address: Address; spoken: Spoken }> {
  const [claim = "", signature] = link.split(".");
  if (!sameSecret(signature, await signatureOf(env, claim)))
    throw new SystoleError("unauthorized", "The audio link is wrong. Use it as the chat answer gave it.");
  const read = JSON.parse(new TextDecoder().decode(base64url.decode(claim))) as {
    address: Address;
    spoken: Spoken;
  };
  if (read.spoken.expires <= now)
    throw new SystoleError("token_expired", "The audio link has expired. One lasts an hour.");
  return read;
}

async function synthesize(
  agent: Agent,
  { model: source, voice }: SpeechOptions,
  text: string,
): Promise<ResultOf<"speak">> {
  const { clock, env } = agent.host;
  const model = typeof source === "function" ? source(env) : source;
  const name = typeof model === "string" ? model : model.modelId;
  const started = clock.now();
  const observe = (code: "model_failed" | null): void =>
    agent.observe({
      type: "model",
      model: name,
      duration: clock.now() - started,
      usage: { ...NO_USAGE, calls: 1 },
      code,
    });
  try {
    const error = (): Error => new Error(`it took more than ${TIMEOUT / 1000} s`);
    const { audio } = await withDeadline({ clock, milliseconds: TIMEOUT, error }, (abortSignal) =>
      generateSpeech({ model, text, voice, abortSignal, maxRetries: 0 }),
    );
    if (audio.uint8Array.length > LIMITS.audio) throw new Error(`its audio is over ${LIMITS.audio} bytes`);
    observe(null);
    return { mediaType: audio.mediaType, base64: audio.base64 };
  } catch (cause) {
    observe("model_failed");
    throw new SystoleError("model_failed", `The speech model ${quote(name)} failed: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** A reply is spoken when first fetched, and kept until its link expires, so that it is paid for once. */
async function speak(
  agent: Agent,
  { session, turn: id, hash, expires }: RequestOf<"speak">,
): Promise<ResultOf<"speak">> {
  const turn = turnsIn(agent.store).get(session, id);
  const [speech, text] = [speechOf(agent), turn && replyOf(turn)];
  if (!speech || !text || hashFraction(text) !== hash)
    throw new SystoleError("not_found", "That reply is gone, or the agent no longer has a voice.");
  const keyAt = (time: number): string => String(time).padStart(16, "0");
  const key = `${keyAt(expires)}/${id}/`;
  const [mediaType, ...parts] = agent.store.kv.between<string>(AUDIO, key, `${key}~`);
  if (mediaType) return { mediaType, base64: parts.join("") };

  const pending = agent.parts.get(underWay);
  const made =
    pending.get(key) ??
    synthesize(agent, speech, text)
      .then(keep)
      .finally(() => pending.delete(key));
  pending.set(key, made);
  return underWayIn(agent, made);

  function keep(audio: ResultOf<"speak">): ResultOf<"speak"> {
    if (!agent.alive) return audio;
    agent.commit(() => {
      const { kv } = agent.store;
      kv.removeBefore(AUDIO, keyAt(agent.host.clock.now()));
      kv.put(AUDIO, key, audio.mediaType);
      for (let start = 0; start < audio.base64.length; start += PART)
        kv.put(AUDIO, key + keyAt(start), audio.base64.slice(start, start + PART));
    });
    return audio;
  }
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    speak(request: Spoken): { mediaType: string; base64: string };
  }
}

/** Spoken replies: a link in each answer, and the audio behind it. */
export const speechExtension: Extension = {
  operations: { speak },
  async onAnswer(agent, turn, { base = "" }) {
    const path = await audioPathOf(agent, turn);
    return { audio: path && base + path };
  },
};
