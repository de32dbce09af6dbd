import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { reply } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { Arrived, Borrow, Busy, ENV, FORMATS, Hold, Loan, library, Reminder, Return } from "./library.ts";
import { fingerprintsIn, MIGRATION_FOLDERS, RELEASES, VERSION } from "./releases.ts";
import { compareReport, unexplained } from "./report.ts";

test("the exports, commands and routes are those of api.txt", async () => {
  const { gone, added } = await compareReport();
  expect(
    gone,
    "Users rely on these. To break one, give the upgrade step in CHANGELOG.md: npm run promises",
  ).toEqual([]);
  expect(added, "To promise these too: npm run promises").toEqual([]);
});

test("a promise may go only if this version's changelog names it", () => {
  const gone = [
    "systole Self.cancelFlow: (): void",
    "route /v1/agents/{type}/{id}/chat POST body.addOn?: boolean",
    "route /v1/tokens POST exists",
    "command systole dev --port <number>",
  ];
  const naming = "Rename `self.cancelFlow()`, `addOn`, `POST /v1/tokens` and `--port`.";
  expect(unexplained(gone, `## 2.0.0\n${naming}\n## 1.0.0\n`, "2.0.0")).toEqual([]);
  expect(unexplained(gone, `## 2.0.0\nNo addOn.\n## 1.0.0\n${naming}`, "2.0.0")).toEqual(gone);
});

const versions = readdirSync(RELEASES);

test("this version has stored data (if not: npm run promises)", () => expect(versions).toContain(VERSION));

const dataOf = ({ events }, type) => events.filter((event) => event.type === type).map(({ data }) => data);

describe.for(versions)("what version %s stored", (version) => {
  const read = (name) => readFileSync(join(RELEASES, version, name), "utf8");

  function open() {
    const { app, outside } = library();
    const world = simulate(app, { env: ENV, saved: read("world.sql"), patience: "30s" });
    const [main, desk] = [world.agent("lender/main"), world.agent("lender/desk")];
    return { app, outside, world, main, desk };
  }

  test.for(MIGRATION_FOLDERS)("was made by migrations that %s still starts with, unedited", (folder) => {
    const released = read("migrations.txt")
      .split(/\r?\n/)
      .filter((line) => line.startsWith(folder));
    expect(released).not.toEqual([]);
    expect(fingerprintsIn(folder).slice(0, released.length), "Undo the edit, and add a migration").toEqual(
      released,
    );
  });

  test("goes on with no request: a delivery, a task, a delayed signal, an expiry, a deadline and a heartbeat", async () => {
    const { world, outside, main } = open();
    await world.advance("1m");
    expect(outside.letters).toMatchObject([{ to: "ana", text: "You have L'Étranger." }]);
    expect(read("world.sql"), "A delivery keeps its id").toContain(outside.letters[0].id);
    expect(outside.lookups).toEqual(["second", "second"]);
    expect(dataOf(main, "found")).toEqual(["L'Étranger"]);
    await world.advance("7d");
    expect([dataOf(main, "reminded"), dataOf(main, "overdue"), dataOf(main, "beat")]).toEqual([
      [{ title: "L'Étranger" }],
      ["L'Étranger"],
      [{}],
    ]);
    expect(await main.facts(Hold)).toEqual([]);
    expect(world.errors).toEqual([]);
  });

  test("knows the ids that it has seen, also of a chat and of a deleted agent", async () => {
    const { world, main, desk } = open();
    const again = await main.send(Borrow, { title: "Other", email: "ana" }, { id: "loan-1" });
    expect(again).toMatchObject({ duplicate: true, fired: expect.arrayContaining(["lend"]) });
    expect((await desk.chat("Emma", { user: "ana", id: "Emma" })).reply).toBe("How many?");
    const gone = world.agent("lender/gone");
    expect((await gone.send(Reminder, { title: "Dracula" }, { id: "before the end" })).duplicate).toBe(true);
    await expect(gone.status()).rejects.toMatchObject({ code: "unknown_agent" });
  });

  test("has facts that can be explained, found by a connection and retracted, with what was derived", async () => {
    const { world, main } = open();
    expect(JSON.stringify(await main.why(Loan))).toMatch(/lend.*loan-1|loan-1.*lend/);
    expect(await main.facts(Busy)).toEqual([{}]);
    await world.publish(Return, { title: "L'Étranger" });
    expect([await main.facts(Loan), await main.facts(Busy)]).toEqual([[], []]);
  });

  test.for(["the objects", "D1 alone"])(
    "has flows that go on from %s, and repeat no step",
    async (source) => {
      const { world, outside, desk } = open();
      if (source === "D1 alone") world.wipeObjects();
      await desk.chat("4", { user: "ana" });
      // A signal that was kept for a flow is in the object only.
      if (source === "D1 alone") await desk.send(Arrived, { title: "Emma" });
      await desk.send(Arrived, { title: "Ulysses" });
      await world.advance("10d");
      expect(desk.said.slice(-3)).toEqual([
        "4 of Emma, new in 1970: here.",
        "2 of Ulysses, new in 1970: here.",
        "3 of Beloved, new in 1970: late.",
      ]);
      expect(outside.orders).toEqual([]);
    },
  );

  test.for(FORMATS)(
    "has a %s session file that loads into an agent, and answers without one",
    async (format) => {
      const { app, world, outside } = open();
      const session = read(`session-${format}.json`);
      const other = world.agent("lender/other");
      await other.request("PUT", "/sessions/ana", JSON.parse(session));
      await other.send(Arrived, { title: "Emma" });
      expect((await other.chat("5", { user: "ana" })).reply).toBe("5 of Emma, new in 1970: here.");
      expect((await reply(app, "lender", { session, text: "some" })).reply).toContain("How many?");
      expect(outside.orders).toEqual([]);
    },
  );

  test("has a directory, a dead letter that can be retried, and a paused agent with a held signal", async () => {
    const { world, outside } = open();
    const { items: agents } = await world.request("GET", "/v1/agents?type=lender");
    expect(agents.map(({ id }) => id)).toEqual(["desk", "main", "paused", "returns"]);
    const { items: letters } = await world.request("GET", "/v1/dead-letters");
    await world.request("POST", `/v1/dead-letters/${encodeURIComponent(letters[0].id)}/retry`);
    expect(outside.letters).toContainEqual(expect.objectContaining({ to: "nobody", text: "You have Kim." }));
    const paused = world.agent("lender/paused");
    await paused.request("POST", "/resume");
    expect(dataOf(paused, "reminded").at(-1)).toEqual({ title: "Held" });
  });

  test("has a character with its registry entries and its memory, and a token that still reaches it", async () => {
    const { world } = open();
    world.model.script("Hello again. [[greet]]");
    const headers = { authorization: `Bearer ${read("token.txt").trim()}` };
    const response = await world.fetch("/v1/agents/character/owl/chat", {
      method: "POST",
      headers,
      body: '{"text":"Who am I?"}',
    });
    expect(await response.json()).toMatchObject({ reply: "Hello again.", actions: [{ name: "wave" }] });
    expect(world.model.calls[0].prompt).toMatch(/You guard the books\..*My name is Ana\./s);
    expect(await world.request("GET", "/v1/characters/owl")).toMatchObject({ actions: ["wave"] });
  });
});
