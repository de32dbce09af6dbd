import { getTableName } from "drizzle-orm";
import { isOrdinaryTable, type LazyTables, type Table } from "./statement.ts";

/** Each FTS5 table, and whether it stores its text itself, which it does in a table beside it. */
const SELECT_FULL_TEXT = `select name, name || '_content' in (select name from sqlite_master)
  from sqlite_master where sql like 'create virtual table%using%fts5%'`;

/**
 * Empties every table that an agent has made, except those to keep. It goes by the stored names, so it also
 * reaches the table of a feature that the code no longer has. It drops none, since SQLite refuses that while
 * any cursor is open, and a cursor that was not read to its end stays open until it is collected.
 */
export function emptyTables({ sql, made }: LazyTables, keep: readonly Table[]): void {
  const kept = keep.map(getTableName);
  const names = [...made].filter((name) => !kept.includes(name));
  // Reading the schema is billed by the row, so it is left out where no table can be virtual.
  const rows = names.every(isOrdinaryTable) ? [] : sql.exec(SELECT_FULL_TEXT).raw();
  const fullText = new Map(rows as Iterable<[name: string, hasText: number]>);

  for (const name of names) if (fullText.get(name) !== 0) sql.exec(`delete from "${name}"`);
  // A deleted row's words stay in a full-text index until the index is cleared or built again.
  for (const name of names.filter((name) => fullText.has(name)))
    sql.exec(`insert into "${name}" ("${name}") values (?)`, fullText.get(name) ? "rebuild" : "delete-all");
}
