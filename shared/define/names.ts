import type { z } from "zod";
import { invalid, quote } from "../base/errors.ts";
import { checkName, Name } from "../base/validate.ts";
import { NOBODY } from "./channel.ts";

const RESERVED = `Names that start with "${NOBODY}" are Systole's own. Choose another`;

/** The name of a user, as a request or a token gives it. */
export const UserName: z.ZodString = Name.refine((name) => !name.startsWith(NOBODY), RESERVED);

export function checkUser(name: unknown, what: string): string {
  const user = checkName(name, what);
  if (user.startsWith(NOBODY)) invalid(`${what} cannot be ${quote(user)}. ${RESERVED}.`);
  return user;
}

/** A session that only this user can have, for when the one with their name is someone else's. */
export const spareSession = (user: string): string => `${NOBODY}/${user}`;

/** A session that a request writes in. Of the reserved names, only a user's spare session may be one. */
export const checkSession = (name: string): string =>
  name.startsWith(spareSession("")) ? name : checkUser(name, "The session");
