// What only workerd can show: the rows that a query passes over, and a heap that is capped as it is in production.
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../shared/base/limits.ts";
import { eventually } from "../support/client.ts";
import { startMetered } from "../support/workerd.ts";

let server;
beforeAll(async () => {
  // Past this, workerd ends, and every test that is left fails.
  vi.stubEnv("MINIFLARE_WORKERD_V8_FLAGS", "--max-old-space-size=128");
  server = await startMetered("test/limits/load-app.ts");
  vi.unstubAllEnvs();
});
afterAll(() => server?.stop());

const times = (length) => Array.from({ length }, (_, n) => n);
const settled = (agent, jobs = 0) =>
  eventually(async () => {
    await server.shiftClock(3000);
    expect((await agent.status()).counts.jobs).toBe(jobs);
  });

describe("at ten times the size, a cold agent reads and writes no more rows", () => {
  const USUAL = 40;
  const [small, large] = ["store/small", "store/large"];
  const get = (path) => (agent) => server.request("GET", agent.url + path);

  beforeAll(async () => {
    for (const [path, count] of [
      [small, USUAL],
      [large, 10 * USUAL],
    ]) {
      const agent = server.agent(path);
      await agent.chat("Hello", { user: "early" });
      await agent.send("fill", { count });
      await agent.send("greet", { count });
      for (const from of times(count)) await agent.send("greet", { from, session: "long" });
      await agent.chat("Hello again", { user: "early" });
      await settled(agent);
      await agent.send("post", { count, channel: "down" });
    }
  });

  test.for([
    ["for a signal that changes a fact", (agent) => agent.send("touch", { n: 7 })],
    ["for a new fact, with its timer", (agent) => agent.send("fill", { from: 5000 })],
    ["for a repeated id", (agent) => agent.send("touch", { n: 7 }, "once")],
    [
      "for a query by key",
      (agent) => server.request("POST", `${agent.url}/queries/item`, { args: { n: 7 } }),
    ],
    ["for a page of facts", get("/facts?limit=10&type=item&after=20:item")],
    ["for a page of events", get("/events?limit=10&after=20")],
    ["for a page of cycles", get("/cycles?limit=2")],
    ["for a page of sessions", get("/sessions?limit=10")],
    ["for a page of jobs", get("/jobs")],
    ["for a page of a transcript", get("/sessions/long/turns?limit=10")],
    ["for the end of a transcript", get("/sessions/long/export?turns=5")],
    ["for an explanation", get("/facts/7/why")],
    ["for a turn in a long session", (agent) => agent.chat("Hello", { user: "long" })],
    ["for a turn in a new session", (agent) => agent.chat("Hello", { user: "new" })],
    ["for deleting a session", (agent) => server.request("DELETE", `${agent.url}/sessions/user-3`)],
    [
      "for deleting a session that has chatted",
      (agent) => server.request("DELETE", `${agent.url}/sessions/early`),
    ],
    ["for a delivery behind a backlog", (agent) => agent.send("post", { channel: "down" })],
    ["for a delivery beside a backlog", (agent) => agent.send("post", { channel: "up" })],
  ])("%s", async ([, work]) => {
    const costs = [];
    for (const path of [small, large]) {
      await server.evict(path);
      await server.resetCounts();
      await work(server.agent(path));
      costs.push(await server.counts(path));
    }
    // A retry or a write to D1 may fall within either. A scan would cost nine times USUAL more.
    for (const rows of ["rowsRead", "rowsWritten"])
      expect(costs[1][rows] - costs[0][rows], rows).toBeLessThan(4 * USUAL);
  });
});

test("work that has to see everything grows in step with it", async () => {
  const rowsFor = async (count) => {
    const agent = server.agent(`store/all-${count}`);
    await agent.send("fill", { count });
    await agent.send("greet", { count });
    await agent.send("post", { count, channel: "up" });
    await settled(agent);
    await server.evict(agent.path);
    await agent.send("count");
    await agent.delete();
    const { rowsRead, rowsWritten } = await server.counts(agent.path);
    return rowsRead + rowsWritten;
  };
  expect((await rowsFor(500)) / (await rowsFor(50))).toBeLessThan(11);
});

describe("in 128 MB", () => {
  /** Each takes a megabyte of heap. */
  const fill = (agent, count, from = 0) => agent.send("fill", { from, count, size: 500_000 });

  test("agents that together hold more than the isolate go on, each with its own facts", async () => {
    const agents = times(14).map((n) => server.agent(`store/crowd-${n}`));
    for (const agent of agents) await fill(agent, 10);
    for (const agent of [agents[0], agents.at(-1)])
      expect((await agent.send("count")).events[0].data).toBe(10);
  });

  test("a rule that needs more facts than fit is refused, and those that go by key go on", async () => {
    const agent = server.agent("store/hoarder");
    for (const n of times(4)) await fill(agent, 10, 10 * n);
    for (const _ of ["warm", "cold"]) {
      const { status, body } = await server.call("POST", `${agent.url}/signals`, { type: "count" });
      expect([status, body.detail]).toEqual([413, expect.stringContaining(`${LIMITS.loadedFacts} bytes`)]);
    }
    expect((await agent.send("touch", { n: 39 })).fired).toEqual(["touch"]);
  });

  test("flows that wait, with full journals, go on", async () => {
    const sessions = times(50).map((n) => [server.agent(`hoarder/${n % 25}`), `${n}`]);
    for (const [agent, user] of sessions)
      await server.request("POST", `${agent.url}/sessions/${user}/apply`, { name: "hoard" });
    for (const [agent, user] of [sessions[0], sessions.at(-1)])
      expect((await agent.chat("Ana", { user })).reply).toBe("Ana has 3.");
  });
});

test("a row that production would refuse is refused here, though each of its columns would fit", async () => {
  const send = (type, data) => server.call("POST", "/v1/agents/store/wide/signals", { type, data });
  expect((await send("wide", { key: 700_000, text: 0 })).status).toBe(200);
  expect((await send("wide", { key: 700_000, text: 700_000 })).body.code).toBe("too_large");
  expect((await send("wide", { key: 1_100_000, text: 0 })).body.code).toBe("too_large");
});

test("a flooded agent answers 429 with a time to wait, keeps what it took, and recovers", async () => {
  const agent = server.agent("store/flooded");
  await agent.send("post", { count: LIMITS.waitingDeliveries - 20, channel: "flaky" });
  const flood = await Promise.all(
    times(60).map(() =>
      server.call("POST", `${agent.url}/signals`, { type: "post", data: { channel: "flaky" } }),
    ),
  );
  const refused = flood.filter(({ status }) => status !== 200);
  expect(refused.map(({ status, headers }) => `${status} ${headers.get("retry-after")}`)).toEqual(
    Array(40).fill("429 5"),
  );
  expect((await agent.status()).counts.events).toBe(LIMITS.waitingDeliveries);
  expect((await agent.send("post", { channel: "up" })).fired).toEqual(["post"]);
  await agent.send("mend", { count: 10 });
  await eventually(async () => {
    await server.shiftClock(60_000);
    await agent.send("post", { channel: "flaky" });
  });
});
