// The ids of signals are found in the log's tail, or else in an index that holds many to a row.
import { agent, createApp, fact, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { changeIndex, indexEntry, readCandidates } from "../../shared/core/store/key-index.ts";
import { Log } from "../../shared/core/store/log.ts";
import { LazyTables } from "../../shared/core/store/statement.ts";
import { Sqlite } from "../../testing/sqlite.ts";
import { erase } from "../privacy/story.ts";
import { storageOn } from "./storage.ts";

const Tick = signal("tick", z.object({}));
const Count = fact("count", z.object({ n: z.int() }), { single: true });
const counting = rule("count")
  .on("tick", Tick)
  .do((_, self) => self.insert(Count, { n: (self.find(Count)?.n ?? 0) + 1 }));

function openLog() {
  const sqlite = new Sqlite();
  const tables = new LazyTables(storageOn(sqlite), []);
  let written = 0;
  sqlite.onRowsWritten((rows) => (written += rows));
  return { sqlite, tables, log: new Log(tables, true), written: () => written };
}

test("a repeat is recognised whether its id is recent or old, warm or cold, and after a deletion", async () => {
  const world = simulate(createApp({ agents: [agent("counter", { rules: [counting] })] }));
  const counter = world.agent("counter/a");
  const send = (n) => counter.request("POST", "/signals", { type: "tick", id: `id ${n}` });
  for (let n = 0; n < 100; n++) {
    if (n % 7 === 0) world.evict();
    expect(await send(n)).toMatchObject({ duplicate: false });
    expect(await send(n >> 1)).toMatchObject({ duplicate: true, fired: ["count"] });
  }
  expect(await counter.facts(Count)).toEqual([{ n: 100 }]);
  await counter.delete();
  world.evict();
  for (const n of [0, 50, 99]) expect(await send(n)).toMatchObject({ duplicate: true });
});

test("with 20,000 ids in the history, each costs a third of a row at most, and the index shrinks with the log", () => {
  const { sqlite, tables, log, written } = openLog();
  const KEPT = 20_000;
  for (let n = 0; n < KEPT; n++) log.append(n, `key ${n}`, null, n - KEPT);
  const before = written();
  for (let n = KEPT; n < KEPT + 4000; n++) log.append(n, `key ${n}`, null, n - KEPT);
  // Two of the rows are the log's own: its insert, and the deletion of an expired one.
  expect((written() - before) / 4000).toBeLessThan(2.34);

  const cold = new Log(tables, false);
  for (let n = 4000; n < KEPT + 4000; n += 7) expect(cold.withKey(`key ${n}`)?.at).toBe(n);
  expect([cold.withKey("key 3000"), cold.withKey("never")]).toEqual([undefined, undefined]);

  expect(sqlite.count("log_keys")).toBeGreaterThan(50);
  for (let n = 0; n < 3000; n++) cold.append(1e6 + n, `late ${n}`, null, 1e6 + n - 100);
  expect(sqlite.count("log_keys")).toBeLessThan(4);
  expect(cold.withKey("late 2901")?.at).toBe(1e6 + 2901);
});

test("a long log from before there was an index is searched whole until its keys have been indexed", () => {
  const { sqlite, tables, log } = openLog();
  log.append(0, null, null, 0);
  sqlite.rows(`with recursive n(i) as (select 2 union all select i + 1 from n where i < 20000)
    insert into log (seq, at, clock, last_fact, last_event, key) select i, i, i, 0, 0, 'key ' || i from n`);
  const old = new Log(tables, false);
  for (let n = 0; n < 4; n++) {
    for (const seq of [2, 8192, 8193, 20_000]) expect(old.withKey(`key ${seq}`)?.seq).toBe(seq);
    old.append(30_000, `new ${n}`, null, 0);
  }
  expect(old.head.indexed).toBeGreaterThan(20_000);
});

test("a key that an erasure replaces leaves no hash behind, and its replacement is found", () => {
  const { tables, log } = openLog();
  for (let n = 0; n < 100; n++) log.append(n, `key ${n}`, null, 0);
  for (const n of [3, 99]) log.rewrite(log.withKey(`key ${n}`), { key: `hashed ${n}`, trace: null });
  log.flush();
  expect([...readCandidates(tables, "key 3")]).toEqual([]);
  for (const reader of [log, new Log(tables, false)])
    expect(["key 3", "key 99", "hashed 3", "hashed 99"].map((key) => reader.withKey(key)?.at)).toEqual([
      undefined,
      undefined,
      3,
      99,
    ]);
});

test("dropping the expired keys reaches every bucket, keeps the others, and writes nothing a second time", () => {
  const { sqlite, tables, log, written } = openLog();
  const all = Array.from({ length: 6000 }, (_, n) => n);
  for (const n of all) log.append(n, `key ${n}`, null, 0);
  // A replaced key is the last in its bucket, though its row is among the oldest.
  log.rewrite(log.withKey("key 0"), { key: "hashed 0", trace: null });
  log.flush();
  sqlite.rows("delete from log where at < 1");
  const drop = () => {
    const before = written();
    log.dropExpiredKeys();
    log.flush();
    return written() - before;
  };
  expect([drop(), [...readCandidates(tables, "hashed 0")]]).toEqual([1, []]);
  sqlite.rows("delete from log where at < 5500");
  expect(drop()).toBeGreaterThan(16);
  expect(all.filter((n) => n < 5500 && !readCandidates(tables, `key ${n}`).next().done)).toEqual([]);
  expect(all.filter((n) => log.withKey(`key ${n}`))).toEqual(all.slice(5500));
  expect(drop()).toBe(0);
});

test.for(["counter/all", "counter/patient-17"])(
  "an erasure leaves no hash of an expired id in %s",
  async (path) => {
    const world = simulate(createApp({ agents: [agent("counter", { rules: [counting] })] }));
    const counter = world.agent(path);
    const send = (id) => counter.request("POST", "/signals", { type: "tick", id });
    await counter.chat("Hello", { user: "patient-17" });
    for (let n = 0; n < 30; n++) await send(`patient-17 ${n}`);
    const entries = () =>
      world
        .save()
        .match(/into "?log_keys.*/gi)
        ?.join()
        .match(/ \w+:\w+/g) ?? [];
    const theirs = entries();
    await world.advance("40d");
    for (let n = 0; n < 8; n++) await send(`other ${n}`);
    expect([theirs.length > 20, entries()]).toEqual([true, theirs]);

    await erase(world, "patient-17");
    expect(entries().filter((entry) => theirs.includes(entry))).toEqual([]);
    expect(await send("other 0")).toMatchObject({ duplicate: true });
  },
);

test("keys that all have one hash spread over rows, and are all found", () => {
  const { sqlite, tables } = openLog();
  const seqs = Array.from({ length: 2000 }, (_, n) => n + 1);
  changeIndex(tables, { added: seqs.map((seq) => indexEntry("same", seq)), removed: new Set() }, 0);
  expect(sqlite.rows("select max(length(entries)) < 4000 from log_keys")).toEqual([[1]]);
  expect([...readCandidates(tables, "same")].sort((a, b) => a - b)).toEqual(seqs);
});
