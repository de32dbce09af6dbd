import { badDefinition } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { checkOptions, wholeNumber } from "../../define/checks.ts";
import { claimFactTypes } from "../../define/fact.ts";
import { checkModelOptions } from "../../define/model.ts";
import { checkMiddleware } from "../../define/model-middleware.ts";
import { compileWebhooks } from "../../define/webhook.ts";
import type { Extension } from "../agent/extension.ts";
import { Extensions } from "../agent/extension.ts";
import { byName, compileAgent } from "../catalog/agent-type.ts";
import type { AppOptions, Catalog } from "../catalog/catalog.ts";
import { channelRoutes, compileChannels } from "../catalog/channel-routes.ts";

/** Checks and indexes an app's definitions, for a runtime with these features. */
export function compileCatalog(options: AppOptions, features: readonly Extension[]): Catalog {
  checkOptions("The app", options, [
    "agents",
    "channels",
    "webhooks",
    "model",
    "speech",
    "dailyBudget",
    "modelMiddleware",
    "observe",
    "maxHops",
  ]);
  checkModelOptions("The app", options);
  checkMiddleware(options.modelMiddleware ?? []);
  if (!Array.isArray(options.agents)) badDefinition("The app needs its agent types, as { agents: [...] }.");
  const app = claimFactTypes();
  const types = [...byName("The app", "agent", options.agents).values()].map((definition) =>
    compileAgent(definition, app),
  );
  for (const type of types) for (const feature of features) feature.checkType?.(type);
  const channels = compileChannels(options.channels ?? []);
  const routes = types.flatMap((type) => (type.definition.routes ?? []).map((route) => ({ ...route, type })));
  return {
    options,
    extensions: new Extensions(features),
    types: new Map(types.map((type) => [type.name, type])),
    channels,
    webhooks: compileWebhooks(options.webhooks ?? [], types, routes),
    channelRoutes: channelRoutes(channels, types),
    routes: Map.groupBy(routes, ({ signal }) => signal.name),
    maxHops: wholeNumber("The app", "maxHops", options.maxHops ?? LIMITS.hops, 1),
  };
}
