import { entryOf } from "../base/collections.ts";
import { sameValue } from "../base/json.ts";
import type { Bindings, FactView, Lookup, StoredFact } from "../define/conditions.ts";
import type { FactType } from "../define/fact.ts";
import { FactTable } from "./fact-table.ts";

export interface Change {
  readonly type: FactType;
  readonly before: StoredFact | undefined;
  after: StoredFact | undefined;
}

/** The net changes since some point, and through them a view of the facts as they were then. */
export class Delta implements FactView {
  readonly changes = new Map<number, Change>();
  readonly #present: FactView;
  #formerByType: Map<FactType, FactTable> | undefined;

  constructor(present: FactView) {
    this.#present = present;
  }

  record(before: StoredFact | undefined, after: StoredFact | undefined): void {
    const { id, type } = (after ?? before) as StoredFact;
    const change = this.changes.get(id);
    if (!change) this.changes.set(id, { type, before, after });
    else if (sameValue(change.before?.data, after?.data)) this.changes.delete(id);
    else change.after = after;
    this.#formerByType = undefined;
  }

  get(type: FactType, id: number): StoredFact | undefined {
    const change = this.changes.get(id);
    return change ? change.before : this.#present.get(type, id);
  }

  find(lookup: Lookup, bindings: Bindings): readonly StoredFact[] {
    const present = this.#present.find(lookup, bindings);
    const former = this.#former().get(lookup.type);
    if (!former) return present;
    const untouched = present.filter(({ id }) => !this.changes.has(id));
    const restored = former.find(lookup, bindings);
    return restored.length === 0 ? untouched : untouched.concat(restored).sort((a, b) => a.id - b.id);
  }

  #former(): Map<FactType, FactTable> {
    if (this.#formerByType) return this.#formerByType;
    const tables = new Map<FactType, FactTable>();
    for (const { type, before } of this.changes.values()) {
      entryOf(tables, type, () => new FactTable()).replace(undefined, before);
    }
    this.#formerByType = tables;
    return tables;
  }
}
