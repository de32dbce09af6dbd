import { SystoleError } from "../shared/base/errors.ts";
import type { AgentEvent } from "../shared/define/envelope.ts";
import { CLOSE, SOCKET_PROTOCOL } from "../shared/live/frames.ts";
import type { ServerFrame } from "../workers/live/wire.ts";
import { isRetryable, type SocketLike, type Transport } from "./transport.ts";

export interface WatchOptions {
  /** The last event that you have. By default the watch starts at the present; 0 gives all that are kept. */
  after?: number | undefined;
  /** Called when the watch has caught up, and again with false when its connection is lost. */
  onConnection?: (connected: boolean) => void;
  /** Some events have expired or been erased before they could be sent. */
  onMissed?: () => void;
  /** Called after each of the agent's commits, also one without events. It needs the scope "manage". */
  onChange?: () => void;
  /** Gets what a listener throws, and the error that ends the watch. By default they are logged. */
  onError?: (error: unknown) => void;
}

/** A socket that stays silent from one ping to the next is taken for dead. */
const PING_INTERVAL_MS = 20_000;

/** A subprotocol may hold only the characters of an HTTP token. */
const asProtocol = (name: string, value: string): string =>
  `${name}.${encodeURIComponent(value).replace(/[()]/g, (mark) => (mark === "(" ? "%28" : "%29"))}`;

/** An agent's events, live. It reconnects by itself, and goes on after the last event that it had. */
export class Watch {
  /** The `seq` that the watch has reached. Pass it as `after` to resume in another process. */
  seq: number | undefined;
  /** Whether it is connected and has caught up. */
  connected = false;
  /** Resolves when it has first caught up. */
  readonly ready: Promise<void>;
  readonly #transport: Transport;
  readonly #path: string;
  readonly #listener: (event: AgentEvent) => unknown;
  readonly #options: WatchOptions;
  readonly #life = new AbortController();
  #wasReady = false;
  #failures = 0;

  constructor(
    transport: Transport,
    agentPath: string,
    listener: (event: AgentEvent) => unknown,
    options: WatchOptions,
  ) {
    this.#transport = transport;
    this.#path = `${agentPath}/socket`;
    this.#listener = listener;
    this.#options = options;
    this.seq = options.after;
    this.ready = new Promise((resolve, reject) => {
      this.#run(resolve).catch((error) => {
        if (!this.#wasReady) reject(error);
        else if (!this.closed) this.#report(error);
        this.close();
      });
    });
  }

  get closed(): boolean {
    return this.#life.signal.aborted;
  }

  close(): void {
    this.#life.abort();
  }

  get #query(): object {
    return { after: this.seq, changes: this.#options.onChange && true };
  }

  async #run(ready: () => void): Promise<void> {
    const transport = this.#transport;
    while (!this.closed) {
      const code = await transport.token().then(
        (token) => this.#connect(token, ready),
        () => undefined,
      );
      const wasConnected = this.connected;
      this.connected = false;
      if (wasConnected) this.#tell(() => this.#options.onConnection?.(false));
      if (code === CLOSE.behind || this.closed) continue;
      if (code === CLOSE.replaced)
        throw new SystoleError("conflict", "This user has opened too many newer sockets to the agent.");
      if (!wasConnected) await this.#diagnose();
      if (++this.#failures >= transport.attempts && !this.#wasReady)
        throw new SystoleError(
          "unavailable",
          "Requests get through, but a WebSocket does not. Check any proxy.",
        );
      await transport.pause(this.#failures, 0, this.#life.signal);
    }
  }

  /** Finds out why a socket was refused, by a plain request to its route. That request also renews an expired token. */
  async #diagnose(): Promise<void> {
    try {
      await this.#transport.send("GET", this.#path, {
        query: this.#query,
        signal: this.#life.signal,
      });
    } catch (error) {
      const known = error instanceof SystoleError;
      if (known && error.code === "upgrade_required") return;
      if (!this.#wasReady || (known && !isRetryable(error))) throw error;
    }
  }

  /** Opens one socket, and resolves with its close code when it closes. */
  #connect(token: string, ready: () => void): Promise<number | undefined> | undefined {
    if (this.closed) return undefined;
    const { space, WebSocket: Socket = WebSocket } = this.#transport.options;
    const url = this.#transport.urlOf(this.#path, this.#query).replace(/^http/i, "ws");
    const protocols = [
      SOCKET_PROTOCOL,
      asProtocol("bearer", token),
      ...(space ? [asProtocol("space", space)] : []),
    ];
    const socket = new Socket(url, protocols) as SocketLike;
    return new Promise((resolve) => {
      let [ended, heard] = [false, true];
      const end = (code?: number): void => {
        if (ended) return;
        ended = true;
        clearInterval(pinging);
        this.#life.signal.removeEventListener("abort", drop);
        socket.close();
        resolve(code);
      };
      const drop = (): void => end();
      const pinging = setInterval(() => {
        if (!heard) return drop();
        heard = false;
        if (this.connected) socket.send("ping");
      }, PING_INTERVAL_MS);
      this.#life.signal.addEventListener("abort", drop);
      socket.addEventListener("error", drop);
      socket.addEventListener("close", ({ code }) => end(code));
      socket.addEventListener("message", ({ data }) => {
        heard = true;
        if (!ended && data !== "pong") this.#take(JSON.parse(data as string) as ServerFrame, ready);
      });
    });
  }

  #take(frame: ServerFrame, ready: () => void): void {
    if (frame.kind === "missed") this.#tell(() => this.#options.onMissed?.());
    if (frame.kind === "changed") this.#tell(() => this.#options.onChange?.());
    if (frame.kind === "event") {
      this.seq = frame.event.seq;
      this.#tell(() => this.#listener(frame.event));
    }
    if (frame.kind === "ready" || frame.kind === "behind") this.seq = frame.seq;
    if (frame.kind !== "ready") return;
    this.connected = this.#wasReady = true;
    this.#failures = 0;
    ready();
    this.#tell(() => this.#options.onConnection?.(true));
  }

  #tell(callback: () => unknown): void {
    (async () => callback())().catch((error) => this.#report(error));
  }

  #report(error: unknown): void {
    (this.#options.onError ?? console.error)(error);
  }
}
