/**
 * Whether two words differ by at most `edits` letters that are added, dropped, swapped or, with `mayChange`,
 * replaced.
 */
export function withinEdits(typed: string, meant: string, edits: number, mayChange: boolean): boolean {
  if (typed === meant) return true;
  if (edits === 0 || Math.abs(typed.length - meant.length) > edits) return false;
  let same = 0;
  while (typed[same] === meant[same]) same++;
  const afterEdit = (inTyped: number, inMeant: number): boolean =>
    withinEdits(typed.slice(same + inTyped), meant.slice(same + inMeant), edits - 1, mayChange);
  const swapped = typed[same] === meant[same + 1] && typed[same + 1] === meant[same];
  return afterEdit(1, 0) || afterEdit(0, 1) || (swapped && afterEdit(2, 2)) || (mayChange && afterEdit(1, 1));
}

/** Finds the known name of which this one is a misspelling, if any. */
export const nearest = (name: string, known: readonly string[]): string | undefined =>
  known.find((candidate) => withinEdits(name.toLowerCase(), candidate.toLowerCase(), 1, true));

const isDigit = (codePoint: number): boolean => /\p{Nd}/u.test(String.fromCodePoint(codePoint));

/** Converts a digit of any script to ASCII. Unicode keeps the ten digits of each script together, in order. */
function asciiDigit(digit: string): string {
  let value = 0;
  while (isDigit((digit.codePointAt(0) as number) - value - 1)) value++;
  return String(value % 10);
}

/**
 * Normalises text for comparison, by removing differences of case, width, the script of digits and invisible
 * marks.
 */
export const folded = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}|\p{Variation_Selector}|\p{Emoji_Modifier}/gu, "")
    .replace(/[’‘]/g, "'")
    .replace(/[−–]/g, "-")
    .replace(/\p{Nd}/gu, asciiDigit)
    .trim();

export const wordsOf = (text: string): string[] =>
  folded(text).match(/[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?[+#]*|\p{Extended_Pictographic}/gu) ?? [];

/** Cuts a text to a length without splitting a character, and marks the cut. */
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** A URL parser drops "." and "..", even when they are percent-encoded. */
export const isDots = (name: string): boolean => name === "." || name === "..";

/** This goes before such a name. No UTF-8 text has that byte, so the result is no other name's spelling. */
const DOTS_ESCAPE = "%FF";

/** Writes a name as one part of a URL's path. */
export const pathSegment = (name: string): string =>
  isDots(name) ? DOTS_ESCAPE + name : encodeURIComponent(name);

/** Gives "." or ".." if that is what a part of a path spells. */
export const dotsIn = (segment: string): string | undefined => /^%FF(\.\.?)$/i.exec(segment)?.[1];

/** Removes differences of case, and the accents of Latin and Greek letters. In other scripts a mark makes another letter. */
export const searchable = (text: string): string =>
  folded(folded(text).toUpperCase())
    .replaceAll("ς", "σ")
    .normalize("NFD")
    .replace(/(?<=[\p{Script=Latin}\p{Script=Greek}])\p{M}+/gu, "")
    .normalize("NFC");

/** Compares in a time that depends only on the length of `given`. Nothing equals an empty secret. */
export function sameSecret(given: string | null | undefined, secret: string): boolean {
  if (!given || !secret) return false;
  let difference = given.length ^ secret.length;
  for (let i = 0; i < given.length; i++)
    difference |= given.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  return difference === 0;
}
