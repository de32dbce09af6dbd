import { type ChildProcess, spawn } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, stop as stopBundler } from "esbuild";
import { unstable_getMiniflareWorkerOptions, unstable_readConfig } from "wrangler";
import type { AgentCopy } from "../../shared/app/rehearsal/copy.ts";
import type { Finding } from "../../shared/app/rehearsal/finding.ts";
import { errorFrom, messageOf, SystoleError } from "../../shared/base/errors.ts";
import { configFile } from "../project.ts";
import { OPTIONS } from "../runtime/bundle.ts";
import { mainOfConfig } from "../runtime/local-runtime.ts";
import type { Answer, Request, Start } from "./sandbox-process.ts";

const ANSWER_TIMEOUT_MS = 60_000;
const NODE_FLAGS = ["--permission", "--max-old-space-size=512", "--input-type=module"];

/**
 * Replaces the platform's modules with stubs that do nothing. They are CommonJS, so they need not list their exports.
 */
const platformModules: Plugin = {
  name: "platform-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^cloudflare:/ }, ({ path }) => ({ path, namespace: "platform" }));
    bundler.onLoad({ filter: /./, namespace: "platform" }, () => ({
      contents: "module.exports = Object.create(globalThis.systolePlatformModule);",
    }));
  },
};

async function bundleSandbox(): Promise<string> {
  const server = fileURLToPath(new URL(`sandbox-process${extname(import.meta.url)}`, import.meta.url));
  const contents = `import { serve } from ${JSON.stringify(server)}; serve(() => import(${JSON.stringify(mainOfConfig())}));`;
  try {
    const plugins = [platformModules, ...OPTIONS.plugins];
    const { outputFiles } = await build({ ...OPTIONS, plugins, stdin: { contents, resolveDir: "." } });
    return outputFiles[0]?.text as string;
  } finally {
    await stopBundler();
  }
}

/** The project's own settings. Those of wrangler.toml win over .dev.vars, since they are the ones that get deployed. */
function readStart(): Start {
  const { vars, durable_objects, send_email, ...config } = unstable_readConfig(
    { config: configFile() },
    { hideWarnings: true },
  );
  const bindings = [...durable_objects.bindings, ...send_email].map(({ name }) => name);
  JSON.stringify(config, (key, value) => {
    if (key === "binding" && typeof value === "string") bindings.push(value);
    return value;
  });
  const local = unstable_getMiniflareWorkerOptions(configFile()).workerOptions.bindings as object;
  return { settings: { ...local, ...vars }, bindings };
}

/**
 * The project's code in a process that has no network, no files, no bindings and nothing of this one's
 * environment. Copies reach it through a pipe, and what it prints is dropped.
 */
export class Sandbox {
  /** The agent types of the project's code. */
  types: string[] = [];
  readonly #child: ChildProcess;

  private constructor(script: string) {
    this.#child = spawn(process.execPath, NODE_FLAGS, {
      env: { TZ: "UTC" },
      stdio: ["pipe", "ignore", "ignore", "ipc"],
    });
    this.#child.stdin?.on("error", () => {}).end(script);
  }

  static async open(): Promise<Sandbox> {
    const start = readStart();
    const sandbox = new Sandbox(await bundleSandbox());
    try {
      await sandbox.#ask(undefined);
      sandbox.types = (await sandbox.#ask({ start })) as string[];
    } catch (cause) {
      sandbox.close();
      throw new SystoleError("bad_definition", `The Worker does not start. ${messageOf(cause)}`, { cause });
    }
    return sandbox;
  }

  /** Takes one copy at a time. If the code hangs or runs out of memory, it fails with `out_of_attempts` and is of no more use. */
  async rehearse(copy: AgentCopy, length: number): Promise<Finding[]> {
    return (await this.#ask({ copy, length })) as Finding[];
  }

  close(): void {
    this.#child.kill("SIGKILL");
  }

  /**
   * Sends a request to the process and waits for its answer. Without a request, it waits until the process is ready.
   */
  async #ask(request: Request | undefined): Promise<string[] | Finding[]> {
    const child = this.#child;
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    const giveUp = (reason: string) => (): void => reject(new SystoleError("out_of_attempts", reason));
    const timer = setTimeout(
      giveUp(`The code ran for ${ANSWER_TIMEOUT_MS / 1000} s without an end.`),
      ANSWER_TIMEOUT_MS,
    );
    const ended = giveUp("The code ended its process. It may have run out of memory.");
    child.once("message", resolve).once("exit", ended);
    if (request) child.send(request, (error) => error && ended());
    const answer = await promise.finally(() => {
      clearTimeout(timer);
      child.off("exit", ended);
    });
    if ("failure" in answer) throw errorFrom(answer.failure);
    return answer.result;
  }
}
