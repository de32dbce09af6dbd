import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clientOf, eventually } from "./client.ts";

const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^SYSTOLE_/.test(name)));

/**
 * The local runtime as a user starts it, in a process group of its own, on a free port.
 * `start` may be called again after `kill`, and finds the same data.
 */
export class ServerProcess {
  data = mkdtempSync(join(tmpdir(), "systole-test-"));
  /** What the latest start has printed. */
  output = "";
  url;
  child;
  #options;

  constructor({
    main,
    env = {},
    cwd,
    command = [process.execPath, "cli/bin.mjs", "dev", "--no-watch"],
  } = {}) {
    this.#options = { main, env, cwd, command };
  }

  /** Gives a client (see client.ts), which follows the server across restarts. */
  async start(extraEnv = {}, port = 0) {
    const { main, cwd, command } = this.#options;
    const env = { ...inherited, ...this.#options.env, ...extraEnv };
    const args = [
      ...command.slice(1),
      "--port",
      String(port),
      "--data",
      this.data,
      ...(main ? ["--main", main] : []),
    ];
    this.output = "";
    this.child = spawn(command[0], args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    await new Promise((resolve, reject) => {
      const read = (chunk) => {
        this.output += chunk;
        if (/^Token: .*\n/m.test(this.output)) resolve();
      };
      this.child.stdout.on("data", read);
      this.child.stderr.on("data", read);
      this.child.on("close", () => reject(new Error(`The server did not start:\n${this.output}`)));
    });
    this.url = /listening on (\S+)/.exec(this.output)[1];
    const token = /^Token: (\S+) \(kept/m.exec(this.output)?.[1] ?? env.SYSTOLE_TOKEN;
    return clientOf((path, init) => fetch(this.url + path, init), token);
  }

  get keptToken() {
    return readFileSync(join(this.data, "token"), "utf8").trim();
  }

  /** Kills every process of the group at once, workerd included. */
  async kill() {
    if (!this.child || this.#members().length === 0) return;
    process.kill(-this.child.pid, "SIGKILL");
    await this.gone();
  }

  /** Signals the first process only, as a supervisor does, and gives its exit code. */
  async signal(name) {
    const exit = once(this.child, "exit");
    this.child.kill(name);
    return (await exit)[0];
  }

  /** Waits until no process of the group is left. */
  gone() {
    return eventually(() => {
      const left = this.#members();
      if (left.length > 0) throw new Error(`These processes are left: ${left.join(", ")}`);
    });
  }

  async stop() {
    await this.kill();
    rmSync(this.data, { recursive: true, force: true });
  }

  #members() {
    // An orphan that has ended stays listed as a zombie where nothing reaps it, as in many containers.
    return execFileSync("ps", ["-A", "-o", "pgid=,stat=,comm="], { encoding: "utf8" })
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([group, state]) => Number(group) === this.child.pid && !state.startsWith("Z"))
      .map(([, , name]) => name);
  }
}

/** A port on loopback that was free a moment ago, for a test that must know it before the server starts. */
export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
