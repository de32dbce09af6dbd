import { CommanderError } from "commander";
import { messageOf, SystoleError } from "../shared/base/errors.ts";
import { EXIT } from "./exit-codes.ts";
import { program } from "./program.ts";
import { note } from "./terminal.ts";

// A closed pipe is not an error, since a reader such as `head` closes it when it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  const { code, issues } = error instanceof SystoleError ? error : { code: "failed", issues: undefined };
  const detail = messageOf(error);
  note(program.opts().json ? JSON.stringify({ code, detail, issues }) : detail);
  return ["unavailable", "overloaded", "rate_limited"].includes(code) ? EXIT.tryAgain : EXIT.failed;
}

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
