import { act } from "../actions/act.ts";
import { type AgentPath, addressAt, pathOf } from "../address.ts";
import { checkContact } from "../channels/open.ts";
import { COMMANDS } from "../characters/command-schemas.ts";
import { remember } from "../characters/commands.ts";
import { openSignal, partOf } from "../define/agent-type.ts";
import { routesOf, typeNamed } from "../define/catalog.ts";
import type { Fact, FactType } from "../define/fact.ts";
import type { Flow } from "../define/flow-parts.ts";
import type { Contact, Origin } from "../define/message.ts";
import type { Delay, SayOptions, Self, SendOptions } from "../define/self.ts";
import type { SignalType } from "../define/signal.ts";
import type { Skill } from "../define/skill.ts";
import type { Task } from "../define/task.ts";
import { type Audience, type Envelope, RUNTIME_EVENTS } from "../envelope.ts";
import { invalid, quote } from "../errors.ts";
import { lineOf } from "../flows/line.ts";
import { argsFor } from "../flows/start-run.ts";
import type { Delivery, Pending } from "../jobs/work.ts";
import { checkSize, frozenJson } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { describeOrigin } from "../people/origin.ts";
import { nameOwner, ownerIn, readPeople } from "../people/owner.ts";
import { sayLine } from "../people/say.ts";
import { steerSession } from "../people/steer.ts";
import type { WorkingMemory } from "../rules/working-memory.ts";
import { forcingInput } from "../skills/force.ts";
import { instantOf, LAST_INSTANT, millisecondsOf } from "../time/duration.ts";
import { checkName, isName, validate } from "../validate.ts";
import type { Cycle } from "./cycle.ts";
import { meetFactType } from "./deploy-facts.ts";
import { setBeatPaused } from "./heartbeat.ts";
import { tellDirectory } from "./outbox.ts";
import { keyedTimer } from "./timer-keys.ts";
import { AgentView, memoryOf } from "./view.ts";

/** A signal delayed by this much starts the count of hops again. */
const PAUSE = 1000;

/** A delay that is misspelt would otherwise send the signal at once. */
function checkDelay<T extends Delay>(options: T, ...others: string[]): T {
  const known = ["after", "at", "key", ...others];
  if (typeof options !== "object" || options === null) invalid('Give a delay as options: { after: "1h" }.');
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) invalid(`A signal has no option ${quote(unknown)}. Its options are ${known.join(", ")}.`);
  return options;
}

/** The `self` of one cycle's actions. */
export class ActingSelf extends AgentView implements Self {
  #open: Cycle | undefined;
  readonly #consume: () => void;

  constructor(cycle: Cycle, consume: () => void) {
    super(cycle.agent, cycle.moment);
    this.#open = cycle;
    this.#consume = consume;
  }

  /** Static, so that it is not among the methods that an action sees. */
  static expire(self: ActingSelf): void {
    self.#open = undefined;
  }

  get signal(): Self["signal"] {
    const { data, cause, origin, lane, ...envelope } = this.#cycle.signal;
    return envelope;
  }

  get origin(): Origin | null {
    return describeOrigin(this.#cycle.agent, this.#cycle.origin);
  }

  get owner(): string | null {
    return ownerIn(readPeople(this.#cycle.agent))?.user ?? null;
  }

  get late(): number {
    const { now, wall } = this.#cycle.moment;
    return wall - now;
  }

  insert<Data>(type: FactType<Data, unknown>, data: unknown): Fact<Data> {
    meetFactType(this.#cycle.agent, type, this.now);
    return this.#memory.insert(type, data).data as Fact<Data>;
  }

  update<Data>(fact: Fact<Data>, changes: object): Fact<Data> {
    return this.#memory.update(fact, changes).data as Fact<Data>;
  }

  retract(fact: Fact<unknown>): void {
    this.#memory.retract(fact);
  }

  consume(): void {
    if (this.#cycle) this.#consume();
  }

  say(text: string, { to, expires, ...extras }: SayOptions = {}): void {
    if (typeof text !== "string" || text.trim() === "") invalid("say() needs some text.");
    const line = lineOf(text, extras);
    const expiresAt = expires === undefined ? undefined : this.now + millisecondsOf(expires);
    sayLine(
      this.#cycle,
      expiresAt === undefined ? line : { ...line, expiresAt },
      to === "everyone" ? to : this.#checked(to),
    );
  }

  setOwner(person: string | Contact | null): void {
    if (person === undefined) invalid("setOwner() needs a user's name, a contact, or null.");
    if (nameOwner(this.#cycle.agent, person)) this.#cycle.acted = true;
  }

  emit(type: string, data: unknown = {}, { audience = "private" }: { audience?: Audience } = {}): void {
    if (RUNTIME_EVENTS.includes(type)) invalid(`Events of type ${quote(type)} are the runtime's. Rename it.`);
    if (audience !== "public" && audience !== "private" && !isName(audience?.user))
      invalid(`An event's audience must be "public", "private", or { user } with a user's name.`);
    this.#cycle.emit(checkName(type, "An event's type"), frozenJson(data, `Event ${quote(type)}`), audience);
  }

  act(name: string, target?: string): void {
    validate(COMMANDS.act, { name, target }, "act()");
    act(this.#cycle, name, target, "rule");
  }

  remember(text: string, options: { user?: string } = {}): void {
    const note = validate(COMMANDS.remember, { ...options, text }, "remember()");
    remember(this.#cycle, note.text, note.user);
  }

  send(to: AgentPath, type: SignalType, data: unknown, options: SendOptions = {}): void {
    const { create = true, ...delay } = checkDelay(options, "create");
    this.#post(this.#delivery(to, type, data, create), delay);
  }

  publish(type: SignalType, data: unknown, delay: Delay = {}): void {
    routesOf(this.#cycle.agent.catalog, type.name);
    const signal = this.#envelope(type, data);
    checkSize(JSON.stringify(signal.data), `Routed signal ${quote(type.name)}`, LIMITS.queuedSignal);
    this.#post({ kind: "publish", id: signal.id, signal }, checkDelay(delay));
  }

  reply(type: SignalType, data: unknown): void {
    const { from, origin } = this.#cycle.signal;
    if (from.kind !== "agent")
      invalid("reply() needs a signal that an agent sent. Check self.signal.from first.");
    const delivery = this.#delivery(from.agent, type, data, false);
    if (origin?.agent === from.agent) delivery.signal.origin = origin;
    this.#post(delivery, {});
  }

  schedule(type: SignalType, data: unknown, delay: Delay = {}): void {
    openSignal(this.#cycle.agent.type, type.name);
    const signal = this.#envelope(type, data);
    const { at, after = at === undefined ? 0 : undefined, key } = checkDelay(delay);
    this.#post({ kind: "hear", id: signal.id, signal }, { after, at, key });
  }

  cancel(key: string): void {
    const cycle = this.#cycle;
    const { timers } = cycle.agent.store;
    if (!timers.get(keyedTimer(key))) return;
    timers.remove(keyedTimer(key));
    cycle.acted = true;
  }

  start(task: Task | Flow | Skill, input?: unknown, { to }: { to?: Contact } = {}): void {
    const { type } = this.#cycle.agent;
    if (task.kind === "skill") {
      steerSession(this.#cycle, forcingInput(type, task.name, input), this.#checked(to));
      return;
    }
    if (task.kind === "flow") {
      const args =
        input === undefined ? undefined : frozenJson(input, `The input of flow ${quote(task.name)}`);
      argsFor(partOf(type, "flow", type.flows, task.name), args);
      steerSession(this.#cycle, { kind: "apply", name: task.name, args }, this.#checked(to));
      return;
    }
    const signal = this.#envelope(partOf(type, "task", type.tasks, task.name), input);
    this.#cycle.post({ kind: "task", id: signal.id, task: task.name, signal });
  }

  cancelFlow({ to }: { to?: Contact } = {}): void {
    steerSession(this.#cycle, undefined, this.#checked(to));
  }

  correct(name: string, value: unknown, { to }: { to?: Contact } = {}): void {
    steerSession(
      this.#cycle,
      { kind: "correct", name, value: frozenJson(value, "A correction") },
      this.#checked(to),
    );
  }

  create(agent: AgentPath): void {
    this.#order("create", agent);
  }

  delete(agent: AgentPath = pathOf(this.address)): void {
    this.#order("delete", agent);
  }

  connect(name: string, value: string): void {
    this.#connection("connect", name, value);
  }

  disconnect(name: string, value: string): void {
    this.#connection("disconnect", name, value);
  }

  pauseHeartbeat(): void {
    setBeatPaused(this.#cycle, true);
  }

  resumeHeartbeat(): void {
    setBeatPaused(this.#cycle, false);
  }

  get #cycle(): Cycle {
    return this.#open ?? invalid("self was used after its cycle had ended. Move work that waits to a task.");
  }

  #checked(to: Contact | undefined): Contact | undefined {
    return to === undefined ? undefined : checkContact(this.#cycle.agent.catalog, to);
  }

  #delivery(to: AgentPath, type: SignalType, data: unknown, create: boolean): Delivery & { kind: "signal" } {
    openSignal(typeNamed(this.#cycle.agent.catalog, addressAt(this.address.space, to).type), type.name);
    const signal = this.#envelope(type, data);
    return { kind: "signal", id: signal.id, to, signal, create };
  }

  get #memory(): WorkingMemory {
    return memoryOf(this.#cycle.agent);
  }

  /** The data is checked here, where the mistake is, and travels unparsed for the receiver's schema. */
  #envelope({ kind, name, schema }: SignalType | Task, data: unknown): Envelope {
    const what = `The data of ${kind} ${quote(name)}`;
    const json = data === undefined ? undefined : frozenJson(data, what);
    validate(schema, json, what);
    return this.#cycle.envelope(name, json);
  }

  #post(pending: Extract<Pending, { signal: Envelope }>, { after, at, key }: Delay): void {
    if (after !== undefined && at !== undefined) invalid("A signal takes after or at, not both.");
    if (after === undefined && at === undefined) {
      if (key !== undefined) invalid("Only a delayed signal can have a key. Add after or at.");
      this.#cycle.post(pending);
      return;
    }
    const due = Math.max(this.now, after === undefined ? instantOf(at) : this.now + millisecondsOf(after));
    if (due >= LAST_INSTANT)
      invalid("A signal cannot be delayed past the year 2188. Times are in milliseconds.");
    if (due - this.now >= PAUSE) pending.signal.hops = 0;
    this.#cycle.post(pending, due, key === undefined ? undefined : checkName(key, "A signal's key"));
  }

  #order(kind: "create" | "delete", to: AgentPath): void {
    typeNamed(this.#cycle.agent.catalog, addressAt(this.address.space, to).type);
    const signal = this.#cycle.envelope(`$${kind}`, {});
    this.#cycle.post({ kind, id: signal.id, to, signal });
  }

  #connection(change: "connect" | "disconnect", name: string, value: string): void {
    const connection = {
      name: checkName(name, "A connection's name"),
      value: checkName(value, "A connection's value"),
    };
    tellDirectory(this.#cycle.agent, { change, ...connection });
    this.#cycle.acted = true;
  }
}
