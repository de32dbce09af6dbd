import { z } from "zod";
import { objectName } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { checkSize, parseJson } from "../../shared/base/json.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { type Problem, problemOf } from "../../shared/base/problem.ts";
import { validate } from "../../shared/base/validate.ts";
import { waitersOf } from "../../shared/chat/sessions/waiters.ts";
import type { Call, Reply } from "../../shared/core/agent/protocol.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import type { AgentRuntime } from "../../shared/core/runtime/runtime.ts";
import type { Envelope } from "../../shared/define/envelope.ts";
import { readBacklog } from "../../shared/live/backlog.ts";
import { CLOSE } from "../../shared/live/frames.ts";
import { type Bindings, binding, surroundingsOf } from "../bindings.ts";
import { failureForCaller } from "../http/serve.ts";
import { readEvents } from "../http/server-sent.ts";
import type { ObjectState } from "../object-state.ts";
import {
  broadcast,
  CHANGES_TAG,
  isOpen,
  type Socket,
  type SocketState,
  send,
  stateIfUsable,
} from "./broadcast.ts";
import { answerIn, RoutedCallSchema, relay } from "./relay.ts";
import type { Ref, ServerFrame } from "./wire.ts";

/** What the Worker tells the object about a socket that it has let in. */
export interface Opening extends Omit<SocketState, "openedAt"> {
  after: number | undefined;
}

const RefSchema = z
  .union([z.string().max(LIMITS.name), z.number()])
  .nullable()
  .default(null);
const Frame = RoutedCallSchema.extend({ ref: RefSchema, stream: z.boolean().optional() });

/** The sockets of one object. It keeps nothing about an idle one in memory. */
export class Sockets {
  readonly #state: ObjectState;
  readonly #env: Env;
  readonly #catalog: Catalog;
  readonly #runtime: AgentRuntime;
  /** Resolves when the socket's latest frame has been committed or answered. */
  readonly #arrived = new WeakMap<Socket, Promise<void>>();

  constructor(state: ObjectState, env: Env, catalog: Catalog, runtime: AgentRuntime) {
    this.#state = state;
    this.#env = env;
    this.#catalog = catalog;
    this.#runtime = runtime;
  }

  /**
   * Accepts a socket and sends it the events that it has missed. Nothing is awaited between reading those and joining
   * the live feed, so no event can be lost in between.
   */
  accept(socket: Socket, { address, grant, base, changes, after }: Opening): void {
    const tags = grant.user === undefined ? [] : [grant.user];
    // A user with too many sockets loses the oldest, which is the likeliest to be dead. Refusing the new one would lock
    // them out until the platform noticed the dead ones.
    const others = tags
      .flatMap((user) => this.#state.getWebSockets(user))
      .filter((other) => isOpen(other) && !other.deserializeAttachment().changes);
    if (others.length >= LIMITS.socketsOfUser) {
      const openedAt = (other: Socket): number => other.deserializeAttachment().openedAt;
      const oldest = others.reduce((a, b) => (openedAt(b) < openedAt(a) ? b : a));
      oldest.close(
        CLOSE.replaced,
        `This user has opened ${LIMITS.socketsOfUser} newer sockets to the agent.`,
      );
    }
    const { events, seq, more, missed } = readBacklog(this.#runtime.agentAt(address), after);
    this.#state.acceptWebSocket(socket, changes ? [CHANGES_TAG] : tags);
    socket.serializeAttachment({ address, grant, base, changes, openedAt: this.#now });
    if (missed) send(socket, { kind: "missed" });
    broadcast([socket], events, this.#now);
    send(socket, { kind: more ? "behind" : "ready", seq });
    if (more) socket.close(CLOSE.behind, "Connect again for the rest of the feed.");
  }

  /**
   * Handles a frame from a client. Frames are committed in the order sent, but none waits for the model to answer the
   * one before.
   */
  receive(
    socket: Socket,
    message: string | ArrayBuffer,
  ): { arrived: Promise<void>; answered: Promise<void> } {
    const { promise: arrived, resolve: arrive } = Promise.withResolvers<void>();
    const earlier = this.#arrived.get(socket) ?? Promise.resolve();
    this.#arrived.set(socket, arrived);
    const answered = earlier.then(() => this.#answer(socket, message, arrive)).finally(arrive);
    this.#state.waitUntil(answered);
    return { arrived, answered };
  }

  get #now(): number {
    return surroundingsOf(this.#env).clock.now();
  }

  async #answer(socket: Socket, message: string | ArrayBuffer, arrive: () => void): Promise<void> {
    const socketState = stateIfUsable(socket, this.#now);
    if (!socketState) return;
    const reply = (frame: ServerFrame): void => stateIfUsable(socket, this.#now) && send(socket, frame);
    let ref: Ref = null;
    try {
      const text = typeof message === "string" ? message : new TextDecoder().decode(message);
      const json = parseJson(checkSize(text, "The frame", LIMITS.body), "The frame");
      ref = RefSchema.safeParse(Object(json).ref).data ?? null;
      const app = { env: this.#envFor(socketState, arrive), catalog: this.#catalog };
      const response = await relay(app, socketState, socketState.address, validate(Frame, json, "The frame"));
      if (!response.headers.get("content-type")?.startsWith("text/event-stream"))
        return reply({ kind: "answer", ref, ...(await answerIn(response)) });
      for await (const { event, data } of readEvents(response.body as ReadableStream<Uint8Array>))
        reply(frameOf(ref, event, data));
    } catch (error) {
      const body = problemOf(failureForCaller(this.#env, error, socketState.grant.user));
      reply({ kind: "answer", ref, status: body.status, body });
    }
  }

  /** If the call opens a turn, `stored` is called as soon as that is committed, so that the next frame need not wait for the reply. */
  #handleInOrder(call: Call, stored: () => void): Promise<Reply> {
    const trace = (call.request as { signal?: Partial<Envelope> }).signal?.trace;
    if (trace === undefined) return this.#runtime.handle(call);
    const { onWait } = waitersOf(this.#runtime.agentAt(call.address));
    onWait.set(trace, stored);
    return this.#runtime.handle(call).finally(() => onWait.delete(trace));
  }

  /** Returns an env in which calls to this agent stay inside this object, which saves a billed request. */
  #envFor({ address }: SocketState, arrive: () => void): Env {
    const agents = binding(this.#env, "SYSTOLE_AGENTS");
    const own = objectName(address);
    const SYSTOLE_AGENTS: Bindings["SYSTOLE_AGENTS"] = {
      getByName: (name) =>
        name !== own
          ? agents.getByName(name)
          : {
              fetch: (request) => agents.getByName(name).fetch(request),
              call: (call) => this.#handleInOrder(call, arrive),
            },
    };
    return { ...this.#env, SYSTOLE_AGENTS } as Env;
  }
}

function frameOf(ref: Ref, event: string, data: unknown): ServerFrame {
  if (event === "delta") return { kind: "delta", ref, ...(data as { text: string }) };
  if (event === "reset") return { kind: "reset", ref };
  return { kind: "answer", ref, status: event === "error" ? (data as Problem).status : 200, body: data };
}
