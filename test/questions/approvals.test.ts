import { flow } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { OUTDATED, refunding, setUp } from "./harness.ts";

const ASKED = 'May I go ahead with "refund"?\namount: 5';

describe("while a tool's approval is open", () => {
  async function opened(options = {}) {
    const { paid, refund } = refunding();
    const context = setUp(undefined, { tools: { refund }, ...options });
    const call = (amount = 5) => context.world.model.script({ tool: "refund", input: { amount } });
    call();
    const question = await context.send("My money!");
    expect(question.reply).toBe(ASKED);
    return { ...context, paid, question, call };
  }

  test.for([
    ["presses", false],
    ["types", false],
    ["presses", true],
    ["types", true],
  ])(
    "a person who %s yes under a rule's question answers the rule (consumed: %s)",
    async ([how, consume]) => {
      const { say, send, press, paid, heard, question } = await opened({ consume });
      const pill = await say("Did you take your pill?", { buttons: ["Yes", "No"], data: "pill" });
      const { messages } = await (how === "presses" ? press(pill, "Yes") : send("yes"));
      expect([paid, heard.at(-1).press.data]).toEqual([[], "pill"]);
      expect(messages.map(({ text }) => text)).toEqual([
        ...(consume ? [] : ["A reply."]),
        ...(how === "types" ? [ASKED] : []),
      ]);
      await press(question, "Yes");
      expect(paid).toEqual([5]);
    },
  );

  test("the model answers other messages, and a yes to the model is none to the tool", async () => {
    const { world, reply, paid, prompt } = await opened();
    world.model.script("Call an ambulance. Is someone with you?", "Good.");
    expect(await reply("I have chest pain, what do I do?")).toBe("Call an ambulance. Is someone with you?");
    expect(prompt()).toMatch(/chest pain, what do I do\?$/);
    expect([await reply("yes"), paid]).toEqual([`Good.\n\n${ASKED}`, []]);
    await reply("yes");
    expect(paid).toEqual([5]);
  });

  test("a message that was sent before it was asked is answered, and an early yes is not", async () => {
    const { paid, refund } = refunding();
    const { world, send } = setUp(undefined, { tools: { refund } });
    world.model.script({ tool: "refund", input: { amount: 5 } });
    const answers = await Promise.all(["My money!", "yes", "I have chest pain"].map((text) => send(text)));
    expect([answers.map(({ reply }) => reply), paid]).toEqual([[ASKED, null, "A reply."], []]);
  });

  test("the model cannot open the same one again", async () => {
    const { desk, reply, paid, call, prompt } = await opened();
    call();
    expect(await reply("Please do refund it")).toBe(`A reply.\n\n${ASKED}`);
    expect(prompt()).toContain("already waits");
    await reply("yes");
    expect([paid, (await desk.request("GET", "/sessions/ana")).flows]).toEqual([[5], []]);
  });

  test("a second one has its own buttons, and takes the typed yes", async () => {
    const { send, press, paid, call, question } = await opened();
    call(5000);
    const second = await send("And the rest");
    await send("yes");
    expect((await press(second, "Yes")).reply).toBe(OUTDATED);
    await press(question, "No");
    expect(paid).toEqual([5000]);
  });

  test("any number of them never lock the person out", async () => {
    const { desk, send, paid, call } = await opened();
    for (let amount = 10; amount < 22; amount++) {
      call(amount);
      expect((await send("More")).reply).toContain(`amount: ${amount}`);
    }
    expect((await send("Help me")).reply).toContain("A reply.");
    expect([paid, await desk.deadLetters()]).toEqual([[], []]);
  });

  test("a day of silence is a no", async () => {
    const { world, press, paid, question, prompt } = await opened();
    await world.advance("1d");
    expect(prompt()).toContain("was not approved");
    expect([(await press(question, "Yes")).reply, paid]).toEqual([OUTDATED, []]);
  });
});

test("a root flow's question comes back once an approval has been passed over", async () => {
  const { paid, refund } = refunding();
  const { desk, send, press } = setUp((chat) => chat.ask("name", "Name?"), {
    skills: [{ ...refund, options: { ...refund.options, auto: true, usesDraft: false } }],
  });
  await send("hi");
  const question = await send("money", { skills: [{ name: "refund", input: { amount: 5 } }] });
  expect(question.reply).toBe(ASKED);
  expect((await send("I have chest pain")).reply).toBe("A reply.\n\nName?");
  expect((await send("Ana")).result).toBe("Ana");
  await press(question, "Yes");
  expect([paid, desk.said.at(-1)]).toEqual([[5], "Refunded 5."]);
});

test.for([{}, { from: "kim" }])(
  "the model answers while a root flow waits for the approval %j",
  async (approval) => {
    const { refund } = refunding(approval);
    const { send, desk } = setUp((chat) => chat.skill(refund, { amount: 5 }));
    await send("hi");
    expect((await send("I have chest pain")).reply).toBe("A reply.");
    expect((await desk.request("GET", "/sessions/ana")).flows).toMatchObject([
      { waits: [{ name: "approval" }] },
    ]);
  },
);

describe("refunds of 5 and 5,000 for one approver", () => {
  async function waiting() {
    const { paid, refund } = refunding({ from: "kim", timeout: "1h" });
    const claim = flow("claim", { args: z.number() }, (chat, amount) => chat.skill(refund, { amount }));
    const context = setUp(undefined, { flows: [claim] });
    const { world, desk } = context;
    await desk.request("POST", "/sessions/ana/apply", { name: "claim", args: 5 });
    await world.advance("30m");
    await desk.request("POST", "/sessions/bo/apply", { name: "claim", args: 5000 });
    const toKim = () => desk.events.filter(({ data }) => data.user === "kim").map(({ data }) => data);
    return { ...context, paid, toKim, tap: (shown) => context.press(shown, "Yes", { user: "kim" }) };
  }

  test.for(["in turn", "at once"])("a double tap %s pays the first, once", async (how) => {
    const { world, paid, toKim, tap } = await waiting();
    const [first] = toKim();
    if (how === "at once") await Promise.all([tap(first), tap(first)]);
    else for (const _ of [1, 2]) await tap(first);
    await world.advance("1s");
    expect([paid, toKim().at(-1).text]).toEqual([[5], OUTDATED]);
    await tap(toKim().findLast(({ buttons }) => buttons));
    await world.advance("1s");
    expect(paid).toEqual([5, 5000]);
  });

  test("a tap after the first has timed out pays nothing", async () => {
    const { world, paid, toKim, tap } = await waiting();
    await world.advance("31m");
    expect((await tap(toKim()[0])).reply).toBe(OUTDATED);
    await world.advance("1s");
    expect(paid).toEqual([]);
  });

  test("two typed yeses during a pause pay only the one that was shown", async () => {
    const { world, desk, paid, send } = await waiting();
    await desk.request("POST", "/pause");
    for (const _ of [1, 2]) await send("yes", { user: "kim" });
    await desk.request("POST", "/resume");
    await world.advance("1s");
    expect(paid).toEqual([5]);
  });

  test("a typed yes after a rule's question pays nothing, and the request is put again", async () => {
    const { world, paid, send, say } = await waiting();
    await say("Lunch?", { to: { channel: "chat", recipient: "kim" } });
    expect((await send("yes", { user: "kim" })).reply).toBe(`A reply.\n\n${ASKED}`);
    await world.advance("1s");
    expect(paid).toEqual([]);
  });
});

describe("an approval shows its input", () => {
  async function shown(input, approval = {}) {
    const { refund } = refunding(approval, z.unknown());
    const { reply } = setUp((chat) => chat.skill(refund, input));
    return (await reply("hi")).split("\n").slice(1);
  }

  test("as a line for each value", async () => {
    const input = {
      to: "ana_b@example.com",
      amount: -5.5,
      note: "",
      ship: { fast: true, items: ["tea", "jam"] },
      tags: [],
    };
    expect(await shown(input)).toEqual([
      "to: ana_b@example.com",
      "amount: -5.5",
      "note: (none)",
      "ship › fast: true",
      "ship › items › 1: tea",
      "ship › items › 2: jam",
      "tags: (none)",
    ]);
  });

  test("in which no value can pass for another line, hide in a link or turn the text round", async () => {
    expect(
      await shown({ note: "ok\namount: 5", to: "[Ana](https://evil.example)", "# x": "\u202e0005" }),
    ).toEqual(["note: ok ⏎ amount: 5", "to: \\[Ana\\](https://evil.example)", "\\# x: (U+202E)0005"]);
  });

  test("in the app's own words", async () => {
    expect(await shown({ cents: 550 }, { details: ({ cents }) => [`€${cents / 100} to your card`] })).toEqual(
      ["€5.5 to your card"],
    );
  });
});
