/** Hashes a text to a fraction from 0 up to 1, by FNV-1a with a final mix. It is not cryptographic. */
export function hashFraction(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

const digitsOf = (text: string): string => (hashFraction(text) * 2 ** 32).toString(36);

/** Hashes a text to at most 14 letters and digits. It is not cryptographic. */
export const fingerprint = (text: string): string => digitsOf(text) + digitsOf(`${text.length}:${text}:`);
