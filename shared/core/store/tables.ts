import { getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { OBJECT_MIGRATIONS } from "../../../migrations/object/index.ts";

const CREATION = Symbol("creation");

/** A Drizzle table. It is made by the migrations, unless `defineTable` has given it SQL of its own. */
export type Table = SQLiteTable & { [CREATION]?: readonly string[] };

/**
 * Gives a table the SQL that makes it and its indexes, so that it needs no migration. An agent runs that SQL
 * once, at its first insert, so a later change to it does not reach the agents that have the table already.
 *
 * @example
 * const notes = defineTable(sqliteTable("notes", { body: text().notNull() }), [
 *   "CREATE VIRTUAL TABLE notes USING fts5(body)",
 * ]);
 * const insertNote = write(notes, (db) => db.insert(notes).values(params("body")));
 * insertNote(store.tables, { body: "Ana likes tea." });
 */
export function defineTable<T extends SQLiteTable>(table: T, statements: readonly string[]): T {
  const name = getTableName(table);
  if (scriptsFor(name, 0).length > 0)
    throw new Error(`The migrations already make a table "${name}". Give this one another name.`);
  return Object.assign(table, { [CREATION]: statements });
}

const scriptsFor = (table: string, from: number): string[] =>
  OBJECT_MIGRATIONS.slice(from).flatMap((migration) => migration[table] ?? []);

export function migrateTable(storage: SqlStorage, table: string, from: number): void {
  for (const script of scriptsFor(table, from)) storage.sql.exec(script);
}

/**
 * The tables of one agent. Each is made by its first insert, and counts as empty until then. Most agents use
 * few of them, and each table or index would cost a page of storage and time on the first request.
 */
export class LazyTables {
  readonly sql: SqlStorage["sql"];
  readonly #made: Set<string>;
  readonly #onMade: (() => void) | undefined;

  constructor(storage: Pick<SqlStorage, "sql">, made: readonly string[], onMade?: () => void) {
    this.sql = storage.sql;
    this.#made = new Set(made);
    this.#onMade = onMade;
  }

  /** The names of the tables that exist. */
  get made(): ReadonlySet<string> {
    return this.#made;
  }

  make(table: Table): void {
    const name = getTableName(table);
    const scripts = table[CREATION] ?? scriptsFor(name, 0);
    if (scripts.length === 0)
      throw new Error(`Nothing makes the table "${name}". Add a migration, or declare it with defineTable.`);
    for (const script of scripts) this.sql.exec(script);
    // SQLite tells a new virtual table of a rollback only if a savepoint has been opened since it was made. FTS5
    // would otherwise keep its unwritten rows, and fail the object's next commit. An insert from a select opens one.
    if (scripts.some((script) => script.toLowerCase().includes("virtual")))
      this.sql.exec(`insert into "${name}" select * from "${name}" limit 0`);
    this.#made.add(name);
    this.#onMade?.();
  }
}

export type SqlValue = string | number | null;

/** The part of a Durable Object's storage that the core uses. */
export interface SqlStorage {
  sql: {
    exec(query: string, ...values: SqlValue[]): { raw(): Iterable<unknown[]> };
  };
  transactionSync<T>(work: () => T): T;
}

/** Whether the migrations make this table, and not as a virtual one. */
export function isOrdinaryTable(name: string): boolean {
  const scripts = scriptsFor(name, 0);
  return scripts.length > 0 && !scripts.some((script) => script.toLowerCase().includes("virtual"));
}
