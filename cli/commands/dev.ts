import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { messageOf } from "../../shared/base/errors.ts";
import { configFile, dataFolder, typedPath } from "../project.ts";
import { lockData, refuseLeftoverRuntime } from "../runtime/data-lock.ts";
import { LocalServer } from "../runtime/local-server.ts";
import { signInLink } from "../runtime/studio.ts";
import { SourceWatcher } from "../runtime/watch.ts";
import { note, print, printJson } from "../terminal.ts";

interface DevOptions {
  port: number;
  data?: string;
  main?: string;
  watch: boolean;
  json?: boolean;
}

function announce({ url, token, tokenFile }: LocalServer, json: boolean | undefined): void {
  const studio = signInLink(url, tokenFile && token);
  if (json) {
    printJson({ url, studio, token: tokenFile ? token : null });
    return;
  }
  const kept = tokenFile && (tokenFile.startsWith(process.cwd()) ? relative(".", tokenFile) : tokenFile);
  print(`Systole is listening on ${url}`);
  print(`Studio: ${studio}`);
  print(kept ? `Token: ${token} (kept in ${kept})` : "Token: the one in SYSTOLE_TOKEN");
}

export async function dev({ port, watch, json, ...paths }: DevOptions): Promise<void> {
  const config = configFile();
  const data = dataFolder(paths.data);
  mkdirSync(data, { recursive: true });
  lockData(data);
  // The other commands find the server by this file.
  const urlFile = join(data, "url");
  await refuseLeftoverRuntime(urlFile);

  /** The latest load or stop. Each waits for the one before, so they never overlap. */
  let latest: Promise<void>;
  let stopping = false;
  const watcher = new SourceWatcher(() => {
    if (!stopping) latest = latest.then(reload);
  });
  const server = new LocalServer({
    data,
    port,
    studio: true,
    main: paths.main && typedPath(paths.main),
    onSources: watch
      ? (files) => watcher.add([...files, config, join(dirname(config), ".dev.vars")])
      : undefined,
  });

  async function reload(): Promise<void> {
    if (stopping) return;
    try {
      await server.load();
      watcher.broken = false;
      note("Reloaded.");
    } catch (error) {
      watcher.broken = true;
      note(`${messageOf(error)}\nThe change is not served. Mend it and save again.`);
    }
    installSignalHandlers();
  }

  function stop(): void {
    stopping = true;
    latest = latest.then(() => server.stop()).finally(() => process.exit(0));
  }

  /**
   * Replaces the signal handlers that each new Miniflare adds, since those exit without waiting for workerd to stop.
   */
  function installSignalHandlers(): void {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.removeAllListeners(signal).on(signal, stop);
  }

  latest = server.load();
  await latest;
  installSignalHandlers();
  writeFileSync(urlFile, `${server.url}\n`);
  process.on("exit", () => rmSync(urlFile, { force: true }));
  announce(server, json);
}
