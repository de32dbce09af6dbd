import { objectName } from "../../base/address.ts";
import { isTransient, quote, SystoleError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { Fleet } from "../../core/agent/host.ts";
import type { Attempt, Performer } from "../../core/agent/job.ts";
import { inTime } from "../../core/agent/job.ts";
import { inLane } from "../../core/agent/last-deliveries.ts";
import { addDeadLetter } from "../../core/agent/outbox.ts";
import type { Envelope } from "../../define/envelope.ts";
import { sessionAt, userAt } from "../../define/names.ts";
import type { Relayed } from "../people/relay.ts";
import { relayedIn, routedBy } from "../people/relay.ts";
import type { RelayWork } from "../state/work.ts";

/** The agent that a contact's answer would go to. Of several it is this one if possible, or else the first. */
async function agentAt(
  { host, address }: Agent,
  signal: Envelope,
): Promise<Awaited<ReturnType<Fleet["agentsAt"]>>[number] | undefined> {
  const routed = routedBy(signal.data as Relayed);
  const found = routed ? await host.fleet.agentsAt(routed.contact, routed.text, routed.create) : [];
  return found.find((other) => objectName(other.address) === objectName(address)) ?? found[0];
}

/** Tells the agent that will get the answer of a line that is about to be sent. It gives the number of its first choice. */
export function giveNotice(attempt: Attempt, signal: Envelope): Promise<number | undefined> {
  const { agent } = attempt;
  return inTime(attempt, async (ended) => {
    const found = await agentAt(agent, signal);
    if (!found || objectName(found.address) === objectName(agent.address)) return undefined;
    return (
      await agent.host.fleet.call(found.address, "relay", { signal, connection: found.connection }, ended)
    ).number;
  }).catch((error) => {
    if (isTransient(error)) throw error;
    // No answer can reach an agent by a route that fails, so there is nobody to tell.
    return undefined;
  });
}

const destinationOf = ({ to }: RelayWork): string => ("channel" in to ? sessionAt(to) : objectName(to));

export const relayPerformer: Performer<RelayWork> = {
  laneOf: (work) => `relay:${destinationOf(work)}`,
  subjectOf: destinationOf,
  personOf({ signal }) {
    const routed = routedBy(signal.data as Relayed);
    return routed && userAt(routed.contact);
  },
  retryFor: LIMITS.retrying,
  maxCutOffs: Infinity,
  async perform(attempt) {
    const { agent, work } = attempt;
    const { to } = work;
    const signal = inLane(work.signal, attempt.job);
    await inTime(attempt, async (ended) => {
      const found = "channel" in to ? await agentAt(agent, signal) : { address: to, connection: undefined };
      if (found)
        await agent.host.fleet.call(found.address, "relay", { signal, connection: found.connection }, ended);
      else if ("channel" in to && relayedIn(signal)?.kind === "request")
        throw new SystoleError(
          "no_route",
          `The approver ${quote(userAt(to))} was not asked, since the route of ${quote(to.channel)} leads them to no agent and their answer would be lost. Connect them to an agent, and retry this.`,
        );
    });
    attempt.finish();
  },
  giveUp(agent, work, failure) {
    if (agent.alive) addDeadLetter(agent, work, failure);
  },
};
