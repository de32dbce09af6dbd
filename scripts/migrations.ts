// Generates migrations for what has changed in the two schemas: npm run migrations -- <name>
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { sqlFilesIn } from "../cli/runtime/sql-files.ts";
import { objectMigrationsModule } from "./migration-files.ts";

const SCHEMAS = {
  // The core and each feature with tables have a schema file of their own.
  "migrations/object": "shared/**/schema.ts",
  "migrations/d1": "workers/directory/schema.ts",
};

/** drizzle-kit cannot declare WITHOUT ROWID, and a text key costs two rows for each write without it. */
const withoutRowid = (sql: string): string =>
  sql.replace(/CREATE TABLE [^;]+\);/g, (table) =>
    table.includes("integer PRIMARY KEY") ? table : table.replace(/;$/, " WITHOUT ROWID;"),
  );

const name = process.argv[2] ?? "change";
for (const [folder, schema] of Object.entries(SCHEMAS)) {
  const before = sqlFilesIn(folder);
  const options = ["--dialect", "sqlite", "--schema", schema, "--out", folder, "--name", name];
  execFileSync(process.execPath, ["node_modules/drizzle-kit/bin.cjs", "generate", ...options], {
    stdio: "inherit",
  });
  for (const file of sqlFilesIn(folder).filter((path) => !before.includes(path))) {
    writeFileSync(file, withoutRowid(readFileSync(file, "utf8")));
  }
}
writeFileSync("migrations/object/index.ts", objectMigrationsModule("migrations/object"));
