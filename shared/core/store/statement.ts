import { count, getTableName, is, Placeholder, type Query, type SQL, sql } from "drizzle-orm";
import { type DrizzleSqliteDODatabase, drizzle } from "drizzle-orm/durable-sqlite";
import { SQLiteInsertBase } from "drizzle-orm/sqlite-core";
import { checkSize } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import type { LazyTables, SqlValue, Table } from "./tables.ts";

type Values = Record<string, SqlValue>;

interface Buildable {
  toSQL(): Query;
}

interface Selecting<Row> extends Buildable {
  all(): Row[];
  _: { selectedFields: object };
}

export const param = (name: string): SQL => sql`${sql.placeholder(name)}`;

/** Placeholders named after their columns, for `values` and `set`. */
export const params = <Name extends string>(...names: Name[]): Record<Name, SQL> =>
  Object.fromEntries(names.map((name) => [name, param(name)])) as Record<Name, SQL>;

export const LIMIT: Placeholder = sql.placeholder("limit");

// Building a query costs more than running it, and objects are short-lived. So each query is built
// once for the isolate, by a driver that has no storage, and then run on any object's storage.
const builder = drizzle(undefined as never);

/** For the numbers of a row, and its header. */
const AROUND_TEXTS = 200;

interface Prepared {
  text: string;
  isInsert: boolean;
  /** The placeholders' names, each once. */
  names: string[];
  bind(values: Values): SqlValue[];
}

function prepare(table: string, query: Buildable): Prepared {
  const { sql: text, params } = query.toSQL();
  // A statement that declared the wrong table would be skipped for as long as the agent lacked that table.
  if (!text.includes(`"${table}"`))
    throw new Error(`A statement declares the table "${table}", but does not use it: ${text}`);
  const slots = params.map((param) => (is(param, Placeholder) ? param.name : undefined));
  return {
    // The sign changes no value. Without it, SQLite plans many statements again for each value that is bound.
    text: text.replaceAll("?", "+?"),
    isInsert: is(query, SQLiteInsertBase),
    names: [...new Set(slots)].filter((name) => name !== undefined),
    bind: (values) => slots.map((name, at) => (name === undefined ? params[at] : values[name]) as SqlValue),
  };
}

function checkRow(names: readonly string[], values: Values): void {
  let texts = "";
  for (const name of names) if (typeof values[name] === "string") texts += values[name];
  checkSize(texts, "What has to be stored in one row", LIMITS.row - AROUND_TEXTS);
}

/**
 * Declares an insert, update or delete. An insert makes the table if the agent lacks it, and the others then do nothing.
 *
 * @example
 * const deleteTimer = write(timers, (db) => db.delete(timers).where(eq(timers.key, param("key"))));
 * deleteTimer(store.tables, { key });
 */
export function write(
  table: Table,
  build: (db: DrizzleSqliteDODatabase) => Buildable,
): (tables: LazyTables, values?: object) => void {
  const name = getTableName(table);
  let prepared: Prepared | undefined;
  return (tables, values = {}) => {
    prepared ??= prepare(name, build(builder));
    checkRow(prepared.names, values as Values);
    if (!tables.made.has(name)) {
      if (!prepared.isInsert) return;
      tables.make(table);
    }
    tables.sql.exec(prepared.text, ...prepared.bind(values as Values));
  };
}

export interface Read<Row> {
  /** Reads rows only as they are taken. */
  each(tables: LazyTables, values?: Values): Generator<Row>;
  all(tables: LazyTables, values?: Values): Row[];
  first(tables: LazyTables, values?: Values): Row | undefined;
}

/**
 * Declares a select, which finds no rows until the agent has made the table. Columns come back as SQLite holds
 * them, so a table must use no column mode that needs decoding.
 *
 * @example
 * const selectTimer = read(timers, (db) => db.select().from(timers).where(eq(timers.key, param("key"))));
 * const timer = selectTimer.first(store.tables, { key });
 */
export function read<Row>(table: Table, build: (db: DrizzleSqliteDODatabase) => Selecting<Row>): Read<Row> {
  const name = getTableName(table);
  let prepared: Prepared | undefined;
  let fields: string[];
  function run(tables: LazyTables, values: Values = {}): Iterable<unknown[]> {
    if (!prepared) {
      const select = build(builder);
      [prepared, fields] = [prepare(name, select), Object.keys(select._.selectedFields)];
    }
    return tables.made.has(name) ? tables.sql.exec(prepared.text, ...prepared.bind(values)).raw() : [];
  }
  function rowOf(columns: unknown[]): Row {
    const row: Record<string, unknown> = {};
    for (let i = 0; i < fields.length; i++) row[fields[i] as string] = columns[i];
    return row as Row;
  }
  function all(tables: LazyTables, values?: Values): Row[] {
    const rows: Row[] = [];
    for (const columns of run(tables, values)) rows.push(rowOf(columns));
    return rows;
  }
  return {
    *each(tables, values) {
      for (const columns of run(tables, values)) yield rowOf(columns);
    },
    all,
    first: (tables, values) => all(tables, values)[0],
  };
}

/** Declares a count of a table's rows. */
export function rowCounter(table: Table): (tables: LazyTables) => number {
  const select = read(table, (db) => db.select({ rows: count() }).from(table));
  return (tables) => select.first(tables)?.rows ?? 0;
}
