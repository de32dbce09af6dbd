import type { Context, MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { type Env, setting } from "../../shared/base/env.ts";

type HonoContext = Context<{ Bindings: Env }>;

/** Hono sets most of these headers for any origin, so this runs only for one that `isAllowed`. */
const allowOrigin: MiddlewareHandler = cors({
  origin: (origin) => origin,
  allowMethods: ["GET", "POST", "PUT", "DELETE"],
  exposeHeaders: ["retry-after"],
  maxAge: 7200,
});

const normalized = (origin: string): string => origin.toLowerCase().replace(/\/$/, "");

function isAllowed({ env, req }: HonoContext): boolean {
  const listed = setting(env ?? {}, "SYSTOLE_ORIGINS")?.split(/[\s,]+/);
  const origin = listed && req.header("origin");
  // A socket is not subject to CORS, and the response that opens one cannot be changed.
  if (!origin || req.header("upgrade") !== undefined) return false;
  return listed.some((entry) => entry === "*" || normalized(entry) === origin);
}

/**
 * Lets a page read the response, if `SYSTOLE_ORIGINS` lists its origin. It is called for each endpoint, because
 * middleware on `/v1/*` would also open the routes of an app that mounts this one at its root.
 */
export async function withCors(context: HonoContext, response: Response): Promise<Response> {
  if (!isAllowed(context)) return response;
  context.res = response;
  return (await allowOrigin(context, async () => {})) ?? context.res;
}

/** Answers what a browser asks before it sends a token. A refusal is an answer without the headers. */
export const preflight = (context: HonoContext): Promise<Response> =>
  withCors(context, new Response(null, { status: 204 }));
