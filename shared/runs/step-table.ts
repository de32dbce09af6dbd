import { and, eq } from "drizzle-orm";
import type { LazyTables } from "../core/store/statement.ts";
import { param, params, read, write } from "../core/store/statement.ts";
import type { Store } from "../core/store/store.ts";
import type { JournalStore } from "./journal.ts";
import { steps } from "./schema.ts";

const ofRun = eq(steps.run, param("run"));

const selectRun = read(steps, (db) =>
  db.select({ key: steps.key, entry: steps.entry }).from(steps).where(ofRun),
);
const upsertStep = write(steps, (db) =>
  db
    .insert(steps)
    .values(params("run", "key", "entry"))
    .onConflictDoUpdate({ target: [steps.run, steps.key], set: params("entry") }),
);
const deleteStep = write(steps, (db) => db.delete(steps).where(and(ofRun, eq(steps.key, param("key")))));
const deleteRun = write(steps, (db) => db.delete(steps).where(ofRun));

export class StepStore implements JournalStore {
  readonly #tables: LazyTables;

  constructor(tables: LazyTables) {
    this.#tables = tables;
  }

  of(run: string): Map<string, string> {
    return new Map(selectRun.all(this.#tables, { run }).map(({ key, entry }) => [key, entry]));
  }

  put(run: string, key: string, entry: string): void {
    upsertStep(this.#tables, { run, key, entry });
  }

  remove(run: string, key: string): void {
    deleteStep(this.#tables, { run, key });
  }

  clear(run: string): void {
    deleteRun(this.#tables, { run });
  }
}

const stepTable = (tables: LazyTables): StepStore => new StepStore(tables);

/** The journals of an agent's runs. */
export const journalsIn = (store: Store): JournalStore => store.parts.get(stepTable);
