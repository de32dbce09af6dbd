import { pathOf } from "../address.ts";
import { meet } from "../characters/acquaintance.ts";
import type { Contact } from "../define/message.ts";
import type { AgentEvent, Audience, Cause, Envelope } from "../envelope.ts";
import type { Pending } from "../jobs/work.ts";
import { storedJson } from "../json.ts";
import { announce } from "../live/announce.ts";
import { noteTurn } from "../memory/windows.ts";
import { readOrigin, signalOrigin } from "../people/origin.ts";
import type { OpenTurn } from "../people/say.ts";
import type { Moment } from "../rules/conditions.ts";
import type { SessionInput, Turn } from "../sessions/state.ts";
import type { Agent } from "./context.ts";
import { historyStart } from "./history.ts";
import { keepLastDeliveries } from "./last-deliveries.ts";
import { enqueue, stopsAtHopLimit } from "./outbox.ts";
import { keyedTimer, pendingTimer } from "./timer-keys.ts";
import { encodeTrace, type Trace } from "./trace.ts";

/** Orders timers by cycle, then by their place within it. */
const RANKS_PER_CYCLE = 2 ** 16;

/**
 * One entry in the log while it is being made, inside a transaction. Everything that an agent
 * puts out or plans goes through one, which is why all of it can be traced.
 */
export class Cycle {
  readonly agent: Agent;
  readonly signal: Envelope;
  readonly moment: Moment;
  readonly seq: number;
  readonly events: AgentEvent[] = [];
  /** Whether it has done anything besides changing facts. */
  acted = false;
  /** The firing under way. */
  firing: () => number = () => 0;
  /** The name of the rule that is firing. */
  rule: () => string = () => this.signal.type;
  /** Where the person is who caused it. Its words go there by default, and what it sends takes this along. */
  origin: Contact | undefined;
  /** Set while rules hear a chat message. They may put another input in its place. */
  incoming: { session: string; input?: SessionInput } | undefined;
  /** By session, the turns that it has added to. They are saved with it. */
  readonly turns = new Map<string, OpenTurn>();
  #ids = 0;
  #timers = 0;

  constructor(agent: Agent, signal: Envelope, now?: number) {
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

  newId(): string {
    this.acted = true;
    return `${this.agent.store.record.stem}-${this.seq}-${++this.#ids}`;
  }

  /** The envelope of a signal that this cycle causes. */
  envelope(type: string, data: unknown): Envelope {
    const agent = pathOf(this.agent.address);
    const { trace, hops } = this.signal;
    const cause = { agent, incarnation: this.agent.store.record.incarnation, ...this.cause };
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
    };
  }

  emit(type: string, data: unknown, audience: Audience): AgentEvent {
    const event = this.agent.store.log.addEvent({ at: this.moment.wall, type, data, audience }, this.cause);
    this.events.push(event);
    this.acted = true;
    this.#postToWebhooks(event);
    return event;
  }

  /** What the cycle says in this turn's session joins the turn, which is saved with the cycle. */
  takeTurn(turn: Turn, contact: Contact): void {
    this.turns.set(turn.session, { turn, contact });
    this.origin = contact;
  }

  /** Has work done after the commit, or once `due` has come. */
  post(pending: Pending, due?: number, key?: string): void {
    const { agent } = this;
    this.acted = true;
    if (stopsAtHopLimit(agent, pending)) return;
    if (
      due === undefined &&
      pending.kind !== "hear" &&
      pending.kind !== "refire" &&
      pending.kind !== "owner"
    ) {
      enqueue(agent, pending);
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

  /** Writes the log entry. `key` is what a repeat of the signal will be recognised by. */
  close(key: string | null, details: Omit<Trace, "signal" | "events"> = {}): Trace {
    const { store } = this.agent;
    for (const { turn } of this.turns.values()) {
      store.turns.save(turn);
      meet(this.agent, turn.user);
      noteTurn(this.agent, turn);
    }
    // The signal may carry another agent's origin, whose person is no concern of this one.
    const signal = { ...this.signal, origin: signalOrigin(this.agent, this.origin) };
    const trace: Trace = { signal, events: this.events.length || undefined, ...details };
    const { wall } = this.moment;
    const expired = store.log.append(wall, key, encodeTrace(trace), historyStart(this.agent, wall));
    keepLastDeliveries(this.agent, expired);
    if (this.events.length > 0) announce(this);
    return trace;
  }

  #postToWebhooks({ type, at, data, seq }: AgentEvent): void {
    const { address, catalog } = this.agent;
    for (const { name, events, agents } of catalog.webhooks.outbound.values()) {
      if (!events.includes(type) || (agents && !agents.includes(address.type))) continue;
      const timestamp = new Date(at).toISOString();
      const payload = { type, timestamp, data, space: address.space, agent: pathOf(address), seq };
      this.post({ kind: "webhook", id: this.newId(), webhook: name, payload });
    }
  }
}

/** The envelope of something that the runtime raises by itself. */
export function runtimeEnvelope(agent: Agent, type: string, at: number, data: unknown = {}): Envelope {
  const { record, log } = agent.store;
  const id = `${record.stem}-${log.head.seq + 1}`;
  return { id, type, data, at, from: { kind: "runtime" }, trace: id, hops: 0 };
}
