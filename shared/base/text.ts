/** Whether at most `edits` letters are added, dropped, changed or swapped. */
export function withinEdits(typed: string, meant: string, edits: number, mayChange: boolean): boolean {
  if (typed === meant) return true;
  if (edits === 0 || Math.abs(typed.length - meant.length) > edits) return false;
  let same = 0;
  while (typed[same] === meant[same]) same++;
  const rest = (inTyped: number, inMeant: number): boolean =>
    withinEdits(typed.slice(same + inTyped), meant.slice(same + inMeant), edits - 1, mayChange);
  const swapped = typed[same] === meant[same + 1] && typed[same + 1] === meant[same];
  return rest(1, 0) || rest(0, 1) || (swapped && rest(2, 2)) || (mayChange && rest(1, 1));
}

/** The known name that this one is a slip for, if any. */
export const nearest = (name: string, known: readonly string[]): string | undefined =>
  known.find((candidate) => withinEdits(name.toLowerCase(), candidate.toLowerCase(), 1, true));

const isDigit = (codePoint: number): boolean => /\p{Nd}/u.test(String.fromCodePoint(codePoint));

/** Unicode keeps the ten digits of each script together, in order. */
function asciiDigit(digit: string): string {
  let value = 0;
  while (isDigit((digit.codePointAt(0) as number) - value - 1)) value++;
  return String(value % 10);
}

/** Text without the differences that do not matter: case, width, the script of digits, invisible marks. */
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
