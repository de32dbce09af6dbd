// The pages of a sign-in. A link first says whose chat it connects, and only the browser that was told so can finish.
// Otherwise one person could pass their link to another, and gain the use of that account.

import { html } from "hono/html";
import { parse, serialize } from "hono/utils/cookie";
import type { Env } from "../../shared/base/env.ts";
import { readLink } from "../../shared/base/signed-link.ts";
import type { Plugin } from "../../shared/core/catalog/catalog.ts";
import { clientMetadataFor, PATHS, publicUrl } from "../../shared/mcp/oauth.ts";
import { SIGN_IN_LINK, type SignInLink, signInExtension } from "../../shared/mcp/sign-in.ts";
import { callAgent } from "../call-agent.ts";
import type { SignedRoute } from "../http/endpoint.ts";
import { definePlugin } from "../plugin.ts";

/** How long the person may take at the authorization server. */
const COOKIE_SECONDS = 3600;

const HEADERS = {
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
};

function page(status: number, title: string, text: string, button?: string): Response {
  const body = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>
  :root { color-scheme: light dark; font: 1.1rem/1.5 system-ui, sans-serif }
  main { max-width: 28rem; margin: 15vh auto; padding: 0 1rem; overflow-wrap: anywhere }
  button { font: inherit; padding: 0.5rem 1.5rem }
</style>
<main>
  <h1>${title}</h1>
  <p>${text}</p>
  ${button && html`<form method="post"><button>${button}</button></form>`}
</main>`;
  return new Response(String(body), {
    status,
    headers: { ...HEADERS, "content-type": "text/html; charset=utf-8" },
  });
}

const linkGone = (): Response =>
  page(
    410,
    "This link no longer works",
    "It has been used, or has run out. Go back to the chat and ask again.",
  );

/** The cookie holds the link, so the authorization server learns nothing of the person or the agent. */
function cookieFor(env: Env, state: string): { name: string; secure: boolean } {
  const secure = publicUrl(env, "").startsWith("https:");
  return { name: `${secure ? "__Host-" : ""}systole-sign-in-${state}`, secure };
}

async function openLink(env: Env, request: Request): Promise<Response> {
  const link = await readLink<SignInLink>(env, SIGN_IN_LINK, request.url);
  const open = link && (await callAgent(env, link.address, "openMcpSignIn", { link }));
  if (!link || !open) return linkGone();
  // Another site must not be able to press the button for the person.
  const isPressed =
    request.method === "POST" && (request.headers.get("sec-fetch-site") ?? "same-origin") === "same-origin";
  if (!isPressed)
    return page(
      200,
      `Sign in to ${open.system}`,
      `This lets the assistant use your account at ${new URL(open.page).hostname} in its chat with "${link.user}". ` +
        "Go on only if that is you, and you asked for this. If somebody has sent you this link, close the page.",
      "Continue",
    );
  const { name, secure } = cookieFor(env, link.state);
  const cookie = serialize(name, request.url, {
    secure,
    path: "/",
    httpOnly: true,
    sameSite: "Lax",
    maxAge: COOKIE_SECONDS,
  });
  return new Response(null, {
    status: 303,
    headers: { ...HEADERS, location: open.page, "set-cookie": cookie },
  });
}

async function takeReturn(env: Env, request: Request): Promise<Response> {
  const { state = "", code, iss } = Object.fromEntries(new URL(request.url).searchParams);
  const url = parse(request.headers.get("cookie") ?? "")[cookieFor(env, state).name];
  const link = url && URL.canParse(url) ? await readLink<SignInLink>(env, SIGN_IN_LINK, url) : undefined;
  if (link?.state !== state)
    return page(
      400,
      "Please start again",
      "A sign-in has to end in the browser where it began. Open the link from the chat once more.",
    );
  const ended = await callAgent(env, link.address, "finishMcpSignIn", { link, code, iss });
  if (!ended) return linkGone();
  return ended.isSignedIn
    ? page(200, `You are signed in to ${ended.system}`, "You can close this page and go back to the chat.")
    : page(
        400,
        `You are not signed in to ${ended.system}`,
        "The sign-in was refused or has failed. To try again, ask in the chat.",
      );
}

/**
 * Opens the routes through which people sign in to the MCP servers that have `oauth`. They are under `/mcp/`, and
 * need `SYSTOLE_PUBLIC_URL`.
 *
 * @example
 * const app = createApp({ agents: [helper], plugins: [mcpSignIn()] });
 */
export function mcpSignIn(): Plugin {
  const linkRoute = (method: "get" | "post", summary: string): SignedRoute => ({
    method,
    path: `${PATHS.signIn}/{name}`,
    summary,
    handle: (env, _catalog, _name, request) => openLink(env, request),
  });
  const signedRoutes: SignedRoute[] = [
    linkRoute("get", "The page that a person's sign-in link opens"),
    linkRoute("post", "Leads from that page to the authorization server"),
    {
      method: "get",
      path: PATHS.callback,
      summary: "Where the authorization server sends the person back",
      handle: (env, _catalog, _name, request) => takeReturn(env, request),
    },
    {
      method: "get",
      path: PATHS.client,
      summary: "Describes the app to authorization servers",
      handle: async (env) =>
        Response.json({
          client_id: publicUrl(env, PATHS.client),
          ...clientMetadataFor(publicUrl(env, PATHS.callback)),
        }),
    },
  ];
  return definePlugin("mcpSignIn", { signedRoutes, extension: signInExtension });
}
