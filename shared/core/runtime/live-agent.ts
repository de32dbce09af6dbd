import { type Address, pathOf, unknownAgent } from "../../base/address.ts";
import { Parts } from "../../base/collections.ts";
import { failureOf } from "../../base/env.ts";
import { quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Envelope } from "../../define/envelope.ts";
import { notify, type ObservedEvent } from "../../define/observe.ts";
import { Spending } from "../../models/budget.ts";
import { RuleError } from "../../rules/rule-error.ts";
import type { Agent, Cycle, CycleOptions } from "../agent/agent.ts";
import { withCycle } from "../agent/cycle.ts";
import type { Host } from "../agent/host.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import { typeNamed } from "../catalog/agent-type.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { readNextCheck, removedType } from "../deploy/removed-type.ts";
import type { Manifest } from "../store/manifest.ts";
import { type AgentRecord, Store } from "../store/store.ts";
import { Alarm } from "./alarm.ts";
import { Dispatcher } from "./dispatcher.ts";
import { clearRemains } from "./lifecycle.ts";

/** Implements `Agent`. It ties the store, the jobs and the alarm together, so that they always change in one commit. */
export class LiveAgent implements Agent {
  readonly host: Host;
  readonly catalog: Catalog;
  readonly address: Address;
  readonly type: AgentType;
  readonly parts = new Parts(undefined);
  readonly alarm: Alarm;
  readonly spending: Spending;
  /** Whether the deployed code lacks its type. */
  readonly isRemoved: boolean;
  readonly #dispatcher: Dispatcher;
  readonly #share = new CacheShare(this);
  /** It is null if no agent was ever created here, and undefined after a rollback, when it has to be opened again. */
  #store: Store | null | undefined;
  /** What is to run after the commit. It is set only while a transaction is open. */
  #callbacks: Array<() => void> | undefined;

  constructor(host: Host, catalog: Catalog, address: Address, store: Store | undefined) {
    this.host = host;
    this.catalog = catalog;
    this.address = address;
    this.isRemoved = store !== undefined && !catalog.types.has(address.type);
    this.type = this.isRemoved ? removedType(address.type) : typeNamed(catalog, address.type);
    this.#store = store ?? null;
    this.spending = new Spending(host.clock, () => this.store.log.totals);
    const cutOff = store?.jobs.hasTaken() ?? false;
    this.#dispatcher = new Dispatcher(this, cutOff);
    this.alarm = new Alarm(host, cutOff ? undefined : this.nextDue());
  }

  get stored(): Store | undefined {
    if (this.#store === undefined) this.#store = Store.open(this.host.storage) ?? null;
    return this.#store ?? undefined;
  }

  get store(): Store {
    const { stored } = this;
    if (!stored) throw unknownAgent(this.address);
    return stored;
  }

  get alive(): boolean {
    return this.stored !== undefined && this.stored.record.deletedAt === undefined;
  }

  get paused(): boolean {
    return this.alive && (this.store.record.paused || this.store.record.fleetPause.paused || this.isRemoved);
  }

  commit<T>(work: () => T): T {
    if (this.#callbacks) return work();
    const callbacks: Array<() => void> = [];
    this.#callbacks = callbacks;
    const { unsaved } = this.spending;
    let result: T;
    try {
      result = this.host.storage.transactionSync(() => {
        this.stored?.begin();
        if (unsaved) this.store.log.totals = unsaved;
        const value = work();
        if (!this.alive) clearRemains(this);
        this.store.finish();
        this.#dispatcher.takeDue();
        this.store.flush();
        return value;
      });
    } catch (error) {
      // The store's caches may hold what was rolled back, so the store is opened afresh.
      this.#store = undefined;
      this.#dispatcher.ended(false);
      throw error;
    } finally {
      this.#callbacks = undefined;
    }
    this.#dispatcher.ended(true);
    if (this.spending.unsaved === unsaved) this.spending.unsaved = undefined;
    // No await separates this from the transaction, so the platform commits both or neither.
    this.alarm.ensure(this.nextDue());
    this.weighCaches();
    for (const callback of callbacks) callback();
    this.host.changed();
    return result;
  }

  cycle<T>(signal: Envelope, work: (cycle: Cycle) => T, options?: CycleOptions): T {
    return withCycle(this, signal, work, options);
  }

  weighCaches(): void {
    this.#share.use((this.#store?.weight ?? 0) + this.parts.weight);
  }

  dropCaches(): void {
    this.#store?.dropCaches();
    this.parts.dropCaches();
  }

  afterCommit(callback: () => void): void {
    this.#callbacks?.push(callback);
  }

  createStore(record: AgentRecord, manifest: Manifest): void {
    this.#store = Store.create(this.host.storage, record, manifest);
    this.#store.begin();
  }

  interrupt(inLane: (lane: string) => boolean): void {
    this.#dispatcher.interrupt(inLane);
  }

  whenIdle(lane: string): Promise<void> {
    return this.#dispatcher.whenIdle(lane);
  }

  willStart(lane: string): boolean {
    return this.#dispatcher.willStart(lane);
  }

  get hasJobsDue(): boolean {
    return this.#dispatcher.hasDue();
  }

  /**
   * The time at which a deleted agent's storage may be wiped. It is Infinity while the agent lives or has jobs left.
   */
  get wipeAt(): number {
    const deletedAt = this.stored?.record.deletedAt;
    return deletedAt === undefined || this.#dispatcher.nextDue() !== Infinity
      ? Infinity
      : deletedAt + this.type.history;
  }

  /** Gives the time for the alarm: that of the earliest job, timer or beat that may run. */
  nextDue(): number {
    const { stored } = this;
    if (!stored) return Infinity;
    const jobs = this.#dispatcher.nextDue();
    if (stored.record.plainKeysFrom !== undefined) return this.host.clock.now();
    if (!this.alive) return Math.min(jobs, this.wipeAt);
    if (this.isRemoved) return Math.min(jobs, readNextCheck(this));
    if (this.paused) return jobs;
    return Math.min(jobs, stored.timers.earliest?.due ?? Infinity, stored.record.beat?.next ?? Infinity);
  }

  observe(event: ObservedEvent): void {
    const { observe } = this.catalog.options;
    if (observe) notify(observe, { ...event, at: this.host.clock.now(), agent: this.address });
  }

  report(during: string, error: unknown): void {
    const { code, detail } = failureOf(this.host.env, error);
    this.observe({ type: "error", during, code, ...(error instanceof RuleError && { rules: error.rules }) });
    this.host.log(`${quote(pathOf(this.address))}, during ${during}: ${detail}`);
  }
}

interface Caching {
  dropCaches(): void;
}

/** Caches below this many bytes are not tracked, since an object takes about that much anyway. */
const MIN_TRACKED_WEIGHT = 16_384;

/**
 * The cache size of each agent in this isolate, least recently used first. The references are weak, since the
 * platform does not say when it drops an object.
 */
const weights = new Map<WeakRef<Caching>, number>();
let total = 0;

function unlist(owner: WeakRef<Caching>): void {
  total -= weights.get(owner) ?? 0;
  weights.delete(owner);
}

/** One agent's part of the memory for caches, which all the objects of an isolate share. */
class CacheShare {
  readonly #agent: Caching;
  #listed: WeakRef<Caching> | undefined;

  constructor(agent: Caching) {
    this.#agent = agent;
  }

  /**
   * Records the size of this agent's caches. If the isolate is then over its limit, the agents that were used longest
   * ago lose theirs. Call it only between transactions.
   */
  use(weight: number): void {
    if (this.#listed) unlist(this.#listed);
    if (weight < MIN_TRACKED_WEIGHT) return;
    this.#listed ??= new WeakRef(this.#agent);
    weights.set(this.#listed, weight);
    total += weight;
    for (const oldest of weights.keys()) {
      if (total <= LIMITS.caches) return;
      unlist(oldest);
      oldest.deref()?.dropCaches();
    }
  }
}
