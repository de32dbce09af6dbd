// A yes holds only for the words that the person was shown.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { CHANGED, OUTDATED, refunding, setUp } from "./harness.ts";

function shop(around = async () => {}) {
  const charged = [];
  const body =
    (price, text = `Charge ${price}?`) =>
    async (chat) => {
      if (!(await chat.confirm("sure", text))) return "declined";
      await around(chat);
      return chat.step("charge", () => charged.push(price));
    };
  return { ...setUp(body(5)), charged, body };
}

test.for(["typed", "pressed"])(
  "a yes that is %s after a deploy has changed the words is asked for again",
  async (how) => {
    const { send, press, deploy, body, charged } = shop();
    const old = await send("hi");
    deploy(body(5000));
    const again = await (how === "typed" ? send("yes") : press(old, "Yes"));
    expect([again.reply, charged]).toEqual([`${CHANGED} Charge 5000?`, []]);
    expect((await press(old, "Yes")).reply).toBe(OUTDATED);
    await press(again, "Yes");
    expect(charged).toEqual([5000]);
  },
);

test("a no holds for any words", async () => {
  const { send, deploy, body } = shop();
  await send("hi");
  deploy(body(5000));
  expect((await send("no")).result).toBe("declined");
});

describe("a yes from before the deploy", () => {
  const kim = (chat) => chat.approval("boss", "Allow it?", { from: "kim" });

  test("is asked for again if only a question has followed, whose answer is kept", async () => {
    const { send, deploy, body, charged } = shop((chat) => chat.ask("address", "Where to?"));
    for (const text of ["hi", "yes"]) await send(text);
    deploy(body(5000));
    expect((await send("Main Street")).reply).toBe(`${CHANGED} Charge 5000?`);
    expect([(await send("yes")).reply, charged]).toEqual([null, [5000]]);
  });

  test("is asked for again if only another person's decision has followed", async () => {
    const { world, desk, send, deploy, body, charged } = shop(kim);
    for (const text of ["hi", "yes"]) await send(text);
    deploy(body(5000));
    await send("yes", { user: "kim" });
    await world.advance("1s");
    expect([desk.said.at(-1), charged]).toEqual([`${CHANGED} Charge 5000?`, []]);
  });

  test("is asked for again though the deploy adds a step before the question", async () => {
    const { send, deploy, body, charged } = shop((chat) => chat.ask("address", "Where to?"));
    for (const text of ["hi", "yes"]) await send(text);
    deploy(async (chat) => [await chat.step("log", () => 1), await body(5000)(chat)]);
    expect([(await send("Main Street")).reply, charged]).toEqual([`${CHANGED} Charge 5000?`, []]);
  });

  test("stands once a step with effects has followed it", async () => {
    const { send, deploy, body, charged } = shop(async (chat) => {
      await chat.step("reserve", () => 1);
      await chat.ask("address", "Where to?");
    });
    for (const text of ["hi", "yes"]) await send(text);
    deploy(body(5, "Shall I charge 5?"));
    await send("Main Street");
    expect(charged).toEqual([5]);
  });
});

test("a question that the model wrote is written again when its instruction changes, and only then", async () => {
  const { world, send, deploy, body, charged } = shop();
  deploy(body(5, { write: "Ask to charge 5." }));
  world.model.script("Five, yes?", "Five thousand, yes?");
  await send("hi");
  deploy(body(5000, { write: "Ask to charge 5000." }));
  expect((await send("yes")).reply).toBe(`${CHANGED} Five thousand, yes?`);
  world.redeploy();
  await send("yes");
  expect([charged, world.model.calls.length]).toEqual([[5000], 2]);
});

test("a correction that changes a confirmed question has it asked again", async () => {
  const { desk, send } = setUp(async (chat) => {
    const cups = await chat.ask("cups", "Cups?", z.int());
    await chat.confirm("sure", `${cups} cups?`);
    await chat.ask("address", "Where to?");
  });
  for (const text of ["hi", "2", "yes"]) await send(text);
  const { reply } = await desk.request("POST", "/sessions/ana/correct", { name: "cups", value: 20 });
  expect(reply).toBe(`${CHANGED} 20 cups?`);
});

test("another question keeps its answer and its buttons under new words", async () => {
  const body = (text) => (chat) => chat.choose("size", text, ["Small", "Large"]);
  const { send, press, deploy } = setUp(body("Size?"));
  const question = await send("hi");
  deploy(body("Which size?"));
  expect((await press(question, "Large")).result).toBe("Large");
});

test("an approver is asked again under new words", async () => {
  const body = (price) => (chat) => chat.approval("boss", `Refund ${price}?`, { from: "kim" });
  const { world, desk, send, deploy } = setUp(body(5));
  await send("hi");
  deploy(body(5000));
  await send("yes", { user: "kim" });
  await world.advance("1s");
  expect(desk.said).toEqual(["Refund 5?", "Thank you, I have passed that on.", "Refund 5000?"]);
  await send("yes", { user: "kim" });
  await world.advance("1s");
  expect((await desk.request("GET", "/sessions/ana")).flows).toEqual([]);
});

test("a skill's approval is asked for again under new words", async () => {
  const [before, after] = ["Refund to your card?", "Refund as a voucher?"].map((text) =>
    refunding({ text: () => text }),
  );
  const body =
    ({ refund }) =>
    (chat) =>
      chat.skill(refund, { amount: 5 });
  const { send, deploy } = setUp(body(before));
  await send("hi");
  deploy(body(after));
  expect([(await send("yes")).reply, after.paid]).toEqual([`${CHANGED} Refund as a voucher?\namount: 5`, []]);
});

test("the check of stored sessions tells of a question that would be asked again", async () => {
  const { world, send, deploy, body } = shop();
  await send("hi");
  await world.advance("1m");
  deploy(body(5000));
  expect(JSON.stringify(await world.request("GET", "/v1/sessions/check"))).toContain(
    "its wording has changed",
  );
});
