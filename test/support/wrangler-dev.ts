import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { clientOf, eventually } from "./client.ts";
import { runCommand, startCommand } from "./command.ts";

/** Follows docs/deploy.md in a project, on loopback and with no account, until the test ends. It gives a client with `url`. */
export async function startWranglerDev({ cwd, database, token, args = [] }) {
  const folder = mkdtempSync(join(tmpdir(), "systole-wrangler-"));
  // These keep wrangler from the network, and from the developer's own login and logs.
  const env = {
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_SEND_ERROR_REPORTS: "false",
    WRANGLER_HIDE_BANNER: "true",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
    WRANGLER_REGISTRY_PATH: join(folder, "registry"),
    XDG_CONFIG_HOME: folder,
  };
  const wrangler = (...words) => [
    process.execPath,
    "node_modules/wrangler/bin/wrangler.js",
    ...words,
    "--persist-to",
    folder,
  ];
  let dev;
  onTestFinished(async () => {
    dev?.child.kill("SIGTERM");
    await dev?.ended;
    rmSync(folder, { recursive: true, force: true });
  }, 60_000);

  const migrated = await runCommand(wrangler("d1", "migrations", "apply", database, "--local"), { cwd, env });
  expect(migrated.code, migrated.out + migrated.err).toBe(0);
  const loopback = [
    "--ip",
    "127.0.0.1",
    "--port",
    "0",
    "--inspector-ip",
    "127.0.0.1",
    "--inspector-port",
    "0",
  ];
  dev = startCommand(wrangler("dev", ...loopback, ...args), { cwd, env });
  await eventually(() => expect(dev.out, dev.err).toContain("Ready on"), 120_000);
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(dev.out.slice(dev.out.indexOf("Ready on")));
  return { ...clientOf((path, init) => fetch(url + path, init), token), url };
}
