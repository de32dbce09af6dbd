import type { Address } from "../../shared/base/address.ts";
import { type Grant, hasExpired, sees } from "../../shared/core/access/grant.ts";
import type { AgentEvent } from "../../shared/define/envelope.ts";
import { CLOSE } from "../../shared/live/frames.ts";
import type { ServerFrame } from "./wire.ts";

/** All that is known of a socket. It is kept with the socket, so the object can sleep. */
export interface SocketState {
  address: Address;
  grant: Grant;
  /** Where the app is served. */
  base: string;
  openedAt: number;
  /** It is told of every commit. */
  changes?: boolean | undefined;
}

/** The server's end of a hibernating WebSocket. */
export interface Socket {
  readonly readyState: number;
  send(text: string): void;
  close(code: number, reason: string): void;
  serializeAttachment(seat: SocketState): void;
  deserializeAttachment(): SocketState;
}

const OPEN = 1;

export const isOpen = ({ readyState }: Socket): boolean => readyState === OPEN;

/** Expiry is noticed when something would cross the socket. A timer for it would wake an idle object. */
export function usableSeat(socket: Socket, now: number): SocketState | undefined {
  if (!isOpen(socket)) return undefined;
  const seat = socket.deserializeAttachment();
  if (!hasExpired(seat.grant, now)) return seat;
  socket.close(CLOSE.expired, "The token has expired.");
  return undefined;
}

export function send(socket: Socket, frame: ServerFrame | string): void {
  try {
    socket.send(typeof frame === "string" ? frame : JSON.stringify(frame));
  } catch {
    // The socket has closed. Its client resumes from what it did get.
  }
}

export function broadcast(sockets: readonly Socket[], events: readonly AgentEvent[], now: number): void {
  const frames = events.map((event) => ({
    event,
    text: JSON.stringify({ kind: "event", event } satisfies ServerFrame),
  }));
  for (const socket of sockets) {
    const seat = usableSeat(socket, now);
    for (const { event, text } of frames) if (seat && sees(seat.grant, event)) send(socket, text);
  }
}

/** Finds the sockets that are told of every commit. The other tags are users' names, so a seat has the last word. */
export const CHANGES_TAG = "$changes";

export function tellChanged(sockets: readonly Socket[], now: number): void {
  for (const socket of sockets) if (usableSeat(socket, now)?.changes) send(socket, { kind: "changed" });
}
