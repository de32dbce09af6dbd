import type { RulePrint } from "../../rules/rule-print.ts";

/** How an agent stood when a deploy removed a rule. It tells the rule, if it returns, what it has seen. */
export interface Absence {
  /** The agent's last cycle, its instant, and the newest fact. */
  cycle: number;
  clock: number;
  lastFact: number;
  /** For each type that had facts, a text that changes whenever they do. */
  digests: Array<[type: string, digest: string]>;
  /** Set by the deploy that brings the rule back: the newest fact before it derived any. */
  lastFactAtReturn?: number | undefined;
}

/** A rule that acts on facts, as the agent last ran it. */
export interface KnownRule {
  name: string;
  /** The other names that it has had or claimed. */
  formerly?: string[] | undefined;
  /** Missing if version 0.1.0 ran it last. */
  print?: RulePrint | undefined;
  /** Set while the code lacks it, and until it has seen the facts again. */
  absence?: Absence | undefined;
}

/** Stored facts whose type the code no longer has. */
export interface Orphan {
  name: string;
  /** A new type that fits their data, and so may be theirs under another name. */
  like?: string | undefined;
  /** Set if `like` claims them, and has facts with the same keys. */
  collided?: true | undefined;
}

/** What the stored data was written for. It is read only after a deploy. */
export interface Manifest {
  rules: string[];
  keys: Record<string, readonly string[] | null>;
  /** Removed rules too. Version 0.1.0 stored none. */
  known?: KnownRule[] | undefined;
  /** Rules without a print that a deploy removed, and that its new rules may be under other names. */
  suspects?: string[] | undefined;
  /** Every `formerly` of a fact type that the agent has met, so that a rollback can undo it. */
  renames?: Array<[name: string, former: string]> | undefined;
  orphans?: Orphan[] | undefined;
}
