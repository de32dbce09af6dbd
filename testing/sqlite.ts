import { DatabaseSync, type StatementSync } from "node:sqlite";
import { fitsBytes } from "../shared/base/json.ts";
import type { SqlValue } from "../shared/core/store/statement.ts";

const MAX_PARAMETERS = 100;
const MAX_STATEMENT_LENGTH = 100_000;
const LARGEST_ROW = 2_000_000;

/** Writes a value as an SQL literal on one line, even if it holds line breaks. */
function literalOf(value: unknown): string {
  if (typeof value !== "string") return String(value);
  return `'${value.replaceAll("'", "''").replace(/\p{Cc}/gu, (control) => `'||char(${control.charCodeAt(0)})||'`)}'`;
}

type SchemaRow = [type: string, name: string, table: string, sql: string];

type RowsCallback = (rows: number, table: string) => void;

/**
 * Calls back through a weak reference. Node holds a database's functions until it is closed, so a strong one would keep
 * a whole simulation in memory.
 */
const weaklyCalling =
  (callback: WeakRef<RowsCallback>) =>
  (rows: unknown, table: unknown): null => {
    callback.deref()?.(Number(rows), String(table));
    return null;
  };

/** SQLite in memory, with the limits that Cloudflare's has in production. */
export class Sqlite {
  readonly db = new DatabaseSync(":memory:");
  readonly #statements = new Map<string, StatementSync>();
  #unmetered = false;
  #onRowsWritten: RowsCallback | undefined;

  rows(query: string, values: readonly SqlValue[] = []): unknown[][] {
    if (values.length > MAX_PARAMETERS) throw new Error("too many SQL variables: SQLITE_ERROR");
    if (!fitsBytes(query, MAX_STATEMENT_LENGTH)) throw new Error("statement too long: SQLITE_TOOBIG");
    // An upsert binds a value twice.
    let texts = "";
    for (const value of new Set(values)) if (typeof value === "string") texts += value;
    if (!fitsBytes(texts, LARGEST_ROW)) throw new Error("string or blob too big: SQLITE_TOOBIG");
    if (this.#unmetered) this.#meterTables();
    let statement = this.#statements.get(query);
    if (!statement) {
      statement = this.db.prepare(query);
      statement.setReturnArrays(true);
      this.#statements.set(query, statement);
    }
    return statement.all(...values) as unknown as unknown[][];
  }

  columnsOf(query: string): string[] {
    return (
      this.#statements
        .get(query)
        ?.columns()
        .map(({ name }) => name) ?? []
    );
  }

  transaction<T>(work: () => T): T {
    this.rows("savepoint work");
    try {
      return work();
    } catch (error) {
      this.rows("rollback to work");
      throw error;
    } finally {
      this.rows("release work");
    }
  }

  /** Calls back for each row that Cloudflare would bill: an insert or update costs its index entries too. */
  onRowsWritten(callback: RowsCallback): void {
    this.#onRowsWritten = callback;
    this.db.function("rows_written", weaklyCalling(new WeakRef(this.#onRowsWritten)));
  }

  changeSchema(query: string): void {
    this.db.exec(query);
    this.#unmetered = true;
  }

  /** Returns the SQL statements that recreate the database, with a line for each row. */
  dump(): string {
    return this.#schema()
      .flatMap(([type, name, , sql]) => [
        `${sql};\n`,
        ...(type === "table" || type === "virtual" ? this.#insertsFor(name, type === "virtual") : []),
      ])
      .join("");
  }

  /** Counts the rows of a table, which need not exist. */
  count(table: string): number {
    if (this.rows("select 1 from sqlite_master where name = ?", [table]).length === 0) return 0;
    return this.rows(`select count(*) from "${table}"`)[0]?.[0] as number;
  }

  /**
   * Reads the schema without the shadow tables, in which a virtual table keeps its data, since SQLite makes and fills
   * those.
   */
  #schema(): SchemaRow[] {
    return this.rows(`select coalesce(list.type, master.type), master.name, tbl_name, sql
      from sqlite_master as master left join pragma_table_list as list on list.name = master.name and schema = 'main'
      where sql is not null and list.type is not 'shadow' order by master.rowid`) as SchemaRow[];
  }

  /** A virtual table's rowid is none of its columns, so it has to be named to be kept. */
  #insertsFor(table: string, isVirtual: boolean): string[] {
    const query = `select ${isVirtual ? "rowid, " : ""}* from "${table}"`;
    const rows = this.rows(query);
    const columns = isVirtual ? ` ("${this.columnsOf(query).join('", "')}")` : "";
    return rows.map((row) => `INSERT INTO ${table}${columns} VALUES (${row.map(literalOf).join(", ")});\n`);
  }

  /** SQLite allows no trigger on a virtual table, so the rows written to one are not counted. */
  #meterTables(): void {
    this.#unmetered = false;
    const schema = this.#schema();
    for (const [, table] of schema.filter(([type]) => type === "table")) {
      const triggers = ["insert", "update", "delete"].map((event) => [event, "1"]);
      for (const [, , , sql] of schema.filter(([type, , owner]) => type === "index" && owner === table)) {
        const [, columns, condition = "1"] = /\((.+?)\)(?: WHERE (.+))?$/is.exec(sql) ?? [];
        const tested = /^[a-z_]+/.exec(condition)?.[0];
        const rows = tested ? `(new.${condition})` : "1";
        triggers.push(["insert", rows], [`update of ${[columns, tested ?? []].flat().join(",")}`, rows]);
      }
      triggers.forEach(([event, rows], position) => {
        const body = `begin select rows_written(${rows}, '${table}'); end`;
        this.db.exec(
          `create temp trigger if not exists "${table} ${position}" after ${event} on "${table}" ${body}`,
        );
      });
    }
  }
}
