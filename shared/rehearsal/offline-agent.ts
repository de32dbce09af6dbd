import type { Address } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import type { AgentType } from "../define/agent-type.ts";
import { type Catalog, typeNamed } from "../define/catalog.ts";
import { SystoleError } from "../errors.ts";
import type { Host } from "../host.ts";
import { Spending } from "../models/spending.ts";
import { TurnWaiters } from "../sessions/waiters.ts";
import { Store } from "../store/store.ts";

export function refuse(): never {
  throw new SystoleError("internal", "A rehearsal tried to have an effect.");
}

/**
 * An agent with no job queue and no alarm. Its rules run and its jobs are stored, but nothing takes them,
 * so no step, model call or delivery can start. A pause does not hold it up.
 */
export class OfflineAgent implements Agent {
  readonly host: Host;
  readonly catalog: Catalog;
  readonly address: Address;
  readonly type: AgentType;
  readonly waiters = new TurnWaiters();
  readonly warm: Agent["warm"] = new Map();
  readonly spending: Spending;
  readonly alive = true;
  readonly paused = false;
  #store: Store | undefined;
  #committing = false;

  constructor(host: Host, catalog: Catalog) {
    this.host = host;
    this.catalog = catalog;
    this.address = this.store.record.address;
    this.type = typeNamed(catalog, this.address.type);
    this.spending = new Spending(host.clock, undefined, () => this.store.record);
  }

  get store(): Store {
    this.#store ??= Store.open(this.host.storage) as Store;
    return this.#store;
  }

  get stored(): Store {
    return this.store;
  }

  commit<T>(work: () => T): T {
    if (this.#committing) return work();
    this.#committing = true;
    try {
      return this.host.storage.transactionSync(() => {
        this.store.sessions.begin();
        const value = work();
        this.store.flush();
        return value;
      });
    } catch (error) {
      this.#store = undefined;
      throw error;
    } finally {
      this.#committing = false;
    }
  }

  /** What follows a commit tells others of it, so it is left out. */
  afterCommit(): void {}
  createStore = refuse;
  interrupt(): void {}
  async quiet(): Promise<void> {}
  observe(): void {}
  report(): void {}
}
