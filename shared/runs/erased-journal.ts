// Takes an erased person's id out of the journal of a run that goes on. The code may have branched on that id, and a
// replay that took another way could repeat an effect. So a change is kept only if a replay shows that it does not.

import { SystoleError, unlessThrown } from "../base/errors.ts";
import { isUnmistakable, type PersonMatcher } from "../core/agent/person.ts";
import type { JournalEntry } from "./journal.ts";
import { type Advance, replayOnce } from "./replay.ts";

export type Entries = Record<string, JournalEntry>;

/** A journal with a stand-in for the person. */
export interface ErasedJournal<W> {
  entries: Entries;
  /** Gives the key that a step now has. */
  rename(key: string): string;
  /** What the replay waits on, unless the present code cannot replay the run. */
  waits: readonly W[] | undefined;
}

/** What is logged when a run has to keep the id. */
export const KEEPS_ID =
  "keeps an erased person's id until it ends, since it would take other steps without it.";

export const parsedEntries = (stored: Iterable<[string, string]>): Entries =>
  Object.fromEntries([...stored].map(([key, text]) => [key, JSON.parse(text)]));

export const storedEntries = (entries: Entries): Map<string, string> =>
  new Map(Object.entries(entries).map(([key, entry]) => [key, JSON.stringify(entry)]));

/** A key is made of the names of steps and branches, each in percent-encoding. */
function renamed(key: string, person: PersonMatcher, standIn: string): string {
  return key.replace(/[^/:]+/g, (part) => {
    const name = unlessThrown(() => decodeURIComponent(part)) ?? part;
    const replaced = person.replaceInText(name, standIn, "key");
    return replaced === name ? part : encodeURIComponent(replaced);
  });
}

/** Whether the app's code has put the person into a journal. An id that is only in an answer is what another wrote. */
export const isInJournal = (entries: Entries, person: PersonMatcher): boolean =>
  Object.entries(entries).some(
    ([key, entry]) =>
      (entry.kind !== "answer" && person.isHeldIn(entry)) ||
      // A step may be named "will" or "mark" without being about anyone.
      person.isMentionedIn(
        unlessThrown(() => decodeURIComponent(key)) ?? key,
        isUnmistakable(person.user) ? "key" : "prose",
      ),
  );

/** Describes the way that a replay has taken, in a form that can be compared. */
function wayOf(
  { rest, reached, unknown }: Awaited<ReturnType<typeof replayOnce<{ key: string }>>>,
  rename = (key: string): string => key,
): string {
  const waits = "waits" in rest ? rest.waits.map(({ key }) => key) : [];
  const keys = [reached, unknown.keys(), waits].map((some) => [...some].map(rename).sort());
  return JSON.stringify([Object.keys(rest), keys]);
}

/**
 * Gives the journal with a stand-in for the person, or undefined if the run would then go another way. `before` and
 * `after` run its code with its input as it is, and with the stand-in.
 */
export async function journalWithout<W extends { key: string }>(
  { id, entries }: { id: string; entries: Entries },
  person: PersonMatcher,
  standIn: string,
  before: Advance<W>,
  after: Advance<W> = before,
): Promise<ErasedJournal<W> | undefined> {
  const original = await replayOnce(id, storedEntries(entries), before);
  const isReplayable = !("error" in original.rest) || original.rest.step !== undefined;
  // A step that is named after the id gets the stand-in too, unless the name is written out in the code.
  for (const rename of [(key: string) => renamed(key, person, standIn), (key: string) => key]) {
    const changed = Object.entries(entries).map(([key, entry]): [string, JournalEntry] => [
      rename(key),
      // An alias has another step's key as its value.
      key.endsWith("=")
        ? { ...entry, value: rename(entry.value as string) }
        : person.replaceIn(entry, standIn),
    ]);
    // With no replay to tell where a step's name comes from, either choice might have that step run again.
    if (!isReplayable && changed.some(([key]) => !Object.hasOwn(entries, key))) return undefined;
    const erased = Object.fromEntries(changed);
    const replayed = await replayOnce(id, storedEntries(erased), after);
    if (wayOf(replayed) === wayOf(original, rename))
      return { entries: erased, rename, waits: "waits" in replayed.rest ? replayed.rest.waits : undefined };
  }
  return undefined;
}

/** Throws if a run has moved on while it was replayed, so that the erasure comes again. */
export function checkUnchanged(before: unknown, now: unknown): void {
  if (JSON.stringify(before) !== JSON.stringify(now))
    throw new SystoleError("unavailable", "A flow or a task that names the person is at work. Try again.");
}
