// Turns an agent's senses, actions and rewards into experiences for its policy.

import { z } from "zod";
import { invalid, quote, SystoleError } from "../base/errors.ts";
import { hashFraction } from "../base/hash.ts";
import { frozenJson, sameValue } from "../base/json.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent } from "../core/agent/agent.ts";
import { type Act, actionNamed } from "../define/action.ts";
import type { Policy } from "../define/policy.ts";
import type { Reward } from "./command-schemas.ts";
import { readSenses } from "./senses.ts";

const LEARNT_SLOT = "policy";
const OPEN_ACTION_SLOT = "step";

export const LearntSchema = z.object({
  policy: z.string(),
  inputs: z.int(),
  actions: z.array(z.string()),
  experiences: z.int(),
  weights: z.unknown(),
});

/** A policy's weights, and the inputs and actions that they were learnt for. */
export interface Learnt extends z.infer<typeof LearntSchema> {}

/** The latest action, which collects rewards until the next one. It has its own row, since it is small and changes more often. */
interface OpenAction {
  id: string;
  name: string;
  state: number[];
  /** Null until a reward comes. */
  reward: number | null;
}

export function policyOf(agent: Agent): Policy | undefined {
  const name = personaOf(agent).freeWill?.policy;
  if (!name) return undefined;
  const policy = agent.type.policies.get(name);
  if (policy) return policy;
  throw new SystoleError(
    "not_found",
    `The app no longer has the policy ${quote(name)}. Change the character's freeWill.`,
  );
}

/** A source of random numbers that repeats if the same cycle is run again. */
function randomFor({ store }: Agent, purpose: string): () => number {
  let count = 0;
  return () => hashFraction(`${count++} ${purpose} ${store.log.head.seq} ${store.record.stem}`);
}

export const readLearnt = ({ store }: Agent): Learnt | undefined => store.kv.slot<Learnt>(LEARNT_SLOT);

/**
 * Gives the stored weights if they fit this size of state and the present actions. Otherwise it gives new
 * ones, which are not stored yet.
 */
function learntFor(agent: Agent, policy: Policy, inputs: number): Learnt {
  const actions = personaOf(agent).actions.map(({ name }) => name);
  const stored = readLearnt(agent);
  if (stored?.policy === policy.name && stored.inputs === inputs && sameValue(stored.actions, actions))
    return stored;
  const weights = policy.start({ inputs, actions }, randomFor(agent, "start"));
  return { policy: policy.name, inputs, actions, experiences: 0, weights };
}

/** Has the policy learn from an action whose rewards are complete, and stores the new weights. */
function finishExperience(
  agent: Agent,
  policy: Policy,
  { name, state, reward }: OpenAction,
  next: number[] | null,
): void {
  const learnt = learntFor(agent, policy, state.length);
  const action = learnt.actions.indexOf(name);
  if (action < 0 || (next && next.length !== state.length)) return;
  const experience = { state, action, reward: reward ?? 0, next };
  const weights = policy.learn(structuredClone(learnt.weights), experience, randomFor(agent, "learn"));
  agent.store.kv.setSlot(LEARNT_SLOT, {
    ...learnt,
    experiences: learnt.experiences + 1,
    weights: frozenJson(weights, `The weights of policy ${quote(policy.name)}`),
  });
}

/**
 * The state for the policy. If the senses lack one that it expects, it is undefined, since an empty state
 * would reset the weights.
 */
function stateOf(agent: Agent): number[] | undefined {
  return readSenses(agent).state ?? (readLearnt(agent)?.inputs ? undefined : []);
}

/** The name of the action that the policy picks, if any. */
export function chooseAction(agent: Agent, policy: Policy): string | undefined {
  const state = stateOf(agent);
  if (!state || personaOf(agent).actions.length === 0) return undefined;
  const { weights, actions } = learntFor(agent, policy, state.length);
  const choice = policy.choose(weights, state, randomFor(agent, "choose"));
  if (choice === null) return undefined;
  const name = actions[choice];
  if (name !== undefined) return name;
  invalid(
    `Policy ${quote(policy.name)} chose ${choice}. Give a number from 0 to ${actions.length - 1}, or null.`,
  );
}

/**
 * Finishes the last action's experience and begins this one's. A policy learns from every action, whoever
 * chose it.
 */
export function beginExperience(agent: Agent, { id, name }: Act): void {
  const policy = agent.type.policies.get(personaOf(agent).freeWill?.policy ?? "");
  if (!policy) return;
  const { kv } = agent.store;
  const [last, state] = [kv.slot<OpenAction>(OPEN_ACTION_SLOT), stateOf(agent)];
  if (last && state) finishExperience(agent, policy, last, state);
  kv.setSlot(OPEN_ACTION_SLOT, state && ({ id, name, state, reward: null } satisfies OpenAction));
}

/**
 * Drops the experience of an action that failed, since it was not really taken. One that has had a reward is
 * kept.
 */
export function discardExperience({ store: { kv } }: Agent, actionId: string): void {
  const step = kv.slot<OpenAction>(OPEN_ACTION_SLOT);
  if (step?.id === actionId && step.reward === null) kv.setSlot(OPEN_ACTION_SLOT, undefined);
}

export function addReward(agent: Agent, { value, action, actionId, done }: Reward): void {
  const policy = policyOf(agent);
  if (!policy)
    throw new SystoleError("conflict", "This agent has no policy to reward. Name one in its freeWill.");
  const { kv } = agent.store;
  const taken =
    action === undefined ? undefined : actionNamed(personaOf(agent).actions, action, "action").name;
  const last = kv.slot<OpenAction>(OPEN_ACTION_SLOT);
  if (!last || (actionId !== undefined && actionId !== last.id)) {
    throw new SystoleError(
      "conflict",
      "That action is not open to rewards. Send a reward after its action and before the next, and before acknowledging a failure.",
    );
  }
  const step = { ...last, name: taken ?? last.name, reward: (last.reward ?? 0) + value };
  if (done) finishExperience(agent, policy, step, null);
  kv.setSlot(OPEN_ACTION_SLOT, done ? undefined : step);
}

export function clearLearning({ store: { kv } }: Agent): void {
  for (const slot of [LEARNT_SLOT, OPEN_ACTION_SLOT]) kv.setSlot(slot, undefined);
}
