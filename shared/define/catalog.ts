import { badDefinition, listOf, quote, SystoleError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Observer } from "../observe.ts";
import type { SpeechOptions } from "../skills/speech.ts";
import type { AgentDefinition } from "./agent.ts";
import { type AgentType, byName, compileAgent } from "./agent-type.ts";
import type { Channel } from "./channel.ts";
import { channelRoutes, compileChannels } from "./channel-routes.ts";
import { checkOptions, wholeNumber } from "./checks.ts";
import { claimFactTypes } from "./fact-types.ts";
import { checkModelOptions, type DailyBudget, type ModelSource } from "./model.ts";
import { checkMiddleware, type ModelMiddleware } from "./model-middleware.ts";
import type { Route } from "./route.ts";
import { compileWebhooks, type Webhook, type Webhooks } from "./webhook.ts";

export interface AppOptions {
  agents: readonly AgentDefinition[];
  channels?: readonly Channel[];
  webhooks?: readonly Webhook[];
  /** The model of agents that name none. */
  model?: ModelSource;
  /** For each agent whose type states none. */
  dailyBudget?: DailyBudget;
  /** Sees each model call before and after, and may refuse it. */
  modelMiddleware?: readonly ModelMiddleware[];
  /** The voice of agents that name none. */
  speech?: SpeechOptions;
  /** Gets a structured record of each request, cycle, wake, job, model call and error. */
  observe?: Observer;
  /** How many signals may follow from one another without a pause. 64 by default. */
  maxHops?: number;
}

export interface TypeRoute extends Route {
  readonly type: AgentType;
}

/** Everything that an app defines. */
export interface Catalog {
  readonly options: AppOptions;
  readonly types: ReadonlyMap<string, AgentType>;
  readonly channels: ReadonlyMap<string, Channel>;
  readonly webhooks: Webhooks;
  /** By the channel's name. */
  readonly channelRoutes: ReadonlyMap<string, TypeRoute>;
  /** By the signal's name. */
  readonly routes: ReadonlyMap<string, readonly TypeRoute[]>;
  readonly maxHops: number;
}

export function compileCatalog(options: AppOptions): Catalog {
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
  const channels = compileChannels(options.channels ?? []);
  const routes = types.flatMap((type) => (type.definition.routes ?? []).map((route) => ({ ...route, type })));
  return {
    options,
    types: new Map(types.map((type) => [type.name, type])),
    channels,
    webhooks: compileWebhooks(options.webhooks ?? [], types, routes),
    channelRoutes: channelRoutes(channels, types),
    routes: Map.groupBy(routes, ({ signal }) => signal.name),
    maxHops: wholeNumber("The app", "maxHops", options.maxHops ?? LIMITS.hops, 1),
  };
}

export function typeNamed(catalog: Catalog, name: string): AgentType {
  const type = catalog.types.get(name);
  if (type) return type;
  const known = listOf(catalog.types.keys());
  throw new SystoleError("unknown_type", `There is no agent type ${quote(name)}. The types are ${known}.`);
}

export function routesOf(catalog: Catalog, signal: string): readonly TypeRoute[] {
  const routes = catalog.routes.get(signal);
  if (routes) return routes;
  throw new SystoleError(
    "no_route",
    `No route takes ${quote(signal)}. Address it to "type/id", or add a route. Routed are ${listOf(catalog.routes.keys())}.`,
  );
}
