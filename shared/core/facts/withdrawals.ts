// A deploy can withdraw a derived fact that later comes back: its rule is removed and restored, or its deadline is
// lengthened and passes again. The rules that had fired for it must not fire again. So the deploy parks a timer for
// each such fact, and one for each match that stopped holding with it.

import { fingerprint } from "../../base/hash.ts";
import { LAST_INSTANT } from "../../base/time.ts";
import { type Moment, onTime } from "../../define/conditions.ts";
import type { Match } from "../../rules/agenda.ts";
import type { Supported } from "../../rules/derivation.ts";
import { read, type Scene } from "../../rules/evaluate.ts";
import { startsAfter } from "../../rules/next-firing.ts";
import { searchAll } from "../../rules/search.ts";
import { matchAt, matchKey, type Withdrawals } from "../../rules/situation.ts";
import { factTypesIn } from "../../rules/strata.ts";
import type { Agent } from "../agent/agent.ts";
import { interruptedTimer, isWithdrawalTimer, withdrawnTimer } from "../agent/timer-keys.ts";
import type { TimerStore } from "../store/timers.ts";
import { orUndefined } from "./fact-rows.ts";
import { sceneOf, workingMemoryOf } from "./view.ts";

const KEPT_FOR_MS = 365 * 86_400_000;

/** The payload of a timer that remembers a withdrawal. `id` and `value` are set for a fact, and not for a match. */
interface Withdrawn {
  at: number;
  id?: number;
  value?: string;
}

type Support = Supported & { match: string };

const holds = (match: Match | undefined, scene: Scene): boolean =>
  !!match && !!orUndefined(() => read(match.rule, match.ids, scene).holds);

/** The matches that hold, of the rules that act on facts of these types. */
function holdingMatches({ type }: Agent, types: ReadonlySet<string>, scene: Scene): Match[] {
  return [...type.program.rules.values()]
    .filter(({ onSignal, definition }) => !onSignal && !definition.derivation)
    .filter(({ conditions }) => factTypesIn(conditions).some(({ name }) => types.has(name)))
    .flatMap((rule) =>
      (orUndefined(() => searchAll(rule.inOrder, scene)) ?? []).map((ids) => ({ rule, ids })),
    )
    .filter((match) => holds(match, scene));
}

/** Removes the withdrawals that have been kept long enough, and says whether any are left. */
function dropOld(timers: TimerStore, now: number): boolean {
  const keys = timers.readConditions().flatMap(({ key }) => (isWithdrawalTimer(key) ? key : []));
  const old = keys.filter(
    (key) => (JSON.parse(timers.get(key)?.payload as string) as Withdrawn).at < now - KEPT_FOR_MS,
  );
  for (const key of old) timers.remove(key);
  return old.length < keys.length;
}

/**
 * Call this in a deploy's cycle before any fact is derived again, with the supports that the old code left. It gives
 * the function to call at the end of the cycle, which stores what was withdrawn.
 */
export function trackWithdrawals(agent: Agent, supports: readonly Support[], moment: Moment): () => void {
  const { store, type } = agent;
  if (store.record.hasWithdrawals && !dropOld(store.timers, moment.now))
    store.updateRecord({ hasWithdrawals: undefined });
  const scene = sceneOf(agent, onTime(moment));
  const visible = supports.filter((support) => type.facts.has(support.type));
  const lapsed = new Set(visible.filter(({ match }) => !holds(matchAt(type.program, match), scene)));
  if (lapsed.size === 0) return () => {};
  const ids = new Map(visible.map((each) => [each, store.facts.withKey(each.type, each.value)?.id]));
  const held = holdingMatches(agent, new Set(visible.map((support) => support.type)), scene);

  return () => {
    const park = (key: string, withdrawn: Withdrawn): void =>
      store.timers.set({ key, due: LAST_INSTANT, rank: 0 }, JSON.stringify(withdrawn));
    const interrupted = held.filter((match) => !holds(match, scene));
    if (interrupted.length === 0) return;
    for (const match of interrupted) park(interruptedTimer(matchKey(match)), { at: moment.now });
    const gone = visible.filter((support) => !store.supports.upholds(support));
    const goneIds = new Set(gone.map((support) => ids.get(support)));
    for (const support of gone) {
      const [, ...sources] = JSON.parse(support.match) as [string, ...number[]];
      if (!lapsed.has(support) && !sources.some((id) => goneIds.has(id))) continue;
      const withdrawn = { at: moment.now, id: ids.get(support), value: fingerprint(support.value) };
      park(withdrawnTimer(support.match), withdrawn as Withdrawn);
    }
    store.updateRecord({ hasWithdrawals: true });
  };
}

/** Lets a cycle's engine recognise a withdrawn fact that comes back. It gives undefined if the agent has none. */
export function withdrawalsOf(agent: Agent, moment: Moment): Withdrawals | undefined {
  const { store } = agent;
  if (!store.record.hasWithdrawals) return undefined;
  function take(key: string): Withdrawn | undefined {
    const payload = store.timers.get(key)?.payload;
    if (payload) store.timers.remove(key);
    return payload ? (JSON.parse(payload) as Withdrawn) : undefined;
  }
  let isBack = false;
  return {
    takeId(match, value) {
      const was = take(withdrawnTimer(matchKey(match)));
      const facts = workingMemoryOf(agent);
      const type = match.rule.definition.derivation?.type;
      if (!type || was?.id === undefined || was.value !== fingerprint(value) || facts.get(type, was.id))
        return undefined;
      const reading = read(match.rule, match.ids, sceneOf(agent, moment));
      if (startsAfter(was.at, match, reading)) return undefined;
      isBack = true;
      return was.id;
    },
    hasFired: (match) => isBack && take(interruptedTimer(matchKey(match))) !== undefined,
  };
}
