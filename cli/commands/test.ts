import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";
import { join } from "node:path";
import { SystoleError } from "../../shared/base/errors.ts";
import { EXIT } from "../exit-codes.ts";
import { projectRoot, typedPath } from "../project.ts";

/**
 * Runs the project's tests. Plain `node --test` fails on a Node too old to read TypeScript, and passes when it finds no
 * tests.
 */
export function test(given: string[]): void {
  const cwd = projectRoot();
  const files = given.length > 0 ? given.map(typedPath) : globSync("{src,test}/**/*.test.ts", { cwd });
  if (files.length === 0)
    throw new SystoleError("not_found", `There are no tests. Add one as ${join(cwd, "test", "app.test.ts")}`);
  const args = ["--disable-warning=ExperimentalWarning", "--test", "--test-reporter=spec", ...files];
  if (spawnSync(process.execPath, args, { cwd, stdio: "inherit" }).status !== 0)
    process.exitCode = EXIT.failed;
}
