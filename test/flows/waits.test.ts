import { flow, signal } from "systole";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { conversation } from "./harness.ts";

const Paid = signal("paid", z.object({ order: z.string(), amount: z.number() }), {
  key: ({ order }) => order,
});
const waiting = (body) => flow("main", { waitsFor: [Paid] }, body);

test("a sleep costs nothing until it ends, and a message meanwhile is told to wait", async () => {
  const { world, desk, reply } = conversation(async (chat) => {
    await chat.sleep("nap", "30d");
    await chat.say("awake", "Awake.");
  });
  expect(await reply("go")).toBeNull();
  expect(await reply("hello?")).toMatch(/^I am still waiting/);
  await world.advance("1m");
  world.resetCounts();
  await world.advance("29d");
  expect(world.counts).toMatchObject({ wakes: 0, commits: 0 });
  await world.advance("2d");
  expect(desk.said.at(-1)).toBe("Awake.");
  expect((await desk.status()).nextWake).toBeNull();
});

test("an answer in time leaves no timer behind", async () => {
  const { world, desk, tell } = conversation((chat) => chat.ask("q", "Well?", { timeout: "1h" }));
  expect((await tell("", "fine")).result).toBe("fine");
  await world.advance("1m");
  expect((await desk.status()).nextWake).toBeNull();
});

describe("signals", () => {
  const paying = waiting(async (chat) => {
    const order = await chat.ask("order", "Order?");
    const paid = await chat.waitFor("payment", Paid, order, { timeout: "1d" });
    await chat.say("end", paid ? `Paid ${paid.amount}.` : "Unpaid.");
  });

  test("only the signal with the key wakes the flow", async () => {
    const { world, desk, tell } = conversation(paying);
    await tell("", "A");
    world.evict();
    await desk.send(Paid, { order: "B", amount: 1 });
    expect(desk.said).toEqual(["Order?"]);
    await desk.send(Paid, { order: "A", amount: 2 });
    await world.advance("2d");
    expect(desk.said).toEqual(["Order?", "Paid 2."]);
  });

  test("those that come early are kept, and each is taken once, oldest first", async () => {
    const { world, desk, tell } = conversation(paying);
    for (const amount of [1, 2]) await desk.send(Paid, { order: "A", amount });
    await tell("", "A", "", "A", "", "A");
    await world.advance("1d");
    expect(desk.said.filter((text) => text !== "Order?")).toEqual(["Paid 1.", "Paid 2.", "Unpaid."]);
  });

  test("in a race the one that came first wins, and the other is still kept", async () => {
    const { desk, send } = conversation(
      waiting(async (chat) => {
        const { branch } = await chat.first("race", {
          a: (chat) => chat.waitFor("paid", Paid, "A"),
          b: (chat) => chat.waitFor("paid", Paid, "B"),
        });
        return [branch, await chat.waitFor("other", Paid, "A")];
      }),
    );
    for (const order of ["B", "A"]) await desk.send(Paid, { order, amount: 1 });
    expect((await send("go")).result).toEqual(["b", { order: "A", amount: 1 }]);
  });

  test("a signal that no listed flow declares is an error with the fix", async () => {
    const { send } = conversation((chat) => chat.waitFor("paid", Paid, "A").catch(String));
    expect((await send("go")).result).toContain('Add the signal "paid" to waitsFor');
  });
});

describe("approvals", () => {
  const refund = (from) => async (chat) => {
    if (chat.user !== "kim" && chat.user !== "lee") {
      const approval = await chat.approval("boss", `Refund ${chat.user}?`, { from, timeout: "1d" });
      await chat.say("end", JSON.stringify(approval));
    } else await chat.say("end", `Lunch: ${await chat.confirm("lunch", "Lunch?")}`);
  };
  const THANKS = "Thank you, I have passed that on.";
  const WITHDRAWN = "That request no longer needs your answer.";

  test("only the named person decides, one request at a time", async () => {
    const { desk, send, saidTo } = conversation(refund("kim"));
    for (const user of ["ana", "ben"]) await send("refund", user);
    await send("yes", "ana");
    expect(saidTo("kim")).toEqual(["Refund ana?"]);
    await send("no", "kim");
    await send("Yes!", "kim");
    expect(saidTo("kim")).toEqual(["Refund ana?", THANKS, "Refund ben?", THANKS]);
    expect([saidTo("ana").at(-1), saidTo("ben")]).toEqual([
      '{"approved":false,"by":"kim"}',
      ['{"approved":true,"by":"kim"}'],
    ]);
    expect(await desk.deadLetters()).toEqual([]);
  });

  test("another user in the approver's session decides nothing", async () => {
    const { desk, send, saidTo } = conversation(refund("kim"));
    await send("refund");
    await desk.chat("yes", { user: "lee", session: "kim" });
    expect(saidTo("ana")).toEqual([]);
  });

  test("a yes goes to whatever the approver was asked last", async () => {
    const { send, reply, saidTo } = conversation(refund("kim"));
    await send("refund");
    expect(await reply("hello", "kim")).toBe("Lunch?");
    expect(await reply("yes", "kim")).toBe("Lunch: true\n\nRefund ana?");
    expect(await reply("no", "kim")).toBe(THANKS);
    expect(saidTo("ana")).toEqual(['{"approved":false,"by":"kim"}']);
  });

  test("a request is withdrawn by a timeout, a cancel, or a deploy that names someone else", async () => {
    const { world, send, tell, saidTo, deploy, post } = conversation(refund("kim"));
    await send("refund");
    await world.advance("1d");
    expect(saidTo("ana")).toEqual(["null"]);
    await tell("refund", "stop", "refund");
    deploy(refund("lee"));
    await post("hold");
    await post("release");
    expect(saidTo("kim")).toEqual(Array(3).fill(["Refund ana?", WITHDRAWN]).flat());
    expect(saidTo("lee")).toEqual(["Refund ana?"]);
  });
});

describe.each([true, false])("all and first (cold: %s)", (cold) => {
  test("questions in several branches are asked one at a time, in the order listed", async () => {
    const { desk, tell } = conversation(
      (chat) =>
        chat.all("form", {
          a: async (chat) => [
            await chat.step("slow", () => 1),
            await chat.ask("q", "A1?"),
            await chat.ask("q", "A2?"),
          ],
          b: (chat) => chat.ask("q", "B?"),
        }),
      {},
      cold,
    );
    expect((await tell("", "a1", "a2", "b")).result).toEqual({ a: [1, "a1", "a2"], b: "b" });
    expect(desk.said).toEqual(["A1?", "A2?", "B?"]);
  });

  test("branches work side by side, and a failure waits for the others", async () => {
    const { world, send } = conversation(
      (chat) =>
        chat
          .all("work", {
            a: (chat) => chat.generate("a", "A"),
            b: (chat) => chat.step("b", () => Promise.reject(new Error("Broken"))),
            c: (chat) => chat.generate("c", "C"),
          })
          .catch(({ message }) => message),
      {},
      cold,
    );
    world.model.otherwise = { text: "done", after: "5s" };
    const start = world.now;
    expect((await send("go")).result).toBe("Broken");
    expect(world.now - start).toBe(5000);
  });

  test("the losers of a race are aborted, and the winner stays the winner", async () => {
    const { world, desk, send } = conversation(
      async (chat) => {
        const race = await chat.first("race", {
          slow: (chat) => chat.generate("slow", "Think hard."),
          asked: (chat) => chat.ask("q", "Never asked?"),
          nap: (chat) => chat.sleep("nap", "1m"),
          quick: (chat) => chat.generate("quick", "Hurry."),
        });
        await chat.ask("wait", "Ready?");
        return race;
      },
      {},
      cold,
    );
    world.model.script({ hang: true }, { text: "Done.", after: "1s" });
    await send("go");
    await world.advance("1h");
    expect((await send("yes")).result).toEqual({ branch: "quick", value: "Done." });
    expect(world.model.calls.map(({ aborted }) => aborted)).toEqual([true, false]);
    expect(desk.said).toEqual(["Ready?"]);
  });

  test("a step that returnTo abandoned is not started again by a replay", async () => {
    const slow = vi.fn(() => world.advance("10s"));
    const sub = flow("sub", (chat) =>
      chat.all("both", {
        slow: (chat) => chat.step("slow", slow),
        leave: async (chat) => chat.returnTo("main", await chat.step("quick", () => "left")),
      }),
    );
    const { world, tell } = conversation(
      async (chat) => [await chat.call(sub), await chat.ask("wait", "Ready?")],
      {},
      cold,
    );
    expect((await tell("go", "yes")).result).toEqual(["left", "yes"]);
    expect(slow).toHaveBeenCalledTimes(1);
  });
});
