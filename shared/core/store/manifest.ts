import type { RulePrint } from "../../rules/rule-print.ts";

/** The agent's state when a deploy removed a rule. If the rule returns, this tells what it has seen already. */
export interface Absence {
  /** The number of the agent's last cycle. `clock` is that cycle's time, and `lastFact` the id of the newest fact. */
  cycle: number;
  clock: number;
  lastFact: number;
  /** For each type that had facts, a text that changes whenever they do. */
  digests: Array<[type: string, digest: string]>;
  /** Set by the deploy that brings the rule back. It is the id of the newest fact before that deploy derived any. */
  lastFactAtReturn?: number | undefined;
}

/** A rule that acts on facts, as the agent last ran it. */
export interface KnownRule {
  name: string;
  /** The other names that it has had or claimed. */
  formerly?: string[] | undefined;
  /** A fingerprint of the rule's conditions and action. It is missing if version 0.1.0 ran the rule last. */
  print?: RulePrint | undefined;
  /** Set from the rule's removal until it has returned and seen the facts again. */
  absence?: Absence | undefined;
}

/** Stored facts whose type the code no longer has. */
export interface Orphan {
  name: string;
  /** A new type that fits their data, and so may be theirs under another name. */
  like?: string | undefined;
  /** Set if `like` names them in its `formerly`, but already has facts with the same keys. */
  collided?: true | undefined;
}

/**
 * Describes the code that the stored data was written for. It is read only after a deploy,
 * to compare with the new code.
 */
export interface Manifest {
  rules: string[];
  /** The key fields of each fact type. */
  keys: Record<string, readonly string[] | null>;
  /** The rules that act on facts, removed ones included. Version 0.1.0 did not store this. */
  known?: KnownRule[] | undefined;
  /** Removed rules that have no fingerprint. A new rule of the same deploy may be one of them under another name. */
  suspects?: string[] | undefined;
  /** Every `formerly` of a fact type that the agent has met, so that a rollback can undo it. */
  renames?: Array<[name: string, former: string]> | undefined;
  orphans?: Orphan[] | undefined;
}
