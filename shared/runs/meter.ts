import type { Units } from "../define/model.ts";
import type { Generate } from "../models/generate.ts";

/** When a metered step ran, and what it used. It is kept with the step in the journal. */
export interface StepUsage {
  start: number;
  end: number;
  units: Units;
}

/** What a step's work is given: the model, and a way to report other costs to its budget. */
export interface StepResources {
  readonly generate: Generate;
  spend(units: Units): void;
}

export type MeteredWork<T> = (signal: AbortSignal, tab: StepResources) => Promise<T>;

/** Holds the steps of a scope to a budget. */
export interface Meter {
  /** Runs a step's work within the budget. It calls `report` once, however the work ends. */
  measure<T>(
    work: MeteredWork<T>,
    signal: AbortSignal,
    generate: Generate,
    report: (used: StepUsage) => void,
  ): Promise<T>;
}
