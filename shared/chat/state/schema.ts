// The chat's tables in an agent's own database.

import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row for each session. `state` is a `SessionState` and `marks` is an `ArchiveMarks`, both as JSON. */
export const sessions = sqliteTable("sessions", {
  name: text().primaryKey(),
  state: text().notNull(),
  marks: text().notNull(),
});

/** Transcripts: one row for each exchange. A user's memory is a window over them. */
export const turns = sqliteTable(
  "turns",
  {
    session: text().notNull(),
    id: integer().notNull(),
    user: text().notNull(),
    status: text({ enum: ["waiting", "done", "failed"] }).notNull(),
    content: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.session, table.id] }),
    index("turns_memory").on(table.user, table.id).where(sql`status = 'done'`),
  ],
);

/** Signals kept for flows, and the sessions that wait for one. */
export const mail = sqliteTable(
  "mail",
  { topic: text().notNull(), slot: text().notNull(), at: integer().notNull(), data: text() },
  (table) => [
    primaryKey({ columns: [table.topic, table.slot] }),
    index("mail_at").on(table.at).where(sql`data is not null`),
  ],
);
