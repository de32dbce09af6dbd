import { beginTurn, queueTurn } from "../chat/sessions/turn.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { Performer } from "../core/agent/job.ts";
import { addDeadLetter } from "../core/agent/outbox.ts";
import { replanBeat } from "../core/cycles/heartbeat.ts";
import { currentMoment } from "../core/facts/view.ts";
import { MAX_CUT_OFFS } from "../runs/steps.ts";
import { act } from "./act.ts";
import { SELF_CHAT_INPUT, selfChatMessage } from "./command-schemas.ts";
import { chooseAction, policyOf } from "./learning.ts";
import {
  amendWill,
  freeWillOf,
  hasReasonToDecide,
  readDailySpend,
  readWill,
  startCooldown,
} from "./will-state.ts";
import type { WillWork } from "./work.ts";
import { WILL_LANE } from "./work.ts";

/**
 * Has the policy pick an action, or queues a self chat for the model. It returns false if there was nothing
 * to decide.
 */
function decide(agent: Agent, { origin }: WillWork): boolean {
  const freeWill = freeWillOf(agent);
  const { decided, thought } = readWill(agent);
  const now = agent.host.clock.now();
  if (decided || thought) amendWill(agent, { decided: false, thought: undefined });
  if (!freeWill || decided || !(thought || hasReasonToDecide(agent, freeWill, now))) return false;
  const policy = thought ? undefined : policyOf(agent);
  const { day, spent } = readDailySpend(agent, now);
  if (!policy && spent >= freeWill.dailyBudget) return false;
  const signal = policy
    ? origin
    : { ...origin, data: selfChatMessage({ text: thought, addOn: freeWill.addOn }) };
  agent.cycle(signal, (cycle) => {
    const name = policy && chooseAction(agent, policy);
    if (name !== undefined) act(cycle, name, null, "policy");
    if (!policy) queueTurn(cycle, beginTurn(cycle, cycle.seq), SELF_CHAT_INPUT);
    startCooldown(agent, cycle.moment, policy ? {} : { day, spent: spent + 1 });
    replanBeat(agent, cycle.moment);
    cycle.details.step = "free will";
  });
  return true;
}

/** Makes the decision that ends a beat of free will, once its handlers have answered. */
export const willPerformer: Performer<WillWork> = {
  laneOf: () => WILL_LANE,
  subjectOf: () => "free will",
  isRun: true,
  retryFor: 0,
  maxCutOffs: MAX_CUT_OFFS,
  async perform({ agent, work, finish }) {
    finish(() => decide(agent, work) || replanBeat(agent));
  },
  giveUp(agent, work, failure) {
    // The id is always the same, so that a policy which keeps failing leaves only one dead letter.
    addDeadLetter(agent, { ...work, id: `${agent.store.record.stem}-will` }, failure);
    startCooldown(agent, currentMoment(agent), { decided: false, thought: undefined });
    replanBeat(agent);
  },
};
