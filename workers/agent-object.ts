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

/** The Durable Object class that holds the app's agents. Export it from the Worker as `AgentObject`. */
export function agentObject(app: App): AgentObjectClass {
  const catalog = catalogOf(app);
  return class AgentObject extends DurableObject<Env> {
    /** How `systole check` finds the app among the Worker's exports. */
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
      // The platform answers these itself, without waking the object.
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

    /** Unless the close is returned, the client waits for it until it times out. */
    override webSocketClose(socket: WebSocket): void {
      socket.close(1000, "");
    }

    override alarm(): Promise<void> {
      return this.#core.alarm();
    }
  };
}
