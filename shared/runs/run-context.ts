import type { Address } from "../base/address.ts";
import type { Env } from "../base/env.ts";
import type { Clock } from "../base/time.ts";
import type { Generate } from "../models/generate.ts";
import type { EntryKind } from "./journal.ts";

/** What a run needs from the place where it runs, for as long as one job attempt lasts. */
export interface RunContext {
  readonly address: Address;
  readonly env: Env;
  readonly clock: Clock;
  /** Aborts when the attempt is over, or no longer wanted. */
  readonly signal: AbortSignal;
  /** The agent's model, by the one model path. */
  readonly generate: Generate;
  /** Commits the journal's changes, and all that goes with them. */
  save(): void;
  random(): number;
  warn(message: string): void;
  /** Set in a rehearsal, which does nothing. It hears of each step that would have run, and of the entry that it would leave. */
  readonly wouldRun?: (key: string, kind: EntryKind | undefined) => void;
}
