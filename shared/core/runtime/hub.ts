import type { Address } from "../../base/address.ts";
import { Parts } from "../../base/collections.ts";
import type { Hub } from "../agent/agent.ts";
import type { Host } from "../agent/host.ts";
import { NEVER_PAUSED } from "../store/directory.ts";
import { blankRecord, Store } from "../store/store.ts";
import { Alarm } from "./alarm.ts";

/** The type in a hub's address. No route names it, and the directory does not list it. */
export const HUB_TYPE = "$hub";

/** Gives the address of the hub for one purpose and name, such as one group's last speaker. */
export const hubAddress = (space: string, purpose: string, name: string): Address => ({
  space,
  type: HUB_TYPE,
  id: `${purpose}:${name}`,
});

/** Implements `Hub`. Its alarm serves only to wipe it when it expires. */
export class LiveHub implements Hub {
  readonly host: Host;
  readonly parts = new Parts(undefined);
  readonly alarm: Alarm;
  stored: Store | undefined;
  readonly #address: Address;

  constructor(host: Host, address: Address, stored: Store | undefined) {
    this.host = host;
    this.stored = stored;
    this.#address = address;
    this.alarm = new Alarm(host, this.expiresAt);
  }

  get expiresAt(): number {
    return this.stored?.record.expiresAt ?? Infinity;
  }

  commit(work: (store: Store) => void): void {
    const { storage } = this.host;
    try {
      storage.transactionSync(() => {
        this.stored ??= this.#createStore();
        work(this.stored);
        this.stored.flush();
      });
    } catch (error) {
      // The store's caches may hold what was rolled back.
      this.stored = Store.open(storage);
      throw error;
    }
    this.alarm.ensure(this.expiresAt);
  }

  #createStore(): Store {
    const { storage, clock, version } = this.host;
    const now = clock.now();
    const identity = { address: this.#address, incarnation: now, stem: "", createdAt: now, version };
    const store = Store.create(storage, blankRecord(identity, NEVER_PAUSED), { rules: [], keys: {} });
    // The log keeps its counters in its newest row, so it needs a row from the start.
    store.log.append(now, null, null, -Infinity);
    return store;
  }
}
