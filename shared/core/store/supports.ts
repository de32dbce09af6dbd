import { and, eq } from "drizzle-orm";
import type { Supported, Supports } from "../../rules/derivation.ts";
import { supports } from "./schema.ts";
import { type LazyTables, param, params, read, write } from "./statement.ts";

const theMatch = eq(supports.match, param("match"));
const theFact = and(eq(supports.type, param("type")), eq(supports.value, param("value")));

const selectAll = read(supports, (db) => db.select().from(supports));
const selectOne = read(supports, (db) => db.select().from(supports).where(theMatch));
const selectAny = read(supports, (db) =>
  db.select({ match: supports.match }).from(supports).where(theFact).limit(1),
);
const insertOne = write(supports, (db) => db.insert(supports).values(params("match", "type", "value")));
const updateType = write(supports, (db) =>
  db
    .update(supports)
    .set({ type: param("to") })
    .where(eq(supports.type, param("type"))),
);
const deleteOne = write(supports, (db) => db.delete(supports).where(theMatch));

/** Records which match supports which derived fact, so that the fact is retracted when no match holds any more. */
export class SupportStore implements Supports {
  readonly #tables: LazyTables;

  constructor(tables: LazyTables) {
    this.#tables = tables;
  }

  all(): Array<Supported & { match: string }> {
    return selectAll.all(this.#tables);
  }

  of(match: string): Supported | undefined {
    return selectOne.first(this.#tables, { match });
  }

  add(match: string, { type, value }: Supported): void {
    insertOne(this.#tables, { match, type, value });
  }

  retype(type: string, to: string): void {
    updateType(this.#tables, { type, to });
  }

  remove(match: string): void {
    deleteOne(this.#tables, { match });
  }

  /** One of the matches that support a fact. */
  anyFor({ type, value }: Supported): string | undefined {
    return selectAny.first(this.#tables, { type, value })?.match;
  }

  upholds(supported: Supported): boolean {
    return this.anyFor(supported) !== undefined;
  }
}
