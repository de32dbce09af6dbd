import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { BIN, scratchProject } from "../cli/project.ts";
import { clientOf, eventually } from "../support/client.ts";
import { freePort, ServerProcess } from "../support/server-process.ts";

const TOKEN = "token-for-tests";
const project = scratchProject();
const server = new ServerProcess({
  cwd: project.folder,
  command: [process.execPath, BIN, "dev", "--no-watch"],
  env: { SYSTOLE_TOKEN: TOKEN },
});
afterAll(async () => {
  await server.stop();
  project.remove();
});

// The app has assets of its own, which puts a router between the queue and its consumer.
mkdirSync(join(project.folder, "site"));
project.write("wrangler.toml", project.config.replace(/^directory = .*/m, 'directory = "site"'));
project.write(
  "worker.ts",
  `import { agent, createApp, rule, signal } from "systole";
   import { agentObject } from "systole/workers";
   const count = rule("count").on("tick", signal("tick")).do((_, self) => self.emit("counted"));
   const app = createApp({ agents: [agent("counter", { rules: [count] })] });
   export const AgentObject = agentObject(app);
   export default {
     fetch: app.fetch,
     async queue(batch, env) {
       // The consumer hangs or fails on demand, so that a kill finds messages in each state.
       if (env.SYSTOLE_CONSUMER === "hangs") await scheduler.wait(600_000);
       if (env.SYSTOLE_CONSUMER === "fails") throw new Error("The consumer is broken.");
       await app.queue(batch, env);
     },
   };`,
);

const IDS = Array.from({ length: 60 }, (_, id) => id);

test("on a first start, a chat works as soon as /health answers", { timeout: 120_000 }, async () => {
  const port = await freePort();
  const api = clientOf((path, init) => fetch(`http://127.0.0.1:${port}${path}`, init), TOKEN);
  const starting = server.start({ SYSTOLE_CONSUMER: "hangs" }, port);
  const isUp = () =>
    api.fetch("/health").then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isUp())) await Promise.race([setTimeout(10), starting]);
  expect(await api.call("POST", "/v1/agents/counter/0/chat", { text: "Hi" })).toMatchObject({ status: 200 });
  await starting;
});

test("queued signals and a type's pause and resume outlast SIGKILL", { timeout: 180_000 }, async () => {
  const api = clientOf((path, init) => fetch(server.url + path, init), TOKEN);
  const restart = async (consumer) => {
    await server.kill();
    await server.start({ SYSTOLE_CONSUMER: consumer });
  };
  const paused = async () => (await api.items("/v1/agents?limit=100")).filter((agent) => agent.paused).length;

  for (const id of IDS) await api.agent(`counter/${id}`).send("tick", {});
  const signals = IDS.map((id) => ({ to: `counter/${id}`, type: "tick" }));
  for (let round = 0; round < 3; round++)
    expect((await api.call("POST", "/v1/signals", { signals })).status).toBe(202);
  expect((await api.call("POST", "/v1/types/counter/pause")).status).toBe(202);
  await restart("works");
  await eventually(async () => expect(await paused()).toBe(60));

  await restart("fails");
  expect((await api.call("POST", "/v1/types/counter/resume")).status).toBe(202);
  await eventually(() => expect(server.output).toContain("queue handler failed"));
  await restart("works");
  await eventually(async () => expect(await paused()).toBe(0));
  for (const id of IDS)
    expect(await api.items(`/v1/agents/counter/${id}/events`)).toHaveLength(id === 0 ? 5 : 4);
  expect(await api.items("/v1/dead-letters")).toEqual([]);
});
