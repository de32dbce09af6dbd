import { SystoleError } from "../base/errors.ts";
import { withDeadline } from "../base/time.ts";
import type { Host } from "../core/agent/host.ts";
import type { ChannelContext } from "../define/channel.ts";

const TIMEOUT = 30_000;

/** Runs one call of a channel under a time limit. */
export function withChannelContext<T>(
  { env, clock, fetch }: Pick<Host, "env" | "clock" | "fetch">,
  work: (context: ChannelContext) => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const error = (): Error => new SystoleError("unavailable", `No answer came in ${TIMEOUT / 1000} s.`);
  return withDeadline({ clock, milliseconds: TIMEOUT, error, signal }, (signal) =>
    work({ env, now: clock.now(), fetch, signal }),
  );
}
