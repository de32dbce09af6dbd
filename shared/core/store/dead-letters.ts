import { eq, gt, lt, sql } from "drizzle-orm";
import type { DeadLetter } from "./directory.ts";
import { deadLetters } from "./schema.ts";
import { type LazyTables, LIMIT, param, params, read, write } from "./statement.ts";

const theLetter = eq(deadLetters.id, param("id"));

const selectWork = read(deadLetters, (db) =>
  db.select({ work: deadLetters.work }).from(deadLetters).where(theLetter),
);
const selectAfter = read(deadLetters, (db) =>
  db
    .select({ letter: deadLetters.letter })
    .from(deadLetters)
    .where(gt(deadLetters.id, param("after")))
    .orderBy(deadLetters.id)
    .limit(LIMIT),
);
const selectBefore = read(deadLetters, (db) =>
  db
    .select({ id: deadLetters.id })
    .from(deadLetters)
    .where(lt(deadLetters.at, param("at")))
    .limit(LIMIT),
);
const selectOfKind = read(deadLetters, (db) =>
  db
    .select({ id: deadLetters.id })
    .from(deadLetters)
    .where(
      sql`letter ->> 'kind' = ${param("kind")} and coalesce(letter ->> 'subject' = ${param("subject")}, true)`,
    ),
);
const insertOne = write(deadLetters, (db) =>
  db.insert(deadLetters).values(params("id", "at", "letter", "work")),
);
const deleteOne = write(deadLetters, (db) => db.delete(deadLetters).where(theLetter));

/** Work that was given up, each with the description that listings show. */
export class DeadLetterStore {
  readonly #tables: LazyTables;

  constructor(tables: LazyTables) {
    this.#tables = tables;
  }

  add(letter: DeadLetter, work: string): void {
    insertOne(this.#tables, { id: letter.id, at: letter.at, letter: JSON.stringify(letter), work });
  }

  readWork(id: string): string | undefined {
    return selectWork.first(this.#tables, { id })?.work;
  }

  after(after: string, limit: number): DeadLetter[] {
    return selectAfter
      .all(this.#tables, { after, limit })
      .map(({ letter }) => JSON.parse(letter) as DeadLetter);
  }

  /** Finds the letters of one kind, and optionally of one subject. It scans the table, but loads only the ids. */
  readIds(kind: DeadLetter["kind"], subject: string | null = null): string[] {
    return selectOfKind.all(this.#tables, { kind, subject }).map(({ id }) => id);
  }

  readIdsBefore(at: number, limit: number): string[] {
    return selectBefore.all(this.#tables, { at, limit }).map(({ id }) => id);
  }

  remove(id: string): void {
    deleteOne(this.#tables, { id });
  }
}
