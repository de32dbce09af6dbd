import { agent, createApp, fact, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { rowsWith } from "../support/rows.ts";
import { erase, expectNoRows, openWard, useEverything } from "./story.ts";

const [ANA, BO] = ["patient-17", "patient-18"];
const Visit = signal("visit", z.object({ user: z.string() }));
const Pass = signal("pass", z.object({ user: z.string() }));
const Close = signal("close", z.object({ users: z.array(z.string()) }));
const Burst = signal("burst", z.object({ count: z.number() }));
const Seen = fact("seen", z.object({ user: z.string(), at: z.number() }), { person: "user" });

const on = (type, act) =>
  rule(type.name)
    .on("it", type)
    .do(({ it }, self) => act(it, self));
const desk = agent("desk", {
  rules: [
    on(Visit, ({ user }, self) => {
      self.insert(Seen, { user, at: self.now });
      self.emit("seen", {});
    }),
    on(Pass, ({ user }, self) => self.send("desk/main", Visit, { user })),
    on(Burst, ({ count }, self) => count > 0 && self.schedule(Burst, { count: count - 1 }, { after: "1s" })),
    on(Close, ({ users }, self) => {
      for (const user of users) self.send("desk/main", Visit, { user });
      self.delete();
    }),
  ],
});

function open() {
  const world = simulate(createApp({ agents: [desk] }));
  const main = world.agent("desk/main");
  const visit = async (id) => (await main.send(Visit, { user: ANA }, { id })).duplicate;
  return { world, main, visit, remove: (handle = main) => handle.request("DELETE", "") };
}

describe("an agent that was deleted before an erasure", () => {
  test("holds nothing of a person who had used every feature", async () => {
    const world = await openWard();
    await useEverything(world, { user: ANA, number: "90042", word: "ana-secret", bed: 1 });
    const { items } = await world.request("GET", "/v1/agents");
    for (const { type, id } of items) await world.agent(`${type}/${id}`).request("DELETE", "");
    await erase(world, ANA);
    expectNoRows(rowsWith(world, ANA, "telegram:90042", "385910090042", ":90042:", '"90042"', "ana-secret"));
  });

  test("keeps no name in its own id either, and still wipes itself", async () => {
    const { world, remove } = open();
    const diary = world.agent(`desk/diary of ${ANA}`);
    await diary.send(Visit, { user: ANA }, { id: `${ANA}-1` });
    await remove(diary);
    expectNoRows(rowsWith(world, ANA));
    world.crash();
    expect((await diary.send(Visit, { user: ANA }, { id: `${ANA}-1` })).duplicate).toBe(true);
    await world.advance("9d");
    expect(world.save()).not.toContain("diary");
  });

  test("leaves a feed at once if its id mentions the person", async () => {
    const { world, remove } = open();
    const { cursor } = await world.request("POST", "/v1/sync", {});
    const call = {
      agent: `desk/diary of ${ANA}`,
      route: "signals",
      body: { type: "visit", data: { user: BO } },
    };
    await world.request("POST", "/v1/sync", { cursor, calls: [call] });
    await remove(world.agent(call.agent));
    expect((await erase(world, ANA)).complete).toBe(true);
    expectNoRows(rowsWith(world, ANA));
  });

  test("is found while it has deliveries to send, and sends only those of other people", async () => {
    const { world, main } = open();
    const closing = world.agent("desk/closing");
    await closing.send(Burst, { count: 0 });
    await world.advance("1m");
    world.faults.commit = (path) => (path === "desk/main" ? "before" : undefined);
    await closing.send(Close, { users: [ANA, BO] });
    await world.advance("10m");
    world.faults.commit = undefined;
    expect(rowsWith(world, ANA)).not.toEqual([]);
    expect((await world.request("GET", "/v1/agents")).items).toEqual([]);

    expect((await erase(world, ANA)).complete).toBe(true);
    expectNoRows(rowsWith(world, ANA));
    await world.advance("2h");
    expect(await main.facts(Seen)).toMatchObject([{ user: BO }]);
    expect(rowsWith(world, `'closing'`, `"closing"`)).toEqual([]);
  });

  test("hashes a long log in several commits, through a crash", async () => {
    const { world, main, visit, remove } = open();
    await visit(`${ANA}-first`);
    for (let n = 0; n < 8400; n++) await main.send(Burst, { count: 0 }, { id: `${ANA}-${n}` });
    world.crashAtCommit(2, "before");
    await remove().catch(() => {});
    expect((await erase(world, ANA)).complete).toBe(true);
    expectNoRows(rowsWith(world, ANA));
    for (const id of ["first", 4094, 4095, 4096, 8399]) expect(await visit(`${ANA}-${id}`), id).toBe(true);
  });
});

test.for([
  ["stays deleted", []],
  ["is created again", [`desk/${ANA}`]],
])("a feed that is still read names a deleted agent only if it lives: %s", async ([, kept]) => {
  const { world, remove } = open();
  let { cursor } = await world.request("POST", "/v1/sync", {});
  async function sync(calls) {
    const answer = await world.request("POST", "/v1/sync", { cursor, calls });
    cursor = answer.cursor;
    await world.advance("30m");
  }
  const call = { agent: `desk/${ANA}`, route: "signals", body: { type: "visit", data: { user: BO } } };
  await sync([call]);
  await remove(world.agent(call.agent));
  for (const calls of [kept.map(() => call), [], [], []]) await sync(calls);
  expect(rowsWith(world, "'marks'").map((row) => /'marks', '(.*?)'/.exec(row)[1])).toEqual(kept);
  expect(rowsWith(world, ANA).length > 0).toBe(kept.length > 0);
});

describe("a redelivery", () => {
  test("is recognised by a recreated agent, which stops looking for hashes once they have expired", async () => {
    const { world, main, visit, remove } = open();
    await visit("old");
    await remove();
    expect([await visit("old"), await visit("new"), await visit("old")]).toEqual([true, false, true]);
    await world.advance("7d");
    await main.send(Burst, { count: 16 });
    await world.advance("1m");
    expect([await visit("old"), rowsWith(world, "hashedKeys").length]).toEqual([true, 1]);
    await world.advance("2d");
    await main.send(Burst, { count: 16 });
    await world.advance("1m");
    expect(rowsWith(world, "hashedKeys")).toEqual([]);
  });

  test("after a change of the admin token is recognised if an agent sent it, and no new signal is lost", async () => {
    const { world, main, visit, remove } = open();
    await visit("old");
    let calls = 0;
    world.faults.request = (to) => (to === "agent" && ++calls > 1 ? { lost: "answer" } : undefined);
    await world.agent(`desk/${BO}`).send(Pass, { user: BO });
    world.faults.request = undefined;
    expect(await main.facts(Seen)).toHaveLength(2);
    await remove();
    world.redeploy(undefined, { SYSTOLE_TOKEN: "another" });
    world.resetCounts();
    await world.advance("1h");
    expect(main.counts.requests).toBe(1);
    await expect(main.status()).rejects.toMatchObject({ code: "unknown_agent" });
    expect([await visit("new"), await visit("new")]).toEqual([false, true]);
  });
});

test("an agent that deletes itself without an admin token keeps no name", async () => {
  const leaving = agent("leaving", {
    rules: [
      on(Visit, (_, self) => self.schedule(Close, { users: [] }, { after: "1m" })),
      on(Close, (_, self) => self.delete()),
    ],
  });
  const world = simulate(createApp({ agents: [leaving] }));
  await world.agent(`leaving/${ANA}`).send(Visit, { user: ANA }, { id: `${ANA}-1` });
  world.redeploy(undefined, { SYSTOLE_TOKEN: undefined });
  await world.advance("2m");
  expectNoRows(rowsWith(world, ANA));
});
