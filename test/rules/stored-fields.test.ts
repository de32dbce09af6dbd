import { agent, createApp, fact, flow, rule, signal, variable } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { saying, start } from "./harness.ts";

const { object, strictObject, number, string, array } = z;
const wallet = (schema, migrate?) => fact("wallet", schema, { single: true, migrate });

/** Stores a wallet under one type. `under` deploys another, changes the wallet, and gives what rules saw and what is stored. */
async function holding(first, data) {
  const { act, deploy, rows } = start([], { facts: [first] });
  await act((self) => self.insert(first, data));
  return async (type, change = (_seen) => ({}), how = "update") => {
    deploy([], { facts: [type] });
    let seen: unknown;
    await act((self) => {
      const found = self.find(type);
      seen = how === "update" ? self.update(found, change(found)) : self.insert(type, change(found));
    });
    return { seen, stored: (await rows(type))[0].data };
  };
}

const Points = wallet(object({ points: number() }));
const Balance = object({ balance: number().default(0) });
const fromPoints = ({ points }) => ({ balance: points });
const addOne = ({ balance }) => ({ balance: balance + 1 });

describe("a renamed field", () => {
  test.each([
    ["has a default", Balance, fromPoints],
    ["is optional", object({ balance: number().optional() }), fromPoints],
    ["is required", object({ balance: number() }), fromPoints],
    ["is in a strict object", strictObject(Balance.shape), (old) => ({ ...old, balance: old.points })],
    ["is in a union", z.union([object({ closed: z.boolean() }), Balance]), fromPoints],
  ])("is migrated once when it %s", async (_, schema, migrate) => {
    const under = await holding(Points, { points: 500 });
    expect((await under(wallet(schema, migrate), addOne)).stored).toEqual({ balance: 501 });
    expect((await under(wallet(schema, migrate), addOne)).stored).toEqual({ balance: 502 });
  });

  test("is migrated inside the items of a list", async () => {
    const under = await holding(wallet(object({ cards: array(Points.schema) })), { cards: [{ points: 5 }] });
    const Cards = wallet(object({ cards: array(Balance) }), ({ cards }) => ({
      cards: cards.map(fromPoints),
    }));
    expect((await under(Cards, ({ cards }) => ({ cards: cards.map(addOne) }))).stored).toEqual({
      cards: [{ balance: 6 }],
    });
  });

  test("is kept without a migrate", async () => {
    const under = await holding(Points, { points: 500 });
    expect(await under(wallet(Balance), addOne)).toEqual({
      seen: { balance: 1 },
      stored: { balance: 1, points: 500 },
    });
  });

  test("is migrated by a later deploy, though the fact was updated without a migrate", async () => {
    const seen = { seen: number() };
    const under = await holding(wallet(Points.schema.extend(seen)), { points: 500, seen: 0 });
    await under(wallet(Balance.extend(seen)), () => ({ seen: 1 }));
    const Mended = wallet(Balance.extend(seen), (old) => ({ ...old, ...fromPoints(old) }));
    expect((await under(Mended, addOne)).stored).toEqual({ balance: 501, seen: 1 });
  });

  test("never shows its old value to a rollback, which can migrate back", async () => {
    const under = await holding(Points, { points: 500 });
    await under(wallet(Balance, fromPoints), () => ({ balance: 20 }));
    await expect(under(Points)).rejects.toMatchObject({ code: "stored_data_rejected" });
    const Back = wallet(Points.schema, ({ balance }) => ({ points: balance }));
    await under(Back, ({ points }) => ({ points: points + 1 }));
    expect((await under(wallet(Balance, fromPoints), addOne)).stored).toEqual({ balance: 22 });
  });

  test.each([
    ["keeps a field that it knows nothing of", fromPoints, { balance: 6, card: "1234" }],
    [
      "removes a field that it takes out",
      ({ card, ...old }) => ({ ...old, ...fromPoints(old) }),
      { balance: 6 },
    ],
  ])("has a migrate that %s", async (_, migrate, stored) => {
    const under = await holding(wallet(object({ points: number(), card: string() })), {
      points: 5,
      card: "1234",
    });
    expect((await under(wallet(Balance, migrate), addOne)).stored).toEqual(stored);
  });

  test("is migrated in a delayed signal", async () => {
    const [Old, New] = [signal("pay", Points.schema), signal("pay", Balance, { migrate: fromPoints })];
    const hear = (type) => [
      rule("hear")
        .on("pay", type)
        .do(saying(({ pay }) => `${pay.balance}`)),
    ];
    const { act, deploy, world, subject } = start(hear(Old));
    await act((self) => self.schedule(Old, { points: 500 }, { after: "1h" }));
    deploy(hear(New));
    await world.advance("2h");
    expect(subject.said).toEqual(["500"]);
  });
});

describe("after a rollback, a field that the code lacks", () => {
  const Tiered = wallet(Balance.extend({ tier: string().default("basic") }));
  const gold = { balance: 5, tier: "gold" };

  test.each([
    ["a plain object", Balance, undefined],
    ["a strict object", strictObject(Balance.shape), undefined],
    ["a type that has a migrate", Balance, () => expect.unreachable()],
    [
      "a type with an old migrate and an unset field",
      Balance.extend({ note: string().optional() }),
      fromPoints,
    ],
  ])("is hidden and kept by %s", async (_, schema, migrate) => {
    const under = await holding(Tiered, gold);
    expect((await under(wallet(schema, migrate), addOne)).seen).toEqual({ balance: 6 });
    await under(wallet(schema, migrate), addOne, "insert");
    expect((await under(Tiered)).seen).toEqual({ balance: 7, tier: "gold" });
  });

  test("does not let an old migrate blank a balance", async () => {
    const under = await holding(Tiered, gold);
    const Levelled = wallet(Balance.extend({ level: number().default(0) }), (old) => ({
      ...fromPoints(old),
      level: 1,
    }));
    expect((await under(Levelled, addOne)).stored).toEqual({ balance: 6, level: 1, tier: "gold" });
  });

  test("is no change, so equal data fires and writes nothing", async () => {
    const Plain = wallet(Balance);
    const { act, deploy, rows } = start([]);
    await act((self) => self.insert(Tiered, gold));
    const watch = rule("watch", { skipExisting: true })
      .match("wallet", Plain)
      .watch(({ wallet }) => wallet);
    deploy([watch.do(saying("changed"))]);
    expect(await act((self) => self.insert(Plain, { balance: 5 }))).toEqual([]);
    expect(await rows(Plain)).toMatchObject([{ data: gold }]);
  });

  test("goes with its fact, and a known field that is removed stays removed", async () => {
    const Noted = wallet(Balance.extend({ note: string().optional() }));
    const under = await holding(wallet(Noted.schema.extend({ tier: string() })), { ...gold, note: "hi" });
    expect((await under(Noted, () => ({ note: undefined }))).stored).toEqual(gold);
  });

  const order = (item, address) =>
    wallet(
      object({
        items: array(object(item)),
        to: strictObject(address).nullable(),
        by: z.record(string(), object(item)),
      }),
    );
  const Old = order({ sku: string(), count: number() }, { city: string() });
  const New = order(
    { sku: string(), count: number(), gift: z.boolean() },
    { city: string(), floor: number() },
  );
  const [tea, jam] = [
    { sku: "tea", count: 1, gift: true },
    { sku: "jam", count: 1, gift: false },
  ];
  const oil = { sku: "oil", count: 1 };

  test.each([
    ["a nested object changes", () => ({ to: { city: "Split" } }), { to: { city: "Split", floor: 3 } }],
    ["a nested object goes", () => ({ to: null }), { to: null }],
    [
      "a record changes",
      ({ by }) => ({ by: { ana: { ...by.ana, count: 2 } } }),
      { by: { ana: { ...tea, count: 2 } } },
    ],
    ["an item is put first", ({ items }) => ({ items: [oil, ...items] }), { items: [oil, tea, jam] }],
    ["an item is removed", ({ items }) => ({ items: items.slice(1) }), { items: [jam] }],
    ["an item is replaced", ({ items }) => ({ items: [oil, items[1]] }), { items: [oil, jam] }],
    [
      "items are changed and moved",
      ({ items }) => ({ items: items.toReversed().map((item) => ({ ...item, count: 2 })) }),
      {
        items: [
          { ...jam, count: 2 },
          { ...tea, count: 2 },
        ],
      },
    ],
  ])("stays with its own object when %s", async (_, change, expected) => {
    const first = { items: [tea, jam], to: { city: "Zadar", floor: 3 }, by: { ana: tea } };
    const under = await holding(New, first);
    expect((await under(Old, change)).stored).toEqual({ ...first, ...expected });
  });

  test("is kept in a session's variable", async () => {
    const appWith = (schema, next) => {
      const Purse = variable("purse", schema.optional());
      const root = flow("root", async (chat) => {
        await chat.set(Purse, next(await chat.get(Purse)));
        await chat.say("purse", JSON.stringify(await chat.get(Purse)));
      });
      return createApp({ agents: [agent("shop", { root })] });
    };
    const world = simulate(appWith(Tiered.schema, () => gold));
    const shop = world.agent("shop/one");
    const replies: string[] = [];
    replies.push((await shop.chat("hi")).reply);
    world.redeploy(appWith(Balance, addOne));
    replies.push((await shop.chat("hi")).reply);
    world.redeploy(appWith(Tiered.schema, (purse) => purse));
    replies.push((await shop.chat("hi")).reply);
    expect(replies.map((text) => JSON.parse(text))).toEqual([gold, { balance: 6 }, { ...gold, balance: 6 }]);
  });

  test("does not stop a delayed signal, though a strict schema refuses it from a sender", async () => {
    const Old = signal("pay", strictObject(Balance.shape), { migrate: (old) => old });
    const New = signal("pay", Tiered.schema);
    const hear = (type) => [rule("hear").on("pay", type).do(saying("paid"))];
    const { act, deploy, world, subject } = start(hear(New));
    await act((self) => self.schedule(New, gold, { after: "1h" }));
    deploy(hear(Old));
    await world.advance("2h");
    await expect(subject.send(Old, gold)).rejects.toThrow(/tier: Unknown field/);
    expect(subject.said).toEqual(["paid"]);
  });
});
