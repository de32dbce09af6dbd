// How a feature plugs into the core. The core names no feature: shared/app/extensions.ts lists them.

import type { z } from "zod";
import { entryOf } from "../../base/collections.ts";
import type { Data } from "../../base/json.ts";
import type { AgentDefinition } from "../../define/agent.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Flow, NamedSkill } from "../../define/flow-parts.ts";
import type { HeartbeatStrategy } from "../../define/heartbeat.ts";
import type { Attachment, Contact, Origin } from "../../define/message.ts";
import type { Rule } from "../../define/rule.ts";
import type { Self } from "../../define/self.ts";
import type { SignalType } from "../../define/signal.ts";
import type { Task } from "../../define/task.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { DirectoryChange, FleetPause } from "../store/directory.ts";
import type { Store } from "../store/store.ts";
import type { Agent, Cycle, Hub } from "./agent.ts";
import type { AgentStatus, Link } from "./answers.ts";
import type { Performer, WorkKind } from "./job.ts";
import type { PersonMatcher } from "./person.ts";
import type { Operation, RequestOf, ResultOf } from "./protocol.ts";
import type { Trace } from "./trace.ts";
import type { Tracer } from "./tracer.ts";
import type { CycleWork, DeferredChange, JobWork, Pending, PendingSignal, Work } from "./work.ts";

export type OperationHandler<K extends Operation, Target = Agent> = (
  target: Target,
  request: RequestOf<K>,
) => ResultOf<K> | Promise<ResultOf<K>>;

type OperationHandlers<Target = Agent> = { [K in Operation]?: OperationHandler<K, Target> };

/** Handles a built-in signal, such as a chat message, before the rules see it. */
export interface SignalHandler {
  /** Set if the signal has no type that rules could name, and is read with this instead. */
  readonly schema?: z.ZodType;
  /** Gives the envelope that the cycle runs with. */
  prepare?(agent: Agent, heard: PendingSignal): Envelope;
  /** Starts the cycle. It gives the type under which the rules hear the data, or undefined to keep it from them. */
  begin(cycle: Cycle, heard: PendingSignal, data: unknown): SignalType | undefined;
}

/** The members of a rule's `self` that features supply. */
export interface SelfMethods {
  owner(cycle: Cycle): string | null;
  origin(cycle: Cycle): Origin | null;
  say(cycle: Cycle, ...args: Parameters<Self["say"]>): void;
  setOwner(cycle: Cycle, ...args: Parameters<Self["setOwner"]>): void;
  startTask(cycle: Cycle, task: Task, input: unknown): void;
  startInSession(cycle: Cycle, part: Flow | NamedSkill, input: unknown, options?: { to?: Contact }): void;
  cancelFlow(cycle: Cycle, ...args: Parameters<Self["cancelFlow"]>): void;
  handOver(cycle: Cycle, ...args: Parameters<Self["handOver"]>): void;
  handBack(cycle: Cycle, ...args: Parameters<Self["handBack"]>): void;
  correct(cycle: Cycle, ...args: Parameters<Self["correct"]>): void;
  act(cycle: Cycle, ...args: Parameters<Self["act"]>): void;
  remember(cycle: Cycle, ...args: Parameters<Self["remember"]>): void;
  erasePerson(cycle: Cycle, user: string): void;
  saveFile(cycle: Cycle, ...args: Parameters<Self["saveFile"]>): Attachment;
}

/** Turns a `DeferredChange` into the row to write, when the directory's job runs. */
export interface ChangeWriter {
  /** Fetches what `prepare` needs. All loads of a batch finish before the first `prepare`. */
  load(agent: Agent, name: string): Promise<void>;
  /** `size` is in characters. `done` is called in the commit that follows a successful write. */
  prepare(
    agent: Agent,
    name: string,
    change: DeferredChange,
  ): { write: DirectoryChange | undefined; size: number; done(): void };
}

/** The entries that a feature adds to the core's lookup tables. A later feature's entry replaces an earlier one's. */
interface ExtensionTables {
  /** Operations on an agent that exists. */
  operations: OperationHandlers;
  /** Operations that run whether or not the agent exists, and may create it. */
  openOperations: OperationHandlers;
  /** Operations on a `Hub`, which is not an agent. */
  hubOperations: OperationHandlers<Hub>;
  /** By kind, the async work that the feature does as jobs. */
  jobs: { [K in keyof JobWork]?: Performer<JobWork[K]> };
  /** Work that is done in a cycle. The core does `hear` and `refire` itself, so those have no `run`. */
  cycleWork: {
    [K in keyof CycleWork]?: WorkKind<CycleWork[K]> & { run?(cycle: Cycle, work: CycleWork[K]): void };
  };
  /** By the signal's name. */
  signals: Record<string, SignalHandler>;
  self: Partial<SelfMethods>;
  /** By the `change` field of a `DeferredChange`. */
  deferredChanges: Record<string, ChangeWriter>;
}

/** What an erasure concerns. When a whole agent is deleted, the core empties all its tables itself. */
export type EraseScope =
  | { user: string; person: PersonMatcher }
  | {
      session: string /** Set if a loaded session takes its place. */;
      isReplaced?: boolean;
      /** Set if it is older than the agent's history, so that its events and traces expire anyway. */
      isExpired?: boolean;
    };

/** The moments at which features are called, in the order of the app's list. Higher layers add their own. */
export interface Hooks {
  /** Throws unless this user may make the request. */
  authorize(agent: Agent, user: string, request: object): Promise<void>;
  /** Runs before a new agent's first transaction, and is the only place where its creation may wait. */
  beforeCreate(agent: Agent): Promise<void>;
  /** Runs in that transaction, before any rule. `signal` is the one that called for the agent. */
  onCreate(agent: Agent, signal: Envelope): void;
  /** Runs in the transaction of each signal that is not a repeat. */
  onAccept(agent: Agent, signal: Envelope): void;
  /** Gives the contact of the person who sent this signal, if the feature knows it. */
  originOf(agent: Agent, signal: Envelope): Contact | undefined;
  /** Runs when the rules are done with a signal. `fired` says whether a rule on it has fired. */
  afterSignal(
    cycle: Cycle,
    heard: PendingSignal,
    outcome: { data: unknown; consumed: boolean; fired: boolean },
  ): void;
  /** Runs when an erasure or a deploy removes a fact that no rule can read, so that no cycle has it among its changes. */
  onFactDropped(agent: Agent, id: number): void;
  /** Runs just before a cycle is written to the log. */
  onClose(cycle: Cycle): void;
  /** Runs just before the agent is deleted, and gives the deliveries that end what other agents have open with it. */
  lastDeliveries(agent: Agent): Work[];
  /** Runs after the commit that has paused or deleted the agent. */
  onStop(agent: Agent, reason: "paused" | "deleted"): void;
  /** Runs when an operator, the registry or a deploy wakes the agent, even if it has no storage. */
  onWake(agent: Agent, pause: FleetPause): Promise<void>;
  /** Gives the heartbeat of an agent whose own rules and options ask for none. */
  heartbeat(agent: Agent): HeartbeatStrategy;
  /** Gives the feature's part of the explanation of a cycle. */
  explain(agent: Agent, trace: Trace): Partial<Link>;
  /** Fills in the feature's part of the agent's status. */
  onStatus(agent: Agent, status: AgentStatus): void;
  /** Gives the person whose agent this is as a whole, if the feature knows of one. */
  holder(agent: Agent): string | undefined;
  /** Says whether a signal that has been long on its way concerns a person who has been erased since. */
  isErased(agent: Agent, signal: Envelope): Promise<boolean>;
  /** Runs when the directory has taken a new agent's row so late that sweeps may have missed the agent. */
  onListedLate(agent: Agent, ended: AbortSignal): Promise<void>;
  /** Runs before a person is erased, and may wait. `whole` is set if the agent goes. */
  beforeErase(agent: Agent, person: PersonMatcher, whole: boolean, ended: AbortSignal): Promise<void>;
  /** Takes an erased person's id out of what stays, where that has to wait. It gives whether it has changed anything. */
  afterErase(agent: Agent, person: PersonMatcher, ended: AbortSignal): Promise<boolean>;
  /** Runs in a hub whose `dueAt` has come, and again after a crash. It must move that time on. */
  onHubDue(hub: Hub): Promise<void>;
  /**
   * Removes what the feature holds of a person or a session. It is called for every agent of a space, so it must
   * write nothing if it holds nothing. It alone is called in reverse
   * order, highest layer first.
   */
  erase(cycle: Cycle, scope: EraseScope): void;
  /**
   * Gives what the feature holds of a person, as named lists of JSON values, such as `{ notes: [...] }`. A long
   * list should be a generator that reads a page of rows at a time, since it is streamed between other requests.
   * `whole` is set if the agent is theirs, so that what belongs to nobody in particular is theirs too.
   */
  export(agent: Agent, user: string, whole: boolean): Record<string, Iterable<unknown>>;
}

/** What is known of an agent when its features are chosen. A session that is in no agent has no store. */
export interface ExtensionUser {
  readonly type: AgentType;
  readonly catalog: Catalog;
  readonly stored?: Store | undefined;
}

/** What a feature does to definitions. It is apart from its `Extension`, since it alone runs when a Worker starts. */
export interface DefinitionHooks {
  /** Gives rules that an agent type runs besides its own. Their actions may call `type` for the compiled type. */
  rulesFor?(definition: AgentDefinition, type: () => AgentType): readonly Rule[];
  /** Refuses a mistaken definition. */
  checkType?(type: AgentType): void;
}

/**
 * A feature: its operations, its kinds of work, and the hooks that it needs.
 *
 * @example
 * const visits: Extension = {
 *   onAccept: ({ store }) => store.kv.setSlot("visits", (store.kv.slot<number>("visits") ?? 0) + 1),
 * };
 */
export interface Extension extends Partial<ExtensionTables>, Partial<Hooks> {
  readonly tracer?: Tracer | undefined;
  /** Its hooks are called only if this holds, so that it costs nothing to an agent that does not use it. */
  isUsed?(user: ExtensionUser, signal?: Envelope): boolean;
}

/** An app's features, indexed once. */
export class Extensions {
  readonly #added: readonly Extension[];
  #all: readonly Extension[] | undefined;
  readonly #tables = new Map<keyof ExtensionTables, object>();
  readonly #withHook = new Map<keyof Hooks, Extension[]>();

  /** Takes the features of the app's plugins. */
  constructor(added: readonly Extension[]) {
    this.#added = added;
  }

  /** Puts the built-in features before those. The code that runs agents calls this, and only the first call counts. */
  setBuiltIn(builtIn: readonly Extension[]): void {
    this.#all ??= [...builtIn, ...this.#added];
  }

  get #list(): readonly Extension[] {
    if (!this.#all) throw new Error("The built-in features are not there yet. Call setBuiltIn first.");
    return this.#all;
  }

  /**
   * Merges one table of all features. Of two entries with the same name, the later feature's wins. The result has no
   * prototype, since callers choose the names that are looked up.
   */
  table<K extends keyof ExtensionTables>(name: K): ExtensionTables[K] {
    return entryOf(this.#tables, name, () =>
      Object.assign(Object.create(null), ...this.#list.map((extension) => extension[name])),
    ) as ExtensionTables[K];
  }

  withHook(name: keyof Hooks): readonly Extension[] {
    return entryOf(this.#withHook, name, () => this.#list.filter((extension) => extension[name]));
  }
}

declare module "../catalog/catalog.ts" {
  interface Catalog {
    readonly extensions: Extensions;
  }
}

/** Gives one hook of each feature that the agent uses, in the order of the app's list. */
export function hooksOf<K extends keyof Hooks>(
  user: ExtensionUser,
  name: K,
  signal?: Envelope,
): Array<Hooks[K]> {
  const hooks: Array<Hooks[K]> = [];
  for (const extension of user.catalog.extensions.withHook(name))
    if (extension.isUsed?.(user, signal) ?? true) hooks.push(extension[name] as Hooks[K]);
  return hooks;
}

/** Gives the performer of a job. There is none for work that is done in a cycle, or that a newer Systole has stored. */
export const performerOf = ({ catalog }: Agent, { kind }: Work | Pending): Performer | undefined =>
  catalog.extensions.table("jobs")[kind as keyof JobWork] as Performer | undefined;

const kindOf = (agent: Agent, work: Work | Pending): WorkKind<unknown> | undefined =>
  performerOf(agent, work) ?? agent.catalog.extensions.table("cycleWork")[work.kind as keyof CycleWork];

/** Gives the destination, task or session that listings show for a piece of work. */
export const subjectOf = (agent: Agent, work: Work | Pending): string =>
  kindOf(agent, work)?.subjectOf(work) ?? work.kind;

/** Whether a person caused a piece of work, or it is addressed to them or names them. Erasing them drops it. */
export function isWorkOf(agent: Agent, person: PersonMatcher, work: Work | Pending): boolean {
  const kind = kindOf(agent, work);
  if (kind?.personOf?.(work) === person.user) return true;
  const { signal, origin, about, to } = work as { signal?: Envelope; origin?: Partial<Envelope> } & Data;
  const causes = [signal, origin && { type: "", from: { kind: "runtime" }, ...origin }] as Array<
    Envelope | undefined
  >;
  return (
    causes.some((cause) => cause && person.isBehind(agent, cause, "sure")) ||
    (about as string[] | undefined)?.includes(person.mark) === true ||
    person.isNamedIn([to, kind?.contentOf?.(work)], "sure")
  );
}

/** Lets a feature remove what belongs to a piece of work that an erasure drops. */
export const onWorkDropped = (agent: Agent, work: Work | Pending): void =>
  kindOf(agent, work)?.onDrop?.(agent, work);

/** Gives the person whose agent this is as a whole: it is exported and erased with them. */
export function holderOf(agent: Agent): string | undefined {
  if (agent.type.definition.personal) return agent.address.id;
  return hooksOf(agent, "holder")
    .values()
    .map((holder) => holder(agent))
    .find((user) => user !== undefined);
}
