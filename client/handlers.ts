import type { Page } from "../shared/base/collections.ts";
import { messageOf, SystoleError } from "../shared/base/errors.ts";
import type { Duration } from "../shared/base/time.ts";
import type { HandlerItem } from "../shared/characters/operations.ts";
import type { Act } from "../shared/define/action.ts";
import type { AgentEvent } from "../shared/define/envelope.ts";
import type { Binding, Decision, HandlerCall, HandlerOutcome, Speech } from "../shared/define/handler.ts";
import type { Senses } from "../shared/define/senses.ts";
import { route, type Transport, withId } from "./transport.ts";
import { Watch } from "./watch.ts";

export interface CallContext {
  /** An idempotency key. It is the same if the call is delivered again after your process has restarted. */
  key: string;
  /** Aborts when the call has timed out or been unbound. */
  signal: AbortSignal;
}

export interface BindOptions {
  on: Binding["on"];
  /** One lane for all actions, or one for each action's name. */
  mode?: Binding["mode"];
  /** Only these actions. By default all. */
  actions?: readonly string[];
  /** 30 s by default. */
  timeout?: Duration;
  /** Receives errors that cannot be thrown to a caller, such as a lost acknowledgement. By default they are logged. */
  onError?: (error: unknown) => void;
}

type Maybe<Result> = Result | undefined | Promise<Result | undefined>;

export interface Performers {
  action(action: Act, context: CallContext): unknown;
  chat(speech: Speech, context: CallContext): unknown;
  sense(context: CallContext): Maybe<string | Senses>;
  freeWill(context: CallContext): Maybe<Decision>;
}

export interface BoundHandler {
  /** Ends the binding, and the calls that wait for it. */
  unbind(): Promise<void>;
  /** Only stops listening. Calls wait for the next process that binds this name, until they time out. */
  close(): void;
}

interface Local {
  binding: Omit<BindOptions, "onError">;
  perform: (...args: unknown[]) => unknown;
  report: (error: unknown) => void;
}

/**
 * A call can arrive both as an event and in a listing, so the latest ids are remembered in order to run each only once.
 */
const MAX_REMEMBERED_CALLS = 1000;

/** The functions that are bound to one agent. They share a socket, which is open while there are any. */
export class Handlers {
  readonly #transport: Transport;
  readonly #path: string;
  readonly #locals = new Map<string, Local>();
  readonly #calls = new Map<string, AbortController>();
  #watch: Watch | undefined;

  constructor(transport: Transport, agentPath: string) {
    this.#transport = transport;
    this.#path = agentPath;
  }

  async bind(
    name: string,
    { onError = console.error, ...binding }: BindOptions,
    perform: unknown,
  ): Promise<BoundHandler> {
    if (typeof perform !== "function")
      throw new SystoleError("invalid", "A handler needs a function as its third argument.");
    const path = this.#path + route`/handlers/${name}`;
    const local: Local = { binding, perform: perform as Local["perform"], report: onError };
    const close = (): void => {
      if (this.#locals.get(name) === local) this.#locals.delete(name);
      if (this.#locals.size === 0) this.#watch?.close();
    };
    // A binding that is refused must leave an earlier one of this name in place.
    await this.#transport.send("PUT", path, { body: binding });
    this.#locals.set(name, local);
    try {
      if (this.#watch?.closed !== false) this.#watch = this.#listen();
      await this.#watch.ready;
      await this.#catchUp();
    } catch (error) {
      close();
      throw error;
    }
    return { close, unbind: () => this.#transport.delete(path).finally(close) };
  }

  /**
   * Opens the socket. Events that were missed may be calls that have since ended, so after a reconnection the agent is
   * asked which calls are still open.
   */
  #listen(): Watch {
    let connections = 0;
    const watch: Watch = new Watch(
      this.#transport,
      this.#path,
      (event) => this.#hear(event, watch.connected),
      {
        onConnection: (connected) => (connected && ++connections > 1 ? this.#catchUp() : undefined),
        onError: (error) => {
          for (const report of new Set([...this.#locals.values()].map(({ report }) => report))) report(error);
        },
      },
    );
    return watch;
  }

  #hear({ type, data }: AgentEvent, live: boolean): void {
    if (type === "handler.call" && live) this.#take(data as HandlerCall);
    if (type === "handler.outcome" && (data as HandlerOutcome).status !== "done")
      this.#calls.get((data as HandlerOutcome).call)?.abort();
  }

  async #catchUp(): Promise<void> {
    const { items } = await this.#transport.get<Page<HandlerItem>>(`${this.#path}/handlers`);
    for (const call of items.flatMap(({ calls }) => calls)) this.#take(call);
    for (const { name } of items.filter(({ absent }) => absent)) {
      const body = this.#locals.get(name)?.binding;
      if (body) await this.#transport.send("PUT", this.#path + route`/handlers/${name}`, { body });
    }
  }

  #take(call: HandlerCall): void {
    const local = this.#locals.get(call.handler);
    if (!local || this.#calls.has(call.id)) return;
    const controller = new AbortController();
    this.#calls.set(call.id, controller);
    if (this.#calls.size > MAX_REMEMBERED_CALLS)
      this.#calls.delete(this.#calls.keys().next().value as string);
    this.#answer(local, call, controller.signal).catch(local.report);
  }

  async #answer(
    { perform }: Local,
    { id, on, action, speech }: HandlerCall,
    signal: AbortSignal,
  ): Promise<void> {
    const acknowledge = (answer: object): Promise<unknown> =>
      this.#transport.post(`${this.#path}/acknowledge`, withId({ call: id, ...answer }));
    const fail = (error: unknown): Promise<unknown> =>
      acknowledge({ status: "failed", reason: messageOf(error).slice(0, 2000).toWellFormed() });
    const subject = action ?? speech;
    let result: unknown;
    try {
      result = await perform(...(subject ? [subject] : []), { key: id, signal });
    } catch (error) {
      return void (await fail(error));
    }
    const senses = on === "sense" ? (typeof result === "string" ? { text: result } : result) : undefined;
    await acknowledge({
      senses: senses ?? undefined,
      decision: on === "freeWill" ? (result ?? undefined) : undefined,
    }).catch((error) =>
      error instanceof SystoleError && error.code === "invalid" ? fail(error) : Promise.reject(error),
    );
  }
}
