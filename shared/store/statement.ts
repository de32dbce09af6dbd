import { is, Placeholder, type Query, type SQL, sql } from "drizzle-orm";
import { type DrizzleSqliteDODatabase, drizzle } from "drizzle-orm/durable-sqlite";
import type { SqlStorage, SqlValue } from "../host.ts";
import { checkSize } from "../json.ts";
import { LIMITS } from "../limits.ts";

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
  /** The placeholders' names, each once. */
  names: string[];
  bind(values: Values): SqlValue[];
}

function prepare(query: Buildable): Prepared {
  const { sql: text, params } = query.toSQL();
  const slots = params.map((param) => (is(param, Placeholder) ? param.name : undefined));
  return {
    // The sign changes no value. Without it, SQLite plans many statements again for each value that is bound.
    text: text.replaceAll("?", "+?"),
    names: [...new Set(slots)].filter((name) => name !== undefined),
    bind: (values) => slots.map((name, at) => (name === undefined ? params[at] : values[name]) as SqlValue),
  };
}

function checkRow(names: readonly string[], values: Values): void {
  let texts = "";
  for (const name of names) if (typeof values[name] === "string") texts += values[name];
  checkSize(texts, "What has to be stored in one row", LIMITS.row - AROUND_TEXTS);
}

export function write(
  build: (db: DrizzleSqliteDODatabase) => Buildable,
): (storage: SqlStorage, values?: object) => void {
  let prepared: Prepared | undefined;
  return (storage, values = {}) => {
    prepared ??= prepare(build(builder));
    checkRow(prepared.names, values as Values);
    storage.sql.exec(prepared.text, ...prepared.bind(values as Values));
  };
}

export interface Read<Row> {
  /** Reads rows only as they are taken. */
  each(storage: SqlStorage, values?: Values): Generator<Row>;
  all(storage: SqlStorage, values?: Values): Row[];
  first(storage: SqlStorage, values?: Values): Row | undefined;
}

/** Columns come back as SQLite holds them, so the schema uses no column mode that needs decoding. */
export function read<Row>(build: (db: DrizzleSqliteDODatabase) => Selecting<Row>): Read<Row> {
  let prepared: Prepared | undefined;
  let fields: string[];
  function run(storage: SqlStorage, values: Values = {}): Iterable<unknown[]> {
    if (!prepared) {
      const select = build(builder);
      [prepared, fields] = [prepare(select), Object.keys(select._.selectedFields)];
    }
    return storage.sql.exec(prepared.text, ...prepared.bind(values)).raw();
  }
  function rowOf(columns: unknown[]): Row {
    const row: Record<string, unknown> = {};
    for (let i = 0; i < fields.length; i++) row[fields[i] as string] = columns[i];
    return row as Row;
  }
  function all(storage: SqlStorage, values?: Values): Row[] {
    const rows: Row[] = [];
    for (const columns of run(storage, values)) rows.push(rowOf(columns));
    return rows;
  }
  return {
    *each(storage, values) {
      for (const columns of run(storage, values)) yield rowOf(columns);
    },
    all,
    first: (storage, values) => all(storage, values)[0],
  };
}
