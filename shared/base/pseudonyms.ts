// Hashes that stand for a person where their id must not be stored. They are needed inside transactions, which cannot
// wait for the platform's own hashes.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { type Env, setting } from "./env.ts";

const HASH_BYTES = 12;

/** Gives the mark that says whom a signal or a line is about. It has no key, so it is erased with its person. */
export const personMark = (user: string): string =>
  bytesToHex(sha256(utf8ToBytes(user)).subarray(0, HASH_BYTES));

/** Gives what a tombstone keeps of a name. Without the admin token, nobody can test a guess against it. */
export function keyedHash(env: Env, text: string): string {
  const key = utf8ToBytes(`systole tombstone ${setting(env, "SYSTOLE_TOKEN") ?? ""}`);
  return bytesToHex(hmac(sha256, key, utf8ToBytes(text)).subarray(0, HASH_BYTES));
}

export const TOMBSTONE_PREFIX = "$erased:";

/** Gives the name under which a deleted agent or session is remembered. */
export const tombstoneName = (env: Env, name: string): string => TOMBSTONE_PREFIX + keyedHash(env, name);

/** Stands for an erased person's id in what another person's flow keeps. */
export const STAND_IN = "(erased)";

/** Gives a stand-in that a JSON text does not have yet, so that two erased people never become one. */
export function unusedStandIn(json: string): string {
  let standIn = STAND_IN;
  for (let count = 2; json.includes(standIn); count++) standIn = `(erased-${count})`;
  return standIn;
}

export const hasStandIn = (text: string): boolean => /\(erased(-\d+)?\)/.test(text);
