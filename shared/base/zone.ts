import { SmallCache } from "./collections.ts";
import { quote, SystoleError } from "./errors.ts";
import { DAY_MS } from "./limits.ts";

const formats = new SmallCache<Intl.DateTimeFormat>(100);

function formatOf(zone: string): Intl.DateTimeFormat {
  let format = formats.get(zone);
  if (format) return format;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone: String(zone).trim(), timeZoneName: "longOffset" });
  } catch (cause) {
    const message = `${quote(String(zone))} is no time zone. Use an IANA name such as "Europe/Zagreb".`;
    throw new SystoleError("invalid", message, { cause });
  }
  formats.set(zone, format);
  return format;
}

function offsetAt(instant: number, zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(formatOf(zone).format(instant)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** What a wall clock in the zone reads at an instant, written as if it were UTC. */
export const wallTime = (instant: number, zone: string): number => instant + offsetAt(instant, zone);

/**
 * The first instant at which a wall clock in the zone reads this time or later. So a time that
 * occurs twice means the first, and one that a clock change skips means the moment of the change.
 */
export function instantAt(wall: number, zone: string): number {
  const byEarlierOffset = wall - offsetAt(wall - DAY_MS, zone);
  if (wallTime(byEarlierOffset, zone) === wall) return byEarlierOffset;
  let low = wall - offsetAt(wall + DAY_MS, zone);
  if (wallTime(low, zone) === wall) return low;
  let high = byEarlierOffset;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (wallTime(middle, zone) < wall) low = middle;
    else high = middle;
  }
  return high;
}

/** Checks the name of a time zone, and gives it as it is usually written, so "europe/zagreb" works too. */
export function zoneNamed(zone: string): string {
  const usual = formatOf(zone).resolvedOptions().timeZone;
  // Some runtimes answer with an outdated name, such as Asia/Calcutta for Asia/Kolkata.
  return usual.toLowerCase() === String(zone).trim().toLowerCase() ? usual : zone.trim();
}
