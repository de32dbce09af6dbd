import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { stop as stopBundler } from "esbuild";
import type { Miniflare, V4WorkerOptions } from "miniflare";
import { messageOf, SystoleError } from "../../shared/base/errors.ts";
import { PACKAGE_ROOT, textIn } from "../project.ts";
import { note } from "../terminal.ts";
import { sourcePlaces } from "./bundle.ts";
import { withLocalQueue } from "./local-queue.ts";
import { mainOfConfig, startRuntime, workerOptions } from "./local-runtime.ts";
import { studioWorker } from "./studio.ts";

/** The environment's settings that are passed on. Others belong in .dev.vars. */
const PASSED_ON = /^(SYSTOLE|TELEGRAM|SLACK|DISCORD|WHATSAPP|TWILIO)_|_WEBHOOK_(URL|SECRET|SECRET_PREVIOUS)$/;

/**
 * Matches what workerd logs when the code throws at start-up. Those lines are hidden, since the error is reported
 * better.
 */
const ECHO_OF_FAILURE = /^(service \S+: Uncaught |A DurableObjectNamespace in the config )/;

export interface ServerOptions {
  data: string;
  port: number;
  main?: string | undefined;
  studio?: boolean;
  onSources?(files: string[]): void;
}

function keptToken(file: string): string {
  const kept = textIn(file);
  if (kept) return kept;
  const token = randomBytes(24).toString("hex");
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
}

/** Finds the real reason why workerd did not start, since Miniflare blames its own configuration for every failure. */
async function explained(error: unknown, entry: string, port: number): Promise<unknown> {
  const message = messageOf(error);
  if (/address already in use/i.test(message) || (error as { code?: string }).code === "ERR_ADDRESS_IN_USE")
    return new SystoleError(
      "conflict",
      `Port ${port} is in use. Stop the other server, or choose another: npm start -- --port 0 takes a free one.`,
    );
  const logged = /"message":("(?:[^"\\]|\\.)*")/.exec(message)?.[1];
  if (!logged) return error;
  const [reason = "", ...stack] = (JSON.parse(logged) as string).split("\n  at ");
  const own = ["shared", "workers", "dist"].map((folder) => join(PACKAGE_ROOT, folder, sep));
  const place = (await sourcePlaces(entry, stack.join("\n"))).find(
    (path) => !path.includes("node_modules") && !own.some((folder) => resolve(path).startsWith(folder)),
  );
  const cause = reason.replace(/^service \S+: (Uncaught )?(Error: )?(SystoleError: )?/, "");
  return new SystoleError(
    "bad_definition",
    `The Worker does not start. ${cause}${place ? `\n  at ${place}` : ""}`,
  );
}

/** The project's Worker on workerd. */
export class LocalServer {
  url = "";
  token = "";
  /** Unset if the token is one of the project's settings. */
  tokenFile: string | undefined;
  readonly #options: ServerOptions;
  #running: { runtime: Miniflare; workers: V4WorkerOptions[] } | undefined;

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  /** Serves the code as it is now. If that fails, what was served before goes on. */
  async load(): Promise<void> {
    const { main: entry = mainOfConfig(), data, studio, onSources } = this.#options;
    const settings = Object.fromEntries(
      Object.entries(process.env).filter(([name, value]) => PASSED_ON.test(name) && value?.trim()),
    );
    try {
      const worker = await workerOptions({ entry, settings, onSources });
      const given = String(worker.bindings?.SYSTOLE_TOKEN ?? "").trim();
      const tokenFile = join(data, "token");
      const token = given || keptToken(tokenFile);
      worker.bindings = { ...worker.bindings, SYSTOLE_TOKEN: token };
      const workers = await withLocalQueue(worker);
      await this.#replace(studio ? [...workers, await studioWorker(worker, onSources)] : workers);
      [this.token, this.tokenFile] = [token, given ? undefined : tokenFile];
    } catch (error) {
      throw await explained(error, entry, this.#options.port);
    } finally {
      await stopBundler();
    }
  }

  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    await running?.runtime.dispose();
  }

  async #replace(workers: V4WorkerOptions[]): Promise<void> {
    const before = this.#running?.workers;
    await this.stop();
    try {
      await this.#start(workers);
    } catch (error) {
      if (before) await this.#start(before);
      throw error;
    }
  }

  async #start(workers: V4WorkerOptions[]): Promise<void> {
    const port = this.url ? Number(new URL(this.url).port || 80) : this.#options.port;
    const early: string[] = [];
    let log = (line: string): void => void early.push(line);
    let runtime: Miniflare;
    try {
      runtime = await startRuntime(workers, this.#options.data, port, (line) => log(line));
      log = note;
    } catch (error) {
      log = (line) => void (ECHO_OF_FAILURE.test(line) || note(line));
      throw error;
    } finally {
      for (const line of early) log(line);
    }
    this.#running = { runtime, workers };
    this.url = (await runtime.ready).origin;
  }
}

/** Serves the project on empty storage and a free port, for as long as the work takes. */
export async function withScratchServer<T>(work: (server: LocalServer) => Promise<T>): Promise<T> {
  const data = mkdtempSync(join(tmpdir(), "systole-"));
  // Ctrl-C ends the process without reaching `finally`.
  process.on("exit", () => rmSync(data, { recursive: true, force: true }));
  const server = new LocalServer({ data, port: 0 });
  try {
    await server.load();
    return await work(server);
  } finally {
    await server.stop();
  }
}
