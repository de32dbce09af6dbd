import { spawnSync } from "node:child_process";
import { globSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { generateSQLiteDrizzleJson, generateSQLiteMigration } from "drizzle-kit/api";
import { expect, onTestFinished, test } from "vitest";
import { objectMigrationsModule } from "../scripts/migration-files.ts";

test("wrangler deploy --dry-run builds the Worker, with every binding", () => {
  const folder = mkdtempSync(join(tmpdir(), "systole-deploy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const wrangler = ["node_modules/wrangler/bin/wrangler.js", "deploy", "--dry-run", "--outdir", folder];
  const { status, stdout, stderr } = spawnSync(process.execPath, wrangler, { encoding: "utf8" });
  expect(status, stderr).toBe(0);
  for (const name of ["AGENTS", "DB", "QUEUE", "VERSION"]) expect(stdout).toContain(`SYSTOLE_${name}`);
  expect(readFileSync(join(folder, "worker.js"), "utf8")).not.toMatch(/node:sqlite|Systole Studio/);
  expect(stdout).toMatch(/Read \d+ files from the assets directory/);
});

test.for([
  ["migrations/object", "shared/**/schema.ts"],
  ["migrations/d1", "workers/directory/schema.ts"],
])("%s is in step with its schema (if not: npm run migrations)", async ([folder, schema]) => {
  const snapshots = readdirSync(join(folder, "meta")).filter((name) => name.endsWith("_snapshot.json"));
  const latest = JSON.parse(readFileSync(join(folder, "meta", snapshots.sort().at(-1)), "utf8"));
  const modules = await Promise.all(globSync(schema).map((file) => import(resolve(file))));
  const present = await generateSQLiteDrizzleJson(Object.assign({}, ...modules));
  expect(await generateSQLiteMigration(latest, present)).toEqual([]);
});

test("the object's bundled migrations are its SQL files", () => {
  expect(readFileSync("migrations/object/index.ts", "utf8")).toBe(
    objectMigrationsModule("migrations/object"),
  );
});
