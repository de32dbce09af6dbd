import { JWTExpired } from "jose/errors";
import { SignJWT } from "jose/jwt/sign";
import { jwtVerify } from "jose/jwt/verify";
import { SystoleError } from "../../shared/base/errors.ts";
import { expired, type Grant, hasExpired } from "../../shared/core/access/grant.ts";

const ALGORITHM = "HS256";

/** The JWT audience. It keeps anything else that was signed with the same secret from being accepted as a token. */
const AUDIENCE = "systole";

const keyOf = (secret: string): Uint8Array => new TextEncoder().encode(secret);

export const signToken = (secret: string, grant: Grant & { expiresAt: number }): Promise<string> =>
  new SignJWT({ grant })
    .setProtectedHeader({ alg: ALGORITHM })
    .setAudience(AUDIENCE)
    .setExpirationTime(Math.ceil(grant.expiresAt / 1000))
    .sign(keyOf(secret));

export async function verifyToken(secret: string, token: string, now: number): Promise<Grant> {
  const { payload } = await jwtVerify<{ grant: Grant }>(token, keyOf(secret), {
    algorithms: [ALGORITHM],
    audience: AUDIENCE,
    requiredClaims: ["exp", "grant"],
    currentDate: new Date(now),
  }).catch((error) => {
    throw error instanceof JWTExpired
      ? expired()
      : new SystoleError("unauthorized", "The bearer token is wrong.");
  });
  // The JWT's own expiry is rounded up to a whole second, so the exact time is checked here.
  if (hasExpired(payload.grant, now)) throw expired();
  return payload.grant;
}
