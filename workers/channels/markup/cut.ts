import { type Dialect, PLAIN, write } from "./dialect.ts";
import { type Span, spansOf } from "./spans.ts";

/** One part of a message, both as plain text and in the platform's markup. */
export interface Piece {
  readonly text: string;
  readonly markup: string | undefined;
}

/** The separators at which a long text may be cut, from the best to the worst. */
const BREAKS = ["\n\n", "\n", ". ", "。", " "];
const MAX_GRAPHEME_LENGTH = 64;

/** Spans that can be sliced by their place in the whole text. */
class StyledText {
  readonly text: string;
  readonly #spans: readonly Span[];
  readonly #starts: number[] = [];

  constructor(spans: readonly Span[]) {
    let text = "";
    for (const span of spans) {
      this.#starts.push(text.length);
      text += span.text;
    }
    this.#spans = spans;
    this.text = text;
  }

  slice(from: number, to: number): Span[] {
    const starts = this.#starts;
    const first = lastWhere(0, starts.length - 1, (at) => (starts[at] as number) <= from);
    const sliced: Span[] = [];
    for (let at = first; (starts[at] ?? to) < to; at++) {
      const [span, start] = [this.#spans[at] as Span, starts[at] as number];
      sliced.push({ ...span, text: span.text.slice(Math.max(0, from - start), to - start) });
    }
    return sliced;
  }
}

/** Finds the last position at which `holds` is true, by binary search. It is assumed to be true at `low`. */
function lastWhere(low: number, high: number, holds: (at: number) => boolean): number {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (holds(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Yields the positions at or before `end` where a part could end, the best first. None is inside a character. */
function* endsBefore(text: string, from: number, end: number): Generator<number> {
  const half = Math.ceil((from + end) / 2);
  const tail = text.slice(half, end);
  for (const mark of BREAKS) if (tail.includes(mark)) yield half + tail.lastIndexOf(mark) + mark.length;
  const near = Math.max(half, end - MAX_GRAPHEME_LENGTH);
  const grapheme = new Intl.Segmenter().segment(text.slice(near, end + 2)).containing(end - near);
  if (grapheme?.index) yield near + grapheme.index;
  for (let at = end; at > from; at--) if (!/[\udc00-\udfff]/.test(text[at] as string)) yield at;
}

/**
 * Converts Markdown to a platform's dialect, and cuts it into pieces. Each piece is valid markup by itself, and fits
 * the limit both as markup and as plain text. The last piece may have a lower limit, for example if it carries buttons.
 */
export function cut(markdown: string, dialect: Dialect, limit: number, lastLimit = limit): Piece[] {
  const styled = new StyledText(spansOf(markdown, dialect));
  const { text } = styled;
  const length = text.trimEnd().length;
  function pieceOf(from: number, to: number): Piece {
    const spans = styled.slice(from, from + text.slice(from, to).trimEnd().length);
    const plain = write(PLAIN, spans);
    return {
      text: dialect.escapePlain?.(plain) ?? plain,
      markup: dialect.markup && write(dialect.markup, spans),
    };
  }
  const pieces: Piece[] = [];
  for (let from = 0; from < length; ) {
    // Blank lines at a cut are dropped, but the first line after them keeps its indentation.
    const ahead = text.slice(from, from + limit);
    const blank = ahead.length - ahead.trimStart().length;
    from += blank > limit / 4 ? blank : ahead.slice(0, blank).lastIndexOf("\n") + 1;
    if (blank > limit / 4) continue;
    const fits = (to: number, most: number): boolean => {
      const piece = to - from <= most ? pieceOf(from, to) : undefined;
      return piece !== undefined && Math.max(piece.text.length, piece.markup?.length ?? 0) <= most;
    };
    let to = length;
    if (!fits(length, lastLimit)) {
      const rest = fits(length, limit) ? Math.floor(lastLimit / 2) : 1;
      const end = lastWhere(from + 1, Math.min(Math.max(from + 1, length - rest), from + limit), (at) =>
        fits(at, limit),
      );
      to = from + String.fromCodePoint(text.codePointAt(from) as number).length;
      for (const at of endsBefore(text, from, end)) {
        if (!fits(at, limit)) continue;
        to = at;
        break;
      }
    }
    if (text.slice(from, to).trim() !== "") pieces.push(pieceOf(from, to));
    from = to;
  }
  return pieces;
}
