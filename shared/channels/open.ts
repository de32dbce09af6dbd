import { type Env, setting } from "../base/env.ts";
import { quote, SystoleError } from "../base/errors.ts";
import type { Catalog } from "../core/catalog/catalog.ts";
import type { Channel } from "../define/channel.ts";

/** The channel of a name, if it has its secrets. */
export function openChannel({ channels }: Catalog, env: Env, name: string): Channel {
  const channel = channels.get(name);
  if (!channel) throw new SystoleError("not_found", `The app has no channel ${quote(name)}.`);
  const missing = channel.secrets?.filter((secret) => !setting(env, secret)) ?? [];
  if (missing.length === 0) return channel;
  const message = `The channel ${quote(name)} is closed until these are set: ${missing.join(", ")}.`;
  throw new SystoleError("not_configured", message);
}
