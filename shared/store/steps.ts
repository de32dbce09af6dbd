import { and, between, eq, lt } from "drizzle-orm";
import type { JournalStore } from "../runs/journal.ts";
import { steps } from "./schema.ts";
import { param, params, read, write } from "./statement.ts";
import type { LazyTables } from "./tables.ts";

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
const selectRange = read(steps, (db) =>
  db
    .select({ entry: steps.entry })
    .from(steps)
    .where(and(ofRun, between(steps.key, param("first"), param("last"))))
    .orderBy(steps.key),
);
const deleteBefore = write(steps, (db) => db.delete(steps).where(and(ofRun, lt(steps.key, param("key")))));
const deleteRun = write(steps, (db) => db.delete(steps).where(ofRun));

export class StepStore implements JournalStore {
  readonly #storage: LazyTables;

  constructor(storage: LazyTables) {
    this.#storage = storage;
  }

  of(run: string): Map<string, string> {
    return new Map(selectRun.all(this.#storage, { run }).map(({ key, entry }) => [key, entry]));
  }

  put(run: string, key: string, entry: string): void {
    upsertStep(this.#storage, { run, key, entry });
  }

  remove(run: string, key: string): void {
    deleteStep(this.#storage, { run, key });
  }

  between(run: string, first: string, last: string): string[] {
    return selectRange.all(this.#storage, { run, first, last }).map(({ entry }) => entry);
  }

  removeBefore(run: string, key: string): void {
    deleteBefore(this.#storage, { run, key });
  }

  clear(run: string): void {
    deleteRun(this.#storage, { run });
  }
}
