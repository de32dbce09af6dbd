import { checkContact } from "../chat/people/places.ts";
import { isRoutedHere, relayEnvelope } from "../chat/people/relay.ts";
import type { OutgoingLine } from "../chat/state/extension.ts";
import { heardIn, isGroup } from "../chat/state/message.ts";
import { asSaid } from "../chat/state/shown.ts";
import type { Cycle } from "../core/agent/agent.ts";
import { signalOrigin } from "../core/agent/cycle.ts";
import { sessionAt } from "../define/names.ts";

/** Queues the delivery of a line that a cycle has said. */
export function postLine(
  cycle: Cycle,
  { id, seq, to, line, first, number, isAnsweredHere }: OutgoingLine,
): void {
  const { agent, signal, cause } = cycle;
  const notice =
    isAnsweredHere || isRoutedHere(agent, to) ? undefined : relayEnvelope(cycle, { kind: "said", to, line });
  checkContact(agent.catalog, to);
  const { scope, ...said } = asSaid(line);
  const heard = heardIn(signal);
  const answers =
    heard && sessionAt(heard.contact) === sessionAt(to) ? { ...heard.source, first } : undefined;
  const origin = {
    event: seq,
    trace: signal.trace,
    hops: signal.hops,
    cause,
    origin: signalOrigin(agent, cycle.origin),
  };
  const group = isGroup(agent.catalog, to) || undefined;
  cycle.post({ kind: "message", id, message: { id, to, ...said, answers }, origin, group, number, notice });
}
