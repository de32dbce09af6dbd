// Settles the approvals that an agent has open with other agents when it is deleted. Otherwise a flow there would wait
// for a request that is gone, or an approver would be left with a request that nothing waits for.

import { objectName } from "../../base/address.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { runtimeEnvelope } from "../../core/agent/cycle.ts";
import { addDeadLetter } from "../../core/agent/outbox.ts";
import { canonicalContact } from "../people/places.ts";
import type { Relayed } from "../people/relay.ts";
import { isRoutedHere, relayEnvelope, relayedIn } from "../people/relay.ts";
import { sessionsWithClue } from "../state/scans.ts";
import type { ApprovalRequest, Session } from "../state/state.ts";
import { sessionsIn } from "../state/tables.ts";
import type { RelayWork } from "../state/work.ts";

/** Only a session that has a request, or a flow that waits for one, has this in its state. */
const CLUE = '"approver":';

type LastRelay = [to: RelayWork["to"], relayed: Relayed];

function* readOpen(agent: Agent): Generator<LastRelay> {
  const sessions = sessionsIn(agent.store);
  for (const session of sessionsWithClue(agent.store, [CLUE, CLUE, CLUE])) {
    const { approvals, runs } = (sessions.get(session) as Session).state;
    for (const request of approvals)
      if (request.agent && objectName(request.agent) !== objectName(agent.address))
        yield [request.agent, { kind: "return", request }];
    for (const { id: run, waits } of runs)
      for (const { key, line, approver: given } of waits) {
        const approver = given && canonicalContact(agent.catalog, given);
        if (!approver || !line || isRoutedHere(agent, approver)) continue;
        // The route needs only the buttons, and the deleted agent must keep none of the words.
        const request = { session, run, key, approver, line: { text: "", buttons: line.buttons } };
        yield [approver, { kind: "withdraw", request }];
      }
  }
}

/** Gives the decisions and withdrawals that have yet to leave, which the deletion would drop with the other deliveries. */
function readUnsent({ store: { jobs } }: Agent): RelayWork[] {
  return jobs
    .lanes()
    .filter((lane) => lane.startsWith("relay:"))
    .flatMap((lane) => jobs.inLane(lane, -1))
    .map(({ payload }) => JSON.parse(payload) as RelayWork)
    .filter(({ signal }) => ["decide", "withdraw", "return"].includes(relayedIn(signal)?.kind ?? ""));
}

/** Gives the relays that an agent sends although it is being deleted. */
export function lastRelays(agent: Agent): RelayWork[] {
  const open = [...readOpen(agent)];
  if (open.length === 0) return readUnsent(agent);
  return agent.cycle(runtimeEnvelope(agent, "$delete", agent.host.clock.now()), (cycle) => [
    ...readUnsent(agent),
    ...open.map(([to, relayed]): RelayWork => {
      const signal = relayEnvelope(cycle, relayed);
      return { kind: "relay", id: signal.id, to, signal };
    }),
  ]);
}

/** Keeps a request that its approver's agent has given back as a dead letter, if its flow still waits for it. */
export function keepReturned(cycle: Cycle, { number: _, ...request }: ApprovalRequest): void {
  const run = sessionsIn(cycle.agent.store)
    .get(request.session)
    ?.state.runs.find(({ id }) => id === request.run);
  if (!run?.waits.some(({ key }) => key === request.key)) return;
  const signal = relayEnvelope(cycle, { kind: "request", request });
  const detail =
    "The approver's agent was deleted while this request waited there. Retry this to ask them again.";
  addDeadLetter(
    cycle.agent,
    { kind: "relay", id: signal.id, to: request.approver, signal },
    { code: "deleted", detail },
  );
}
