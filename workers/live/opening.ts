import type { Env } from "../../shared/base/env.ts";
import { SOCKET_PROTOCOL } from "../../shared/live/frames.ts";
import { protocolsIn } from "../http/access.ts";
import { problemResponse } from "../http/serve.ts";
import type { Socket } from "./broadcast.ts";
import type { Opening, Sockets } from "./sockets.ts";

const OPENING = "x-systole-opening";
const PROTOCOL = "sec-websocket-protocol";

/** RPC cannot carry a socket, so this is the one thing that the Worker asks of an object by `fetch`. */
export function openingRequest(opening: Opening, given: Headers): Request {
  const headers = new Headers({
    upgrade: "websocket",
    [OPENING]: encodeURIComponent(JSON.stringify(opening)),
  });
  if (protocolsIn(given).includes(SOCKET_PROTOCOL)) headers.set(PROTOCOL, SOCKET_PROTOCOL);
  return new Request("http://agent/socket", { headers });
}

/** The object's side of `openingRequest`. `upgrade` makes the response that hands over the client's end. */
export async function answerOpening(
  env: Env,
  sockets: Sockets,
  request: Request,
  socket: Socket,
  upgrade: (headers: Record<string, string>) => Response,
): Promise<Response> {
  const opening = JSON.parse(decodeURIComponent(request.headers.get(OPENING) as string)) as Opening;
  try {
    sockets.accept(socket, opening);
  } catch (error) {
    return problemResponse(env, request, error, opening.grant.user);
  }
  return upgrade(request.headers.has(PROTOCOL) ? { [PROTOCOL]: SOCKET_PROTOCOL } : {});
}
