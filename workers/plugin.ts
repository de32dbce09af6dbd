import type { Extension } from "../shared/core/agent/extension.ts";
import type { Catalog, Plugin } from "../shared/core/catalog/catalog.ts";
import type { Endpoint, SignedRoute } from "./http/endpoint.ts";

/** What a plugin adds to an app. */
export interface PluginParts {
  readonly endpoints?: readonly Endpoint[];
  readonly signedRoutes?: readonly SignedRoute[];
  /** It comes after the built-in features, in the Worker and in the agents' objects. */
  readonly extension?: Extension;
  /** Throws if the plugin does not go with the rest of the app. */
  check?(catalog: Catalog): void;
}

/** Makes what an entry point hands to `createApp`. The parts are left out of its type, since they are not public. */
export const definePlugin = (name: string, parts: PluginParts): Plugin => ({
  kind: "plugin",
  name,
  ...parts,
});
