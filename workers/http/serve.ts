import type { Context } from "hono";
import { z } from "zod";
import { type Env, failureOf } from "../../shared/base/env.ts";
import { type Failure, SystoleError } from "../../shared/base/errors.ts";
import { problemOf } from "../../shared/base/problem.ts";
import { validate } from "../../shared/base/validate.ts";
import { failureFor } from "../../shared/core/access/user-view.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import { notify } from "../../shared/define/observe.ts";
import { surroundingsOf } from "../bindings.ts";
import { RELAY_ORIGIN, relayedAs } from "../live/relay.ts";
import { authenticate, type Caller, callerOf } from "./access.ts";
import { admitCaller } from "./admission.ts";
import { discardBody, readJson } from "./body.ts";
import { withCors } from "./cors.ts";
import { AGENT, type Endpoint, type SignedRoute } from "./endpoint.ts";
import { percentDecoded } from "./headers.ts";

export type HonoContext = Context<{ Bindings: Env }>;

/** What a caller is told of an error. One that nobody foresaw is logged as well. */
export function toldFailure(env: Env, error: unknown, user: string | undefined): Failure {
  const failure = failureOf(env, error);
  if (!(error instanceof SystoleError)) surroundingsOf(env).log(`A request failed: ${failure.detail}`);
  return failureFor(user, failure);
}

export async function problemResponse(
  env: Env,
  request: Request,
  error: unknown,
  user?: string,
): Promise<Response> {
  const failure = toldFailure(env, error, user);
  const problem = problemOf(failure);
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (problem.status === 401) headers.set("www-authenticate", "Bearer");
  if (failure.retryAfter) headers.set("retry-after", String(Math.ceil(failure.retryAfter / 1000)));
  await discardBody(request);
  return new Response(JSON.stringify(problem), { status: problem.status, headers });
}

async function bodyOf({ body: schema, bodyLimit }: Endpoint, request: Request): Promise<unknown> {
  const json = request.method === "GET" ? undefined : await readJson(request, bodyLimit);
  if (!schema) return undefined;
  if (json === undefined && !(schema instanceof z.ZodOptional)) {
    throw new SystoleError("unreadable", "The body is empty. Send a JSON object.");
  }
  return validate(schema, json, "The body");
}

/** An empty value, as in `?after=`, counts as absent. */
const queryOf = (context: HonoContext): object =>
  Object.fromEntries(Object.entries(context.req.query()).filter(([, value]) => value !== ""));

async function answer(catalog: Catalog, endpoint: Endpoint, context: HonoContext): Promise<Response> {
  const { env } = context;
  const { raw } = context.req;
  const { headers } = raw;
  const relayed = relayedAs(raw);
  const url = relayed ? relayed.base + raw.url.slice(RELAY_ORIGIN.length) : raw.url;
  let caller: Caller | undefined;
  try {
    caller = relayed ? { ...callerOf(relayed.grant), feed: relayed.feed } : await authenticate(env, headers);
    // Hono leaves a broken escape as it stands, where it would collide with the id that is written so.
    if (url.includes("%")) percentDecoded(url.split("?", 1)[0] as string, "The path");
    const param = (name: string): string => context.req.param(name) as string;
    const agent = endpoint.path.startsWith(AGENT) ? (`${param("type")}/${param("id")}` as const) : undefined;
    await admitCaller(env, caller.grant, endpoint.access, agent);
    const body = await bodyOf(endpoint, raw);
    const query = endpoint.query && validate(endpoint.query, queryOf(context), "The query string");
    const result = await endpoint.handle({ env, catalog, ...caller, url, headers, body, query, param });
    return result instanceof Response ? result : Response.json(result);
  } catch (error) {
    return problemResponse(env, raw, error, caller?.grant.user);
  }
}

type Handler = (context: HonoContext) => Promise<Response>;

function observed(catalog: Catalog, route: string, handler: Handler): Handler {
  const { observe } = catalog.options;
  return async (context) => {
    // Hono has no env when it is called without one, as by `app.request(path)`.
    context.env ??= {} as Env;
    const { env, req } = context;
    const { clock } = surroundingsOf(env);
    const started = clock.now();
    const response = await handler(context);
    if (observe) {
      const at = clock.now();
      notify(observe, {
        type: "request",
        at,
        method: req.method,
        route,
        status: response.status,
        duration: at - started,
      });
    }
    return response;
  };
}

/** Every endpoint is served through here, so none can be open by accident. */
export const serve = (catalog: Catalog, endpoint: Endpoint): Handler =>
  observed(catalog, endpoint.path, async (context) =>
    withCors(context, await answer(catalog, endpoint, context)),
  );

export const serveSigned = (catalog: Catalog, { path, handle }: SignedRoute): Handler =>
  observed(catalog, path, ({ env, req }) =>
    handle(env, catalog, req.param("name") as string, req.raw).catch((error) =>
      problemResponse(env, req.raw, error),
    ),
  );
