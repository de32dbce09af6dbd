import { DurableObject } from "cloudflare:workers";
import type { Env } from "../shared/base/env.ts";
import type { Call, Reply } from "../shared/core/agent/protocol.ts";
import { type App, catalogOf } from "./app.ts";
import { answerOpening } from "./live/opening.ts";
import { type ObjectCore, objectCore } from "./object-core.ts";

export type AgentObjectClass = new (
  state: DurableObjectState,
  env: Env,
) => DurableObject<Env> & { call(call: Call): Promise<Reply>; alarm(): Promise<void> };

/**
 * Makes the Durable Object class that holds the app's agents. Export it from the Worker as `AgentObject`.
 *
 * @example
 * export const AgentObject = agentObject(app);
 * export default app;
 */
export function agentObject(app: App): AgentObjectClass {
  const catalog = catalogOf(app);
  return class AgentObject extends DurableObject<Env> {
    /** `systole check` reads this property to find the app among the Worker's exports. */
    static readonly systoleApp = app;
    readonly #core: ObjectCore;

    constructor(state: DurableObjectState, env: Env) {
      super(state, env);
      this.#core = objectCore(state, env, catalog);
    }

    call(call: Call): Promise<Reply> {
      return this.#core.call(call);
    }

    override fetch(request: Request): Promise<Response> {
      const { 0: client, 1: server } = new WebSocketPair();
      // The platform answers a client's "ping" itself, so an idle socket does not wake the object.
      this.ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
      return answerOpening(
        this.env,
        this.#core.sockets,
        request,
        server,
        (headers) => new Response(null, { status: 101, headers, webSocket: client }),
      );
    }

    override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
      return this.#core.sockets.receive(socket, message).arrived;
    }

    /** Closes the server's end too. Otherwise the client would wait for the closing handshake until it timed out. */
    override webSocketClose(socket: WebSocket): void {
      socket.close(1000, "");
    }

    override alarm(): Promise<void> {
      return this.#core.alarm();
    }
  };
}
