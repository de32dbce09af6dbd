import type { Bindings, Condition, Member } from "../define/conditions.ts";
import { passes, type Scene } from "./evaluate.ts";
import { positionOf } from "./fact-table.ts";
import { CHANGED, type Plan, type PlanStep } from "./plan.ts";

export interface SearchOptions {
  /** The fact that an outward plan starts from. */
  pinned?: Member;
  /** For a plan in declared order: only matches that start with this fact. */
  first?: Member;
  /** For a plan in declared order: only matches that come after these ids. */
  after?: readonly number[] | undefined;
}

/** What a search has filled in. The search goes on to change it, unless it is ended. */
export interface Filling {
  readonly members: Member[];
  readonly bindings: Bindings;
}

/** Returns true to end the search. */
export type Visitor = (filling: Filling) => boolean;

export const idsOf = (members: readonly Member[]): number[] => members.map(({ id }) => id);

class Search implements Filling {
  readonly members: Member[];
  readonly bindings: Bindings = {};
  readonly #steps: readonly PlanStep[];
  readonly #scene: Scene;
  readonly #options: SearchOptions;
  readonly #visit: Visitor;

  constructor({ steps }: Plan, scene: Scene, options: SearchOptions, visit: Visitor) {
    this.members = new Array(steps.length);
    this.#steps = steps;
    this.#scene = scene;
    this.#options = options;
    this.#visit = visit;
    if (options.pinned) this.bindings[CHANGED] = options.pinned.data;
  }

  passesAll(checks: readonly Condition[]): boolean {
    for (let i = 0; i < checks.length; i++) {
      if (!passes(checks[i] as Condition, this.bindings, this.#scene)) return false;
    }
    return true;
  }

  /** `resuming` means that the ids so far equal `after`. */
  descend(depth: number, resuming: boolean): boolean {
    if (depth === this.#steps.length) return this.#visit(this);
    const { source, slot, name, checks } = this.#steps[depth] as PlanStep;
    const candidates = this.#candidates(source, depth);
    const bound = resuming ? (this.#options.after?.[depth] as number) : -1;
    // At the last step the bound itself completes the match that has been passed.
    const limit = depth === this.#steps.length - 1 ? bound : bound + 1;
    for (let i = (resuming ? positionOf(candidates, limit) : candidates.length) - 1; i >= 0; i--) {
      const member = candidates[i] as Member;
      this.members[slot] = member;
      this.bindings[name] = member.data;
      if (this.passesAll(checks) && this.descend(depth + 1, member.id === bound)) return true;
    }
    return false;
  }

  #candidates(source: PlanStep["source"], depth: number): readonly Member[] {
    const { signal, facts } = this.#scene;
    if (source === "signal") return signal ? [signal] : [];
    const { pinned, first } = this.#options;
    if (source === "pinned") return [pinned as Member];
    return depth === 0 && first ? [first] : facts.find(source, this.bindings);
  }
}

/**
 * Visits each set of facts that passes the plan's checks, newest first, step by step.
 * It gives the one at which the visitor ended it.
 */
export function search(
  plan: Plan,
  scene: Scene,
  options: SearchOptions,
  visit: Visitor,
): Filling | undefined {
  const run = new Search(plan, scene, options, visit);
  return run.passesAll(plan.opening) && run.descend(0, options.after !== undefined) ? run : undefined;
}

/** Every set of ids that a search visits. */
export function searchAll(plan: Plan, scene: Scene, options: SearchOptions = {}): number[][] {
  const found: number[][] = [];
  search(plan, scene, options, ({ members }) => {
    found.push(idsOf(members));
    return false;
  });
  return found;
}
