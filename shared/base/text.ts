/** Cuts a text to a length without splitting a character, and marks the cut. */
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
