import { pathOf } from "../../base/address.ts";
import { Parts } from "../../base/collections.ts";
import { quote } from "../../base/errors.ts";
import { fitsBytes, frozenJson, storedJson } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { personMark } from "../../base/pseudonyms.ts";
import { validate } from "../../base/validate.ts";
import type { Moment } from "../../define/conditions.ts";
import type {
  AgentEvent,
  Audience,
  Cause,
  Envelope,
  SignalOrigin,
  SpanReference,
} from "../../define/envelope.ts";
import type { Contact } from "../../define/message.ts";
import { NOBODY, userAt } from "../../define/names.ts";
import type { SignalType } from "../../define/signal.ts";
import { Erased } from "../../define/signal.ts";
import type { Task } from "../../define/task.ts";
import type { Agent, Cycle, CycleOptions } from "./agent.ts";
import { hooksOf } from "./extension.ts";
import { onPruned } from "./last-deliveries.ts";
import { enqueue, stopsAtHopLimit } from "./outbox.ts";
import { keyedTimer, pendingTimer } from "./timer-keys.ts";
import type { Trace } from "./trace.ts";
import type { Pending, Work } from "./work.ts";

/**
 * Timers that are due at the same instant run in order of rank: by the cycle that set them,
 * then by the order within it.
 */
const RANKS_PER_CYCLE = 2 ** 16;
/** Signal data with more characters than this is left out of the trace. */
const MAX_TRACED_DATA = 16_384;

/** A signal keeps the marks of this many people, those who came to it last. */
const MAX_MARKS = 8;

/** Implements `Agent.cycle`. It is the only place where a cycle is opened or closed. */
export function withCycle<T>(
  agent: Agent,
  signal: Envelope,
  work: (cycle: Cycle) => T,
  { key, now }: CycleOptions = {},
): T {
  const cycle = new OpenCycle(agent, signal, now);
  function run(): T {
    const result = work(cycle);
    if (!cycle.discarded) cycle.close(key ?? null);
    return result;
  }
  const { tracer } = agent.catalog;
  return tracer ? tracer.cycle(cycle, run) : run();
}

class OpenCycle implements Cycle {
  readonly agent: Agent;
  readonly signal: Envelope;
  readonly moment: Moment;
  readonly seq: number;
  readonly events: AgentEvent[] = [];
  readonly parts = new Parts(undefined);
  readonly details: Cycle["details"] = {};
  acted = false;
  discarded = false;
  firing: () => number = () => 0;
  rule: () => string = () => this.signal.type;
  matchedPeople: () => string[] = () => [];
  origin: Contact | undefined;
  span?: SpanReference;
  #ids = 0;
  #timers = 0;

  constructor(agent: Agent, signal: Envelope, now?: number) {
    // The log's clock never goes back, even if the host's clock does.
    const wall = Math.max(agent.host.clock.now(), agent.store.log.head.clock);
    this.agent = agent;
    this.signal = signal;
    this.moment = { now: now ?? wall, wall };
    this.seq = agent.store.log.head.seq + 1;
    this.origin = readOrigin(agent, signal);
  }

  get cause(): Cause {
    return { cycle: this.seq, firing: this.firing() };
  }

  about(except?: string): string[] {
    // What rules do about an erasure must outlast it.
    if (this.signal.type === Erased.name) return [];
    const { about: inherited = [] } = this.signal;
    const users = [...this.matchedPeople(), ...(this.origin ? [userAt(this.origin)] : [])];
    const marks = users.filter((user) => user !== except && user !== NOBODY).map(personMark);
    const own = except !== undefined && inherited.length > 0 ? personMark(except) : undefined;
    return [...new Set([...inherited.filter((mark) => mark !== own), ...marks])].slice(-MAX_MARKS);
  }

  newId(): string {
    this.acted = true;
    return `${this.agent.store.record.stem}-${this.seq}-${++this.#ids}`;
  }

  envelope(type: string, data: unknown): Envelope {
    const agent = pathOf(this.agent.address);
    const { trace, hops } = this.signal;
    const cause = { agent, incarnation: this.agent.store.record.incarnation, ...this.cause };
    const about = this.about();
    return {
      id: this.newId(),
      type,
      data,
      at: this.moment.now,
      from: { kind: "agent", agent },
      trace,
      hops: hops + 1,
      cause,
      origin: signalOrigin(this.agent, this.origin),
      ...(about.length > 0 && { about }),
      ...(this.span && { span: this.span }),
    };
  }

  emit(type: string, data: unknown, audience: Audience): AgentEvent {
    const event = this.agent.store.log.addEvent({ at: this.moment.wall, type, data, audience }, this.cause);
    this.events.push(event);
    this.acted = true;
    this.#noteMatchedPeople(event);
    this.#postToWebhooks(event);
    return event;
  }

  post(work: Pending, due?: number, key?: string): void {
    const { agent, span } = this;
    const pending = span ? { ...work, span } : work;
    this.acted = true;
    if (stopsAtHopLimit(agent, pending)) return;
    if (due === undefined && !(pending.kind in agent.catalog.extensions.table("cycleWork"))) {
      enqueue(agent, pending as Work);
      return;
    }
    this.postAt(
      key === undefined ? pendingTimer(`${this.seq}-${this.#timers}`) : keyedTimer(key),
      pending,
      due ?? this.moment.wall,
    );
  }

  postAt(timerKey: string, pending: Pending, due: number): void {
    const timer = { key: timerKey, due, rank: this.seq * RANKS_PER_CYCLE + this.#timers++ };
    this.agent.store.timers.set(timer, storedJson(pending, "A delayed signal"));
  }

  close(key: string | null): void {
    const { agent, events } = this;
    for (const onClose of hooksOf(agent, "onClose")) onClose(this);
    // The signal may carry the origin that another agent gave it. That names a person whom this agent must not store.
    const signal = { ...this.signal, origin: signalOrigin(agent, this.origin) };
    const trace: Trace = { signal, events: events.length || undefined, ...this.details };
    const { wall } = this.moment;
    const expired = agent.store.log.append(wall, key, encodeTrace(trace), historyStart(agent, wall));
    if (expired.length > 0) onPruned(agent.store, expired);
    if (events.length > 0) agent.afterCommit(() => agent.host.broadcast(events));
  }

  /** The signal shows who caused the whole cycle. Whose facts led to one event is known only while its rule fires. */
  #noteMatchedPeople({ seq, audience }: AgentEvent): void {
    if (this.signal.type === Erased.name) return;
    for (const user of new Set(this.matchedPeople())) {
      if (user === Object(audience).user) continue;
      const [{ about }, mark] = [this.details, personMark(user)];
      this.details.about ??= {};
      this.details.about[mark] = [...(about?.[mark] ?? []), seq];
    }
  }

  #postToWebhooks({ type, at, data, seq, audience }: AgentEvent): void {
    const { address, catalog } = this.agent;
    for (const { name, events, agents } of catalog.webhooks.outbound.values()) {
      if (!events.includes(type) || (agents && !agents.includes(address.type))) continue;
      const timestamp = new Date(at).toISOString();
      const payload = { type, timestamp, data, space: address.space, agent: pathOf(address), seq };
      const about = [...this.about(), ...(typeof audience === "object" ? [personMark(audience.user)] : [])];
      this.post({ kind: "webhook", id: this.newId(), webhook: name, payload, about });
    }
  }
}

/**
 * Gives the contact of the person who sent a signal, or whose message led to it. An origin that another agent
 * recorded is ignored, since its contact belongs to that agent.
 */
export function readOrigin(agent: Agent, signal: Envelope): Contact | undefined {
  for (const originOf of hooksOf(agent, "originOf")) {
    const contact = originOf(agent, signal);
    if (contact) return contact;
  }
  return signal.origin?.agent === pathOf(agent.address) ? signal.origin.contact : undefined;
}

/** Makes the envelope of a signal or a task that a rule gives data for. */
export function checkedEnvelope(
  cycle: Cycle,
  { kind, name, schema }: SignalType | Task,
  data: unknown,
): Envelope {
  // The data is checked here, so that the error points at the sender. It is sent unparsed, for the receiver to parse.
  const what = `The data of ${kind} ${quote(name)}`;
  const json = data === undefined ? undefined : frozenJson(data, what);
  validate(schema, json, what);
  return cycle.envelope(name, json);
}

/** Wraps a contact for an envelope, together with the agent that it belongs to. */
export const signalOrigin = ({ address }: Agent, contact: Contact | undefined): SignalOrigin | undefined =>
  contact && { agent: pathOf(address), user: userAt(contact), contact };

/** Makes the envelope of a signal that the runtime raises by itself, such as a timer's. */
export function runtimeEnvelope(agent: Agent, type: string, at: number, data: unknown = {}): Envelope {
  const { record, log } = agent.store;
  const id = `${record.stem}-${log.head.seq + 1}`;
  return { id, type, data, at, from: { kind: "runtime" }, trace: id, hops: 0 };
}

/**
 * Gives the time before which ids, events and kept signals have expired. Time spent in a pause does not count towards
 * the agent's history, since nothing was applied during it.
 */
export function historyStart({ store, type, paused }: Agent, now: number): number {
  if (paused) return 0;
  let start = now - type.history;
  for (const { from, to = now } of store.record.pauses?.toReversed() ?? [])
    if (to > start) start -= to - from;
  return start;
}

/** Serialises a trace. One that is too large loses detail, so that it never fails its cycle. */
function encodeTrace(trace: Trace): string {
  const whole = JSON.stringify(trace);
  if (whole.length <= MAX_TRACED_DATA) return whole;
  const { signal, firings } = trace;
  const data = (JSON.stringify(signal.data)?.length ?? 0) > MAX_TRACED_DATA ? undefined : signal.data;
  const slim = { ...trace, signal: { ...signal, data } };
  const text = data === signal.data ? whole : JSON.stringify(slim);
  if (fitsBytes(text, LIMITS.storedValue)) return text;
  return JSON.stringify({ ...slim, firings: firings?.map((entry) => entry.slice(0, 1)) });
}
