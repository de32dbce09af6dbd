import { quote, SystoleError } from "../base/errors.ts";
import { sameValue } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Agent } from "../core/agent/agent.ts";
import { actionNamed } from "../define/action.ts";
import type { Binding, Handler } from "../define/handler.ts";
import { isCallLane } from "./work.ts";

const SLOT = "handlers";
/** After this many timeouts, beats skip a remote handler until it binds again or a call is acknowledged. */
const MAX_MISSES = 3;

/** A handler that was bound over HTTP. `misses` counts its timeouts. */
export type Remote = Binding & { name: string; misses?: number | undefined };
export type Bound = Handler | Remote;

interface StoredBindings {
  remote: Remote[];
  /** Handlers in code that have been unbound. */
  off: string[];
}

const NONE: StoredBindings = { remote: [], off: [] };

const readBindings = ({ store }: Agent): StoredBindings => store.kv.slot<StoredBindings>(SLOT) ?? NONE;

function amendBindings(agent: Agent, changes: Partial<StoredBindings>): void {
  const next = JSON.parse(JSON.stringify({ ...readBindings(agent), ...changes })) as StoredBindings;
  if (!sameValue(next, readBindings(agent))) agent.store.kv.setSlot(SLOT, next);
}

export const isRemote = (bound: Bound): bound is Remote => !("perform" in bound);

export const isAbsent = (bound: Bound): boolean => isRemote(bound) && (bound.misses ?? 0) >= MAX_MISSES;

/** Lists the bound handlers: those in code first, and then the remote ones in the order of their binding. */
export function readHandlers(agent: Agent, on?: Binding["on"]): Bound[] {
  const { remote, off } = readBindings(agent);
  const inCode = [...agent.type.handlers.values()].filter(({ name }) => !off.includes(name));
  return [...inCode, ...remote].filter((bound) => on === undefined || bound.on === on);
}

/** Binds a remote handler, or turns one in code back on. A name that is bound again keeps its queue. */
export function bind(agent: Agent, name: string, binding: Binding): void {
  const { type } = agent;
  const { remote, off } = readBindings(agent);
  if (type.handlers.has(name)) {
    amendBindings(agent, { off: off.filter((other) => other !== name) });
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
  amendBindings(agent, {
    remote: known ? remote.map((other) => (other.name === name ? bound : other)) : [...remote, bound],
  });
}

/** Makes each call's job due now, so that one which is no longer wanted ends at once and not at its deadline. */
export function wakeCallJobs({ store: { jobs }, host }: Agent): void {
  for (const lane of jobs.lanes().filter(isCallLane)) jobs.bringForward(lane, host.clock.now());
}

/** Unbinds a handler. The calls that wait for it end when their jobs find it gone. */
export function unbind(agent: Agent, name: string): void {
  const { remote, off } = readBindings(agent);
  if (agent.type.handlers.has(name)) amendBindings(agent, { off: [...new Set([...off, name])] });
  else amendBindings(agent, { remote: remote.filter((other) => other.name !== name) });
  wakeCallJobs(agent);
}

export function countMiss(agent: Agent, name: string): void {
  const missed = (bound: Remote): Remote =>
    bound.name === name ? { ...bound, misses: (bound.misses ?? 0) + 1 } : bound;
  amendBindings(agent, { remote: readBindings(agent).remote.map(missed) });
}

export function resetMisses(agent: Agent): void {
  amendBindings(agent, {
    remote: readBindings(agent).remote.map((bound) => ({ ...bound, misses: undefined })),
  });
}
