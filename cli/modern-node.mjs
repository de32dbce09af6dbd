// This file is plain JavaScript, because it has to start on whatever Node the machine has.
import { spawn, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} root Where a Node may be kept. @returns {string} The path of a Node that is 22.19 or newer. */
export function findNode(root) {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath;
  const prefix = join(root, ".systole", "node");
  const node = join(prefix, "bin", "node");
  const works = (command) => spawnSync(command, ["--version"]).status === 0;
  if (works(node)) return node;
  const tool = ["micromamba", "mamba", "conda"].find(works);
  if (tool) {
    console.error(`Node ${process.versions.node} is too old. Installing Node 24 into ${prefix} ...`);
    rmSync(prefix, { recursive: true, force: true });
    const create = ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "nodejs=24"];
    if (spawnSync(tool, create, { stdio: ["ignore", 2, 2] }).status === 0) return node;
  }
  fail(
    `Systole needs Node 22.19 or a later 22, or Node 24 or newer, and this is ${process.versions.node}. ` +
      "Install it from https://nodejs.org, or install micromamba, with which Systole fetches one itself.",
  );
}

/** @param {string} node @returns {string} A PATH on which `node` is this one. */
export const pathWith = (node) => `${dirname(node)}${delimiter}${process.env.PATH}`;

/**
 * Calls `stop` when the process that runs this one as a script has gone. One that is killed outright
 * passes no signal on. A shell that has put this one in the background may go as it likes.
 * @param {() => void} stop
 */
export function stopWithParent(stop) {
  const parent = process.ppid;
  if (process.env.npm_lifecycle_event || process.env.STOP_WITH_PARENT)
    setInterval(() => process.ppid !== parent && stop(), 500).unref();
}

/**
 * Runs another Node in this one's stead: it gets the signals, and gives the exit code.
 * @param {string} node @param {string[]} args @param {{ cwd?: string, env?: object }} options
 */
export function handOver(node, args, { cwd, env } = {}) {
  const child = spawn(node, ["--disable-warning=ExperimentalWarning", ...args], {
    cwd,
    stdio: "inherit",
    env: { ...env, ...process.env, PATH: pathWith(node), STOP_WITH_PARENT: "1" },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  stopWithParent(() => child.kill());
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

/** Keeps wrangler off the network, unless the environment says otherwise. */
export const QUIET_WRANGLER = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};
