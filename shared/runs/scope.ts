import { quote, SystoleError } from "../base/errors.ts";
import { checkName } from "../base/validate.ts";
import { formerNames } from "../define/checks.ts";
import type { Renamed } from "../define/run.ts";
import type { Meter } from "./meter.ts";

type KeyResolver = (own: string, former: readonly string[]) => string;

/** A stretch of a run that counts its own steps: a flow since its last checkpoint, or one branch. */
export class Scope {
  readonly path: string;
  readonly meter: Meter | undefined;
  /** The position of each branch that it lies in, outermost first. */
  readonly branches: readonly number[];
  /** The name of the `first` that is under way in it. */
  racing: string | undefined;
  readonly #parent: Scope | undefined;
  #resolve: KeyResolver;
  readonly #occurrences = new Map<string, number>();
  #closed = false;

  constructor(path: string, parent?: Scope, meter = parent?.meter, branch?: number) {
    this.meter = meter;
    this.path = path;
    this.branches = [...(parent?.branches ?? []), ...(branch === undefined ? [] : [branch])];
    this.#parent = parent;
    this.#resolve = parent ? parent.#resolve : (own) => own;
  }

  /** The scope of a whole run. `resolve` picks among the keys of a step's names. */
  static root(resolve: KeyResolver): Scope {
    const scope = new Scope("");
    scope.#resolve = resolve;
    return scope;
  }

  get closed(): boolean {
    return this.#closed || (this.#parent?.closed ?? false);
  }

  close(): void {
    this.#closed = true;
  }

  /** The key of the next step of this name. Position plays no part, so steps can be added and reordered. */
  nextKey(name: string, options: Renamed = {}): string {
    // Such a step would outlive the branch that made it, and be missing from a replay.
    if (this.racing !== undefined) {
      throw new SystoleError(
        "invalid",
        `Step ${quote(name)} was made outside the branches of first(${quote(this.racing)}). Use the argument that each branch is given.`,
      );
    }
    const former = formerNames(options).filter((other) => other !== name);
    return this.#resolve(
      this.#count(name),
      former.map((other) => this.#count(other)),
    );
  }

  #count(name: string): string {
    const occurrence = (this.#occurrences.get(checkName(name, "A step's name")) ?? 0) + 1;
    this.#occurrences.set(name, occurrence);
    return `${this.path}${encodeURIComponent(name)}:${occurrence}`;
  }
}

/** Orders scopes as their branches are listed, which is the same warm and cold. */
export function compareScopes({ branches: a }: Scope, { branches: b }: Scope): number {
  const fork = a.findIndex((branch, depth) => branch !== b[depth]);
  return fork < 0 ? a.length - b.length : (a[fork] as number) - (b[fork] ?? -1);
}

/** The name of the step that a key belongs to. */
export const stepNameIn = (key: string): string =>
  decodeURIComponent(/([^/:]*):\d+[^/]*$/.exec(key)?.[1] ?? key);
