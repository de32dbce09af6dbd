import markdownIt, { type Token } from "markdown-it";

/** A run of text in one style. Spans do not nest, so a list of them can be cut anywhere. */
export interface Span {
  readonly text: string;
  readonly quote?: boolean;
  readonly bold?: boolean;
  readonly italic?: boolean;
  readonly strike?: boolean;
  readonly link?: string | undefined;
  readonly code?: boolean;
  /** Set in a block of code: its language, or "". */
  readonly block?: string;
}

export interface Layout {
  readonly bullet: string;
  /** Whether the platform can show a label in place of a link. If not, the URL is written after the label. */
  readonly links: boolean;
}

/** The parser drops what is nested this deep. */
const MAX_NESTING = 40;
const MAX_HIDDEN_LINK_LENGTH = 500;

// With HTML off, a tag stays as text. With "reference" off, so does a link definition, which would otherwise vanish.
const parser = markdownIt({ html: false, maxNesting: MAX_NESTING }).disable("reference");
// Only HTTP links are kept. Other schemes can mention a person (tg:) or are refused by the platforms.
parser.validateLink = (url: string): boolean => /^https?:\/\/[^/]/i.test(url);

const STYLE_OF: Record<string, "bold" | "italic" | "strike"> = { strong: "bold", em: "italic", s: "strike" };

function inlineSpans(tokens: readonly Token[], base: Omit<Span, "text">, layout: Layout): Span[] {
  const spans: Span[] = [];
  const depth = { bold: Number(base.bold ?? 0), italic: 0, strike: 0 };
  let link: { token: Token; start: number } | undefined;
  const add = (text: string): void =>
    void spans.push({
      ...base,
      text,
      bold: depth.bold > 0,
      italic: depth.italic > 0,
      strike: depth.strike > 0,
    });
  function endLink(token: Token, start: number): void {
    const [url, title] = [String(token.attrGet("href") ?? token.attrGet("src")), token.attrGet("title")];
    const label = spans.slice(start);
    const shown = label.map(({ text }) => text).join("");
    const hides = layout.links && url.length <= MAX_HIDDEN_LINK_LENGTH && !label.some((span) => span.link);
    if (shown.trim() === "") add(url);
    else if (shown !== url && token.info !== "auto" && url !== "") {
      if (!hides) add(` (${url})`);
      else
        for (const [n, span] of label.entries())
          spans[start + n] = { ...span, text: span.text.replaceAll("\n", " "), code: false, link: url };
    }
    if (title) add(` (${title})`);
  }
  function walk(token: Token): void {
    const style = STYLE_OF[token.tag];
    if (style) depth[style] += token.nesting;
    else if (token.type === "link_open") link = { token, start: spans.length };
    else if (token.type === "link_close" && link) endLink(link.token, link.start);
    else if (token.type === "code_inline") spans.push({ text: token.content, quote: base.quote, code: true });
    else if (token.type === "image") {
      const [start, outer] = [spans.length, link];
      token.children?.forEach(walk);
      link = outer;
      endLink(token, start);
    } else add(token.type.endsWith("break") ? "\n" : token.content);
  }
  tokens.forEach(walk);
  return spans;
}

function blockOf({ info, content }: Token): Span {
  const language = /^[\w+#.-]{0,32}$/.test(info.trim()) ? info.trim() : undefined;
  const text = (language === undefined ? `${info.trim()}\n${content}` : content).trimEnd();
  // If the block is empty, the word after the fence is shown as its text, and is not taken for a language.
  return text === "" ? { text: info.trim(), block: "" } : { text, block: language ?? "" };
}

/** Reads Markdown as styled text. Lists, headings and tables become what a chat can show. */
export function spansOf(markdown: string, layout: Layout): Span[] {
  const source = markdown.toWellFormed().replace(/\r\n?/g, "\n");
  const tokens = parser.parse(source, {});
  const asWritten = [{ text: source }];
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) return asWritten;
  const lines = source.split("\n");
  const spans: Span[] = [];
  let [quotes, lists, heading, table, gap] = [0, 0, false, false, ""];
  function put(more: readonly Span[], gapAfter: string): void {
    if (gap) spans.push({ text: gap, quote: spans.at(-1)?.quote && more[0]?.quote });
    for (const span of more) spans.push(span);
    gap = gapAfter;
  }
  for (const token of tokens) {
    const { type, nesting, tag } = token;
    const quote = quotes > 0;
    if (tag === "table") {
      table = nesting > 0;
      if (token.map) put([{ text: lines.slice(...token.map).join("\n"), block: "" }], "\n\n");
    } else if (table) continue;
    else if (tag === "blockquote") quotes += nesting;
    else if (tag === "ul" || tag === "ol") {
      lists += nesting;
      if (nesting < 0 && lists === 0) gap = "\n\n";
    } else if (type === "list_item_open") {
      const marker = token.info ? token.info + token.markup : layout.bullet;
      put([{ text: `${"  ".repeat(lists - 1)}${marker} `, quote }], "");
    } else if (type === "list_item_close") gap ||= "\n";
    else if (/^h\d$/.test(tag)) heading = nesting > 0;
    else if (type === "hr") put([{ text: "---", quote }], "\n\n");
    else if (type === "inline")
      put(inlineSpans(token.children ?? [], { quote, bold: heading }, layout), lists > 0 ? "\n" : "\n\n");
    else if (tag === "code") {
      if (spans.length > 0) gap ||= "\n";
      put([blockOf(token)], "\n\n");
    }
  }
  return spans.some(({ text }) => text.trim() !== "") ? spans.filter(({ text }) => text !== "") : asWritten;
}
