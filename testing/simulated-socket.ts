import type { Socket, SocketState } from "../workers/live/broadcast.ts";

const [CONNECTING, OPEN, CLOSED] = [0, 1, 3];
const ABNORMAL = 1006;

/** The object's end of a simulated socket. Like the platform's, it outlives the object's memory. */
export class ServerEnd implements Socket {
  readyState: number = OPEN;
  tags: readonly string[] = [];
  /** Hands a frame to the object. */
  readonly receive: (text: string) => void;
  #state: SocketState | undefined;
  /** Resolves when the client has its response. Frames that are sent earlier wait for this. */
  readonly #client = Promise.withResolvers<(event: Event) => void>();

  constructor(receive: (text: string) => void) {
    this.receive = receive;
  }

  attach(dispatch: (event: Event) => void): void {
    this.#client.resolve(dispatch);
  }

  send(text: string): void {
    if (this.readyState === OPEN) this.#tell(new MessageEvent("message", { data: text }));
  }

  close(code: number = ABNORMAL, reason = ""): void {
    if (this.readyState === OPEN) this.#tell(Object.assign(new Event("close"), { code, reason }));
    this.readyState = CLOSED;
  }

  serializeAttachment(state: SocketState): void {
    this.#state = structuredClone(state);
  }

  deserializeAttachment(): SocketState {
    return this.#state as SocketState;
  }

  #tell(event: Event): void {
    void this.#client.promise.then((dispatch) => dispatch(event));
  }
}

/** The responses that accepted a socket. Node cannot make one with status 101. */
export const UPGRADED = new WeakMap<Response, ServerEnd>();

export interface SimulatedWebSocket {
  readonly readyState: number;
  send(text: string): void;
  close(code?: number, reason?: string): void;
  addEventListener(type: string, listener: (event: { data: string; code: number }) => void): void;
}

export type SimulatedWebSocketClass = new (url: string | URL, protocols?: string[]) => SimulatedWebSocket;

/** A class like a browser's `WebSocket`, whose handshake goes through `fetch`. */
export function webSocketClass(
  fetch: (url: string, init: RequestInit) => Promise<Response>,
): SimulatedWebSocketClass {
  return class extends EventTarget {
    readyState = CONNECTING;
    #server: ServerEnd | undefined;

    constructor(url: string | URL, protocols: string[] = []) {
      super();
      const headers = { upgrade: "websocket", "sec-websocket-protocol": protocols.join(", ") };
      void fetch(String(url).replace(/^ws/, "http"), { headers }).then((response) => this.#opened(response));
    }

    send(text: string): void {
      if (this.readyState === CONNECTING) throw new Error("The socket is not open yet.");
      if (this.#server?.readyState !== OPEN) return;
      if (text === "ping") this.#server.send("pong");
      else this.#server.receive(text);
    }

    close(code = 1000, reason = ""): void {
      this.readyState = CLOSED;
      this.#server?.close(code, reason);
    }

    #opened(response: Response): void {
      const server = UPGRADED.get(response) ?? new ServerEnd(() => {});
      this.#server = server;
      if (!UPGRADED.has(response) || this.readyState === CLOSED) server.close();
      else {
        this.readyState = OPEN;
        this.dispatchEvent(new Event("open"));
      }
      server.attach((event) => {
        if (event.type === "close") this.readyState = CLOSED;
        if (event.type === "close" || this.readyState === OPEN) this.dispatchEvent(event);
      });
    }
  } as unknown as SimulatedWebSocketClass;
}
