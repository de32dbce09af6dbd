import { entryOf } from "../../base/collections.ts";
import type { JournalStore } from "../../runs/journal.ts";

/** The journals of a session that is not in an agent. */
export class MemoryJournals implements JournalStore {
  readonly #runs = new Map<string, Map<string, string>>();

  of(run: string): Map<string, string> {
    return new Map(this.#runs.get(run));
  }

  put(run: string, key: string, entry: string): void {
    entryOf(this.#runs, run, () => new Map()).set(key, entry);
  }

  remove(run: string, key: string): void {
    this.#runs.get(run)?.delete(key);
  }

  clear(run: string): void {
    this.#runs.delete(run);
  }
}
