import { type AgentPath, DEFAULT_SPACE } from "../../shared/base/address.ts";
import { type Env, setting } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import { onDemand } from "../../shared/base/on-demand.ts";
import { sameSecret } from "../../shared/base/text.ts";
import { checkName } from "../../shared/base/validate.ts";
import { type AccessRule, forbidden, type Grant, permit, senderOf } from "../../shared/core/access/grant.ts";
import type { Sender } from "../../shared/define/envelope.ts";

const signedTokens = onDemand(() => import("./signed-tokens.ts"));

/** Who is calling, as verified, and in which space. */
export interface Caller {
  readonly sender: Sender;
  readonly space: string;
  readonly grant: Grant;
  /** The id of the sync feed, if the call is part of a sync request. */
  readonly feed?: string | undefined;
}

/** Verifies the request's token, which is the admin secret or a token signed with it, and returns who is calling. */
export async function authenticate(env: Env, headers: Headers): Promise<Caller> {
  const secret = adminSecret(env);
  const given = bearerIn(headers) ?? offered(headers, "bearer");
  if (!given)
    throw new SystoleError("unauthorized", 'The token is missing. Send "Authorization: Bearer <token>".');
  if (sameSecret(given, secret))
    return callerOf({ admin: true, space: spaceIn(headers) ?? DEFAULT_SPACE, scopes: ["manage"] });
  const { readToken, refuseIfRevoked } = await signedTokens.load();
  const grant = await readToken(env, secret, given);
  if ((spaceIn(headers) ?? grant.space) !== grant.space)
    forbidden(`The token is for the space ${quote(grant.space)}. Leave X-Space out.`);
  await refuseIfRevoked(env, grant);
  return callerOf(grant);
}

/**
 * Checks a token against a route's access rule, and counts a user's request against their rate limit. Calls by HTTP, by
 * socket and in a sync request all pass through here.
 */
export async function admitCaller(env: Env, grant: Grant, rule: AccessRule, path?: AgentPath): Promise<void> {
  permit(grant, rule, path);
  const { user, rate } = grant;
  if (user !== undefined && rate !== undefined)
    await (await signedTokens.load()).spendRequest(env, { ...grant, user, rate });
}

export const callerOf = (grant: Grant): Caller => ({ sender: senderOf(grant), space: grant.space, grant });

/** Returns the admin token, which also signs all other tokens. */
export function adminSecret(env: Env): string {
  const secret = setting(env, "SYSTOLE_TOKEN");
  if (secret) return secret;
  throw new SystoleError(
    "not_configured",
    "The API is closed until a token is set: wrangler secret put SYSTOLE_TOKEN",
  );
}

function spaceIn(headers: Headers): string | undefined {
  const header = headers.get("x-space");
  const space = header ? percentDecoded(header, "X-Space") : offered(headers, "space");
  return space ? checkName(space, "X-Space") : undefined;
}

/**
 * Reads the token or the space from a subprotocol such as "bearer.<token>". A browser cannot set a socket's headers,
 * and subprotocols, unlike a query string, stay out of logs.
 */
function offered(headers: Headers, name: "bearer" | "space"): string | undefined {
  const found = protocolsIn(headers).find((protocol) => protocol.startsWith(`${name}.`));
  return found && percentDecoded(found.slice(name.length + 1), `The subprotocol "${name}"`);
}

export const bearerIn = (headers: Headers): string | undefined =>
  /^bearer\s+(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];

/** Returns the subprotocols that a WebSocket client offers. */
export const protocolsIn = (headers: Headers): string[] =>
  headers.get("sec-websocket-protocol")?.split(/\s*,\s*/) ?? [];

/** Decodes percent-encoded text. `what` names the text in the error. */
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

/** What is already known about a request that a socket or a sync request makes for its caller. */
export interface Relayed {
  grant: Grant;
  /** Where the app is served, for links in answers. */
  base: string;
  /** The sync feed in which the caller reads the outcome, so that the request need not wait for a model. */
  feed?: string | undefined;
}

/** The placeholder origin in the URL of a relayed request. */
export const RELAY_ORIGIN = "http://relay";

/**
 * Marks the requests whose caller is already verified. The key is the request object, so no header can forge an entry.
 */
export const relayedRequests = new WeakMap<Request, Relayed>();
