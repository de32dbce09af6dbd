import { SystoleError } from "../../shared/base/errors.ts";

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
