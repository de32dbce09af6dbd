import { DEFAULT_SPACE } from "../../shared/base/address.ts";
import { type Env, setting } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import { sameSecret } from "../../shared/base/signatures.ts";
import { checkName } from "../../shared/base/validate.ts";
import { forbidden, type Grant, senderOf } from "../../shared/core/access/grant.ts";
import type { Sender } from "../../shared/define/envelope.ts";
import { surroundingsOf } from "../bindings.ts";
import { bearerIn, percentDecoded, protocolsIn } from "./headers.ts";
import { verifyToken } from "./tokens.ts";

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
