// npm run promises: adds what is new to the API report, and stores this version's data if it has none yet.
// With --break, it also drops promises from the report. Stored data is never written over.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { simulate } from "systole/testing";
import { ENV, library, tellStory } from "./library.ts";
import { fingerprintsIn, MIGRATION_FOLDERS, RELEASES, VERSION } from "./releases.ts";
import { compareReport, REPORT } from "./report.ts";

const { values } = parseArgs({ options: { break: { type: "boolean" } } });

const { text, gone, added } = await compareReport();
for (const line of gone) console.log(`- ${line}`);
if (gone.length > 0 && !values.break) {
  console.error(
    "These promises are gone or changed, so nothing was written. Restore them, or add: -- --break",
  );
  process.exit(1);
}
writeFileSync(REPORT, text);
console.log(`${REPORT}: ${added.length} added, ${gone.length} dropped`);

const folder = join(RELEASES, VERSION);
if (!existsSync(folder)) {
  const { app, outside } = library();
  const files = await tellStory(simulate(app, { env: ENV }), outside);
  files["migrations.txt"] = `${MIGRATION_FOLDERS.flatMap(fingerprintsIn).join("\n")}\n`;
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  console.log(`${folder}: written`);
}
