import { entryOf } from "../base/collections.ts";
import type { Data } from "../base/json.ts";
import type { Equality } from "../define/conditions.ts";
import { bucketKey, fitsEqualities } from "./equalities.ts";

export interface HasLiterals {
  readonly literals: readonly Equality[];
}

const NO_BINDINGS = {};

export const literalsOf = (equalities: readonly Equality[]): Equality[] =>
  equalities.filter(({ binding }) => binding === undefined);

export const fitsLiterals = ({ literals }: HasLiterals, data: Data): boolean =>
  fitsEqualities(data, literals, NO_BINDINGS);

/** Finds the patterns whose fixed values some data has, without visiting a thousand that want others. */
export class LiteralIndex<T extends HasLiterals> {
  readonly #unconditional: T[] = [];
  readonly #byField = new Map<string, Map<unknown, T[]>>();

  add(item: T): void {
    const literal = item.literals.at(-1);
    if (!literal) this.#unconditional.push(item);
    else {
      const byValue = entryOf(this.#byField, literal.field, () => new Map<unknown, T[]>());
      entryOf(byValue, bucketKey(literal.value), () => []).push(item);
    }
  }

  fitting(data: Data): readonly T[] {
    let found = this.#unconditional;
    if (this.#byField.size === 0) return found;
    for (const [field, byValue] of this.#byField) {
      const items = byValue.get(bucketKey(data?.[field]));
      if (items) found = found.concat(items.filter((item) => fitsLiterals(item, data)));
    }
    return found;
  }
}
