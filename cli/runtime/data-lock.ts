import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;
/** This is long enough for a server that is stopping to release the lock. */
const LOCK_TIMEOUT_MS = 3000;

/**
 * Holds a data folder until the process ends. Two runtimes on one folder would each run the same agents,
 * and overwrite one another. SQLite's lock is the system's, so unlike a file with a pid it cannot go stale.
 */
export function lockData(folder: string): void {
  const lock = new DatabaseSync(join(folder, "lock"), { timeout: LOCK_TIMEOUT_MS });
  try {
    lock.exec("pragma journal_mode = off; begin exclusive");
  } catch (cause) {
    if ((cause as { errcode?: number }).errcode !== SQLITE_BUSY) throw cause;
    throw new Error(
      `Another server is using ${folder}. Stop it, or give this one its own --data and --port.`,
      { cause },
    );
  }
  // This also keeps the connection from being collected, which would release the lock.
  process.on("exit", () => lock.close());
}

/**
 * A server that is killed by itself releases the lock, but leaves its workerd running on the same folder.
 * It also leaves the file with its address, which a server that stops in good order removes.
 */
export async function refuseLeftoverRuntime(urlFile: string): Promise<void> {
  if (!existsSync(urlFile)) return;
  const url = readFileSync(urlFile, "utf8").trim();
  const answer = await fetch(`${url}/health`, { signal: AbortSignal.timeout(LOCK_TIMEOUT_MS) }).catch(
    () => undefined,
  );
  if (!answer?.ok) return;
  throw new Error(
    `A server on this data was killed, and its workerd process still answers at ${url}. End that process. ` +
      `If another app has that address now, delete ${urlFile}.`,
  );
}
