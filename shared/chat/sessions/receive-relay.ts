import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { RequestOf, ResultOf } from "../../core/agent/protocol.ts";
import type { Contact } from "../../define/message.ts";
import { sessionAt, userAt } from "../../define/names.ts";
import { noteLine } from "../people/boards.ts";
import { touchAt } from "../people/places.ts";
import type { Relayed } from "../people/relay.ts";
import { routedBy } from "../people/relay.ts";
import { sessionsIn } from "../state/tables.ts";
import { dropApproval, queueApproval } from "./approvals.ts";
import { inputWork } from "./inputs.ts";
import { admitRouted } from "./restore.ts";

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
  if (!routed?.create && !(agent.alive && sessionsIn(agent.store).get(name))) return {};
  await admitRouted(agent, request, name, (_ready, key) =>
    agent.cycle(signal, (cycle) => apply(cycle, relayed), { key }),
  );
  if (relayed.kind !== "said") return {};
  const offers = sessionsIn(agent.stored)?.get(name)?.state.shown?.offers;
  return { number: offers?.find(({ id }) => id === relayed.line.question)?.number };
}
