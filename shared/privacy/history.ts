// Erases a person from an agent's log and event feed. The rows stay, so that a redelivery is still recognised and the
// feed has no gap.

import { unusedStandIn } from "../base/pseudonyms.ts";
import { readLogged, sessionOfEvent, sessionOfSignal } from "../chat/people/logged.ts";
import type { Session } from "../chat/state/state.ts";
import { sessionsIn, turnsIn } from "../chat/state/tables.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";
import { hashedKey } from "../core/agent/last-deliveries.ts";
import type { PersonMatcher } from "../core/agent/person.ts";
import { decodeTrace } from "../core/agent/trace.ts";
import type { EventRow, LogRow } from "../core/store/log.ts";
import { eventOf } from "../core/store/log.ts";
import type { Envelope } from "../define/envelope.ts";
import { Message } from "../define/signal.ts";

/** Whether a dedupe key holds the person's id: as the sender, in the sender's path, or in the session's name. */
function namesInKey(person: PersonMatcher, key: string): boolean {
  const [sender, id, session] = JSON.parse(key) as [unknown, string, string | null];
  const user = Array.isArray(sender) && sender[0] === "user" ? sender[1] : undefined;
  if (person.isNamedIn([typeof sender === "string" && sender, { user }], "sure")) return true;
  return person.isMentionedIn(id, "key") || (typeof session === "string" && person.namesSession(session));
}

/** Keeps of a signal only what says that it came. */
function blankSignal({ type, at, from, trace, hops }: Envelope): Envelope {
  const isNamed = from.kind === "user" || from.kind === "agent";
  return { id: "erased", type, data: undefined, at, from: isNamed ? { kind: "runtime" } : from, trace, hops };
}

/** Whether a message or a line is another person's, in a session that is named after this one. */
function isGuests(person: PersonMatcher, data: unknown): boolean {
  const { session, user } = Object(data) as Record<string, unknown>;
  if (typeof session !== "string" || typeof user !== "string") return false;
  return person.namesSession(session) && session !== user && !session.startsWith(`${user}/`);
}

/** Blanks a row and its events if the cycle is the person's. Otherwise it removes only what is theirs in it. */
function eraseFromRow(agent: Agent, person: PersonMatcher, row: LogRow): void {
  const { store, host } = agent;
  let trace = row.trace === null ? undefined : decodeTrace(row.trace);
  const isTheirs = trace !== undefined && person.isBehind(agent, trace.signal, "likely");
  if (trace && isTheirs) {
    person.cycles.add(row.seq);
    if (trace.events) store.log.eraseEvents(row.lastEvent - trace.events + 1, row.lastEvent);
    const { events, rules, firings, step, held, failed } = trace;
    trace = { signal: blankSignal(trace.signal), events, rules, firings, step, held, failed };
  } else if (trace?.about?.[person.mark]) {
    for (const seq of trace.about[person.mark] ?? []) store.log.eraseEvents(seq);
    trace.about[person.mark] = undefined;
  }
  if (trace?.toolCalls && person.isHeldIn(trace.toolCalls))
    trace.toolCalls = person.replaceIn(trace.toolCalls, unusedStandIn(JSON.stringify(trace.toolCalls)));
  if (trace && isGuests(person, trace.signal.data)) trace.signal = blankSignal(trace.signal);
  const key =
    row.key !== null && (isTheirs || namesInKey(person, row.key)) ? hashedKey(host.env, row.key) : row.key;
  if (trace && key !== row.key) trace.signal.id = "erased";
  const text = trace ? JSON.stringify(trace) : null;
  if (key !== row.key && row.seq > (store.record.hashedKeys ?? 0))
    store.updateRecord({ hashedKeys: row.seq });
  if (key !== row.key || text !== row.trace) store.log.rewrite(row, { key, trace: text });
}

/** Whether an event is for the person or names them. What answers another person's message is that person's. */
function isEventAbout({ store }: Agent, person: PersonMatcher, row: EventRow): boolean {
  const { data, audience } = eventOf(row);
  if (Object(audience).user === person.user) return true;
  const isLine = row.type === "message";
  if (!isLine && person.isNamedIn(data, "likely")) return true;
  if (!person.isMentionedIn(row.data)) return false;
  const trace = isLine && store.log.at(row.cycle)?.trace;
  return !trace || decodeTrace(trace).signal.type !== Message.name;
}

/** Blanks the person's traces and events, and notes in `person.cycles` which cycles were theirs. */
export function eraseHistory(agent: Agent, person: PersonMatcher): void {
  const { log } = agent.store;
  for (const row of log.withClue(person.clues)) eraseFromRow(agent, person, row);
  for (const row of log.eventsWithClue(person.clues)) {
    const data = JSON.parse(row.data);
    if (isEventAbout(agent, person, row)) log.eraseEvents(row.seq);
    else if (isGuests(person, data)) log.rewriteEvent(row.seq, { ...data, session: data.user });
  }
}

/** Removes what was said in a deleted session from the events and the traces. What rules made of it stays. */
export function eraseSessionHistory(cycle: Cycle, name: string): void {
  const { store } = cycle.agent;
  const { log } = store;
  const session = sessionsIn(store).get(name) as Session;
  const { cycles, events } = readLogged(cycle, session, turnsIn(store).allIn(name));
  const clue = `"session":${JSON.stringify(name)}`;
  const clues = [clue, clue, clue];
  for (const row of cycles.values().flatMap((range) => log.withClue(clues, ...range))) {
    const trace = row.trace === null ? undefined : decodeTrace(row.trace);
    if (!trace || sessionOfSignal(trace.signal) !== name) continue;
    const signal = { ...trace.signal, data: undefined };
    const rest = { ...trace, signal, toolCalls: undefined, recalled: undefined, refusedActions: undefined };
    log.rewrite(row, { ...row, trace: JSON.stringify(rest) });
  }
  for (const row of events.values().flatMap((range) => log.eventsWithClue(clues, ...range)))
    if (sessionOfEvent(eventOf(row)) === name) log.eraseEvents(row.seq);
}
