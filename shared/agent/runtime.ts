import { checkOwner } from "../access/ownership.ts";
import { type Address, unknownAgent } from "../address.ts";
import type { Catalog } from "../define/catalog.ts";
import { typeNamed } from "../define/catalog.ts";
import { failureOf } from "../env.ts";
import type { Envelope } from "../envelope.ts";
import { SystoleError, statusOf } from "../errors.ts";
import type { Host } from "../host.ts";
import { type Backlog, backlogOf } from "../live/backlog.ts";
import type { Call, Operation, Reply } from "../protocol.ts";
import { RuleError } from "../rules/rule-error.ts";
import { Store } from "../store/store.ts";
import { catchUp } from "./catch-up.ts";
import { LiveAgent } from "./live-agent.ts";
import { ANY_AGENT, type Handler, OPERATIONS } from "./operations.ts";
import { isRemoved, reportRemoved, WITHOUT_TYPE } from "./removed-type.ts";

/** The wait after a wake that failed, so that a lasting fault cannot spin the object. */
const AFTER_FAILED_WAKE = 10_000;
/** The wait of an agent that this code cannot open, such as one that a newer Systole has stored. */
const AFTER_FAILED_OPEN = 3_600_000;

/** What a host runs: calls and the alarm go in, and everything else follows from them. */
export class AgentRuntime {
  readonly #host: Host;
  readonly #catalog: Catalog;
  #agent: LiveAgent | undefined;

  constructor(host: Host, catalog: Catalog) {
    this.#host = host;
    this.#catalog = catalog;
  }

  async handle<K extends Operation>({ address, operation, request, user }: Call<K>): Promise<Reply<K>> {
    try {
      if (!Object.hasOwn(OPERATIONS, operation)) {
        throw new SystoleError(
          "unavailable",
          "This agent still runs older code. Try again in a few minutes.",
        );
      }
      const agent = this.#at(address);
      if (!WITHOUT_TYPE.includes(operation) && isRemoved(agent)) typeNamed(this.#catalog, address.type);
      if (!agent.alive && !(operation in ANY_AGENT)) throw unknownAgent(address);
      if (user !== undefined) await checkOwner(agent, user, request);
      const handler: Handler<K> = OPERATIONS[operation];
      return { result: await handler(agent, request) };
    } catch (error) {
      const failure = failureOf(this.#host.env, error);
      if (error instanceof RuleError || statusOf(failure.code) === 500) this.#agent?.report(operation, error);
      return { failure };
    } finally {
      // A read fills caches too, and commits nothing.
      this.#agent?.weighCaches();
    }
  }

  /** As `handle`. If the call opens a turn, `stored` is called as soon as that is committed. */
  handleInOrder(call: Call, stored: () => void): Promise<Reply> {
    const trace = (call.request as { signal?: Partial<Envelope> }).signal?.trace;
    if (trace === undefined) return this.handle(call);
    const { onWait } = this.#at(call.address).waiters;
    onWait.set(trace, stored);
    return this.handle(call).finally(() => onWait.delete(trace));
  }

  /** Synchronous, unlike a call, so that a socket can join the live feed just where this ends. */
  backlog(address: Address, after: number | undefined): Backlog {
    return backlogOf(this.#at(address), after);
  }

  /** Runs what is due, starts jobs, sets the next alarm and returns. It never waits for a job. */
  async alarm(): Promise<void> {
    const host = this.#host;
    const now = host.clock.now();
    const agent = this.#open(now);
    if (!agent) return;
    agent.observe({ type: "wake", late: Math.max(0, now - agent.nextDue()) });
    if (agent.wipeAt <= now) {
      this.#agent = undefined;
      return host.wipe();
    }

    // If storage itself is broken this throws, and the platform runs the alarm again.
    agent.alarm.wake(() => {
      let failed = false;
      for (const stage of [
        () => (isRemoved(agent) ? reportRemoved(agent) : catchUp(agent)),
        () => agent.hasJobsDue && agent.commit(() => {}),
      ]) {
        try {
          stage();
        } catch (error) {
          agent.report("a wake", error);
          failed = true;
        }
      }
      return failed ? now + AFTER_FAILED_WAKE : agent.nextDue();
    });
  }

  /** Makes the alarm go off as soon as it can. */
  requestAlarm(): void {
    this.#agent?.alarm.ensure(this.#host.clock.now());
  }

  /** Whether something is due that has not run. */
  get isBehind(): boolean {
    return (this.#agent?.nextDue() ?? Infinity) <= this.#host.clock.now();
  }

  #at(address: Address): LiveAgent {
    this.#agent ??= new LiveAgent(this.#host, this.#catalog, address, Store.open(this.#host.storage));
    return this.#agent;
  }

  #open(now: number): LiveAgent | undefined {
    const host = this.#host;
    try {
      const store = this.#agent ? undefined : Store.open(host.storage);
      if (store) this.#agent = new LiveAgent(host, this.#catalog, store.record.address, store);
    } catch (error) {
      if (!(error instanceof SystoleError)) throw error;
      host.log(`An agent woke and could not be opened: ${error.message}`);
      host.setAlarm(now + AFTER_FAILED_OPEN);
    }
    return this.#agent;
  }
}
