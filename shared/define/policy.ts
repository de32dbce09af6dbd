/** What followed an action. Actions are numbered by their place in the agent's list. */
export interface Experience {
  readonly state: readonly number[];
  readonly action: number;
  /** All the rewards that came for it. */
  readonly reward: number;
  /** The state at the next action, or null if the episode ended. */
  readonly next: readonly number[] | null;
}

/**
 * Picks an agent's actions from its state, and learns from rewards. All that it knows is in its weights:
 * JSON that the agent stores. `random` gives numbers from 0 up to 1.
 */
export interface Policy<Weights = unknown> {
  readonly name: string;
  /** Called again when the number of inputs or the list of actions changes. */
  start(shape: { inputs: number; actions: readonly string[] }, random: () => number): Weights;
  /** The number of an action, or null for none. */
  choose(weights: Weights, state: readonly number[], random: () => number): number | null;
  /** Gives the new weights. It may change the old ones. */
  learn(weights: Weights, experience: Experience, random: () => number): Weights;
}

/** What `characters()` adds to the characters that the registry defines. */
export interface Registration {
  readonly policies: readonly Policy[];
}
