import type { Address } from "../../base/address.ts";
import type { AgentEvent, Envelope } from "../../define/envelope.ts";
import type { ModelHost } from "../../models/host.ts";
import type { DirectoryChange, FleetPause } from "../store/directory.ts";
import type { SqlStorage } from "../store/statement.ts";
import type { Operation, RequestOf, ResultOf } from "./protocol.ts";

/** The rest of the system, as one agent sees it. A feature that needs more of it adds methods to this interface. */
export interface Fleet {
  /** Calls an operation of another agent. Once `ended` aborts, this method and `route` stop retrying. */
  call<K extends Operation>(
    address: Address,
    operation: K,
    request: RequestOf<K>,
    ended: AbortSignal,
  ): Promise<ResultOf<K>>;
  /** Delivers a signal by its routes. */
  route(space: string, signal: Envelope, ended: AbortSignal): Promise<unknown>;
  /** Writes to the directory, and learns in the same round trip whether to pause. */
  record(address: Address, changes: readonly DirectoryChange[]): Promise<FleetPause>;
  /** Says whether a new agent starts paused. It never fails, and its answer may be a second old. */
  pauseOf(address: Address): Promise<FleetPause>;
}

/** Everything that the core needs from its platform. A Durable Object is one host, and the simulator is another. */
export interface Host extends ModelHost {
  readonly storage: SqlStorage;
  readonly fleet: Fleet;
  /** Identifies the deployed code. It differs after each deploy. */
  readonly version: string;
  /** Sets or clears the one alarm. This commits together with the writes just before it. */
  setAlarm(at: number | null): void;
  /** Sends committed events to the sockets that may see them. */
  broadcast(events: readonly AgentEvent[]): void;
  /** Tells the sockets that asked for it that something was committed. */
  changed(): void;
  /** Keeps the object alive for work that no request waits for. */
  background(work: Promise<unknown>): void;
  /** Removes all storage, tables included. */
  wipe(): Promise<void>;
}
