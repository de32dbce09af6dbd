import type { Layout, Span } from "./spans.ts";

/** The styles in the order in which they nest, outermost first. */
const STYLES = ["quote", "bold", "italic", "strike", "link", "block", "code"] as const;

export type Style = (typeof STYLES)[number];

/** A run of text that has one style throughout. */
export interface Styled {
  /** The content, already written in the markup. */
  readonly inner: string;
  /** Its text, unescaped. */
  readonly text: string;
  /** Its first span. */
  readonly span: Span;
  /** The characters on either side of it. */
  readonly before: string;
  readonly after: string;
  /** Whether the run follows a bare URL with no space between. A marker there would be read as part of the URL. */
  readonly touchesLink: boolean;
}

/** How a platform writes each style. Text in a style that has no function here is written plain. */
export interface Notation extends Readonly<Partial<Record<Style, (styled: Styled) => string>>> {
  escape(text: string): string;
  /** May change the spans of a part before they are written. */
  prepare?(spans: readonly Span[]): readonly Span[];
}

export interface Dialect extends Layout {
  readonly markup?: Notation;
  /** Makes plain text safe to send. */
  readonly escapePlain?: (text: string) => string;
}

const textOf = (spans: readonly Span[]): string => spans.map(({ text }) => text).join("");

/** For each span, whether it ends within a bare link. */
function endingInLinks(spans: readonly Span[]): boolean[] {
  let inLink = false;
  return spans.map(({ text }) => {
    const space = Math.max(text.lastIndexOf(" "), text.lastIndexOf("\n"));
    inLink = (inLink && space < 0) || text.includes("://", space + 1);
    return inLink;
  });
}

export function write(notation: Notation, given: readonly Span[]): string {
  const spans = notation.prepare?.(given) ?? given;
  const endsInLink = endingInLinks(spans);
  function level(from: number, to: number, depth: number): string {
    const style = STYLES[depth];
    if (!style) return notation.escape(textOf(spans.slice(from, to)));
    const valueAt = (at: number): unknown => (spans[at]?.[style] === false ? undefined : spans[at]?.[style]);
    let written = "";
    for (let start = from, end = from; start < to; start = end) {
      while (end < to && valueAt(end) === valueAt(start)) end++;
      const inner = level(start, end, depth + 1);
      const wrap = valueAt(start) === undefined ? undefined : notation[style];
      written +=
        wrap?.({
          inner,
          text: textOf(spans.slice(start, end)),
          span: spans[start] as Span,
          before: spans[start - 1]?.text.slice(-1) ?? "",
          after: spans[end]?.text.slice(0, 1) ?? "",
          touchesLink: endsInLink[start - 1] === true,
        }) ?? inner;
    }
    return written;
  }
  return level(0, spans.length, 0);
}

export const quoteWith =
  (prefix: string) =>
  ({ inner }: Styled): string =>
    inner.replace(/^(?=.)/gm, prefix);

export const PLAIN: Notation = {
  escape: (text) => text,
  quote: quoteWith("> "),
  link: ({ inner, span }) => `${inner} (${span.link})`,
};
