// In a test, every version's fact types are defined in one process. So each test here has names of its own.
import { agent, createApp, fact, rule } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { saying, start } from "./harness.ts";

const HOUR = 3_600_000;
const Shape = z.object({ text: z.string(), at: z.number() });
const lasting = (hours) => (hours === undefined ? undefined : ({ at }) => at + hours * HOUR);
let names = 0;
const freshName = () => `type ${++names}`;

describe("a renamed fact type", () => {
  function version(name, formerly?) {
    const type = fact(name, Shape, { key: "text", expires: lasting(10), formerly });
    const reminders = (ruleName) => rule(ruleName).match("reminder", type);
    const rules = [
      reminders("confirm").do(saying(({ reminder }) => `noted ${reminder.text}`)),
      reminders("remind")
        .after(0, ({ reminder }) => reminder.at)
        .do(saying(({ reminder }) => reminder.text)),
    ];
    return { type, rules };
  }

  /** One reminder has fired, and two are due in 1 and 5 hours. */
  async function reminding() {
    const old = version(freshName());
    const started = start(old.rules);
    await started.act((self) => {
      for (const [text, hours] of Object.entries({ past: 0, soon: 1, later: 5 }))
        self.insert(old.type, { text, at: self.now + hours * HOUR });
    });
    const before = started.subject.said.length;
    return { ...started, old, since: () => started.subject.said.slice(before) };
  }

  test("keeps ids, keys, deadlines and expiries, through a second rename and back", async () => {
    const { act, deploy, rows, world, subject, old, since } = await reminding();
    const ids = (await rows(old.type)).map(({ id }) => id);
    const second = version(freshName(), old.type.name);
    const third = version(freshName(), second.type.name);
    for (const { type, rules } of [second, old, second, third, old, second]) {
      deploy(rules);
      await act((self) => self.insert(type, { ...self.find(type, { text: "past" }) }));
      expect((await rows(type)).map(({ id }) => id)).toEqual(ids);
      await world.advance("1h");
    }
    await world.advance("1d");
    expect(since()).toEqual(["soon", "later"]);
    expect((await subject.status()).counts).toMatchObject({ facts: 0, deadLetters: 0 });
  });

  test("is found by a rollback in an agent that never knew the old name", async () => {
    const old = version(freshName());
    const next = version(freshName(), old.type.name);
    const { act, deploy, world, subject } = start(next.rules);
    await act((self) => self.insert(next.type, { text: "soon", at: self.now + HOUR }));
    deploy(old.rules);
    await world.advance("2h");
    expect(subject.said).toEqual(["noted soon", "soon"]);
  });

  test.each(["formerly", "a rollback"])(
    "without formerly is one dead letter, and goes on after %s",
    async (fix) => {
      const { act, deploy, rows, world, subject, old, since } = await reminding();
      const name = freshName();
      const { rules } = version(name);
      for (const _ of [1, 2]) {
        deploy(rules);
        await world.advance("2h");
        await act();
      }
      const detail = expect.stringContaining(`give "${name}" { formerly: "${old.type.name}" }`);
      expect(await subject.deadLetters()).toMatchObject([
        { kind: "fact", subject: old.type.name, error: { detail } },
      ]);
      expect(await rows(old.type)).toHaveLength(3);

      deploy((fix === "formerly" ? version(name, old.type.name) : old).rules);
      expect(await act()).toEqual(["soon"]);
      await world.advance("1d");
      expect(since()).toEqual(["soon", "later"]);
      expect((await subject.status()).counts).toMatchObject({ facts: 0, deadLetters: 0 });
    },
  );

  test("without formerly keeps its facts past their expiry, until the letter's advice deletes them", async () => {
    const { act, deploy, rows, world, subject, old } = await reminding();
    deploy(version(freshName()).rules);
    await world.advance("30d");
    expect(await rows(old.type)).toHaveLength(3);
    deploy([], { facts: [fact(old.type.name, z.object({}), { expires: () => 0 })] });
    await act();
    expect((await subject.status()).counts).toMatchObject({ facts: 0, deadLetters: 0 });
  });

  test("raises no letter in an agent that has none of its facts", async () => {
    const { act, deploy, subject } = start(version(freshName()).rules);
    await act();
    deploy(version(freshName()).rules);
    await act();
    expect(await subject.deadLetters()).toEqual([]);
  });

  test("leaves behind, and reports, a fact whose key has been used under the new name", async () => {
    const { act, deploy, rows, subject, old } = await reminding();
    const hasty = version(freshName());
    deploy(hasty.rules);
    await act((self) => self.insert(hasty.type, { text: "soon", at: self.now + 2 * HOUR }));
    deploy(version(hasty.type.name, old.type.name).rules);
    await act();
    expect([(await rows(old.type)).length, (await rows(hasty.type)).length]).toEqual([1, 3]);
    expect(await subject.deadLetters()).toMatchObject([
      { error: { detail: expect.stringMatching(/same keys/) } },
    ]);
  });

  test("cannot be used beside its former name", async () => {
    const old = version(freshName());
    const next = version(freshName(), old.type.name);
    const both = /both claim the name/;
    expect(() => createApp({ agents: [agent("a", { facts: [old.type, next.type] })] })).toThrow(both);
    await expect(start(next.rules).act((self) => self.all(old.type))).rejects.toThrow(both);
    expect(() => fact("a", Shape, { formerly: 1 })).toThrow(/formerly must be an earlier name/);
  });
});

describe("a type that only actions use", () => {
  const note = (self, type, text = "a") => self.insert(type, { text, at: self.now });

  test.each([
    ["added", undefined, 2, 0],
    ["shortened", 9, 2, 0],
    ["lengthened", 1, 9, 1],
    ["removed", 1, undefined, 1],
  ])("follows an expiry that is %s, with no action to show it", async (_, before, after, left) => {
    const name = freshName();
    const Old = fact(name, Shape, { expires: lasting(before) });
    const { act, deploy, world, subject, rows } = start([]);
    await act((self) => note(self, Old));
    fact(name, Shape, { expires: lasting(after) });
    deploy([]);
    await world.request("POST", "/v1/types/subject/wake");
    await world.advance("5h");
    expect(await rows(Old)).toHaveLength(left);
    expect(await subject.deadLetters()).toEqual([]);
  });

  /** With both versions defined before the first app, the name is ambiguous until an action uses it. */
  async function changing(first, second, name = freshName(), nextName = name) {
    const [Old, New] = [fact(name, Shape, first), fact(nextName, Shape, second)];
    const started = start([]);
    await started.act((self) => note(self, Old));
    started.deploy([]);
    return { ...started, Old, New };
  }

  test("follows a changed key", async () => {
    const { act, rows, New } = await changing({ key: "at" }, { key: "text" });
    await act((self) => self.insert(New, { text: "a", at: 1 }));
    expect(await rows(New)).toMatchObject([{ data: { at: 1 } }]);
  });

  test("keeps a fact for the longest expiry that its name has, and for no longer once it is used", async () => {
    const { act, world, rows, New } = await changing({ expires: lasting(9) }, { expires: lasting(1) });
    await world.advance("2h");
    await act();
    expect(await rows(New)).toHaveLength(1);
    expect(await act((self) => self.say(`${self.all(New).length}`))).toEqual(["0"]);
    expect(await rows(New)).toEqual([]);
  });

  test("follows a rename and its rollback", async () => {
    const name = freshName();
    const { act, deploy, subject, Old, New } = await changing({}, { formerly: name }, name, freshName());
    expect(await act((self) => self.say(self.find(New).text))).toEqual(["a"]);
    deploy([]);
    expect(await act((self) => self.say(self.find(Old).text))).toEqual(["a"]);
    expect(await subject.deadLetters()).toEqual([]);
  });

  test("is reported when it is renamed without formerly", async () => {
    const Old = fact(freshName(), Shape);
    const { act, deploy, subject } = start([]);
    await act((self) => note(self, Old));
    fact(freshName(), Shape);
    deploy([]);
    await act();
    expect(await subject.deadLetters()).toMatchObject([{ kind: "fact", subject: Old.name }]);
  });

  test("keeps its facts, and is reported, when its new expiry throws", async () => {
    const name = freshName();
    const Old = fact(name, Shape, { expires: lasting(1) });
    const { act, deploy, world, subject, rows } = start([]);
    await act((self) => note(self, Old));
    fact(name, Shape, { expires: (data) => data.no.such });
    deploy([]);
    await world.advance("2h");
    expect(await rows(Old)).toHaveLength(1);
    expect(await subject.deadLetters()).toMatchObject([{ kind: "fact", subject: name }]);
  });
});

describe("a rule", () => {
  const Item = fact("stocked", z.object({ sku: z.string(), stock: z.number() }), { key: "sku" });
  const low = (name, test = (item) => item.stock < 5) => rule(name).match("item", Item, {}, test);
  const warn = (name, test?) => low(name, test).do(({ item }, self) => self.say(`low ${item.sku}`));
  const order = (name) => low(name).do(({ item }, self) => self.say(`order ${item.sku}`));
  const stock = (levels) => (self) => {
    for (const [sku, stock] of Object.entries(levels)) self.insert(Item, { sku, stock });
  };
  async function shop(rules) {
    const started = start(rules, { facts: [Item] });
    await started.act(stock({ tea: 1, jam: 9 }));
    return { ...started, deploy: (next) => started.deploy(next, { facts: [Item] }) };
  }

  test.each([
    ["the same conditions", undefined, []],
    ["the same conditions, minified", new Function("return e=>e.stock<5")(), []],
    ["another limit", (item) => item.stock < 10, ["low jam", "low tea"]],
    ["another comparison", (item) => item.stock > 5, ["low jam"]],
  ])("that is renamed, with %s", async (_, test, said) => {
    const { act, deploy } = await shop([warn("warn")]);
    deploy([warn("alert", test)]);
    expect(await act()).toEqual(said);
    deploy([warn("warn")]);
    expect(await act()).toEqual([]);
  });

  test("that is added beside a renamed one with the same conditions is new", async () => {
    const { act, deploy } = await shop([warn("warn")]);
    deploy([order("order"), warn("alert")]);
    expect(await act()).toEqual(["order tea"]);
  });

  test("that was taken for renamed, and comes back beside the other, fires only for what it missed", async () => {
    const { act, deploy } = await shop([warn("warn")]);
    deploy([order("order")]);
    await act(stock({ oil: 1 }));
    deploy([warn("warn"), order("order")]);
    expect(await act()).toEqual(["low oil"]);
  });

  test("that was renamed with formerly and edited does not fire again after a rollback", async () => {
    const { act, deploy } = await shop([warn("warn")]);
    deploy([rule("alert", { formerly: "warn" }).match("item", Item, { stock: 1 }).do(saying("alert"))]);
    await act(stock({ oil: 1 }));
    deploy([warn("warn")]);
    expect(await act()).toEqual([]);
  });

  test("that returns fires for what became true meanwhile, and for nothing else", async () => {
    const { act, deploy, subject } = await shop([warn("warn")]);
    deploy([]);
    await act(stock({ jam: 2, oil: 3 }));
    deploy([warn("warn")]);
    expect(await act()).toEqual(["low oil", "low jam"]);
    expect(await subject.deadLetters()).toEqual([]);
  });

  test("that returns to a changed fact which it had fired for leaves the choice to a dead letter", async () => {
    const { act, deploy, subject } = await shop([warn("warn")]);
    deploy([]);
    await act(stock({ tea: 2 }));
    deploy([warn("warn")]);
    expect(await act()).toEqual([]);
    const [letter] = await subject.deadLetters();
    expect(letter).toMatchObject({ kind: "rule", subject: "warn", error: { code: "stored_data_rejected" } });
    deploy([warn("alert")]);
    await act();
    await subject.request("POST", `/dead-letters/${letter.id}/retry`);
    expect(subject.said).toEqual(["low tea", "low tea"]);
  });

  test("that returns with the rule that derives its facts does not fire again", async () => {
    const Short = fact("short", z.object({ sku: z.string() }));
    const rules = [
      low("short").derive(Short, ({ item }) => ({ sku: item.sku })),
      rule("warn").match("short", Short).do(saying("short")),
    ];
    const { act, deploy, subject } = await shop(rules);
    for (const next of [[], rules]) {
      deploy(next);
      expect(await act()).toEqual([]);
    }
    expect(await subject.deadLetters()).toEqual([]);
  });
});
