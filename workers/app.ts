import { Hono } from "hono/tiny";
import { z } from "zod";
import { DEFINITION_HOOKS } from "../shared/app/definition-hooks.ts";
import type { Env } from "../shared/base/env.ts";
import { badDefinition, quote, SystoleError } from "../shared/base/errors.ts";
import { type OnDemand, onDemand } from "../shared/base/on-demand.ts";
import type { Extension } from "../shared/core/agent/extension.ts";
import type { AppOptions, Plugin } from "../shared/core/catalog/catalog.ts";
import { compileCatalog } from "../shared/core/runtime/compile-app.ts";
import type { AgentDefinition } from "../shared/define/agent.ts";
import { type App, catalogs } from "./catalogs.ts";
import type { Endpoint, SignedRoute } from "./http/endpoint.ts";
import {
  type HonoContext,
  hasPath,
  preflight,
  problemResponse,
  serve,
  serveFrom,
  serveSigned,
} from "./http/serve.ts";
import { relayThrough } from "./live/relay.ts";
import type { PluginParts } from "./plugin.ts";
import type { QueueBatch } from "./queue/consumer.ts";

/** The routes that take a token, in lists that are loaded in turn until one has the route. So a signal loads only the first. */
export const ENDPOINT_LISTS: ReadonlyArray<OnDemand<readonly Endpoint[]>> = [
  onDemand(async () => (await import("./http/signal-routes.ts")).SIGNAL_ENDPOINTS),
  onDemand(async () => (await import("./http/chat-routes.ts")).CHAT_ENDPOINTS),
  onDemand(async () => (await import("./other-routes.ts")).OTHER_ENDPOINTS),
];
export const SIGNED_LIST: OnDemand<readonly SignedRoute[]> = onDemand(
  async () => (await import("./signed-routes.ts")).SIGNED_ROUTES,
);
const SIGNED_PATHS = ["/audio/*", "/channels/*", "/files/*", "/webhooks/*"];

const openAi = onDemand(() => import("./openai/wire.ts"));
const openApi = onDemand(() => import("./http/openapi.ts"));
const consumer = onDemand(() => import("./queue/consumer.ts"));

const OPEN_ROUTES = { "/health": "Whether the Worker is up", "/openapi.json": "This document" };

function checkPlugins(plugins: readonly Plugin[] = []): readonly PluginParts[] {
  if (!Array.isArray(plugins) || plugins.some((plugin) => plugin?.kind !== "plugin"))
    badDefinition("The app's plugins must be a list of plugins. Call the function that makes each one.");
  const twice = plugins.find(({ name }, at) => plugins.findIndex((other) => other.name === name) < at);
  if (twice) badDefinition(`The app lists the plugin ${quote(twice.name)} twice. Remove one.`);
  return plugins;
}

function noRoute(endpoints: readonly Endpoint[], { req: { method, path } }: HonoContext): SystoleError {
  const methods = endpoints
    .filter((endpoint) => hasPath(endpoint, path))
    .map((endpoint) => endpoint.method.toUpperCase());
  const hint =
    methods.length > 0
      ? `That path takes ${methods.join(" or ")}.`
      : "The API is under /v1, and /openapi.json lists its routes.";
  return new SystoleError("not_found", `There is no route ${method} ${quote(path)}. ${hint}`);
}

/**
 * Checks the definitions, and serves their agents. A mistake in one fails here, at start-up.
 *
 * @example
 * const app = createApp({ agents: [agent("guide", { prompt: "You show people around Zagreb." })] });
 */
export function createApp<Agent extends AgentDefinition>(
  options: AppOptions & { agents: readonly Agent[] },
): App<Agent> {
  return createAppWith(undefined, options);
}

/** As `createApp`, with another list of features. It is for Systole's own tests, and is not exported from the package. */
export function createAppWith<Agent extends AgentDefinition>(
  extensions: readonly Extension[] | undefined,
  options: AppOptions & { agents: readonly Agent[] },
): App<Agent> {
  const plugins = checkPlugins(options?.plugins);
  const catalog = compileCatalog(
    options,
    DEFINITION_HOOKS,
    plugins.flatMap(({ extension }) => extension ?? []),
  );
  for (const plugin of plugins) plugin.check?.(catalog);
  if (extensions) catalog.extensions.setBuiltIn(extensions);
  const added = plugins.flatMap((plugin) => plugin.endpoints ?? []);
  const addedSigned = plugins.flatMap((plugin) => plugin.signedRoutes ?? []);
  const allEndpoints = async (): Promise<Endpoint[]> => [
    ...(await Promise.all(ENDPOINT_LISTS.map((list) => list.load()))).flat(),
    ...added,
  ];
  // Hono is told only of a few paths, so its smallest router will do, which has nothing to build at the first request.
  const hono = new Hono<{ Bindings: Env }>();
  let document: object | undefined;
  hono.get("/health", (context) => context.json({ ok: true }));
  hono.get("/openapi.json", async (context) => {
    document ??= (await openApi.load()).openApiOf(
      catalog,
      await allEndpoints(),
      [...(await SIGNED_LIST.load()), ...addedSigned],
      OPEN_ROUTES,
    );
    return Response.json({
      ...document,
      servers: [{ url: context.req.path.replace(/\/openapi\.json$/, "") || "/" }],
    });
  });
  hono.use("/openai/v1/*", async (context, next) => (await openAi.load()).openAiErrors(context, next));
  for (const endpoint of added) {
    hono.on(endpoint.method, endpoint.path.replace(/{(\w+)}/g, ":$1"), serve(catalog, endpoint));
  }
  for (const route of addedSigned)
    hono.on(route.method, route.path.replace("{name}", ":name"), serveSigned(catalog, route));
  hono.on("options", ["/v1/*", "/openai/*"], preflight);
  for (const path of ["/v1/*", "/openai/v1/*"]) hono.use(path, serveFrom(ENDPOINT_LISTS, catalog, serve));
  for (const path of SIGNED_PATHS) hono.use(path, serveFrom([SIGNED_LIST], catalog, serveSigned));
  hono.notFound(async (context) => {
    const endpoints = await allEndpoints();
    const refuse = (): never => {
      throw noRoute(endpoints, context);
    };
    // An unknown path under /v1 still needs a token, so that a stranger cannot probe which routes exist.
    return context.req.path.startsWith("/v1/")
      ? serve(catalog, {
          method: "get",
          path: "/v1/*",
          access: "token",
          summary: "",
          answer: z.never(),
          handle: refuse,
        })(context)
      : problemResponse(context.env ?? {}, context.req.raw, noRoute(endpoints, context));
  });

  const app: App<Agent> = Object.assign(hono, {
    queue: async (batch: QueueBatch, env: Env) => (await consumer.load()).consume(env, catalog, batch),
  });
  catalogs.set(app, catalog);
  relayThrough(catalog, hono);
  return app;
}
