import { type AgentPath, addressAt, DEFAULT_SPACE } from "../../shared/base/address.ts";
import { type Env, setting } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import { sameSecret } from "../../shared/base/signatures.ts";
import { checkName } from "../../shared/base/validate.ts";
import { type AccessRule, forbidden, type Grant, permit, senderOf } from "../../shared/core/access/grant.ts";
import { hubAddress } from "../../shared/core/runtime/hub.ts";
import type { Sender } from "../../shared/define/envelope.ts";
import { surroundingsOf } from "../bindings.ts";
import { callAgent } from "../call-agent.ts";
import { verifyToken } from "./tokens.ts";

export function percentDecoded(text: string, what: string): string {
  try {
    return decodeURIComponent(text);
  } catch (cause) {
    throw new SystoleError(
      "unreadable",
      `${what} is not percent-encoded UTF-8. Write a "%" itself as "%25".`,
      { cause },
    );
  }
}

export const bearerIn = (headers: Headers): string | undefined =>
  /^bearer\s+(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];

/** The subprotocols that a socket's client offers. */
export const protocolsIn = (headers: Headers): string[] =>
  headers.get("sec-websocket-protocol")?.split(/\s*,\s*/) ?? [];

/** Who is calling, as verified, and in which space. */
export interface Caller {
  readonly sender: Sender;
  readonly space: string;
  readonly grant: Grant;
  /** Set for a call within a sync request. */
  readonly feed?: string | undefined;
}

export const callerOf = (grant: Grant): Caller => ({ sender: senderOf(grant), space: grant.space, grant });

export function adminSecret(env: Env): string {
  const secret = setting(env, "SYSTOLE_TOKEN");
  if (secret) return secret;
  throw new SystoleError(
    "not_configured",
    "The API is closed until a token is set: wrangler secret put SYSTOLE_TOKEN",
  );
}

/** A browser cannot set a socket's headers, but it can offer subprotocols, which stay out of logged addresses. */
function offered(headers: Headers, name: "bearer" | "space"): string | undefined {
  const found = protocolsIn(headers).find((protocol) => protocol.startsWith(`${name}.`));
  return found && percentDecoded(found.slice(name.length + 1), `The subprotocol "${name}"`);
}

function spaceIn(headers: Headers): string | undefined {
  const header = headers.get("x-space");
  const space = header ? percentDecoded(header, "X-Space") : offered(headers, "space");
  return space ? checkName(space, "X-Space") : undefined;
}

export async function authenticate(env: Env, headers: Headers): Promise<Caller> {
  const secret = adminSecret(env);
  const given = bearerIn(headers) ?? offered(headers, "bearer");
  if (!given)
    throw new SystoleError("unauthorized", 'The token is missing. Send "Authorization: Bearer <token>".');
  if (sameSecret(given, secret))
    return callerOf({ admin: true, space: spaceIn(headers) ?? DEFAULT_SPACE, scopes: ["manage"] });
  const grant = await verifyToken(secret, given, surroundingsOf(env).clock.now());
  if ((spaceIn(headers) ?? grant.space) !== grant.space)
    forbidden(`The token is for the space ${quote(grant.space)}. Leave X-Space out.`);
  return callerOf(grant);
}

/** Applies a route's rule, and counts a user's request against their rate. Every door passes through here. */
export async function admitCaller(env: Env, grant: Grant, rule: AccessRule, path?: AgentPath): Promise<void> {
  permit(grant, rule, path);
  const { space, agent, user, rate } = grant;
  if (user === undefined || rate === undefined) return;
  // The one agent that a token reaches is about to be woken anyway, so it keeps the count.
  const counter = agent === undefined ? hubAddress(space, "user", user) : addressAt(space, agent);
  await callAgent(env, counter, "spend", { user, rate });
}

/** What has been established about a request that did not come from outside. */
export interface Relayed {
  grant: Grant;
  /** Where the app is served, for links in answers. */
  base: string;
  /** The feed that takes the outcome, so that the request need not wait for a model. */
  feed?: string | undefined;
}

export const RELAY_ORIGIN = "http://relay";

/** The requests that a socket or a sync request has made on behalf of a caller who is verified already. */
export const relayedRequests = new WeakMap<Request, Relayed>();
