import type { Agent } from "../agent/context.ts";
import { Cycle, runtimeEnvelope } from "../agent/cycle.ts";
import type { OutgoingMessage } from "../define/channel.ts";
import { Delivered, Undelivered } from "../define/signal.ts";
import type { Failure } from "../errors.ts";
import type { MessageWork } from "../jobs/work.ts";

/** Lets the rules hear, after this cycle, what became of a message. */
export function postOutcome(
  cycle: Cycle,
  message: Pick<OutgoingMessage, "id" | "to" | "text" | "data">,
  error?: Failure,
): void {
  const type = error ? Undelivered : Delivered;
  if (!cycle.agent.type.program.listeners.has(type)) return;
  const signal = cycle.envelope(type.name, {
    id: message.id,
    to: message.to,
    text: message.text,
    data: message.data,
    error,
  });
  cycle.post({ kind: "hear", id: signal.id, signal });
}

/** The cycle in which a delivery ends. It goes on counting hops, so a rule that answers each failure cannot loop. */
export function outcomeCycle(agent: Agent, { origin }: MessageWork): Cycle {
  const { event, ...sender } = origin;
  return new Cycle(agent, { ...runtimeEnvelope(agent, "$sent", agent.host.clock.now()), ...sender });
}
