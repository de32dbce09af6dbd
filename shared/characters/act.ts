import { errorFrom, type Failure, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { CurrentTurn } from "../chat/state/extension.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Cycle } from "../core/agent/agent.ts";
import { addDeadLetter } from "../core/agent/outbox.ts";
import type { Refusal } from "../define/action.ts";
import { type Act, actionNamed, type Choice, findAction } from "../define/action.ts";
import type { Speech } from "../define/handler.ts";
import { type Bound, readHandlers } from "./bindings.ts";
import { beginExperience } from "./learning.ts";
import type { CallWork } from "./work.ts";
import { callLane } from "./work.ts";

/** Makes the job that calls one handler. */
export function callOf(
  cycle: Cycle,
  { name, on, mode }: Bound,
  subject: Pick<CallWork, "action" | "speech"> = {},
): CallWork {
  const origin = cycle.envelope("$call", {});
  return { kind: "call", id: origin.id, handler: name, on, mode, ...subject, origin };
}

/** Gives the failure for a call whose handler already has a full queue. */
function overflowOf({ agent }: Cycle, call: CallWork): Failure | undefined {
  if (agent.store.jobs.readLength(callLane(call)) < LIMITS.waitingCalls) return undefined;
  const detail = `${LIMITS.waitingCalls} calls are already waiting for the handler ${quote(call.handler)}. Acknowledge them, or unbind it.`;
  return { code: "overloaded", detail, retryAfter: 5000 };
}

/**
 * Takes an action and queues it for its handlers. If one of their queues is full, it does nothing and gives
 * the failure.
 */
function tryAct(cycle: Cycle, choice: Choice, source: Act["source"]): Act | Failure {
  const act: Act = { id: cycle.newId(), ...choice, source };
  const calls = readHandlers(cycle.agent, "action")
    .filter(({ actions }) => actions?.includes(act.name) ?? true)
    .map((bound) => callOf(cycle, bound, { action: act }));
  const overflow = calls.map((call) => overflowOf(cycle, call)).find(Boolean);
  if (overflow) return overflow;
  cycle.emit("action", act, "public");
  for (const call of calls) cycle.post(call);
  beginExperience(cycle.agent, act);
  return act;
}

/** Takes an action by its name or a synonym. */
export function act(
  cycle: Cycle,
  word: string,
  target: string | null | undefined,
  source: Act["source"],
): void {
  const { name } = actionNamed(
    personaOf(cycle.agent).actions,
    word,
    source === "handler" ? "decision.action" : "name",
  );
  const result = tryAct(cycle, { name, target: target ?? null }, source);
  if ("code" in result) throw errorFrom(result);
}

/**
 * Takes the actions that the model chose, as far as it may. The others are recorded as refusals, and do not
 * fail the turn.
 */
export function actOnChoices(
  { persona }: CurrentTurn,
  choices: readonly Choice[],
  cycle: Cycle | undefined,
): Act[] {
  // A session that is only in memory has no handlers, so its actions are just listed in the answer.
  const take = (choice: Choice, position: number): Act | Failure =>
    cycle ? tryAct(cycle, choice, "model") : { id: String(position + 1), ...choice, source: "model" };
  const acts: Act[] = [];
  const refusals: Refusal[] = [];
  for (const choice of choices) {
    const allowed = findAction(persona.actions, choice.name);
    const result = allowed && acts.length < LIMITS.actionsInReply ? take(choice, acts.length) : undefined;
    if (result && !("code" in result)) acts.push(result);
    else if (refusals.length < LIMITS.actionsInReply)
      refusals.push({ ...choice, reason: result ? "queue_full" : allowed ? "too_many" : "not_allowed" });
  }
  for (const refusal of refusals) cycle?.emit("action.refused", refusal, "private");
  if (cycle && refusals.length > 0) cycle.details.refusedActions = refusals;
  return acts;
}

/**
 * Queues a line for each chat handler. If a queue is full the call becomes a dead letter, so that the line is
 * still said.
 */
export function tellChatHandlers(cycle: Cycle, speech: Speech): void {
  for (const bound of readHandlers(cycle.agent, "chat")) {
    const call = callOf(cycle, bound, { speech });
    const overflow = overflowOf(cycle, call);
    if (overflow) addDeadLetter(cycle.agent, call, overflow);
    else cycle.post(call);
  }
}
