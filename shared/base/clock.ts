/** The core's only source of time. */
export interface Clock {
  now(): number;
  /** Calls back once, unless the returned function is called first. For deadlines, which seldom pass. */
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
  const start = (): (() => void) => clock.timer(milliseconds, () => controller.abort(error()));
  let cancel: (() => void) | undefined = start();
  const extend = (): void => {
    cancel?.();
    cancel &&= start();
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
    cancel = undefined;
    signal?.removeEventListener("abort", forward);
  }
}

const systemTimer: Clock["timer"] = (milliseconds, callback) => {
  // A longer delay overflows and fires at once.
  const handle = setTimeout(callback, Math.min(milliseconds, 2 ** 31 - 1));
  return () => clearTimeout(handle);
};

export const systemClock: Clock = {
  now: () => Date.now(),
  timer: systemTimer,
  sleep: (milliseconds, signal) => sleepOn(systemTimer, milliseconds, signal),
};
