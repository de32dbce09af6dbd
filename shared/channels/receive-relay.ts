import type { Agent } from "../agent/context.ts";
import { Cycle } from "../agent/cycle.ts";
import { sessionAt, userAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { dedupeKey } from "../envelope.ts";
import type { RequestOf, ResultOf } from "../protocol.ts";
import { noteLine } from "../questions/boards.ts";
import { dropApproval, queueApproval } from "../sessions/approvals.ts";
import { inputWork } from "../sessions/inputs.ts";
import { touchAt } from "../sessions/touch.ts";
import { admitRouted } from "./receive.ts";
import type { Relayed } from "./relay.ts";
import { routedBy } from "./relay.ts";

function apply(cycle: Cycle, relayed: Relayed): void {
  if (relayed.kind === "request") queueApproval(cycle, relayed.request);
  else if (relayed.kind === "withdraw") dropApproval(cycle, relayed.request);
  else if (relayed.kind === "decide") cycle.post(inputWork(cycle, relayed.session, relayed.input));
  else {
    const { to, line } = relayed;
    const session = touchAt(cycle.agent, to);
    const { seq } = cycle.emit("message.elsewhere", { session: session.name }, { user: userAt(to) });
    noteLine(cycle, session, line, { seq });
  }
}

/** It runs no rule, so a pause does not hold it up. A message that is held meanwhile then knows what it answers. */
export async function receiveRelay(agent: Agent, request: RequestOf<"relay">): Promise<ResultOf<"relay">> {
  const { signal } = request;
  const relayed = signal.data as Relayed;
  const routed = routedBy(relayed);
  const name = relayed.kind === "decide" ? relayed.session : sessionAt(routed?.contact as Contact);
  if (!routed?.create && !(agent.alive && agent.store.sessions.get(name))) return {};
  await admitRouted(agent, request, name, () => {
    const cycle = new Cycle(agent, signal);
    apply(cycle, relayed);
    cycle.close(dedupeKey(signal));
  });
  if (relayed.kind !== "said") return {};
  const offers = agent.stored?.sessions.get(name)?.state.shown?.offers;
  return { number: offers?.find(({ id }) => id === relayed.line.question)?.number };
}
