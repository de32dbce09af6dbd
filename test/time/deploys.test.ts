import { fact, rule } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { saying, start } from "../rules/harness.ts";

const DAY = 86_400_000;
const Order = fact("order", z.object({ at: z.number(), note: z.string().default("") }), { single: true });
const Payment = fact("payment", z.object({ at: z.number() }));
const orders = rule("chase").match("order", Order);
const placed = ({ order }) => order.at;
const chase = saying("chase");

const IDIOMS = {
  after: (days) => orders.after(days * DAY, placed),
  "a computed length": (days) => orders.after(() => days * DAY, placed),
  "a computed time": (days) => orders.after(0, ({ order }) => order.at + days * DAY),
  absent: (days) => orders.absent(Payment, { within: days * DAY, since: placed, at: "at" }),
  within: (days) => orders.not(Order).within(days * DAY, "at"),
};

async function ordered(draft) {
  const started = start([draft.do(chase)]);
  const place = () => started.act((self) => self.insert(Order, { at: self.now }));
  await place();
  async function change(next) {
    started.deploy(next ? [next.do(chase)] : [], { facts: [Order] });
    await started.act();
  }
  return { ...started, place, change, chased: () => started.subject.said.length };
}

describe.each(Object.entries(IDIOMS))("a deadline written with %s", (_, inDays) => {
  test("fires once when it is lengthened after firing, and again once its time moves on", async () => {
    const { act, world, subject, place, change, chased } = await ordered(inDays(1));
    await world.advance("2d");
    await change(inDays(7));
    expect((await subject.status()).nextWake).toBeNull();
    await act((self) => self.update(self.find(Order), { note: "touched" }));
    await change(inDays(9));
    await world.advance("10d");
    expect(chased()).toBe(1);
    await change(inDays(20));
    await place();
    await world.advance("21d");
    expect(chased()).toBe(2);
    expect(await subject.deadLetters()).toEqual([]);
  });

  test("fires once, late, when it is shortened to before the agent's last cycle", async () => {
    const { act, world, change, chased } = await ordered(inDays(7));
    await world.advance("2d");
    await act();
    await change(inDays(1));
    expect(chased()).toBe(1);
    await change(inDays(7));
    await world.advance("10d");
    expect(chased()).toBe(1);
  });

  test("fires once if it fell due while its rule was removed, and wakes nothing meanwhile", async () => {
    const { world, subject, change, chased } = await ordered(inDays(1));
    for (const _ of [1, 2]) {
      await change(undefined);
      expect((await subject.status()).nextWake).toBeNull();
      await world.advance("3d");
      await change(inDays(1));
      expect(chased()).toBe(1);
    }
  });
});

test("a match that the old conditions left out gets its deadline", async () => {
  const { act, world, change, chased } = await ordered(
    orders.where(({ order }) => order.note === "big").after("7d", placed),
  );
  await world.advance("2d");
  await act();
  await change(IDIOMS.after(7));
  await world.advance("6d");
  expect(chased()).toBe(1);
});

test("a deadline that narrower conditions left out fires after a rollback", async () => {
  const { act, world, change, chased } = await ordered(IDIOMS.after(1));
  await change(orders.where(({ order }) => order.note === "big").after("1d", placed));
  await world.advance("2d");
  await act();
  await change(IDIOMS.after(1));
  expect(chased()).toBe(1);
});

test("a deploy inside a daily window does not repeat that day's firing", async () => {
  const daily = IDIOMS.after(0).during({ from: "00:00", to: "23:00", zone: "UTC" });
  const { world, change, chased } = await ordered(daily);
  await world.advance("1h");
  await change(daily);
  await change(IDIOMS.after(0));
  expect(chased()).toBe(1);
});

test.each([
  ["fixed", IDIOMS.after, 0],
  ["computed", IDIOMS["a computed length"], 1],
  ["hidden", IDIOMS["a computed time"], 1],
])(
  "a %s length that grows after the log has forgotten the firing does not fire again",
  async (_, inDays, letters) => {
    const { act, world, subject, change, chased } = await ordered(inDays(1));
    await world.advance("20d");
    for (let cycle = 0; cycle < 8; cycle++) await act();
    await change(inDays(25));
    await world.advance("6d");
    expect(chased()).toBe(1);
    const found = await subject.deadLetters();
    expect(found).toHaveLength(letters);
    for (const { id } of found) await subject.request("POST", `/dead-letters/${id}/retry`);
    expect(chased()).toBe(1 + letters);
  },
);

test("a constant in a computed time that grows does not fire again, though the fact was updated since", async () => {
  const { act, world, change, chased } = await ordered(IDIOMS["a computed time"](1));
  await world.advance("2d");
  await act((self) => self.update(self.find(Order), { note: "touched" }));
  await change(IDIOMS["a computed time"](7));
  await world.advance("10d");
  expect(chased()).toBe(1);
});

test("a match that the old conditions left out gets a deadline that is lengthened too", async () => {
  const { world, change, chased } = await ordered(
    orders.where(({ order }) => order.note === "big").after("1d", placed),
  );
  await world.advance("2d");
  await change(orders.where(({ order }) => order.note === "big").after("1d", placed));
  await change(IDIOMS.after(7));
  await world.advance("6d");
  expect(chased()).toBe(1);
});

test("an agent that sleeps through a rename and a lengthening does not fire again", async () => {
  const { world, change, chased } = await ordered(IDIOMS.after(1));
  await world.advance("2d");
  await change(rule("late fee").match("order", Order).after("7d", placed));
  await world.advance("10d");
  expect(chased()).toBe(1);
});

test("a deadline within a window fires, late, when it is shortened to before the agent's last cycle", async () => {
  const onWednesday = (length) =>
    orders
      .after(length, placed)
      .before("3d", placed)
      .during({ days: ["wed"], from: "00:00", to: "20:00", zone: "UTC" });
  const { act, world, change, chased } = await ordered(onWednesday("60h"));
  await world.advance("50h");
  await act();
  await change(onWednesday("1d"));
  expect(chased()).toBe(1);
  await world.advance("10d");
  expect(chased()).toBe(1);
});

test("rules that look the same, and are renamed and reordered at once, repeat nothing and leave dead letters", async () => {
  const notice = (name, days, text) =>
    rule(name)
      .match("order", Order)
      .after(0, ({ order }) => order.at + days * DAY)
      .do(saying(text));
  const { act, deploy, world, subject } = start([notice("first", 1, "gentle"), notice("second", 7, "final")]);
  await act((self) => self.insert(Order, { at: self.now }));
  await world.advance("2d");
  deploy([notice("final notice", 7, "final"), notice("gentle notice", 1, "gentle")]);
  await act();
  const owed = (await subject.deadLetters()).find(({ subject }) => subject === "final notice");
  await subject.request("POST", `/dead-letters/${owed.id}/retry`);
  await world.advance("10d");
  expect(subject.said).toEqual(["gentle", "final"]);
  expect(await subject.deadLetters()).toMatchObject([{ subject: "gentle notice" }]);
});

test("a lengthened deadline that has passed again does not fire after a later deploy, once the log has forgotten it", async () => {
  const { act, world, subject, change, chased } = await ordered(IDIOMS["a computed length"](1));
  await world.advance("2d");
  await change(IDIOMS["a computed length"](30));
  await world.advance("20d");
  for (let cycle = 0; cycle < 8; cycle++) await act();
  await world.advance("10d");
  await change(IDIOMS["a computed length"](30));
  expect([chased(), await subject.deadLetters()]).toEqual([1, []]);
});
