/** Matches what a terminal would act on: control characters other than newline and tab, and those that reorder text. */
const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Escapes the characters that a terminal would act on. The escapes are JSON's, so printed JSON keeps its value. */
export const inert = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(CONTROL_CHARACTERS, escaped);

/** Puts text on one line, for a table cell or a log, where a line break could be taken for another entry. */
export const oneLine = (text: string): string => text.replace(/\r?\n/g, "\\n").replaceAll("\t", " ");

/** All output goes through here, since nearly all of it holds text that others wrote. */
export const write = (text: string): void => void process.stdout.write(inert(text));

export const print = (text: string): void => write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value));

let progressShown = false;

/** Notes go to standard error, so that the output can be piped. */
export function note(text: string): void {
  endProgress();
  process.stderr.write(`${inert(text)}\n`);
}

/** Reports progress. On a terminal each report replaces the last, and elsewhere each gets a line. */
export function progress(text: string): void {
  if (!process.stderr.isTTY) {
    note(text);
    return;
  }
  process.stderr.write(`\r\x1b[K${inert(oneLine(text))}`);
  progressShown = true;
}

export function endProgress(): void {
  if (progressShown) process.stderr.write("\r\x1b[K");
  progressShown = false;
}

export function printTable(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map((cell) => inert(oneLine(cell))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
}
