import { fact, rule } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { saying, start } from "./harness.ts";

const Order = fact("order", z.object({ at: z.number(), big: z.boolean().default(false) }), { single: true });
const Marked = z.object({ kind: z.string() });
const Overdue = fact("overdue", Marked);
const orders = rule("overdue").match("order", Order);
const overdueAfter = (length, type = Overdue, more = {}, draft = orders) =>
  draft.after(length, ({ order }) => order.at).derive(type, () => ({ kind: "order", ...more }));
const Fee = fact("fee", Marked);

const CHARGING = {
  "a pattern": (type) => [rule("charge").match("due", type).do(saying("charge"))],
  exists: (type) => [rule("charge").exists(type).do(saying("charge"))],
  "a second derivation": (type) => [
    rule("fee")
      .match("due", type)
      .derive(Fee, ({ due }) => ({ kind: due.kind })),
    rule("charge").match("fee", Fee).do(saying("charge")),
  ],
};

describe.each(Object.entries(CHARGING))(
  "a rule that has fired on a derived fact, through %s",
  (_, charging) => {
    async function charged() {
      const started = start([overdueAfter("1d"), ...charging(Overdue)]);
      const place = () => started.act((self) => self.insert(Order, { at: self.now }));
      await place();
      await started.world.advance("2d");
      async function change(deriving, type = Overdue) {
        started.deploy([...deriving, ...charging(type)], { facts: [Order] });
        await started.act();
      }
      return { ...started, place, change };
    }

    const Renamed = fact("late", Marked);
    const Wider = fact("overdue", Marked.extend({ note: z.string() }));
    test.each([
      ["its type gains a field", [overdueAfter("1d", Wider, { note: "new" })], Wider],
      ["its type is renamed", [overdueAfter("1d", Renamed)], Renamed],
      ["the deriving rule is removed", [], Overdue],
      [
        "the deriving rule is narrowed",
        [
          overdueAfter(
            "1d",
            Overdue,
            {},
            orders.where(({ order }) => order.big),
          ),
        ],
        Overdue,
      ],
      ["the deadline is lengthened", [overdueAfter("7d")], Overdue],
    ])("does not fire again when %s, or after the rollback", async (_, deriving, type) => {
      const { world, subject, change, place } = await charged();
      await change(deriving, type);
      await world.advance("20d");
      await change([overdueAfter("1d")]);
      expect([subject.said, await subject.facts(Overdue)]).toEqual([["charge"], [{ kind: "order" }]]);
      await place();
      await world.advance("2d");
      expect([subject.said, await subject.deadLetters()]).toEqual([["charge", "charge"], []]);
    });

    test("fires for a new deadline that begins while the fact is withdrawn", async () => {
      const { world, subject, change, place } = await charged();
      await change([overdueAfter("7d")]);
      expect(await subject.facts(Overdue)).toEqual([]);
      await world.advance("1h");
      await place();
      await world.advance("8d");
      expect(subject.said).toEqual(["charge", "charge"]);
    });
  },
);

test("a deadline that was still waiting on a withdrawn fact fires when the fact is back", async () => {
  const rules = (length) => [
    overdueAfter(length),
    ...CHARGING["a pattern"](Overdue),
    rule("final notice")
      .match("order", Order)
      .match("due", Overdue)
      .after("3d", ({ order }) => order.at)
      .do(saying("final")),
  ];
  const { act, deploy, world, subject } = start(rules("1d"));
  await act((self) => self.insert(Order, { at: self.now }));
  await world.advance("2d");
  deploy(rules("7d"));
  await act();
  await world.advance("10d");
  expect(subject.said).toEqual(["charge", "final"]);
});
