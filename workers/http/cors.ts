import { type Env, setting } from "../../shared/env.ts";

const PREFLIGHT_SECONDS = 7200;

const normalized = (origin: string): string => origin.toLowerCase().replace(/\/$/, "");

function allowedOrigin(env: Env, request: Request): string | undefined {
  const listed = setting(env, "SYSTOLE_ORIGINS")?.split(/[\s,]+/);
  const origin = listed && request.headers.get("origin");
  if (!origin) return undefined;
  return listed.some((entry) => entry === "*" || normalized(entry) === origin) ? origin : undefined;
}

/** Lets a page read the response, if `SYSTOLE_ORIGINS` lists its origin. */
export function withCors(env: Env, request: Request, response: Response): Response {
  const origin = allowedOrigin(env, request);
  // A socket is not subject to CORS, and the response that opens one cannot be changed.
  if (!origin || request.headers.has("upgrade")) return response;
  response.headers.set("access-control-allow-origin", origin);
  response.headers.set("access-control-expose-headers", "retry-after");
  response.headers.append("vary", "origin");
  return response;
}

/** Answers what a browser asks before it sends a token. A refusal is an answer without the headers. */
export function preflight(env: Env, request: Request): Response {
  const headers = allowedOrigin(env, request) && {
    "access-control-allow-methods": "GET, POST, PUT, DELETE",
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
    "access-control-max-age": String(PREFLIGHT_SECONDS),
  };
  return withCors(env, request, new Response(null, { status: 204, headers: headers || {} }));
}
