import type { Address } from "../../base/address.ts";
import type { Parts } from "../../base/collections.ts";
import type { Moment } from "../../define/conditions.ts";
import type { AgentEvent, Audience, Cause, Envelope } from "../../define/envelope.ts";
import type { Contact } from "../../define/message.ts";
import type { ObservedEvent } from "../../define/observe.ts";
import type { Spending } from "../../models/spending.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Manifest } from "../store/manifest.ts";
import type { AgentRecord, Store } from "../store/store.ts";
import type { Host } from "./host.ts";
import type { Trace } from "./trace.ts";
import type { Pending } from "./work.ts";

/** One agent in memory, as the modules that give it behaviour see it. */
export interface Agent {
  readonly host: Host;
  readonly catalog: Catalog;
  readonly address: Address;
  readonly type: AgentType;
  readonly spending: Spending;
  /** What features keep in memory. It survives a failed transaction, so a cache of stored data belongs in `store.parts`. */
  readonly parts: Parts;
  /** Undefined where no agent ever was. A deleted agent still has one. */
  readonly stored: Store | undefined;
  /** Read it afresh each time: a failed transaction replaces it. */
  readonly store: Store;
  readonly alive: boolean;
  readonly paused: boolean;

  /** Runs work as one transaction, then starts the jobs that are due and sets the alarm. Calls nest. */
  commit<T>(work: () => T): T;
  /** Within a transaction: opens a cycle, runs the work in it, and writes it to the log. */
  cycle<T>(signal: Envelope, work: (cycle: Cycle) => T, options?: CycleOptions): T;
  /** Calls back once the present transaction has committed, and never if it fails. */
  afterCommit(callback: () => void): void;
  createStore(record: AgentRecord, manifest: Manifest): void;
  /** Within a transaction: stops the attempts under way in these lanes, without counting them. */
  interrupt(inLane: (lane: string) => boolean): void;
  /** Resolves when no job of the lane is being attempted. */
  whenIdle(lane: string): Promise<void>;
  observe(event: ObservedEvent): void;
  /** For an error that no caller will be told of. */
  report(during: string, error: unknown): void;
}

export interface CycleOptions {
  /** What a repeat of the signal will be recognised by. */
  key?: string | undefined;
  /** The instant that fell due. By default, the present. */
  now?: number | undefined;
}

/**
 * One entry in the log while it is being made, inside a transaction. Everything that an agent
 * puts out or plans goes through one, which is why all of it can be traced.
 */
export interface Cycle {
  readonly agent: Agent;
  readonly signal: Envelope;
  readonly moment: Moment;
  readonly seq: number;
  readonly events: AgentEvent[];
  /** What features gather during the cycle. They write it in `onClose`. */
  readonly parts: Parts;
  /** What the log entry will say besides the signal and the events. */
  readonly details: Omit<Trace, "signal" | "events">;
  /** The firing under way, as the cause of what it puts out. */
  readonly cause: Cause;
  /** Whether it has done anything besides changing facts. */
  acted: boolean;
  /** Set it if the cycle has changed nothing, and need not be in the log. */
  discarded: boolean;
  /** The number of the firing under way. */
  firing: () => number;
  /** The name of the rule that is firing. */
  rule: () => string;
  /** Where the person is who caused it. Its words go there by default, and what it sends takes this along. */
  origin: Contact | undefined;

  newId(): string;
  /** Makes the envelope of a signal that this cycle causes. */
  envelope(type: string, data: unknown): Envelope;
  emit(type: string, data: unknown, audience: Audience): AgentEvent;
  /** Has work done after the commit, or once `due` has come. With a `key`, it replaces the work that has that key. */
  post(pending: Pending, due?: number, key?: string): void;
  postAt(timerKey: string, pending: Pending, due: number): void;
}

/**
 * An object that the runtime keeps for itself, where something spans many agents: a game server's feed,
 * the sealing secrets, or who spoke last in a group. It has storage and an expiry, and no rules, cycles or jobs.
 */
export interface Hub {
  readonly host: Host;
  readonly parts: Parts;
  /** Undefined until something has been committed. */
  readonly stored: Store | undefined;
  /** Runs work as one transaction, on a store that is made if need be. The hub is wiped at its record's `expiresAt`. */
  commit(work: (store: Store) => void): void;
}
