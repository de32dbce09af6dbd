// An agent forgets what is older than its history. Time in a pause does not count, since nothing was applied in it.
import type { Agent } from "./agent.ts";

/** Older pauses are joined with the next, which only keeps things for longer. */
const MAX_PAUSES = 8;

export function notePause(agent: Agent, expiredBefore: number): void {
  const { store, host } = agent;
  const pauses = (store.record.pauses ?? []).filter(({ to = Infinity }) => to > expiredBefore);
  const [first, second] = pauses;
  if (first && second && pauses.length >= MAX_PAUSES) pauses.splice(0, 2, { ...second, from: first.from });
  store.amend({ pauses: [...pauses, { from: host.clock.now() }] });
}

/** Also gives each job back the time for retries that the pause has taken. */
export function noteResume({ store, host }: Agent): void {
  const to = host.clock.now();
  const pauses = store.record.pauses ?? [];
  const open = pauses.find((pause) => pause.to === undefined);
  // An agent that was created paused, or paused by version 0.1.0, has no start on record. Its oldest held signal gives one.
  const from = open?.from ?? Math.min(to, store.timers.earliest?.due ?? to);
  store.amend({ pauses: [...pauses.filter((pause) => pause !== open), { from, to }] });
  store.jobs.postponeExpiry(to - from, to);
}
