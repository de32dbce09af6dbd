import { quote, SystoleError } from "../base/errors.ts";
import { sameValue } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent } from "../core/agent/agent.ts";
import { actionNamed } from "../define/action.ts";
import type { Binding, Handler } from "../define/handler.ts";
import { isCallLane } from "./work.ts";

const SLOT = "handlers";
/** A remote handler that has let this many beats time out is not asked again until it shows itself. */
const MAX_MISSES = 3;

export type Remote = Binding & { name: string; misses?: number | undefined };
export type Bound = Handler | Remote;

interface StoredBindings {
  remote: Remote[];
  /** Handlers in code that have been unbound. */
  off: string[];
}

const NONE: StoredBindings = { remote: [], off: [] };

const stored = ({ store }: Agent): StoredBindings => store.kv.slot<StoredBindings>(SLOT) ?? NONE;

function amend(agent: Agent, changes: Partial<StoredBindings>): void {
  const next = JSON.parse(JSON.stringify({ ...stored(agent), ...changes })) as StoredBindings;
  if (!sameValue(next, stored(agent))) agent.store.kv.setSlot(SLOT, next);
}

export const isRemote = (bound: Bound): bound is Remote => !("perform" in bound);

export const isAbsent = (bound: Bound): boolean => isRemote(bound) && (bound.misses ?? 0) >= MAX_MISSES;

/** Those in code first, then the remote ones in the order of their binding. */
export function handlersOf(agent: Agent, on?: Binding["on"]): Bound[] {
  const { remote, off } = stored(agent);
  const inCode = [...agent.type.handlers.values()].filter(({ name }) => !off.includes(name));
  return [...inCode, ...remote].filter((bound) => on === undefined || bound.on === on);
}

/** Binding a name again keeps its queue. The name of a handler in code turns that one back on. */
export function bind(agent: Agent, name: string, binding: Binding): void {
  const { type } = agent;
  const { remote, off } = stored(agent);
  if (type.handlers.has(name)) {
    amend(agent, { off: off.filter((other) => other !== name) });
    return;
  }
  if ((binding.on === "sense" || binding.on === "freeWill") && !type.wills)
    throw new SystoleError(
      "conflict",
      `${quote(type.name)} has no free will, so it would never call this handler. Give it freeWill.`,
    );
  const known = remote.some((other) => other.name === name);
  if (!known && remote.length >= LIMITS.handlers)
    throw new SystoleError("conflict", `${LIMITS.handlers} handlers are bound already. Unbind one first.`);
  const actions = binding.actions?.map(
    (word, i) => actionNamed(personaOf(agent).actions, word, `actions.${i}`).name,
  );
  const bound = { ...binding, name, actions };
  amend(agent, {
    remote: known ? remote.map((other) => (other.name === name ? bound : other)) : [...remote, bound],
  });
}

/** Has each open call see now, and not at its deadline, whether it is still wanted. */
export function reviewCalls({ store: { jobs }, host }: Agent): void {
  for (const lane of jobs.lanes().filter(isCallLane)) jobs.bringForward(lane, host.clock.now());
}

/** Calls that wait for the handler end when their jobs find it gone. */
export function unbind(agent: Agent, name: string): void {
  const { remote, off } = stored(agent);
  if (agent.type.handlers.has(name)) amend(agent, { off: [...new Set([...off, name])] });
  else amend(agent, { remote: remote.filter((other) => other.name !== name) });
  reviewCalls(agent);
}

export function countMiss(agent: Agent, name: string): void {
  const missed = (bound: Remote): Remote =>
    bound.name === name ? { ...bound, misses: (bound.misses ?? 0) + 1 } : bound;
  amend(agent, { remote: stored(agent).remote.map(missed) });
}

export function forgiveMisses(agent: Agent): void {
  amend(agent, { remote: stored(agent).remote.map((bound) => ({ ...bound, misses: undefined })) });
}
