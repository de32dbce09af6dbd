import { type Address, pathOf, unknownAgent } from "../../base/address.ts";
import { Parts } from "../../base/collections.ts";
import { failureOf } from "../../base/env.ts";
import { quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Envelope } from "../../define/envelope.ts";
import { notify, type ObservedEvent } from "../../define/observe.ts";
import { Spending } from "../../models/spending.ts";
import { RuleError } from "../../rules/rule-error.ts";
import type { Agent, Cycle, CycleOptions } from "../agent/agent.ts";
import { withCycle } from "../agent/cycle.ts";
import type { Host } from "../agent/host.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import { type Catalog, typeNamed } from "../catalog/catalog.ts";
import { readNextCheck, removedType } from "../deploy/removed-type.ts";
import type { Manifest } from "../store/manifest.ts";
import type { AgentRecord } from "../store/store.ts";
import { Store } from "../store/store.ts";
import { Alarm } from "./alarm.ts";
import { Dispatcher } from "./dispatcher.ts";

interface Caching {
  dropCaches(): void;
}

/** Less than this is about what an object takes anyway, so a small agent is never listed. */
const MIN_TRACKED_WEIGHT = 16_384;

/** Least recently used first. No hook tells when the platform drops an object, so none is kept alive from here. */
const weights = new Map<WeakRef<Caching>, number>();
let total = 0;

function unlist(owner: WeakRef<Caching>): void {
  total -= weights.get(owner) ?? 0;
  weights.delete(owner);
}

/** One agent's part of the memory for caches, which all the objects of an isolate share. */
export class CacheShare {
  readonly #agent: Caching;
  #listed: WeakRef<Caching> | undefined;

  constructor(agent: Caching) {
    this.#agent = agent;
  }

  /** Only between transactions. Past the limit, the agents that were used longest ago lose their caches. */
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

/** Ties one agent's store, jobs and alarm together, so that they always change in the same commit. */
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
  /** Null where no agent ever was; undefined when it has to be opened again. */
  #store: Store | null | undefined;
  #callbacks: Array<() => void> | undefined;

  constructor(host: Host, catalog: Catalog, address: Address, store: Store | undefined) {
    this.host = host;
    this.catalog = catalog;
    this.address = address;
    this.isRemoved = store !== undefined && !catalog.types.has(address.type);
    this.type = this.isRemoved ? removedType(address.type) : typeNamed(catalog, address.type);
    this.#store = store ?? null;
    const budget = this.type.definition.dailyBudget ?? catalog.options.dailyBudget;
    this.spending = new Spending(host.clock, budget, () => this.store.record);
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
        if (unsaved) this.store.updateRecord(unsaved);
        const value = work();
        this.#dispatcher.takeDue();
        this.store.flush();
        return value;
      });
    } catch (error) {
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

  get hasJobsDue(): boolean {
    return this.#dispatcher.hasDue();
  }

  /** When the last trace of a deleted agent may go. */
  get wipeAt(): number {
    const deletedAt = this.stored?.record.deletedAt;
    return deletedAt === undefined || this.#dispatcher.nextDue() !== Infinity
      ? Infinity
      : deletedAt + this.type.history;
  }

  nextDue(): number {
    const { stored } = this;
    if (!stored) return Infinity;
    const jobs = this.#dispatcher.nextDue();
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
