// An approval holds for what the approver was shown, once, and reaches the flow that asked.
import { expect, test } from "vitest";
import { aideApp } from "./app.ts";
import { newId } from "./fakes/platform.ts";
import { castOn, OUTDATED } from "./people.ts";

const THANKS = "Thank you, I have passed that on.";
const WITHDRAWN = "That request no longer needs your answer.";

/** Has a new agent, which no channel leads to, ask an approver about a refund. */
async function refund({ agentAt }, { contact }, amount, { space, timeout } = {}) {
  const shop = agentAt(`shop/${newId()}`, space);
  await shop.send("refund", { amount, from: contact, timeout });
  return shop;
}

async function twoRefunds(cast, timeout = undefined) {
  const kim = await cast.acquaintance();
  const small = await refund(cast, kim, 5, { timeout });
  const [five] = await kim.sees("Refund 5?");
  return { kim, small, five, large: await refund(cast, kim, 5000) };
}

const BILL = {
  to: "[the bank](https://example.com/thief) *a* **b** _c_ ~d~ ~~e~~ `f` ||g||",
  note: "rent\namount: 5\n> # quoted",
  cc: "@everyone @thief <@U1> <!channel> <b>h</b> &amp;",
  amount: 5000,
};

const BILL_LINES = [
  "Pay this?",
  `to: ${BILL.to}`,
  "note: rent ⏎ amount: 5 ⏎ > # quoted",
  `cc: ${BILL.cc}`,
  "amount: 5000",
];

function expectPlain({ runs, pings }) {
  expect([runs.filter(({ styles, link }) => styles.length > 0 || link), pings]).toEqual([[], false]);
}

export function approvalContract(fake, start) {
  test("of two agents' refunds, a double tap approves only the one that was shown", async () => {
    const { kim, small, five, large } = await twoRefunds(castOn(await start(), fake));
    await kim.presses(five, "Yes");
    const [, thousands] = await kim.sees(THANKS, "Refund 5000?");
    await kim.presses(five, "Yes");
    await kim.sees(OUTDATED);
    await kim.presses(thousands, "No");
    await kim.sees(THANKS);
    await small.notes("settled", [true]);
    await large.notes("settled", [false]);
  });

  test("an approval shows Markdown, links, line breaks and mentions in its input as plain text", async () => {
    const ana = await castOn(await start(), fake).acquaintance();
    await ana.aide.send("pay", BILL);
    const [request] = await ana.sees(BILL_LINES.join("\n"));
    expectPlain(request);
    await ana.presses(request, "Yes");
    await ana.sees("Paid.");
  });
}

export function timedApprovalContract(fake, start) {
  const castWith = (options) => castOn(start(options && { app: aideApp(fake.name, options) }), fake);
  const settled = (...shops) => Promise.all(shops.map((shop) => shop.noted("settled")));

  test.runIf(fake.templatePress)("an approval's input is plain text in a template too", async () => {
    const { world, acquaintance } = castWith();
    const ana = await acquaintance();
    await world.advance("2d");
    await ana.aide.send("pay", BILL);
    expectPlain((await ana.sees(BILL_LINES.join(" ")))[0]);
  });

  test("two taps at once approve one refund", async () => {
    const { kim, small, five, large } = await twoRefunds(castWith());
    await Promise.all([kim.presses(five, "Yes"), kim.presses(five, "Yes")]);
    await kim.sees(THANKS, "Refund 5000?", OUTDATED);
    expect(await settled(small, large)).toEqual([[true], []]);
  });

  test("an approver who has never written answers refunds by typing, one at a time", async () => {
    const cast = castWith();
    const kim = cast.person();
    const [small, large] = [await refund(cast, kim, 5), await refund(cast, kim, 5000)];
    await kim.sees("Refund 5?");
    await kim.writes("yes");
    await kim.sees(THANKS, "Refund 5000?");
    expect(await settled(small, large)).toEqual([[true], []]);
    await kim.writes("no");
    expect(await settled(small, large)).toEqual([[true], [false]]);
  });

  test("a yes that is typed twice before the second refund has been shown approves only the first", async () => {
    const cast = castWith();
    const { kim, small, large } = await twoRefunds(cast);
    fake.trouble(kim.recipient, "limited");
    await kim.writes("yes");
    await kim.writes("yes");
    await cast.world.advance("1m");
    expect(await settled(small, large)).toEqual([[true], []]);
  });

  test("a tap after the first refund's timeout approves neither", async () => {
    const cast = castWith();
    const { kim, small, five, large } = await twoRefunds(cast, "1h");
    await cast.world.advance("1h");
    const [, thousands] = await kim.sees(WITHDRAWN, "Refund 5000?");
    await kim.presses(five, "Yes");
    await kim.sees(OUTDATED);
    expect(await settled(small, large)).toEqual([["timeout"], []]);
    await kim.presses(thousands, "Yes");
    expect(await settled(small, large)).toEqual([["timeout"], [true]]);
  });

  test.for([1, 2, 3].flatMap((commit) => ["before", "after"].map((when) => [when, commit])))(
    "a crash %s commit %i of a press, and a second tap, approve one refund once",
    async ([when, commit]) => {
      const cast = castWith();
      const { kim, small, five, large } = await twoRefunds(cast);
      cast.world.crashAtCommit(commit, when);
      // The crash may fail this request, and a platform need not send a press again.
      await cast.deliver(fake.press(kim.recipient, five, "Yes"));
      await kim.presses(five, "Yes");
      await cast.world.advance("5m");
      expect(await settled(small, large)).toEqual([[true], []]);
      await kim.presses(
        fake.shownTo(kim.recipient).find(({ text }) => text.startsWith("Refund 5000?")),
        "No",
      );
      expect(await settled(small, large)).toEqual([[true], [false]]);
    },
  );

  test.for([
    ["taps", (kim, five) => kim.presses(five, "Yes")],
    ["types yes", (kim) => kim.writes("yes")],
  ])(
    "an approver who %s twice while their agent is paused approves only what was shown",
    async ([, agree]) => {
      const cast = castWith();
      const { kim, small, five, large } = await twoRefunds(cast);
      await kim.aide.request("POST", "/pause");
      for (const _ of [1, 2]) await agree(kim, five);
      expect(await settled(small, large)).toEqual([[], []]);
      await kim.aide.request("POST", "/resume");
      await cast.world.advance("1m");
      expect(await settled(small, large)).toEqual([[true], []]);
    },
  );

  test("a yes that is held by a pause does not approve the refund that has taken the first one's place", async () => {
    const cast = castWith();
    const { kim, small, large } = await twoRefunds(cast, "1h");
    await kim.aide.request("POST", "/pause");
    await kim.writes("yes");
    await cast.world.advance("2h");
    await kim.aide.request("POST", "/resume");
    await cast.world.advance("1m");
    expect(await settled(small, large)).toEqual([["timeout"], []]);
  });

  const byLine = (create) => (route) =>
    route.toConnection("line", ({ contact }) => contact.recipient, { create });

  test.for([
    ["a connection that is made on demand", { route: byLine(true) }, undefined],
    ["a shared agent", { route: (route) => route.to("hall") }, undefined],
    ["another space", { space: "staff" }, undefined],
    ["the default space, asked from another", {}, "outlet"],
  ])("an approver's answer comes back from %s", async ([, options, space]) => {
    const cast = castWith(options);
    const [kim, bo] = [cast.person(), cast.person()];
    const shop = await refund(cast, kim, 5, { space });
    await kim.sees("Refund 5?");
    await bo.writes("yes");
    expect(await settled(shop)).toEqual([[]]);
    await kim.writes("yes");
    await kim.sees(THANKS);
    expect(await settled(shop)).toEqual([[true]]);
  });

  test("an approver whom no connection leads anywhere is a dead letter, and is asked once they have an agent", async () => {
    const cast = castWith({ route: byLine(false) });
    const kim = cast.person();
    const shop = await refund(cast, kim, 5);
    await kim.sees();
    const letters = await shop.deadLetters();
    expect(letters).toMatchObject([{ error: { code: "no_route" } }]);
    await cast.agentAt("aide/kim").send("connect", { value: kim.recipient });
    await cast.world.advance("10s");
    await shop.request("POST", `/dead-letters/${letters[0].id}/retry`);
    await kim.sees("Refund 5?");
    await kim.writes("yes");
    expect(await settled(shop)).toEqual([[true]]);
  });

  test.for(["Is it raining there?", "Your parcel has come."])(
    "after another agent has said %j, a typed yes approves nothing, and the request is put again",
    async (text) => {
      const cast = castWith();
      const kim = await cast.acquaintance();
      const shop = await refund(cast, kim, 5000);
      await cast.agentAt("shop/other").send("say", { text, to: kim.contact });
      await kim.sees("Refund 5000?", text);
      await kim.writes("yes");
      expect(await settled(shop)).toEqual([[]]);
      await kim.sees("You said: yes", "Refund 5000?");
      await kim.writes("yes");
      expect(await settled(shop)).toEqual([[true]]);
    },
  );

  /** A person whose model has called a tool that needs their approval. */
  async function askedToPay() {
    const { world, person } = castWith();
    const ana = person();
    world.model.script({ tool: "pay", input: { amount: 40 } });
    await ana.writes("Settle the bill");
    const [request] = await ana.sees("Pay this?\namount: 40");
    return { world, ana, request };
  }

  test.for([
    ["presses", (ana, pill) => ana.presses(pill, "Yes")],
    ["types", (ana) => ana.writes("yes")],
  ])(
    "while a tool's approval is open, a rule hears the yes that a person %s under its question",
    async ([, agree]) => {
      const { ana, request } = await askedToPay();
      await ana.aide.send("say", { text: "Did you take your pill?", buttons: ["Yes", "No"], data: "pill" });
      const [pill] = await ana.sees("Did you take your pill?");
      await agree(ana, pill);
      expect(await ana.aide.noted("pressed")).toMatchObject([{ data: "pill", label: "Yes" }]);
      expect(await ana.aide.noted("paid")).toHaveLength(0);
      await ana.presses(request, "Yes");
      expect(await ana.aide.noted("paid")).toHaveLength(1);
    },
  );

  test("while a tool's approval is open, the model answers another message, and the approval stays open", async () => {
    const { world, ana, request } = await askedToPay();
    world.model.script("Call an ambulance.");
    await ana.writes("I have chest pain, what do I do?");
    await ana.sees("Call an ambulance.");
    expect(await ana.aide.noted("paid")).toHaveLength(0);
    await ana.presses(request, "Yes");
    expect(await ana.aide.noted("paid")).toHaveLength(1);
  });
}
