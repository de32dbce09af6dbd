import { type Env, setting } from "../base/env.ts";
import { messageOf, quote, SystoleError } from "../base/errors.ts";
import { withDeadline } from "../base/time.ts";
import type { Host } from "../core/agent/host.ts";
import type { Catalog } from "../core/catalog/catalog.ts";
import type { Channel, ChannelContext } from "../define/channel.ts";

/** The key under which the simulator puts into `env` the channels whose platforms it plays, by name. */
export const STAND_INS = Symbol.for("systole.stand-ins");

export const standInFor = (env: Env, name: string): Channel | undefined =>
  (env as { [STAND_INS]?: Pick<Map<string, Channel>, "get"> })[STAND_INS]?.get(name);

/** Finds a channel by its name. It throws if the app has none, or if one of the channel's secrets is unset. */
export function openChannel({ channels }: Catalog, env: Env, name: string): Channel {
  const channel = standInFor(env, name) ?? channels.get(name);
  if (!channel) throw new SystoleError("not_found", `The app has no channel ${quote(name)}.`);
  const missing = channel.secrets?.filter((secret) => !setting(env, secret)) ?? [];
  if (missing.length === 0) return channel;
  const message = `The channel ${quote(name)} is closed until these are set: ${missing.join(", ")}.`;
  throw new SystoleError("not_configured", message);
}

export const CHANNEL_TIMEOUT_MS = 30_000;

/** Runs one call of a channel under a time limit. */
export function withChannelContext<T>(
  { env, clock, fetch }: Pick<Host, "env" | "clock" | "fetch">,
  work: (context: ChannelContext) => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const error = (): Error =>
    new SystoleError("unavailable", `No answer came in ${CHANNEL_TIMEOUT_MS / 1000} s.`);
  return withDeadline({ clock, milliseconds: CHANNEL_TIMEOUT_MS, error, signal }, (signal) =>
    work({ env, now: clock.now(), fetch, signal }),
  );
}

/** Runs a download, and gives its failure the code that says whether the channel would try again. */
export async function classified<T>(channel: Channel, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const verdict = channel.classify?.(cause);
    if (verdict === undefined) throw cause;
    throw new SystoleError(verdict === "refused" ? "refused" : "unavailable", messageOf(cause), { cause });
  }
}
