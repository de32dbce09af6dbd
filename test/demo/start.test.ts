import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { clientOf, eventually } from "../support/client.ts";
import { ServerProcess } from "../support/server-process.ts";

// A copy of the project, so that the tests have a .dev.vars of their own.
const project = mkdtempSync(join(tmpdir(), "systole-project-"));
const server = new ServerProcess({ cwd: project, command: ["npm", "start", "--"] });

/** What a start that exits with 1 has printed. */
const failedStart = (...args) =>
  new Promise((done) =>
    execFile("npm", ["start", "--", ...args], { cwd: project, timeout: 60_000 }, (error, _, stderr) =>
      done(error?.code === 1 && stderr),
    ),
  );

beforeAll(() => {
  for (const name of ["package.json", "package-lock.json", "wrangler.toml", "scripts"])
    cpSync(name, join(project, name), { recursive: true });
  mkdirSync(join(project, "node_modules"));
  const packages = readdirSync("node_modules").flatMap((name) =>
    name.startsWith(".") ? [] : `node_modules/${name}`,
  );
  for (const name of ["cli", "examples", "migrations", ...packages])
    symlinkSync(resolve(name), join(project, name));
  const lock = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
  writeFileSync(join(project, "node_modules/.systole-lock"), lock);
});
afterEach(() => server.kill());
afterAll(async () => {
  await server.stop();
  rmSync(project, { recursive: true });
});

test("npm start serves a member's story, stops cleanly, and keeps its token and data", {
  timeout: 180_000,
}, async () => {
  const api = await server.start();
  expect(api.token).toBe(server.keptToken);
  expect(statSync(join(server.data, "token")).mode & 0o777).toBe(0o600);

  const [ana, kim] = [api.agent("member/ana"), api.agent("coach/kim")];
  expect((await ana.chat("Hello")).reply).toMatch(/^\[offline model\]/);
  await ana.send("join", { name: "Ana", coach: "kim", everySeconds: 0.5 });
  await ana.send("checkin", { minutes: 20 });
  await eventually(async () => expect(await kim.facts("quietMember")).toEqual([{ member: "ana" }]));
  expect((await ana.said()).at(-1)).toContain("Still with me, Ana?");

  const refusals = await Promise.all([
    failedStart("--port", new URL(server.url).port),
    failedStart("--port", "0", "--data", server.data),
  ]);
  expect(refusals).toEqual([
    expect.stringContaining(`Port ${new URL(server.url).port} is in use`),
    expect.stringContaining("Another server is using"),
  ]);

  expect(await server.signal("SIGINT")).toBe(0);
  await server.gone();
  await server.start();
  expect(await ana.facts("profile")).toMatchObject([{ checkins: 1, minutes: 20 }]);
  expect(await server.signal("SIGTERM")).toBe(0);
  await server.gone();
});

test("the environment wins over .dev.vars, and killing npm leaves no process", {
  timeout: 180_000,
}, async () => {
  writeFileSync(
    join(project, ".dev.vars"),
    "SYSTOLE_TOKEN=from-the-file\nSYSTOLE_MODEL=m\nSYSTOLE_MODEL_URL=\n",
  );
  const { fetch } = await server.start({ SYSTOLE_MODEL_URL: "not an address" });
  expect(server.output).not.toContain("from-the-file");
  const { body } = await clientOf(fetch, "from-the-file").call("POST", "/v1/agents/member/bo/chat", {
    text: "Hi",
  });
  expect(body.detail).toContain("SYSTOLE_MODEL_URL must be an HTTP address");

  await server.signal("SIGKILL");
  await server.gone();
});

test("a mistake in a definition stops the start, with its fix", async () => {
  const main = join(project, "broken.ts");
  const index = JSON.stringify(resolve("index.ts"));
  writeFileSync(
    main,
    `import { agent, createApp } from ${index};\nexport default createApp({ agents: [agent("a/b")] });`,
  );
  expect(await failedStart("--port", "0", "--main", main)).toContain('Rename the agent type "a/b"');
});

test("a start is refused while the workerd of a killed server still runs on its data", async () => {
  const [killed, next] = [new ServerProcess(), new ServerProcess()];
  onTestFinished(() => Promise.all([next.stop(), killed.stop()]));
  rmSync(next.data, { recursive: true });
  next.data = killed.data;
  await killed.start();
  await killed.signal("SIGKILL");
  await expect(next.start()).rejects.toThrow("its workerd process still answers");
  await killed.kill();
  await next.start();
  expect((await fetch(`${next.url}/health`)).status).toBe(200);
});
