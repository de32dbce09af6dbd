import { primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The journals of all runs, with one row for each finished step. */
export const steps = sqliteTable(
  "steps",
  { run: text().notNull(), key: text().notNull(), entry: text().notNull() },
  (table) => [primaryKey({ columns: [table.run, table.key] })],
);
