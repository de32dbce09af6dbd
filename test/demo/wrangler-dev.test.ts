import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startWranglerDev } from "../support/wrangler-dev.ts";

test("wrangler dev serves the demo's chat, queue, alarms, sealed keys and Studio", {
  timeout: 240_000,
}, async () => {
  // A file of its own takes the place of the developer's .dev.vars, which may name a real model.
  const folder = mkdtempSync(join(tmpdir(), "systole-vars-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "vars"), "SYSTOLE_TOKEN=token-for-tests\n");
  const args = ["--env-file", join(folder, "vars")];
  const api = await startWranglerDev({ database: "systole", token: "token-for-tests", args });

  expect((await api.agent("member/ana").chat("Hello")).reply).toMatch(/^\[offline model\]/);
  const data = { name: "Ana", coach: "kim", everySeconds: 0.3 };
  await api.request("POST", "/v1/signals", { signals: [{ to: "member/ana", type: "join", data }] });
  await eventually(async () => expect(await api.agent("coach/kim").facts("quietMember")).toHaveLength(1));

  await api.request("PUT", "/v1/models/m", { address: "http://127.0.0.1:9/generate", key: "sk-fake" });
  const setup = await api.items("/v1/setup");
  expect(setup.filter(({ status }) => status === "failed")).toEqual([]);
  expect(setup.find(({ name }) => name === "model keys").detail).toContain("All keys (1) are sealed");
  expect(await (await api.fetch("/studio/")).text()).toContain("Systole Studio");
});
