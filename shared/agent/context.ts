import type { Address } from "../address.ts";
import type { AgentType } from "../define/agent-type.ts";
import type { Catalog } from "../define/catalog.ts";
import type { Host } from "../host.ts";
import type { Spending } from "../models/spending.ts";
import type { Happening } from "../observe.ts";
import type { Warm } from "../sessions/venue.ts";
import type { TurnWaiters } from "../sessions/waiters.ts";
import type { Manifest } from "../store/manifest.ts";
import type { AgentRecord } from "../store/record.ts";
import type { Store } from "../store/store.ts";

/** One agent in memory, as the modules that give it behaviour see it. */
export interface Agent {
  readonly host: Host;
  readonly catalog: Catalog;
  readonly address: Address;
  readonly type: AgentType;
  readonly waiters: TurnWaiters;
  readonly spending: Spending;
  /** Flows that wait, and are still in memory, by run id. */
  readonly warm: Map<string, Warm>;
  /** Undefined where no agent ever was. A deleted agent still has one. */
  readonly stored: Store | undefined;
  /** Read it afresh each time: a failed transaction replaces it. */
  readonly store: Store;
  readonly alive: boolean;
  readonly paused: boolean;

  /** Runs work as one transaction, then starts the jobs that are due and sets the alarm. Calls nest. */
  commit<T>(work: () => T): T;
  /** Calls back once the present transaction has committed, and never if it fails. */
  afterCommit(callback: () => void): void;
  createStore(record: AgentRecord, manifest: Manifest): void;
  /** Within a transaction: stops the attempts under way in these lanes, without counting them. */
  interrupt(inLane: (lane: string) => boolean): void;
  /** Resolves when no job of the lane is being attempted. */
  quiet(lane: string): Promise<void>;
  observe(happening: Happening): void;
  /** For an error that no caller will be told of. */
  report(during: string, error: unknown): void;
}
