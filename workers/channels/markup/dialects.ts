import { type Dialect, type Notation, PLAIN, quoteWith, type Styled } from "./dialect.ts";
import type { Span } from "./spans.ts";

/** The invisible word joiner. It keeps a platform from reading the characters around it as markup. */
const JOINER = "\u2060";

/** Half of a surrogate pair counts as a letter, since it may be one. */
const LETTER = /[\p{L}\p{N}\p{M}\p{Cs}]/u;

/** Matches a bare URL. The platforms turn these into links, so no escape or joiner may be put into one. */
const BARE_LINK = /(https?:\/\/[\w\-.~:/?#@!$&'+,;=%()]*[a-zA-Z\d/])/;

const outsideLinks = (text: string, change: (text: string) => string): string =>
  text
    .split(BARE_LINK)
    .map((piece, position) => (position % 2 === 0 ? change(piece) : piece))
    .join("");

const escapeHtml = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/**
 * Wraps text in a marker such as "*". The platforms honour a marker only within one line, next to no space and, unless
 * `inWords`, at the edge of a word. Anywhere else the text is left plain.
 */
const markedBy =
  (marker: string, inWords = false) =>
  ({ inner, text, before, after, touchesLink }: Styled): string =>
    inner
      .split("\n")
      .map((line, position, lines) => {
        const core = line.trim();
        const opensAtOnce = position === 0 && !/^\s/.test(text);
        const glued =
          (opensAtOnce && LETTER.test(before)) ||
          (position === lines.length - 1 && LETTER.test(after) && !/\s/.test(text.slice(-1)));
        const holds = core !== "" && (inWords || !glued) && !(opensAtOnce && touchesLink);
        return holds ? line.replace(core, () => marker + core + marker) : line;
      })
      .join("\n");

const withoutFences = (text: string): string => text.replace(/`(?=`|$)|^`/g, `${JOINER}\`${JOINER}`);

/** Makes code plain if backticks could not hold it: when it has a backtick or a line break, or is only space. */
const withoutBrokenCode = (spans: readonly Span[]): Span[] =>
  spans.map((span) => (span.code && /[`\n]|^\s*$/.test(span.text) ? { ...span, code: false } : span));

const MARKERS = { "*": "bold", _: "italic", "~": "strike", "`": "code" } as const;

/** Slack and WhatsApp have no escapes. So a literal marker that might pair up with another is wrapped in joiners. */
function withLoneMarkers(given: readonly Span[]): Span[] {
  let spans = withoutBrokenCode(given);
  for (const [marker, style] of Object.entries(MARKERS)) {
    const isText = ({ code, block }: Span): boolean => !code && block === undefined;
    const inert = marker === "`" ? "" : `(?!(?<=[\\p{L}\\p{N}]).[\\p{L}\\p{N}]|(?<= ). )`;
    const active = new RegExp(`${inert}[${marker}]`, "gu");
    // A marker inside code is counted too, since it may close one outside.
    const count = spans.reduce((sum, { text }) => sum + (text.match(active)?.length ?? 0), 0);
    if (count < 2 && !spans.some((span) => span[style] || (style === "code" && span.block !== undefined)))
      continue;
    const setApart = (text: string): string => text.replace(active, JOINER + marker + JOINER);
    spans = spans.map((span) => (isText(span) ? { ...span, text: outsideLinks(span.text, setApart) } : span));
  }
  return spans;
}

const SINGLE_MARKERS = {
  prepare: withLoneMarkers,
  quote: quoteWith("> "),
  bold: markedBy("*"),
  italic: markedBy("_"),
  strike: markedBy("~"),
  code: ({ inner }) => `\`${inner}\``,
} satisfies Partial<Notation>;

/** Telegram notifies whoever is named after an "@", and has no switch for that. */
const withoutMentions = (text: string): string =>
  outsideLinks(text, (piece) => piece.replace(/(?<![\p{L}\p{N}_])@(?=\w|$)/gu, `@${JOINER}`));

export const TELEGRAM: Dialect = {
  bullet: "•",
  links: true,
  escapePlain: withoutMentions,
  markup: {
    escape: (text) => escapeHtml(withoutMentions(text)),
    quote: ({ inner }) => `<blockquote>${inner}</blockquote>`,
    bold: ({ inner }) => `<b>${inner}</b>`,
    italic: ({ inner }) => `<i>${inner}</i>`,
    strike: ({ inner }) => `<s>${inner}</s>`,
    link: ({ inner, span }) => `<a href="${escapeHtml(span.link as string)}">${inner}</a>`,
    block: ({ text, span }) =>
      span.block
        ? `<pre><code class="language-${span.block}">${escapeHtml(text)}</code></pre>`
        : `<pre>${escapeHtml(text)}</pre>`,
    code: ({ text }) => `<code>${escapeHtml(text)}</code>`,
  },
};

/** Every mention in Slack starts with "<", so escaping that character keeps the text from notifying anyone. */
export const SLACK: Dialect = {
  bullet: "•",
  links: true,
  escapePlain: escapeHtml,
  markup: {
    ...SINGLE_MARKERS,
    escape: escapeHtml,
    link: ({ inner, span }) => `<${escapeHtml(span.link as string)}|${inner}>`,
    block: ({ inner }) => `\`\`\`\n${withoutFences(inner)}\n\`\`\``,
  },
};

export const WHATSAPP: Dialect = {
  bullet: "•",
  links: false,
  markup: {
    ...SINGLE_MARKERS,
    escape: (text) => text,
    block: ({ text }) => `\`\`\`${withoutFences(text)}\`\`\``,
  },
};

/** A template's parameter has no styles of its own, but WhatsApp reads the markers in it like any others. */
export const WHATSAPP_PARAMETER: Dialect = {
  bullet: "-",
  links: false,
  markup: {
    ...PLAIN,
    prepare: (spans) => withLoneMarkers(spans.map(({ text, quote }) => ({ text, quote }))),
  },
};

const escapeDiscord = (text: string): string =>
  outsideLinks(text, (piece) => piece.replace(/[\\*_~`|<[\]]|(?<=^ {0,3})[>#-]/gm, "\\$&"));

/** Discord reads all text as Markdown. Its mentions are switched off in the request. */
export const DISCORD: Dialect = {
  bullet: "•",
  links: true,
  escapePlain: escapeDiscord,
  markup: {
    prepare: withoutBrokenCode,
    escape: escapeDiscord,
    quote: quoteWith("> "),
    bold: markedBy("**", true),
    italic: markedBy("_"),
    strike: markedBy("~~", true),
    link: ({ inner, span }) => `[${inner}](${span.link?.replaceAll("(", "%28").replaceAll(")", "%29")})`,
    block: ({ text, span }) => `\`\`\`${span.block}\n${withoutFences(text)}\n\`\`\``,
    code: ({ text }) => `\`${text}\``,
  },
};

/** Lists use "-", since "•" is outside the SMS alphabet and would more than double what a message costs. */
export const SMS: Dialect = { bullet: "-", links: false };
