// Nothing in an agent's definition names a fact type that only its actions use, yet a deploy must follow that type's
// key and expiry before any action has run. So `fact()` registers every type by its name.

import { quote, SystoleError } from "../../base/errors.ts";
import { definedFactNames, definitionsOf, type FactType, nextApp } from "../../define/fact.ts";

/**
 * How sure it is that an agent type means a fact type of some name. `used` is certain, `defined` means that its app
 * defines the name, and `definedElsewhere` that only other code in the isolate does.
 */
export const CONFIDENCE = { unknown: 0, definedElsewhere: 1, defined: 2, used: 3 } as const;

/** The fact types that one agent type uses or may use. */
export class FactTypes {
  /** The types that the agent lists, that its conditions name, or that its code has used so far. */
  readonly #used = new Map<string, FactType>();
  readonly #owner: string;
  readonly #app: number;

  constructor(owner: string, listed: Iterable<FactType>, app: number) {
    this.#owner = owner;
    this.#app = app;
    for (const type of listed) this.use(type);
  }

  /**
   * Records that the code uses a type. It throws if another used type shares a name, since
   * stored facts would fit both.
   */
  use(type: FactType): void {
    if (this.#used.has(type.name)) return;
    const names = [type.name, ...type.formerly];
    for (const other of this.#used.values()) {
      const shared = [other.name, ...other.formerly].find((name) => names.includes(name));
      if (shared === undefined) continue;
      throw new SystoleError(
        "bad_definition",
        `${this.#owner} uses the facts ${quote(other.name)} and ${quote(type.name)}, which both claim the name ` +
          `${quote(shared)}. Remove it from formerly, or stop using the old type.`,
      );
    }
    this.#used.set(type.name, type);
  }

  /** The definitions that a name may stand for. There are several only if the code defines the name several times. */
  named(name: string): FactType[] {
    const used = this.#used.get(name);
    if (used) return [used];
    const own = this.#definitions(name, (app) => app === this.#app);
    return own.length > 0 ? own : this.#definitions(name, (app) => app < this.#app || app === nextApp());
  }

  confidenceIn(name: string): number {
    if (this.#used.has(name)) return CONFIDENCE.used;
    if (this.#definitions(name, (app) => app === this.#app).length > 0) return CONFIDENCE.defined;
    return this.named(name).length > 0 ? CONFIDENCE.definedElsewhere : CONFIDENCE.unknown;
  }

  /** Whether the code could yet turn out to mean another definition than `named` gives. */
  isCertain(name: string): boolean {
    return this.#used.has(name) || definitionsOf(name).length === 1;
  }

  /** Gives every definition that the agent type may use. */
  all(): FactType[] {
    return definedFactNames().flatMap((name) => this.named(name));
  }

  #definitions(name: string, wanted: (app: number) => boolean): FactType[] {
    return definitionsOf(name)
      .filter(({ app }) => wanted(app))
      .map(({ type }) => type);
  }
}
