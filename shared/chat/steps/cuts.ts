// Remembers which texts the model did not finish. Code may pass such a text through skills and chains before it is
// said, so a run's journal keeps its end, by which the line is recognised.

import { FlushLevel, type Journal, type JournalEntry } from "../../runs/journal.ts";
import type { Line } from "../state/state.ts";

export type CutReason = NonNullable<Line["cutOff"]>;

interface Cut {
  tail: string;
  reason: CutReason;
}

/** The key of the journal's entry that holds the latest few cuts. */
export const CUTS_KEY = "$cuts";
const MAX_CUTS = 8;
const TAIL_LENGTH = 40;

export function addCut(journal: Journal, text: string, reason: CutReason): void {
  const tail = text.trimEnd().slice(-TAIL_LENGTH);
  if (tail === "") return;
  const before = (journal.get(CUTS_KEY)?.value ?? []) as Cut[];
  const value = [...before.slice(-MAX_CUTS), { tail, reason }];
  journal.put(CUTS_KEY, { kind: "value", value }, FlushLevel.nothing);
}

/** Gives why a text was cut off, if it holds the end of one of these cuts. A short end could be anywhere by chance. */
export const findCut = (cuts: JournalEntry, text: string): CutReason | undefined =>
  (cuts.value as Cut[]).findLast(({ tail }) =>
    tail.length < TAIL_LENGTH ? text.trimEnd().endsWith(tail) : text.includes(tail),
  )?.reason;
