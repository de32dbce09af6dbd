import { invalid, quote, SystoleError } from "./errors.ts";
/** The core's only source of time. */
export interface Clock {
  now(): number;
  /**
   * Calls back once, unless the returned function is called first. Use it for timeouts, and `sleep` for
   * waits.
   */
  timer(milliseconds: number, callback: () => void): () => void;
  /** Waits. Aborting ends the wait with the signal's reason. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
}

/** Settles as `work` does, or rejects as soon as the signal aborts, whether or not the work heeds it. */
export function untilAborted<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Implements `Clock.sleep` on top of a timer. */
export async function sleepOn(
  timer: Clock["timer"],
  milliseconds: number,
  signal?: AbortSignal,
): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const cancel = timer(milliseconds, resolve);
  try {
    await (signal ? untilAborted(promise, signal) : promise);
  } finally {
    cancel();
  }
}

const systemTimer: Clock["timer"] = (milliseconds, callback) => {
  // `setTimeout` overflows on a longer delay, and would fire at once.
  const handle = setTimeout(callback, Math.min(milliseconds, 2 ** 31 - 1));
  return () => clearTimeout(handle);
};

export const systemClock: Clock = {
  now: () => Date.now(),
  timer: systemTimer,
  sleep: (milliseconds, signal) => sleepOn(systemTimer, milliseconds, signal),
};

/**
 * Gives a clock on which all the timers of no length that are waiting go off together. Make one for each object.
 *
 * workerd runs one of an object's timers in each turn of its event loop. Every run needs such a timer to start a branch
 * or to save its progress, so on a busy machine each would wait a turn for every other run of its agent.
 */
export function sharingZeroTimers(clock: Clock): Clock {
  let waiting: { callbacks: Set<() => void>; cancel(): void } | undefined;

  function soon(callback: () => void): () => void {
    waiting ??= {
      callbacks: new Set(),
      cancel: clock.timer(0, () => {
        waiting = undefined;
        for (const each of batch.callbacks) each();
      }),
    };
    const batch = waiting;
    // The same function may be given twice, and each timer is cancelled by itself.
    const entry = (): void => callback();
    batch.callbacks.add(entry);
    return () => {
      batch.callbacks.delete(entry);
      if (batch !== waiting || batch.callbacks.size > 0) return;
      batch.cancel();
      waiting = undefined;
    };
  }

  return {
    now: () => clock.now(),
    timer: (milliseconds, callback) =>
      milliseconds > 0 ? clock.timer(milliseconds, callback) : soon(callback),
    sleep: (milliseconds, signal) => clock.sleep(milliseconds, signal),
  };
}

export interface Deadline {
  clock: Clock;
  milliseconds: number;
  error: () => Error;
  signal?: AbortSignal;
}

/**
 * Runs work under a time limit, which `extend` starts afresh.
 * The timer is always cleared, because one left over keeps an object awake and billed.
 */
export async function withDeadline<T>(
  { clock, milliseconds, error, signal }: Deadline,
  work: (signal: AbortSignal, extend: () => void) => T | PromiseLike<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const forward = (): void => controller.abort(signal?.reason);
  let deadline = clock.now() + milliseconds;
  // A stream extends the limit for each of its parts, so the timer is only moved when it goes off.
  let extendedTo = deadline;
  function expire(): void {
    if (extendedTo === deadline) controller.abort(error());
    else cancel = clock.timer(Math.max(0, extendedTo - clock.now()), expire);
    deadline = extendedTo;
  }
  let cancel = clock.timer(milliseconds, expire);
  const extend = (): void => {
    extendedTo = clock.now() + milliseconds;
  };
  signal?.addEventListener("abort", forward, { once: true });
  try {
    return await untilAborted(Promise.resolve(work(controller.signal, extend)), controller.signal);
  } catch (failure) {
    // Whatever the work still has under way, such as a response that is streaming, is no longer wanted.
    controller.abort(failure);
    throw failure;
  } finally {
    cancel();
    signal?.removeEventListener("abort", forward);
  }
}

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
  invalid(
    `${quote(String(duration))} is no duration. Give milliseconds, or a number with ms, s, m, h, d or w, as in "1h 30m".`,
  );
}

/** The platform refuses alarms much later than this, in the year 2189. A later deadline counts as never. */
export const LAST_INSTANT = Date.UTC(2189, 0);

/** Checks a time that the app's code gave, and rounds it up to whole milliseconds. */
export function instantOf(time: unknown): number {
  if (typeof time === "number" && !Number.isNaN(time)) return Math.ceil(time);
  invalid(`${quote(String(time))} is no time. Give milliseconds since 1970.`);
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
