import { invalid, quote, SystoleError } from "./errors.ts";
import { checkName } from "./validate.ts";

export const DEFAULT_SPACE = "default";

/** Where an agent lives. */
export interface Address {
  readonly space: string;
  readonly type: string;
  readonly id: string;
}

/** An agent within its space, as `type/id`. The id may hold further slashes. */
export type AgentPath = `${string}/${string}`;

export const pathOf = ({ type, id }: Address): AgentPath => `${type}/${id}`;

export function addressAt(space: string, path: string): Address {
  const slash = typeof path === "string" ? path.indexOf("/") : -1;
  if (slash < 1) {
    invalid(`${quote(String(path))} is no address. Write it as "type/id".`);
  }
  return { space, type: path.slice(0, slash), id: checkName(path.slice(slash + 1), "An agent's id") };
}

/**
 * The Durable Object's name. A type has no slash and a space's slashes are escaped, so no two addresses share
 * a name.
 */
export const objectName = (address: Address): string =>
  `${address.space.replaceAll("%", "%25").replaceAll("/", "%2F")}/${pathOf(address)}`;

export function unknownAgent(address: Address): SystoleError {
  const message = `There is no agent ${quote(pathOf(address))} in the space ${quote(address.space)}. A signal or a chat message creates it.`;
  return new SystoleError("unknown_agent", message);
}
