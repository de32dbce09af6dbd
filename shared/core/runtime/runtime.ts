import { type Address, unknownAgent } from "../../base/address.ts";
import { failureOf } from "../../base/env.ts";
import { SystoleError, statusOf } from "../../base/errors.ts";
import { RuleError } from "../../rules/rule-error.ts";
import type { Hub } from "../agent/agent.ts";
import { hooksOf, type OperationHandler } from "../agent/extension.ts";
import type { Host } from "../agent/host.ts";
import type { Call, Operation, Reply, RequestOf, ResultOf } from "../agent/protocol.ts";
import { typeNamed } from "../catalog/agent-type.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { REMOVED_TYPE_OPERATIONS, reportRemoved } from "../deploy/removed-type.ts";
import { Store } from "../store/store.ts";
import { catchUp } from "./catch-up.ts";
import { HUB_TYPE, LiveHub } from "./hub.ts";
import { LiveAgent } from "./live-agent.ts";
import { RateLimiter } from "./rate-limit.ts";

/** The wait after a wake that failed, so that a lasting fault cannot spin the object. */
const AFTER_FAILED_WAKE_MS = 10_000;
/** The wait before another try at an agent that this code cannot open, such as one that a newer Systole has stored. */
const AFTER_FAILED_OPEN_MS = 3_600_000;

/**
 * The entry point of one object. Its host passes in each call and each alarm, and everything else follows from those.
 */
export class AgentRuntime {
  readonly #host: Host;
  readonly #catalog: Catalog;
  #agent: LiveAgent | undefined;
  #hub: LiveHub | undefined;
  readonly #rateLimiter = new RateLimiter();

  constructor(host: Host, catalog: Catalog) {
    this.#host = host;
    this.#catalog = catalog;
  }

  /** Finds the handler of an operation and runs it. It never throws, but returns a failure. */
  async handle<K extends Operation>({ address, operation, request, user }: Call<K>): Promise<Reply<K>> {
    try {
      // Any object can count requests, and needs neither an agent nor storage for it.
      if (operation === "spend") {
        const result = this.#rateLimiter.spend(request as RequestOf<"spend">, this.#host.clock.now());
        return { result: result as ResultOf<K> };
      }
      const { extensions } = this.#catalog;
      const onHub = extensions.table("hubOperations")[operation] as OperationHandler<K, Hub> | undefined;
      if (onHub && address.type === HUB_TYPE) return { result: await onHub(this.#hubAt(address), request) };
      const open = extensions.table("openOperations")[operation];
      const handler = (open ?? extensions.table("operations")[operation]) as OperationHandler<K> | undefined;
      if (!handler)
        throw new SystoleError(
          "unavailable",
          "This agent still runs older code. Try again in a few minutes.",
        );
      const agent = this.agentAt(address);
      // `typeNamed` throws the usual error for an unknown type.
      if (!REMOVED_TYPE_OPERATIONS.includes(operation) && agent.isRemoved)
        typeNamed(this.#catalog, address.type);
      if (!agent.alive && !open) throw unknownAgent(address);
      if (user !== undefined)
        for (const authorize of hooksOf(agent, "authorize")) await authorize(agent, user, request);
      return { result: await handler(agent, request) };
    } catch (error) {
      const failure = failureOf(this.#host.env, error);
      if (error instanceof RuleError || statusOf(failure.code) === 500) this.#agent?.report(operation, error);
      return { failure };
    } finally {
      // A commit measures the caches itself, but a read fills them too.
      this.#agent?.weighCaches();
    }
  }

  /** The agent that this object holds, or would hold once it is created. */
  agentAt(address: Address): LiveAgent {
    // A deleted agent stores only a hash of its id, which is what an alarm has opened it under.
    if (this.#agent && this.#agent.address.id !== address.id) this.#agent = undefined;
    this.#agent ??= new LiveAgent(this.#host, this.#catalog, address, Store.open(this.#host.storage));
    return this.#agent;
  }

  /** Runs what is due, starts jobs, sets the next alarm and returns. It never waits for a job. */
  async alarm(): Promise<void> {
    const host = this.#host;
    const now = host.clock.now();
    this.#open(now);
    if (this.#hub) return this.#wakeHub(this.#hub);
    const agent = this.#agent;
    if (!agent) return;
    agent.observe({ type: "wake", late: Math.max(0, now - agent.nextDue()) });
    if (agent.wipeAt <= now) {
      this.#agent = undefined;
      return host.wipe();
    }

    // If storage itself is broken this throws, and the platform runs the alarm again.
    agent.alarm.wake(() => {
      let failed = false;
      // The jobs are started even if the cycles fail. An empty commit starts those that are due, and lets a
      // deleted agent go on hashing its keys.
      for (const stage of [
        () => (agent.isRemoved ? reportRemoved(agent) : catchUp(agent)),
        () => (agent.hasJobsDue || !agent.alive) && agent.commit(() => {}),
      ]) {
        try {
          stage();
        } catch (error) {
          agent.report("a wake", error);
          failed = true;
        }
      }
      return failed ? now + AFTER_FAILED_WAKE_MS : agent.nextDue();
    });
  }

  /** Makes the alarm go off as soon as it can. */
  requestAlarm(): void {
    this.#agent?.alarm.ensure(this.#host.clock.now());
  }

  /** Whether something is due that has not run. */
  get isBehind(): boolean {
    return (this.#agent?.nextDue() ?? this.#hub?.nextDue() ?? Infinity) <= this.#host.clock.now();
  }

  #hubAt(address: Address): LiveHub {
    this.#hub ??= new LiveHub(this.#host, this.#catalog, address, Store.open(this.#host.storage));
    return this.#hub;
  }

  async #wakeHub(hub: LiveHub): Promise<void> {
    if (hub.expiresAt > this.#host.clock.now()) return hub.wake();
    this.#hub = undefined;
    await this.#host.wipe();
  }

  /** An alarm comes with no address, so a cold object learns from its storage what it holds. */
  #open(now: number): void {
    const host = this.#host;
    try {
      const store = this.#agent || this.#hub ? undefined : Store.open(host.storage);
      if (!store) return;
      const { address } = store.record;
      if (address.type === HUB_TYPE) this.#hub = new LiveHub(host, this.#catalog, address, store);
      else this.#agent = new LiveAgent(host, this.#catalog, address, store);
    } catch (error) {
      if (!(error instanceof SystoleError)) throw error;
      host.log(`An agent woke and could not be opened: ${error.message}`);
      host.setAlarm(now + AFTER_FAILED_OPEN_MS);
    }
  }
}
