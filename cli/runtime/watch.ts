import { existsSync, type FSWatcher, watch } from "node:fs";
import { dirname, join } from "node:path";

/** A change is reported after this much quiet, since an editor's save is often several writes. */
const DEBOUNCE_MS = 100;
const CODE = /\.([cm]?[jt]sx?|json)$/;

/** Watches files by their folders, since many editors save by putting a new file in the old one's place. */
export class SourceWatcher {
  /** While set, any code beside the known files counts too: the fix may be in a file that was never bundled. */
  broken = false;
  readonly #files = new Set<string>();
  readonly #folders = new Map<string, FSWatcher>();
  readonly #onChange: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  add(files: readonly string[]): void {
    for (const file of files.filter((path) => !/[/\\]node_modules[/\\]/.test(path))) {
      this.#files.add(file);
      const folder = dirname(file);
      if (this.#folders.has(folder) || !existsSync(folder)) continue;
      const watcher = watch(folder, { persistent: false }, (_, name) =>
        this.#changed(join(folder, name ?? "")),
      );
      this.#folders.set(
        folder,
        watcher.on("error", () => this.#folders.delete(folder)),
      );
    }
  }

  #changed(path: string): void {
    const newFolder = this.broken && !/\.\w+$/.test(path);
    if (!this.#files.has(path) && !newFolder && !(this.broken && CODE.test(path))) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#onChange, DEBOUNCE_MS);
  }
}
