import { primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The journal. */
export const steps = sqliteTable(
  "steps",
  { run: text().notNull(), key: text().notNull(), entry: text().notNull() },
  (table) => [primaryKey({ columns: [table.run, table.key] })],
);
