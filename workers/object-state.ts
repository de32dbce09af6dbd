import type { SqlStorage } from "../shared/core/store/statement.ts";
import type { Socket } from "./live/broadcast.ts";

/** The part of `DurableObjectState` that Systole uses, and that the simulator therefore implements. */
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
