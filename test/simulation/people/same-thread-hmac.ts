import { createHmac, createSecretKey, KeyObject } from "node:crypto";

const digest = (key, data) => createHmac("sha256", KeyObject.from(key)).update(data).digest();

const HMAC = {
  importKey: async (_format, secret, ...use) => createSecretKey(secret).toCryptoKey(...use),
  sign: async (_algorithm, key, data) => new Uint8Array(digest(key, data)).buffer,
  verify: async (_algorithm, key, signature, data) => digest(key, data).equals(signature),
};

/**
 * Web Crypto checks a token on another thread, in real time, so requests would overtake each other differently
 * in each replay. While the work lasts, the same sums are done on this thread.
 */
export async function withSameThreadHmac(work) {
  Object.assign(crypto.subtle, HMAC);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(HMAC)) delete crypto.subtle[name];
  }
}
