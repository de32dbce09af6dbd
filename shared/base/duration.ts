import { quote, SystoleError } from "./errors.ts";

/** Milliseconds, or text such as `"90s"`, `"10 minutes"` or `"1h 30m"`. */
export type Duration = number | `${number}${string}`;

const UNITS: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];

function parseDuration(text: string): number {
  const source = text.trim().toLowerCase();
  const part = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/y;
  let total = 0;
  do {
    const [, amount, unit = ""] = part.exec(source) ?? [];
    const size = UNITS.find(([names]) => names.test(unit))?.[1];
    if (size === undefined) return Number.NaN;
    total += Number(amount) * size;
  } while (part.lastIndex < source.length);
  return total;
}

export function millisecondsOf(duration: Duration | string): number {
  const length = typeof duration === "string" ? parseDuration(duration) : duration;
  if (Number.isFinite(length) && length >= 0) return Math.round(length);
  throw new SystoleError(
    "invalid",
    `${quote(String(duration))} is no duration. Give milliseconds, or a number with ms, s, m, h, d or w, as in "1h 30m".`,
  );
}

/** The platform refuses alarms much later than this, in the year 2189. A later deadline counts as never. */
export const LAST_INSTANT = Date.UTC(2189, 0);

/** A time in whole milliseconds. */
export function instantOf(time: unknown): number {
  if (typeof time === "number" && !Number.isNaN(time)) return Math.ceil(time);
  throw new SystoleError("invalid", `${quote(String(time))} is no time. Give milliseconds since 1970.`);
}

/** Reads a duration from the text of a setting, where a bare number means seconds. */
export function durationSetting(name: string, text: string | undefined, fallback: number, least = 1): number {
  if (text === undefined) return fallback;
  const length = parseDuration(/^[\d.]+$/.test(text) ? `${text}s` : text);
  if (length >= least && length !== Infinity) return Math.round(length);
  throw new SystoleError(
    "not_configured",
    `${name} is ${quote(text)}. Set it to a duration of at least ${least} ms, such as "30s".`,
  );
}
