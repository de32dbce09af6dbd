// An erasure is driven by the person's hub, one step in each wake, so it survives crashes and outages. Nothing lists
// the agents that know a person, since keeping such a list would cost every signal a write to D1. So it visits all.

import type { Address, AgentPath } from "../base/address.ts";
import { addressAt } from "../base/address.ts";
import type { Page } from "../base/collections.ts";
import { chunksOf } from "../base/collections.ts";
import { failureOf } from "../base/env.ts";
import { quote, SystoleError } from "../base/errors.ts";
import { keyedHash } from "../base/pseudonyms.ts";
import type { Hub } from "../core/agent/agent.ts";
import type { Fleet } from "../core/agent/host.ts";
import type { RequestOf } from "../core/agent/protocol.ts";
import { LISTING_DELAY_MS } from "../core/store/directory.ts";
import type { Envelope } from "../define/envelope.ts";
import { dedupeKey } from "../define/envelope.ts";
import type { Erasure } from "./answers.ts";
import { ledgerOf } from "./ledger.ts";
import { inTime, pauseAfter, personHub, personKey, planDuty, readDue } from "./person-hub.ts";
import { endTokens } from "./tokens.ts";

/** The state of an erasure under way. It alone has the person's names, and goes when the erasure is complete. */
interface Progress {
  order: Envelope;
  /** The person's id, and then those that are linked to it. */
  names: string[];
  /** The rounds that have begun, and when the latest did. */
  round: number;
  since: number;
  stage: "open" | "sweep" | "close";
  /** The last agent of the directory that this round has reached. */
  after?: string | undefined;
  /** The agents to visit again. */
  pending: AgentPath[];
  /** Set if the person's data may have moved during this round. */
  wasActive?: boolean;
  failures: number;
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    /** With `only`, a complete erasure is taken up again for one agent that it has missed. */
    orderErasure(request: { signal: Envelope; user: string; only?: AgentPath }): Erasure;
    /** Waits up to `wait` milliseconds for the erasure to be complete. */
    readErasure(request: { wait: number }): Erasure | null;
  }
}

declare module "../core/agent/host.ts" {
  interface Fleet {
    /** Gives the user whom a name is linked to, or else the name, and then all the names that are linked to that user. */
    namesOf(space: string, user: string): Promise<string[]>;
    /** With `withDeleted`, it also gives the deleted agents that may still hold names. */
    listAgents(
      space: string,
      after: string | undefined,
      limit: number,
      withDeleted?: boolean,
    ): Promise<Page<AgentPath>>;
    /** Erases a person from D1's copies of the sessions and memories of the agents from `first` to `last`. */
    eraseArchived(space: string, user: string, first: AgentPath, last: AgentPath): Promise<void>;
    /** Erases from D1 an agent whose object has lost its storage, if its id or its connection is the person's. */
    eraseLost(address: Address, user: string): Promise<void>;
    /** Erases the rows of D1 that no agent keeps: profiles, links, connections and the queue's dead letters. */
    eraseFromSpace(space: string, user: string): Promise<void>;
  }
}

const [STATUS, PROGRESS, ORDERS] = ["erasure", "erasure progress", "erasure orders"];
const AGENTS_IN_STEP = 100;
const AT_ONCE = 25;
/** With this many agents to visit again, the sweep waits for them. */
const MAX_PENDING = 1000;
/** A person who goes on writing must not keep their erasure going for ever. */
const MAX_ROUNDS = 4;
const ORDERS_KEPT = 8;

const memoryOf = (): { isWarm?: true; waiters: Set<AbortController> } => ({ waiters: new Set() });

const readStatus = ({ stored }: Hub): Erasure | undefined => stored?.kv.slot(STATUS);
const readProgress = ({ stored }: Hub): Progress | undefined => stored?.kv.slot(PROGRESS);

export function orderErasure(hub: Hub, { signal, user, only }: RequestOf<"orderErasure">): Erasure {
  const now = hub.host.clock.now();
  const id = keyedHash(hub.host.env, dedupeKey(signal));
  const orders = hub.stored?.kv.slot<string[]>(ORDERS) ?? [];
  if (orders.includes(id)) return readStatus(hub) as Erasure;
  const [status, progress] = [readStatus(hub), readProgress(hub)];
  const order = {
    ...signal,
    id,
    data: {},
    from: { kind: "runtime" },
    origin: undefined,
    about: undefined,
    cause: undefined,
  } as const;
  const begun: Progress = progress ?? {
    order,
    names: [user],
    round: 0,
    since: now,
    stage: only ? "close" : "open",
    pending: [],
    failures: 0,
  };
  const earlier = (only || progress) && status;
  hub.commit((store) => {
    const { kv } = store;
    kv.setSlot(ORDERS, [...orders, id].slice(-ORDERS_KEPT));
    kv.setSlot(PROGRESS, only ? { ...begun, pending: [...begun.pending, only] } : begun);
    const orderedAt = only && status ? status.orderedAt : now;
    kv.setSlot(STATUS, {
      visits: 0,
      namesakes: [],
      waitingFor: null,
      ...earlier,
      complete: false,
      orderedAt,
      completedAt: null,
    } satisfies Erasure);
    if (!only) endTokens(store, now, now);
    // A round that has just begun must keep its pause before the first visit.
    if (!progress || progress.failures > 0) planDuty(store, now, "erasure", now);
  });
  return readStatus(hub) as Erasure;
}

export async function readErasure(hub: Hub, { wait }: RequestOf<"readErasure">): Promise<Erasure | null> {
  if (wait > 0 && readProgress(hub)) {
    const { waiters } = hub.parts.get(memoryOf);
    const waiter = new AbortController();
    waiters.add(waiter);
    await hub.host.clock.sleep(wait, waiter.signal).catch(() => {});
    waiters.delete(waiter);
  }
  return readStatus(hub) ?? null;
}

/** One step, which works on copies of the state. They are stored when it ends, whether or not it has failed. */
class Step {
  readonly progress: Progress;
  readonly status: Pick<Erasure, "visits" | "namesakes" | "waitingFor">;
  readonly #hub: Hub;
  readonly #space: string;
  readonly #fleet: Fleet;

  constructor(hub: Hub, progress: Progress, { visits, namesakes }: Erasure) {
    this.progress = structuredClone(progress);
    this.status = { visits, namesakes, waitingFor: null };
    this.#hub = hub;
    this.#space = hub.address.space;
    this.#fleet = hub.host.fleet;
  }

  /** Takes the step, and gives the pause before the next, or undefined if it was the last. */
  async take(): Promise<number | undefined> {
    const { progress } = this;
    if (progress.stage === "open") return this.#open();
    if (progress.stage === "sweep" && progress.pending.length < MAX_PENDING) return this.#sweep();
    await this.#visit(progress.pending.splice(0, AGENTS_IN_STEP));
    if (this.status.waitingFor !== null) return pauseAfter(++progress.failures);
    if (progress.pending.length > 0 || progress.stage === "sweep") return 0;
    if (readDue(this.#hub, "sockets") < Infinity)
      throw new SystoleError("unavailable", "An agent has not closed their sockets yet.");
    if (progress.wasActive && progress.round > 0 && progress.round < MAX_ROUNDS) return this.#open();
    // The links go with the first name, and are needed until the end.
    for (const user of progress.names.toReversed())
      await inTime(this.#hub, () => this.#fleet.eraseFromSpace(this.#space, user));
    return undefined;
  }

  /** Begins a round. From its pause on, a signal that was sent before is late enough to ask the ledger. */
  async #open(): Promise<number> {
    const [hub, progress] = [this.#hub, this.progress];
    const { env, clock } = hub.host;
    const linked = await inTime(hub, () => this.#fleet.namesOf(this.#space, progress.names[0] as string));
    const names = [...new Set([...linked, ...progress.names])];
    const keys = names.map((name) => personKey(env, name));
    const since = clock.now();
    await inTime(hub, (ended) =>
      this.#fleet.call(ledgerOf(this.#space), "noteErasure", { keys, through: since }, ended),
    );
    for (const key of keys)
      await inTime(hub, (ended) =>
        this.#fleet.call(personHub(this.#space, key), "endTokens", { through: since }, ended),
      );
    // The directory does not list an agent that is deleted or very new, but those with the person's id can be guessed.
    const pending = [...hub.catalog.types.keys()].flatMap((type) =>
      names.map((id): AgentPath => `${type}/${id}`),
    );
    Object.assign(progress, {
      names,
      since,
      pending,
      round: progress.round + 1,
      stage: "sweep",
      after: undefined,
      wasActive: false,
      failures: 0,
    });
    return LISTING_DELAY_MS;
  }

  async #sweep(): Promise<number> {
    const { progress } = this;
    const { items, next } = await inTime(this.#hub, () =>
      this.#fleet.listAgents(this.#space, progress.after, AGENTS_IN_STEP, true),
    );
    const [first, last] = [items[0], items.at(-1)];
    // The copies go first. An agent that reads one back meanwhile is then visited afterwards.
    if (first && last)
      for (const user of progress.names)
        await inTime(this.#hub, () => this.#fleet.eraseArchived(this.#space, user, first, last));
    progress.pending = progress.pending.filter((path) => !items.includes(path));
    await this.#visit(items, true);
    Object.assign(progress, {
      after: next ?? undefined,
      stage: next === null ? "close" : "sweep",
      failures: 0,
    });
    return 0;
  }

  async #visit(paths: readonly AgentPath[], areListed = false): Promise<void> {
    const { progress, status } = this;
    for (const some of chunksOf(paths, AT_ONCE))
      await Promise.all(
        some.map(async (path) => {
          const waitingFor = await this.#visitOne(addressAt(this.#space, path), areListed).catch((error) => {
            // The visit may have erased something before its answer was lost.
            progress.wasActive = true;
            return failureOf(this.#hub.host.env, error).detail;
          });
          status.visits++;
          if (waitingFor === undefined) return;
          progress.pending.push(path);
          status.waitingFor = `${quote(path)}: ${waitingFor}`;
        }),
      );
  }

  /** Erases each of the person's names from one agent, and gives what that has to wait for, if anything. */
  async #visitOne(address: Address, isListed: boolean): Promise<string | undefined> {
    const { progress, status } = this;
    const { order: signal, since } = progress;
    let waitingFor: string | undefined;
    for (const user of progress.names) {
      const result = await inTime(this.#hub, (ended) =>
        this.#fleet.call(address, "erasePerson", { signal, user, since }, ended),
      );
      if (result.found === "absent" && (isListed || address.id !== user))
        await inTime(this.#hub, () => this.#fleet.eraseLost(address, user));
      if (result.found === "namesake") status.namesakes = [...new Set([...status.namesakes, address.type])];
      progress.wasActive ||= result.wasActive;
      waitingFor ??= result.waitingFor;
    }
    return waitingFor;
  }
}

/** Takes the erasure's next step, if one is due. */
export async function continueErasure(hub: Hub): Promise<void> {
  const { clock, env } = hub.host;
  const before = readProgress(hub);
  if (!before || readDue(hub, "erasure") > clock.now()) return;
  const step = new Step(hub, before, readStatus(hub) as Erasure);
  const { progress } = step;
  const memory = hub.parts.get(memoryOf);
  // After a crash, it is not known what the visits of the lost step found.
  if (!memory.isWarm) progress.wasActive = true;
  memory.isWarm = true;
  let pause = await step.take().catch((error) => {
    step.status.waitingFor = failureOf(env, error).detail;
    return pauseAfter(++progress.failures);
  });
  const now = clock.now();
  // Orders may have come during the step. One from after the round began needs a round of its own.
  const status = readStatus(hub) as Erasure;
  const added = (readProgress(hub) as Progress).pending.slice(before.pending.length);
  progress.pending.push(...added);
  if (pause === undefined && status.orderedAt > progress.since)
    Object.assign(progress, { stage: "open", round: 0 });
  if (pause === undefined && (added.length > 0 || progress.stage === "open")) pause = 0;
  const complete = pause === undefined;
  hub.commit((store) => {
    store.kv.setSlot(PROGRESS, complete ? undefined : progress);
    store.kv.setSlot(STATUS, {
      ...status,
      ...step.status,
      complete,
      completedAt: complete ? now : null,
    } satisfies Erasure);
    planDuty(store, now, "erasure", pause === undefined ? undefined : now + pause);
  });
  if (complete) for (const waiter of memory.waiters) waiter.abort();
}
