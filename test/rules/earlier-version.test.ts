// Version 0.1.0 stored only the names of an agent's rules. These edits arrive in the same deploy as the upgrade.
import { readFileSync } from "node:fs";
import { agent, characters, createApp, fact, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { RELEASES } from "../promises/releases.ts";

const STORED = readFileSync(`${RELEASES}/0.1.0/world.sql`, "utf8");
const TITLE = "L'Étranger";
const Book = z.object({ title: z.string() });
const Shape = Book.extend({ at: z.number() });
const Touch = signal("touch");
const Reminder = signal("reminder", Book);

/** The part of test/promises/library.ts that concerns loans. The stored loan is overdue after 3 days. */
function lending({
  type = "loan",
  schema = Shape,
  options = {},
  name = "overdue",
  formerly = [],
  length = "3d",
  touch = (_self, _Loan) => {},
} = {}) {
  const Loan = fact(type, schema, { key: "title", ...options });
  const Busy = fact("busy", z.object({}));
  const Hold = fact("hold", Book.extend({ until: z.number() }), { expires: ({ until }) => until });
  const overdue = rule(name, { formerly })
    .match("loan", Loan)
    .after(length ?? 0, ({ loan }) => loan.at)
    .do(({ loan }, self) => self.emit("overdue", loan.title));
  const rules = [
    rule("touch")
      .on("touch", Touch)
      .do((_, self) => touch(self, Loan)),
    rule("remind")
      .on("reminder", Reminder)
      .do(() => {}),
    rule("busy")
      .match("loan", Loan)
      .derive(Busy, () => ({})),
    ...(length === null ? [] : [overdue]),
  ];
  const channels = [{ name: "post", send: async () => {} }];
  return createApp({ agents: [agent("lender", { facts: [Hold], rules }), characters()], channels });
}

function open(edits, saved = STORED) {
  const world = simulate(lending(edits), { saved });
  const main = world.agent("lender/main");
  return {
    world,
    main,
    async deploy(next = undefined) {
      if (next) world.redeploy(lending(next));
      await main.send(Touch, {});
    },
    fired: () => main.events.filter(({ type }) => type === "overdue").length,
    // The stored task has no place in this app, and its letter is of no concern here.
    letters: async () => (await main.deadLetters()).filter(({ kind }) => kind !== "task"),
    loans: async (type = "loan") =>
      (await main.request("GET", `/facts?type=${type}`)).items.map(({ data }) => data),
  };
}

/** The stored agents on day 4, when the rule has fired, with their manifests cut back to what 0.1.0 wrote. */
async function afterFiring() {
  const { world, fired } = open({});
  await world.advance("4d");
  expect(fired()).toBe(1);
  const saved = world.save().replace(/,"known":\[\{"name":"overdue".*?\}\}\]/g, "");
  expect(saved).not.toContain('"known"');
  return saved;
}

describe("a deadline that 0.1.0 left waiting", () => {
  test.each([
    ["nothing changes", {}, 3],
    ["its rule is renamed", { name: "late" }, 3],
    ["its rule is renamed with formerly", { name: "late", formerly: "overdue" }, 3],
    ["its type is renamed with formerly", { type: "lending", options: { formerly: "loan" } }, 3],
    ["it is lengthened", { length: "7d" }, 7],
    ["it is shortened", { length: "2d" }, 2],
  ])("fires once, on time, when %s", async (_, edits, days) => {
    const { world, deploy, fired, letters } = open(edits);
    await deploy();
    await world.advance(`${days * 24 - 1}h`);
    expect(fired()).toBe(0);
    await world.advance("2h");
    expect(fired()).toBe(1);
    await deploy({});
    await world.advance("10d");
    expect([fired(), await letters()]).toEqual([1, []]);
  });

  test.each([
    ["is shortened to before the last cycle", [{ length: 0 }]],
    ["falls due while its rule is removed", [{ length: null }, {}]],
  ])("fires once, late, when it %s", async (_, [first, ...later]) => {
    const { world, deploy, fired, letters } = open(first);
    await deploy();
    for (const next of later) {
      await world.advance("4d");
      await deploy(next);
    }
    expect(fired()).toBe(1);
    await world.advance("10d");
    expect([fired(), await letters()]).toEqual([1, []]);
  });

  test("fires once when its rule is renamed, and the agent sleeps until it is due", async () => {
    const { world, fired, letters } = open({ name: "late" });
    await world.jump("4d");
    await world.advance("10d");
    expect([fired(), await letters()]).toEqual([1, []]);
  });
});

describe("a deadline that fired under 0.1.0", () => {
  test.each([
    ["its rule is renamed with formerly", [{ name: "late", formerly: "overdue" }, {}]],
    ["its rule is renamed in a later deploy", [{}, { name: "late" }, {}]],
    ["its rule is removed and restored", [{ length: null }, {}]],
    ["its type is renamed and restored", [{ type: "lending", options: { formerly: "loan" } }, {}]],
    ["it is lengthened", [{ length: "7d" }]],
  ])("does not fire again when %s", async (_, [first, ...later]) => {
    const { world, deploy, fired, letters } = open(first, await afterFiring());
    await deploy();
    for (const next of later) await deploy(next);
    await world.advance("10d");
    expect([fired(), await letters()]).toEqual([0, []]);
  });

  test.each(["3d", "7d"])(
    "is left to a dead letter when the upgrade renames its rule without formerly, with a length of %s",
    async (length) => {
      const { world, deploy, fired, letters } = open({ name: "late", length }, await afterFiring());
      await deploy();
      await world.advance("10d");
      expect([fired(), await letters()]).toMatchObject([0, [{ kind: "rule", subject: "late" }]]);
    },
  );
});

describe("a fact that 0.1.0 stored", () => {
  test("is migrated when a field is renamed", async () => {
    const { deploy, loans } = open({
      schema: Book.extend({ since: z.number().default(0) }),
      options: { migrate: ({ at, ...rest }) => ({ ...rest, since: at }) },
      length: null,
      touch: (self, Loan) => self.update(self.find(Loan), { since: self.find(Loan).since + 1 }),
    });
    await deploy();
    expect(await loans()).toEqual([{ title: TITLE, since: 1799020800001 }]);
  });

  test("keeps a field that the code lacks", async () => {
    const { deploy, loans } = open({
      schema: Book,
      length: null,
      touch: (self, Loan) => self.update(self.find(Loan), { title: "Emma" }),
    });
    await deploy();
    expect(await loans()).toEqual([{ title: "Emma", at: 1799020800000 }]);
  });

  test("is kept and reported when its type is renamed without formerly", async () => {
    const { world, deploy, fired, letters, loans } = open({ type: "borrowing" });
    await deploy();
    await world.advance("4d");
    expect(await letters()).toMatchObject([{ kind: "fact", subject: "loan" }]);
    expect(await loans()).toHaveLength(1);
    await deploy({ type: "borrowing", options: { formerly: "loan" } });
    expect([fired(), await letters()]).toEqual([1, []]);
  });

  test("is found by a new key", async () => {
    const { deploy, loans } = open({
      options: { key: "at" },
      touch: (self, Loan) => self.insert(Loan, { title: "Emma", at: 1799020800000 }),
    });
    await deploy();
    expect(await loans()).toMatchObject([{ title: "Emma" }]);
  });
});
