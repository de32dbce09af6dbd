import { decodeBase64, encodeBase64 } from "hono/utils/encode";
import { SystoleError, unlessThrown } from "./errors.ts";

/** Binary data. A string is taken as its UTF-8. */
export type Bytes = string | Uint8Array<ArrayBuffer>;

/** How far the time of a signature may be from ours, either way, in milliseconds. */
const SIGNATURE_TOLERANCE_MS = 300_000;

const encoder = new TextEncoder();

const bytesOf = (value: Bytes): Uint8Array<ArrayBuffer> =>
  typeof value === "string" ? encoder.encode(value) : value;

function joined(parts: readonly Bytes[]): Uint8Array<ArrayBuffer> {
  const chunks = parts.map(bytesOf);
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export const toHex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const toBase64 = (bytes: Uint8Array): string => encodeBase64(new Uint8Array(bytes).buffer);

export function fromHex(text: string): Uint8Array<ArrayBuffer> | undefined {
  if (text.length % 2 !== 0 || /[^\da-f]/i.test(text)) return undefined;
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> | undefined =>
  unlessThrown(() => decodeBase64(text));

/** The HMAC of the parts, one after the other. Pass a body as the bytes that arrived, never as parsed text. */
export async function hmac(
  key: Bytes,
  parts: readonly Bytes[],
  hash: "SHA-1" | "SHA-256" | "SHA-512" = "SHA-256",
): Promise<Uint8Array<ArrayBuffer>> {
  const imported = await crypto.subtle.importKey("raw", bytesOf(key), { name: "HMAC", hash }, false, [
    "sign",
  ]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", imported, joined(parts)));
}

export const sha256 = async (value: Bytes): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(value)));

/** Checks an Ed25519 signature. A key or a signature that is missing or of the wrong length gives false. */
export async function verifyEd25519(
  publicKey: Uint8Array<ArrayBuffer> | undefined,
  signature: Uint8Array<ArrayBuffer> | undefined,
  parts: readonly Bytes[],
): Promise<boolean> {
  if (publicKey?.length !== 32 || signature?.length !== 64) return false;
  const key = await crypto.subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, signature, joined(parts));
}

/** Refuses a signed time, in seconds since 1970, that is too far from `now`: the request may be a replay. */
export function checkTimestamp(
  seconds: string | null | undefined,
  now: number,
  tolerance: number = SIGNATURE_TOLERANCE_MS,
): void {
  if (/^\d{1,12}$/.test(seconds ?? "") && Math.abs(now - Number(seconds) * 1000) <= tolerance) return;
  throw new SystoleError(
    "unauthorized",
    `The signature's timestamp is missing or more than ${tolerance / 1000} s from now. Sign each attempt afresh, and check the sender's clock.`,
  );
}
