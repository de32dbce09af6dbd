import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { createClient } from "systole/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openSocket } from "../live/sockets.ts";
import { eventually } from "../support/client.ts";
import { startMetered } from "../support/workerd.ts";

let server;

beforeAll(async () => {
  server = await startMetered("test/privacy/ward.ts");
});
afterAll(() => server?.stop());

/** Names the tables, in the files of every object and of D1, with a row that holds a text. Indexes' own tables count. */
function tablesWith(text) {
  const files = readdirSync(server.data, { recursive: true }).filter((file) => file.endsWith(".sqlite"));
  const tables = files.flatMap((file) => {
    using db = new DatabaseSync(join(server.data, file), { readOnly: true });
    const names = db
      .prepare(
        "select name from sqlite_master where type = 'table' and name not glob '_cf_*' and name not glob '__miniflare*'",
      )
      .all();
    const holds = (row) =>
      Object.values(row).some((value) =>
        (value instanceof Uint8Array ? Buffer.from(value) : String(value)).includes(text),
      );
    return names
      .map(({ name }) => name)
      .filter((name) => db.prepare(`select * from "${name}"`).all().some(holds));
  });
  return [...new Set(tables)].sort();
}

test("a person is linked, exported and erased, and their socket closes", async () => {
  const client = createClient({ url: server.url, token: server.token });
  for (const [user, word] of [
    ["patient-17", "ana-secret"],
    ["patient-18", "bo-secret"],
  ]) {
    for (const path of [`patient/${user}`, "desk/main"])
      for (const order of ["tell", "later", "note", "file", "Hello"])
        await client.agent(path).chat(`${order} ${word}`, { user });
    await client.agent("desk/main").send("admit", { patient: user, bed: user.length });
  }
  const nurse = client.agent("nurse/ivo");
  await nurse.chat("round now", { user: "ivo" });
  await eventually(async () => expect((await nurse.status()).counts.jobs).toBe(0));
  const ana = client.person("patient-17");
  await ana.createLinkCode();
  const { token } = await client.createToken({ user: "patient-17", agents: ["*"] });
  const socket = await openSocket(server, token, "desk/main");
  const { agents } = await ana.export();
  expect(agents.map(({ agent, turns }) => [agent, turns.length])).toEqual([
    ["desk/main", 5],
    ["patient/patient-17", 5],
  ]);
  expect(tablesWith("patient-17")).toEqual(expect.arrayContaining(["agents", "link_codes", "log", "turns"]));

  await ana.erase();
  await eventually(async () => expect((await ana.erasure()).complete).toBe(true));
  expect([await socket.closed, tablesWith("patient-17"), tablesWith("ana-secret")]).toEqual([4403, [], []]);
  expect(tablesWith("bo-secret")).toEqual(expect.arrayContaining(["events", "kv", "timers", "turns"]));
  expect((await nurse.chat("Yes", { user: "ivo" })).reply).toBe("(erased),patient-18");
  expect(server.logs.filter((line) => /error/i.test(line))).toEqual([]);
});
