// Tries new code on a run's stored journal without running any step. A rehearsal uses it to foresee what a deploy
// would do.

import { entryOf } from "../base/collections.ts";
import { listOf, quote } from "../base/errors.ts";
import type { RunOutcome } from "./execution.ts";
import { type EntryKind, Journal, type JournalEntry } from "./journal.ts";
import type { RunContext } from "./run-context.ts";
import { stepNameIn } from "./scope.ts";

type KeyedEntry = JournalEntry & { key: string };

/** Runs a run's code on a journal, with this `wouldRun` in its context. */
export type Advance<W> = (
  journal: Journal,
  wouldRun: NonNullable<RunContext["wouldRun"]>,
) => Promise<RunOutcome<W>>;

/** What a run's code makes of its stored journal. */
export interface Replay<W> {
  /** How the run stops when no step may run. */
  rest: RunOutcome<W>;
  /** The names of the steps that stopped it, because the journal does not know them. */
  steps: string[];
  /** New steps with effects that take the place of one that has run. */
  repeats: Array<{ step: string; replaces: string; detail: string }>;
  /** How the run stops if it is let past the new steps, and the keys of the steps that it reaches on the way. */
  furthest: { rest: RunOutcome<W>; journal: Journal; reached: ReadonlySet<string> };
}

/** Each replay gets past one more new step. */
const MAX_REPLAYS = 25;

/** A journal that notes which steps the code has come to. */
class WatchedJournal extends Journal {
  reached = new Set<string>();

  override get(key: string): JournalEntry | undefined {
    this.reached.add(key);
    return super.get(key);
  }

  /** A budget lists entries in order to add them up, which must not count as reaching their steps. */
  override under(path: string): KeyedEntry[] {
    const reached = new Set(this.reached);
    const entries = super.under(path);
    this.reached = reached;
    return entries;
  }
}

/**
 * Leaves out what no replay comes to: checkpoints, former names, the inside of a skill, and
 * the branches that lost a `first`.
 */
function replayableEntries(journal: Journal): KeyedEntry[] {
  const entries = journal.all();
  const winners = entries.filter(({ kind, value }) => kind === "value" && typeof value === "string");
  const hasLost = (key: string): boolean =>
    winners.some(
      (race) =>
        key.startsWith(`${race.key}/`) &&
        !key.startsWith(`${race.key}/${encodeURIComponent(race.value as string)}/`),
    );
  return entries.filter(
    ({ key, received }) => !received && !/[@=]$/.test(key) && !key.includes("/$steps:") && !hasLost(key),
  );
}

/** Replays a run until it stops. `unknown` has the steps that stopped it, and `reached` every key that it looked up. */
export async function replayOnce<W>(
  run: string,
  entries: ReadonlyMap<string, string>,
  advance: Advance<W>,
): Promise<Replay<W>["furthest"] & { unknown: ReadonlyMap<string, EntryKind | undefined> }> {
  const journal = new WatchedJournal(run, new Map(entries));
  const unknown = new Map<string, EntryKind | undefined>();
  const rest = await advance(journal, (key, kind) => void unknown.set(key, kind));
  return { rest, unknown, journal, reached: new Set(journal.reached) };
}

/**
 * Replays a run and runs no step. A step that the journal does not know is either added or renamed. To tell
 * which, it is given the outcome of the next stored step of its kind, and the replay goes on. If the code
 * then never comes to that stored step, the new one has taken its place.
 */
export async function replay<W>(
  run: string,
  stored: ReadonlyMap<string, string>,
  advance: Advance<W>,
): Promise<Replay<W>> {
  const entries = new Map(stored);
  const attempt = () => replayOnce(run, entries, advance);
  const first = await attempt();
  const replayed = { rest: first.rest, steps: [...first.unknown.keys()].map(stepNameIn), repeats: [] };
  if (first.unknown.size === 0) return { ...replayed, furthest: first };

  const replayable = replayableEntries(new Journal(run, new Map(stored)));
  const standIns = new Map<string, KeyedEntry | undefined>();
  let last = first;
  for (let replays = 0; replays < MAX_REPLAYS; replays++) {
    const steps = [...last.unknown].filter(([key, kind]) => kind && !standIns.has(key));
    if (steps.length === 0) break;
    // Steps that are reached together are in different branches, and cannot stand for the same entry.
    const taken = new Set(last.reached);
    for (const [key, kind] of steps) {
      const open = replayable.filter((entry) => entry.kind === kind && !taken.has(entry.key));
      const earlier = new Set(standIns.values());
      const entry = open.find((candidate) => !earlier.has(candidate)) ?? open.at(-1);
      if (entry) taken.add(entry.key);
      standIns.set(key, entry);
      entries.set(key, JSON.stringify(entry ?? { kind, order: 0 }));
    }
    last = await attempt();
  }
  // An error shows that an outcome was not that step's own, which says nothing of the steps beyond it.
  if ("error" in last.rest) return { ...replayed, furthest: last };

  const replaced = new Map<KeyedEntry, string[]>();
  for (const [key, entry] of standIns)
    if (entry?.kind === "effect" && !last.reached.has(entry.key))
      entryOf(replaced, entry, () => []).push(stepNameIn(key));
  const repeats = [...replaced].map(([{ key }, steps]) => ({
    step: steps[0] as string,
    replaces: stepNameIn(key),
    detail:
      `It would run ${listOf(steps)}, and no longer come to ${quote(stepNameIn(key))}, which has run. ` +
      "If that step is renamed, give its old name as formerly.",
  }));
  return { ...replayed, repeats, furthest: last };
}
