import type { SqlStorage } from "../shared/core/store/statement.ts";
import type { Socket } from "./live/broadcast.ts";

/** What is used of a Durable Object's state. */
export interface ObjectState {
  readonly storage: SqlStorage & {
    setAlarm(at: number): Promise<void>;
    deleteAlarm(): Promise<void>;
    deleteAll(): Promise<void>;
  };
  waitUntil(work: Promise<unknown>): void;
  acceptWebSocket(socket: Socket, tags: string[]): void;
  getWebSockets(tag?: string): Socket[];
}
