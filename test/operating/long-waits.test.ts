// What must hold when a pause, or the lack of an agent's type, outlasts the history.
import {
  agent,
  Created,
  createApp,
  every,
  fact,
  flow,
  Heartbeat,
  Message,
  route,
  rule,
  signal,
} from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { pager, retryAll, start } from "../people/harness.ts";

const Pay = signal("pay", z.object({ via: z.string().optional() }));
const Noise = signal("noise");
const paying = rule("pay")
  .on("pay", Pay)
  .do((_, self) => self.emit("paid"));
const noisy = rule("noise")
  .on("noise", Noise)
  .do(() => {});
const count = (agent, type) => agent.events.filter((event) => event.type === type).length;

/** Keeps an agent busy, so that it prunes its log. */
async function busyFor(world, agent, days) {
  for (let day = 0; day < days; day++) {
    for (let n = 0; n < 4; n++) await agent.send(Noise, {});
    await world.advance("1d");
  }
}

describe("a sender that is paused with a delivery in flight", () => {
  const Order = signal("order", z.object({ via: z.string() }));
  const bank = agent("bank", { rules: [paying, noisy], routes: [route(Pay).to("1")] });
  const shop = agent("shop", {
    rules: [
      rule("order")
        .on("order", Order)
        .do(({ order: { via } }, self) =>
          via === "send" ? self.send("bank/1", Pay, {}) : self.publish(Pay, {}),
        ),
    ],
  });

  /** The bank applies each call, and its answer is lost. The test's own requests, made by `ask`, arrive whole. */
  function losingAnswers(world) {
    let own = 0;
    world.faults.request = (to) => (to === "agent" && own-- <= 0 ? { lost: "answer" } : undefined);
    return {
      ask(path, body = undefined) {
        own = 1;
        return world.agent("shop/1").request("POST", path, body);
      },
      mend: () => delete world.faults.request,
    };
  }

  test.for(["send", "publish"])("has it applied once after 30 days, and after a year: %s", async (via) => {
    for (const days of [30, 365]) {
      const world = simulate(createApp({ agents: [bank, shop] }));
      const [sender, receiver] = [world.agent("shop/1"), world.agent("bank/1")];
      const { ask, mend } = losingAnswers(world);
      await ask("/signals", { type: "order", data: { via } });
      await ask("/signals", { type: "order", data: { via } });
      await ask("/pause");
      mend();
      expect(count(receiver, "paid")).toBe(1);
      await busyFor(world, receiver, 20);
      await world.advance(`${days - 20}d`);
      await sender.request("POST", "/resume");
      await world.advance("1h");
      expect([count(receiver, "paid"), await sender.deadLetters()]).toEqual([2, []]);
    }
  });

  test("still has its days of retries afterwards", async () => {
    const world = simulate(createApp({ agents: [bank, shop] }));
    const sender = world.agent("shop/1");
    const { ask, mend } = losingAnswers(world);
    await ask("/signals", { type: "order", data: { via: "send" } });
    await ask("/pause");
    await world.advance("30d");
    await ask("/resume");
    await world.advance("1h");
    mend();
    await world.advance("2h");
    expect([count(world.agent("bank/1"), "paid"), await sender.deadLetters()]).toEqual([1, []]);
  });
});

describe("a signal that a pause holds", () => {
  async function held() {
    const world = simulate(createApp({ agents: [agent("bank", { rules: [paying, noisy] })] }));
    const bank = world.agent("bank/1");
    await bank.send(Noise, {});
    await bank.request("POST", "/pause");
    await bank.send(Pay, {}, { id: "once" });
    await busyFor(world, bank, 12);
    return { world, bank, repeat: async () => (await bank.send(Pay, {}, { id: "once" })).duplicate };
  }

  test("is known by its id for as long as the pause lasts, and for the history after it", async () => {
    const { world, bank, repeat } = await held();
    expect(await repeat()).toBe(true);
    await bank.request("POST", "/resume");
    await busyFor(world, bank, 7);
    expect([await repeat(), count(bank, "paid")]).toEqual([true, 1]);
  });

  test("is pruned in the end, also in an agent that is paused every day", async () => {
    const { world, bank, repeat } = await held();
    for (let day = 0; day < 40; day++) {
      await bank.request("POST", "/resume");
      await busyFor(world, bank, 1);
      await bank.request("POST", "/pause");
      await world.advance("1m");
    }
    expect(await repeat()).toBe(false);
  });
});

describe("a signal that is kept for a flow", () => {
  const Paid = signal("paid", z.object({ order: z.string() }), { key: ({ order }) => order });
  const root = flow("root", { waitsFor: [Paid] }, async (chat) => {
    await chat.say("end", (await chat.waitFor("payment", Paid, "1", { timeout: "1h" })) ? "Paid" : "Unpaid");
  });
  const shopWith = () => {
    const { world } = start([agent("shop", { root })]);
    return { world, shop: world.agent("shop/1") };
  };

  test.for([
    ["7d", "Paid"],
    ["9d", "Unpaid"],
    ["365d", "Unpaid"],
  ])("after %s ends the next wait as %s", async ([later, outcome]) => {
    const { world, shop } = shopWith();
    await shop.chat("hi");
    await world.advance("2h");
    await shop.send(Paid, { order: "1" });
    await world.advance(later);
    await shop.chat("hi");
    await world.advance("2h");
    expect(shop.said).toEqual(["Unpaid", outcome]);
  });

  test.for([
    ["/sessions/user/hold", "/sessions/user/release"],
    ["/pause", "/resume"],
  ])("does not expire while its flow is kept from it by %s", async ([stop, go]) => {
    const { world, shop } = shopWith();
    await shop.chat("hi");
    await shop.request("POST", stop);
    await shop.send(Paid, { order: "1" });
    await world.advance("30d");
    await shop.send(Paid, { order: "2" });
    await shop.request("POST", go);
    await world.advance("2h");
    expect(shop.said).toEqual(["Paid"]);
  });
});

describe("an agent whose type is removed", () => {
  const Note = fact("note", z.object({ text: z.string() }));
  const diary = agent("diary", {
    heartbeat: every("1h"),
    rules: [
      rule("start")
        .on("created", Created)
        .do((_, self) => self.insert(Note, { text: "Kept" })),
      rule("beat")
        .on("beat", Heartbeat)
        .do((_, self) => self.emit("beat")),
      noisy,
    ],
  });
  const [withType, withoutType] = [[diary], []].map((more) =>
    createApp({ agents: [agent("other"), ...more] }),
  );

  async function orphaned() {
    const world = simulate(withType);
    const mine = world.agent("diary/1");
    await mine.send(Noise, {});
    await world.advance("1m");
    world.redeploy(withoutType);
    world.resetCounts();
    await world.advance("31d");
    const letters = async () => (await world.request("GET", "/v1/dead-letters")).items;
    return { world, mine, letters };
  }

  test("wakes at most 40 times in a month, says why once, and goes on when the type is back", async () => {
    const { world, mine, letters } = await orphaned();
    expect(world.counts.wakes).toBeLessThanOrEqual(40);
    expect(await letters()).toMatchObject([{ agent: "diary/1", error: { code: "unknown_type" } }]);
    await expect(mine.send(Noise, {})).rejects.toMatchObject({ code: "unknown_type" });
    await world.request("POST", "/v1/space/wake");
    expect([count(mine, "beat"), (await letters()).length]).toEqual([0, 1]);
    world.redeploy(withType);
    await world.advance("26h");
    expect(count(mine, "beat")).toBeGreaterThan(1);
    expect([await mine.facts(Note), await letters()]).toEqual([[{ text: "Kept" }], []]);
  });

  test("can be deleted, and then leaves nothing behind", async () => {
    const { world, mine, letters } = await orphaned();
    await mine.delete();
    await world.advance("9d");
    expect([(await world.request("GET", "/v1/agents")).items, await letters()]).toEqual([[], []]);
    world.resetCounts();
    await world.advance("30d");
    expect([world.counts.wakes, world.save().includes("Kept")]).toEqual([0, false]);
    for (const path of ["diary/2", "$hub/user:ana"])
      await expect(world.agent(path).delete()).rejects.toMatchObject({ code: "unknown_type" });
  });
});

test.for([Message, Created])(
  "a person on a channel is told when a rule on $name fails, and a retry answers them",
  async (type) => {
    let broken = true;
    const guard = rule("guard")
      .on("it", type)
      .do(() => {
        if (broken) throw new Error("A secret reason");
      });
    const desk = agent("desk", { rules: [guard] });
    const line = pager(desk);
    const { world } = start([desk], { channels: [line.channel] });
    for (const _ of [1, 2]) await line.write(world, "7", "hello", { id: "same" });
    await world.advance("1m");
    expect([line.at("7"), world.model.calls]).toEqual([
      ["Sorry, something went wrong on my side. Please try again."],
      [],
    ]);
    broken = false;
    const mine = world.agent("desk/pager:7");
    await retryAll(world, mine);
    await world.advance("1m");
    expect([line.at("7").slice(1), await mine.deadLetters()]).toEqual([["A reply."], []]);
    world.wipeObjects();
    expect((await mine.request("GET", "/sessions/pager::7:/turns")).items).toMatchObject([
      { text: "hello", status: "done" },
    ]);
  },
);
