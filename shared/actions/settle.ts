import type { Agent } from "../agent/context.ts";
import type { Cycle } from "../agent/cycle.ts";
import { ActionEnded, type Command, type HandlerOutcome, Sensed } from "../characters/command-schemas.ts";
import { withdrawStep } from "../characters/learning.ts";
import { amendWill, perceive, rest } from "../characters/will-state.ts";
import { NOBODY_CONTACT } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import type { SignalType } from "../define/signal.ts";
import type { CallWork } from "../jobs/work.ts";
import { sayLine } from "../people/say.ts";
import type { JobPlace } from "../store/jobs.ts";
import { act } from "./act.ts";
import { countMiss, forgiveMisses } from "./bindings.ts";
import type { Decision, HandlerCall } from "./handler.ts";

const SHELF = "calls";

/** A call that a remote handler has been told of, and its job. */
export interface OpenCall extends JobPlace {
  call: HandlerCall;
  /** Where the person is who caused the call. Rules that hear of its end speak to them. */
  origin?: Contact | undefined;
}

export type Answer = Pick<HandlerOutcome, "status" | "reason"> &
  Pick<Command<"acknowledge">, "senses" | "decision">;

export const openCall = ({ store }: Agent, id: string): OpenCall | undefined => store.shelves.get(SHELF, id);

export const openCalls = ({ store }: Agent): HandlerCall[] =>
  store.shelves.last<OpenCall>(SHELF, -1).map(({ value }) => value.call);

export function offerCall(cycle: Cycle, { lane, position }: JobPlace, call: HandlerCall): void {
  cycle.agent.store.shelves.put(SHELF, call.id, {
    lane,
    position,
    call,
    origin: cycle.origin,
  } satisfies OpenCall);
  cycle.emit("handler.call", call, "private");
}

function tellRules<Data>(cycle: Cycle, type: SignalType<Data, unknown>, data: Data): void {
  if (!cycle.agent.type.program.listeners.has(type)) return;
  const signal = cycle.envelope(type.name, data);
  cycle.post({ kind: "hear", id: signal.id, signal });
}

function follow(cycle: Cycle, { action, target, say, thought }: Decision): void {
  if (say !== undefined) sayLine(cycle, { text: say }, NOBODY_CONTACT);
  if (action !== undefined) act(cycle, action, target, "handler");
  if (say !== undefined || action !== undefined) rest(cycle, { decided: true });
  else if (thought !== undefined) amendWill(cycle.agent, { thought });
}

/** Ends a call, in the transaction that removes its job. */
export function settle(
  cycle: Cycle,
  { id, handler, on, action }: Pick<CallWork, "id" | "handler" | "on" | "action">,
  { status, reason, senses, decision }: Answer,
): void {
  const { agent } = cycle;
  if (openCall(agent, id)) agent.store.shelves.put(SHELF, id, undefined);
  const outcome: HandlerOutcome = { call: id, handler, status, reason, action };
  if (action || status !== "done") cycle.emit("handler.outcome", outcome, "private");
  if (action) tellRules(cycle, ActionEnded, { ...outcome, action });
  if (action && status !== "done") withdrawStep(agent, action.id);
  if (status === "timeout" && (on === "sense" || on === "freeWill")) countMiss(agent, handler);
  if (senses) {
    perceive(cycle, senses);
    tellRules(cycle, Sensed, senses);
  }
  if (decision && on === "freeWill" && status === "done") follow(cycle, decision);
}

/** An acknowledgement that comes twice, or after the timeout, ends nothing. It does show that the handlers are back. */
export function acknowledge(cycle: Cycle, { call: id, ...answer }: Command<"acknowledge">): void {
  const { agent } = cycle;
  forgiveMisses(agent);
  const open = openCall(agent, id);
  if (!open) return;
  agent.interrupt((lane) => lane === open.lane);
  agent.store.jobs.removeThrough(open, agent.host.clock.now());
  cycle.origin = open.origin;
  settle(cycle, open.call, answer);
}
