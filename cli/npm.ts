import { spawnSync } from "node:child_process";
import { SystoleError } from "../shared/base/errors.ts";

/** Runs npm and gives its output. Its notes and its progress go to standard error as they come. */
export function npm(cwd: string, ...args: string[]): string {
  // `npm run` and `npx` pass their own project down, which is not this one.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(local_prefix|package|call)$/i.test(name)),
  );
  const { status, stdout, error } = spawnSync("npm", [...args, "--loglevel=error"], {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status === 0) return stdout;
  throw new SystoleError("not_configured", `npm ${args[0]} failed${error ? `: ${error.message}` : ""}.`);
}
