import { type Address, pathOf, unknownAgent } from "../address.ts";
import type { AgentType } from "../define/agent-type.ts";
import { type Catalog, typeNamed } from "../define/catalog.ts";
import { failureOf } from "../env.ts";
import { quote } from "../errors.ts";
import type { Host } from "../host.ts";
import { Dispatcher } from "../jobs/dispatcher.ts";
import { PERFORMERS } from "../jobs/performers.ts";
import { HUB } from "../live/hub.ts";
import { Spending } from "../models/spending.ts";
import { type Happening, notify } from "../observe.ts";
import { RuleError } from "../rules/rule-error.ts";
import type { Warm } from "../sessions/venue.ts";
import { TurnWaiters } from "../sessions/waiters.ts";
import type { Manifest } from "../store/manifest.ts";
import type { AgentRecord } from "../store/record.ts";
import { Store } from "../store/store.ts";
import { Alarm } from "./alarm.ts";
import { CacheShare } from "./cache-share.ts";
import type { Agent } from "./context.ts";
import { isRemoved, nextLook, removedType } from "./removed-type.ts";

/** A flow in memory has its code's variables and its last turn, and its journal both as text and as values. */
const warmWeight = ({ execution }: Warm): number => 16_384 + 4 * execution.journal.bytes;

/** Ties one agent's store, jobs and alarm together, so that they always change in the same commit. */
export class LiveAgent implements Agent {
  readonly host: Host;
  readonly catalog: Catalog;
  readonly address: Address;
  readonly type: AgentType;
  readonly waiters = new TurnWaiters();
  readonly warm: Agent["warm"] = new Map();
  readonly alarm: Alarm;
  readonly spending: Spending;
  readonly #dispatcher: Dispatcher;
  readonly #share = new CacheShare(this);
  /** Null where no agent ever was; undefined when it has to be opened again. */
  #store: Store | null | undefined;
  #callbacks: Array<() => void> | undefined;

  constructor(host: Host, catalog: Catalog, address: Address, store: Store | undefined) {
    this.host = host;
    this.catalog = catalog;
    this.address = address;
    this.type =
      address.type === HUB.name
        ? HUB
        : store && !catalog.types.has(address.type)
          ? removedType(address.type)
          : typeNamed(catalog, address.type);
    this.#store = store ?? null;
    const budget = this.type.definition.dailyBudget ?? catalog.options.dailyBudget;
    this.spending = new Spending(host.clock, budget, () => this.store.record);
    const cutOff = store?.jobs.hasTaken() ?? false;
    this.#dispatcher = new Dispatcher(this, PERFORMERS, cutOff);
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
    return this.alive && (this.store.record.paused || this.store.record.fleetPause.paused || isRemoved(this));
  }

  commit<T>(work: () => T): T {
    if (this.#callbacks) return work();
    const callbacks: Array<() => void> = [];
    this.#callbacks = callbacks;
    const { unsaved } = this.spending;
    let result: T;
    try {
      result = this.host.storage.transactionSync(() => {
        this.stored?.sessions.begin();
        if (unsaved) this.store.amend(unsaved);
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

  weighCaches(): void {
    let weight = this.#store?.weight ?? 0;
    for (const warm of this.warm.values()) weight += warmWeight(warm);
    this.#share.use(weight);
  }

  dropCaches(): void {
    this.#store?.dropCaches();
    this.warm.clear();
  }

  afterCommit(callback: () => void): void {
    this.#callbacks?.push(callback);
  }

  createStore(record: AgentRecord, manifest: Manifest): void {
    this.#store = Store.create(this.host.storage, record, manifest);
  }

  interrupt(inLane: (lane: string) => boolean): void {
    this.#dispatcher.interrupt(inLane);
  }

  quiet(lane: string): Promise<void> {
    return this.#dispatcher.quiet(lane);
  }

  get hasJobsDue(): boolean {
    return this.#dispatcher.hasDue();
  }

  /** When the last trace of a deleted agent, or of an unread feed, may go. */
  get wipeAt(): number {
    const { deletedAt, expiresAt } = this.stored?.record ?? {};
    if (expiresAt !== undefined) return expiresAt;
    return deletedAt === undefined || this.#dispatcher.nextDue() !== Infinity
      ? Infinity
      : deletedAt + this.type.history;
  }

  nextDue(): number {
    const { stored } = this;
    if (!stored) return Infinity;
    const jobs = this.#dispatcher.nextDue();
    if (!this.alive || this.type === HUB) return Math.min(jobs, this.wipeAt);
    if (isRemoved(this)) return Math.min(jobs, nextLook(this));
    if (this.paused) return jobs;
    return Math.min(jobs, stored.timers.earliest?.due ?? Infinity, stored.record.beat?.next ?? Infinity);
  }

  observe(happening: Happening): void {
    const { observe } = this.catalog.options;
    if (observe) notify(observe, { ...happening, at: this.host.clock.now(), agent: this.address });
  }

  report(during: string, error: unknown): void {
    const { code, detail } = failureOf(this.host.env, error);
    this.observe({ type: "error", during, code, ...(error instanceof RuleError && { rules: error.rules }) });
    this.host.log(`${quote(pathOf(this.address))}, during ${during}: ${detail}`);
  }
}
