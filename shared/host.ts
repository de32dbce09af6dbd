import type { LanguageModel } from "ai";
import type { Address } from "./address.ts";
import type { ModelServer, ResolvedCharacter } from "./characters/entries.ts";
import type { Contact } from "./define/message.ts";
import type { ArchivedName, Connection, DirectoryChange, FleetPause } from "./directory.ts";
import type { Env } from "./env.ts";
import type { AgentEvent, Envelope } from "./envelope.ts";
import type { Operation, RequestOf, ResultOf } from "./protocol.ts";
import type { Snapshot } from "./sessions/snapshot.ts";
import type { Clock } from "./time/clock.ts";

export type SqlValue = string | number | null;

/** The part of a Durable Object's storage that the core uses. */
export interface SqlStorage {
  sql: {
    exec(query: string, ...values: SqlValue[]): { raw(): Iterable<unknown[]> };
  };
  transactionSync<T>(work: () => T): T;
}

/** The rest of the system, as one agent sees it. */
export interface Fleet {
  /** Once `ended` aborts, this and `route` try no further. */
  call<K extends Operation>(
    address: Address,
    operation: K,
    request: RequestOf<K>,
    ended: AbortSignal,
  ): Promise<ResultOf<K>>;
  /** Delivers a signal by its routes. */
  route(space: string, signal: Envelope, ended: AbortSignal): Promise<unknown>;
  /** The agents that a message from this contact would go to. With `create`, a connection may be claimed. */
  agentsAt(
    contact: Contact,
    text: string,
    create: boolean,
  ): Promise<Array<{ address: Address; connection?: Connection | undefined }>>;
  /** Writes to the directory, and learns in the same round trip whether to pause. */
  record(address: Address, changes: readonly DirectoryChange[]): Promise<FleetPause>;
  archivedSessions(address: Address): Promise<ArchivedName[]>;
  archivedSession(address: Address, name: string): Promise<Snapshot | undefined>;
  /** Reads the registry. */
  character(space: string, name: string): Promise<ResolvedCharacter | undefined>;
  /** Opens the key of a registered model that has one. */
  modelKey(space: string, model: ModelServer, ended: AbortSignal): Promise<string>;
  /** Whether a new agent starts paused. It never fails, and may be a second old. */
  pauseOf(address: Address): Promise<FleetPause>;
}

/** The core's whole world. A Durable Object is one host, and the simulator another. */
export interface Host {
  readonly storage: SqlStorage;
  readonly clock: Clock;
  readonly env: Env;
  readonly fleet: Fleet;
  readonly fetch: typeof fetch;
  /** Differs after each deploy. */
  readonly version: string;
  /** Takes the place of every other model. */
  readonly model: LanguageModel | undefined;
  /** A model that the platform itself serves, if it can. */
  hostedModel(name: string): LanguageModel | undefined;
  uuid(): string;
  /** From 0 up to 1. */
  random(): number;
  /** For errors that no caller is told of. Secrets are removed before it is called. */
  log(message: string): void;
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

/** The part of a host that a session needs when it is not in an agent. */
export type ModelHost = Pick<
  Host,
  "clock" | "env" | "fetch" | "model" | "hostedModel" | "uuid" | "random" | "log"
>;
