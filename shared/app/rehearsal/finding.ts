/** The kinds of finding, with how bad each is and the words that head it in a report. */
export const KINDS = {
  gone: { severity: "loss", title: "is gone, and agents still need it" },
  unfit: { severity: "loss", title: "stored data no longer fits" },
  erased: { severity: "loss", title: "facts would be erased at once" },
  vanishes: { severity: "loss", title: "a deadline would vanish" },
  fails: { severity: "loss", title: "would leave a dead letter" },
  lost: { severity: "loss", title: "a waiting conversation would be lost" },
  repeats: { severity: "repeat", title: "an effect would repeat" },
  fires: { severity: "change", title: "would fire at once" },
  moves: { severity: "change", title: "a deadline would move" },
  ends: { severity: "change", title: "a waiting conversation would end" },
  runs: { severity: "change", title: "a waiting conversation would run a new step" },
  asks: { severity: "change", title: "a waiting conversation would ask anew" },
  skips: { severity: "change", title: "a waiting conversation would skip a wait" },
  unchecked: { severity: "unchecked", title: "could not be checked in full" },
} as const;

export type Severity = (typeof KINDS)[keyof typeof KINDS]["severity"];

/** One thing that new code would do to one agent. */
export interface Finding {
  kind: keyof typeof KINDS;
  /** What it concerns, such as "rule", "fact" or "flow", and its name. */
  part: string;
  name: string;
  step?: string | undefined;
  session?: string | undefined;
  detail: string;
}

export const formatTime = (at: number): string => `${new Date(at).toISOString().slice(0, 19)}Z`;

/**
 * A finding that one survey shows by itself, with no comparison. `item` names the fact, job or run that has
 * it.
 */
export type StandingFinding = Finding & { item: string };
