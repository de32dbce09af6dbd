import { agent, createApp, flow, HandedBack, Message, rule, signal, skill, Undelivered } from "systole";
import { telegram } from "systole/channels";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { LIMITS } from "../../shared/base/limits.ts";

const Say = signal(
  "say",
  z.object({ text: z.string(), expires: z.string().optional(), urgent: z.boolean().optional() }),
);
const Back = signal("back");
const rules = (options = {}) => [
  rule("ask for a person")
    .on("message", Message)
    .do(({ message }, self) => {
      if (message.text === "human")
        self.handOver({ reason: "Asked for a person", say: "One moment.", ...options });
    }),
  rule("say")
    .on("say", Say)
    .do(({ say: { text, ...more } }, self) => self.say(text, more)),
  rule("back")
    .on("back", Back)
    .do((_, self) => self.handBack()),
  rule("handed back")
    .on("back", HandedBack)
    .do(({ back }, self) => self.emit("back", back.by)),
];

function start(options = { rules: rules() }) {
  const type = agent("shop", options);
  const world = simulate(createApp({ agents: [type], channels: [telegram({ agent: type })] }));
  world.model.otherwise = "A reply.";
  const ana = world.person("telegram", "42");
  const shop = world.agent(`shop/${ana.user}`);
  const session = (method, path = "", body = undefined) =>
    shop.request(method, `/sessions/${ana.session}${path}`, body);
  return {
    world,
    ana,
    shop,
    session,
    operatorSays: (text) => session("POST", "/messages", { text, author: "Iva" }),
    held: async (query = "") => (await world.request("GET", `/v1/sessions?held=true${query}`)).items,
    events: (type) => shop.events.filter((event) => event.type === type).map(({ data }) => data),
  };
}

test("a rule hands over, an operator answers on the channel, and the model knows of it afterwards", async () => {
  const { world, ana, shop, session, operatorSays, held, events } = start();
  const since = world.now;
  await ana.write("human");
  await world.advance("2s");
  const hold = { since, waitingSince: since, reason: "Asked for a person", until: null };
  expect(await held()).toMatchObject([
    { type: "shop", id: ana.user, session: ana.session, owner: ana.user, hold },
  ]);
  expect(await session("GET")).toMatchObject({ held: true, hold });

  await operatorSays("I have refunded it.");
  expect((await held())[0].hold.waitingSince).toBe(null);
  await ana.write("Thanks, and the other one?");
  expect((await held())[0].hold.waitingSince).toBe(world.now);
  expect(world.model.calls).toEqual([]);

  await session("POST", "/release");
  expect(await held()).toEqual([]);
  await ana.write("What did she say?");
  expect(ana.texts).toEqual(["One moment.", "I have refunded it.", "A reply."]);
  expect(world.model.calls[0].prompt).toMatch(
    /colleague.*"I have refunded it\.".*the other one.*What did she say/s,
  );
  const { items: remembered } = await shop.request("GET", `/memory/local/${ana.user}`);
  expect(remembered.filter(({ author }) => author)).toMatchObject([
    { reply: "I have refunded it.", author: "Iva" },
  ]);
  expect(events("session.message")).toMatchObject([
    { text: "human" },
    { text: "I have refunded it.", author: "Iva" },
    { text: "Thanks, and the other one?", user: ana.user },
  ]);
  expect([events("session.held").length, events("session.released"), events("back")]).toMatchObject([
    1,
    [{ by: "operator" }],
    ["operator"],
  ]);
});

test("recall, summaries and the global memory give an operator's line as a colleague's", async () => {
  const { world } = start({ rules: rules(), memory: { exchanges: 2, summaries: true }, globalMemory: 20 });
  const shop = world.agent("shop/main");
  await shop.chat("human", { user: "ana" });
  await shop.request("POST", "/sessions/ana/messages", { text: "I will refund the lamp.", author: "Iva" });
  await shop.request("POST", "/sessions/ana/release");
  for (const text of ["One", "Two", "Three", "And the lamp?"]) await shop.chat(text, { user: "ana" });
  await world.advance("1m");
  const prompts = world.model.calls.map(({ prompt }) => prompt);
  for (const heading of [/older exchanges/, /The exchanges since/])
    expect(prompts.filter((prompt) => heading.test(prompt)).join()).toContain(
      'Your human colleague: "I will refund',
    );
  expect(prompts.join()).not.toMatch(/(You: |"youSaid":)"I will refund/);
});

test("what rules say waits for the release, once and unless it has expired, also across a deploy", async () => {
  const { world, ana, shop } = start();
  await ana.write("human");
  for (const data of [
    { text: "Take your pill." },
    { text: "Sale ends soon.", expires: "1h" },
    { text: "Take your pill." },
    { text: "Sent." },
  ])
    await shop.send(Say, data);
  await world.advance("2h");
  expect(shop.said).toEqual(["One moment."]);
  world.redeploy();
  await shop.send(Back, {});
  expect(ana.texts).toEqual(["One moment.", "Take your pill.", "Sent."]);
});

test("a line that expires during a hold raises an event, and the rules hear of it", async () => {
  const Write = signal("write");
  const more = [
    rule("write")
      .on("write", Write)
      .do((_, self) => self.say({ write: "Nudge them." }, { expires: "1h" })),
    rule("lost")
      .on("lost", Undelivered)
      .do(({ lost }, self) => self.emit("lost", [lost.text, lost.error.code])),
  ];
  const { world, ana, shop, events } = start({ rules: [...rules(), ...more] });
  await ana.write("human");
  await shop.send(Write, {});
  for (const text of ["First sale", "Second sale"]) {
    await shop.send(Say, { text, expires: "1h" });
    await world.advance("2h");
  }
  await shop.send(Back, {});
  await world.advance("1m");
  expect(events("lost")).toEqual([
    ["First sale", "expired"],
    ["Second sale", "expired"],
  ]);
  expect(events("message.expired")).toMatchObject(Array(3).fill({ session: ana.session, user: ana.user }));
  expect([ana.texts, world.model.calls]).toEqual([["One moment."], []]);
});

test("a line for which a held session has no room is refused", async () => {
  const { ana, shop } = start();
  await ana.write("human");
  for (let n = 0; n < LIMITS.heldLines; n++) await shop.send(Say, { text: `Line ${n}` });
  await expect(shop.send(Say, { text: "One more" })).rejects.toThrow(/Hand it back/);
});

test("a hold of one person silences nobody else, and no user's token sees its events", async () => {
  const { world } = start();
  const shop = world.agent("shop/main");
  expect((await shop.chat("human", { user: "ana" })).reply).toBe("One moment.");
  expect((await shop.chat("Hello", { user: "ben" })).reply).toBe("A reply.");
  const { token } = await world.request("POST", "/v1/tokens", { user: "ana", agent: "shop/main" });
  const feed = await world.fetch("/v1/agents/shop/main/events", {
    headers: { authorization: `Bearer ${token}` },
  });
  expect((await feed.json()).items.map(({ type }) => type)).toEqual(["message"]);
});

describe("a timeout", () => {
  test("tells a person whom nobody has answered", async () => {
    const { world, ana, held, events } = start({ rules: rules({ timeout: "1h" }) });
    await ana.write("human");
    await world.advance("61m");
    expect(ana.texts).toEqual(["One moment.", expect.stringContaining("nobody could answer")]);
    expect([await held(), events("back")]).toEqual([[], ["timeout"]]);
  });

  test("runs from the operator's last line, and survives a loss of storage", async () => {
    const { world, ana, held, session, operatorSays } = start({ rules: rules({ timeout: "1h" }) });
    await ana.write("human");
    await world.advance("50m");
    await operatorSays("Done.");
    await world.advance("50m");
    expect(await held()).toHaveLength(1);
    world.wipeObjects();
    await ana.write("Still there?");
    expect((await session("GET")).held).toBe(true);
    await world.advance("11m");
    expect(await held()).toEqual([]);
  });
});

describe.each([
  [0, "before"],
  ...[1, 2, 3, 4].flatMap((nth) => [
    [nth, "before"],
    [nth, "after"],
  ]),
])("with a crash at commit %i, %s it", (nth, when) => {
  async function crashing(world, shop, text) {
    if (nth > 0) world.crashAtCommit(nth, when);
    await shop.chat(text, { id: "m" }).catch(() => {});
    await world.advance("1m");
    return shop.chat(text, { id: "m" });
  }

  test("a flow hands over, and goes on after the release", async () => {
    const root = flow("refund", async (chat) => {
      await chat.say("sorry", "I am sorry.");
      await chat.handOver("to a person", { reason: "A refund" });
      await chat.say("rated", `${await chat.ask("rating", "How did we do?")}, thank you.`);
    });
    const { world } = start({ root });
    const shop = world.agent("shop/main");
    expect((await crashing(world, shop, "Refund")).messages).toMatchObject([
      { text: "I am sorry." },
      { text: expect.stringContaining("a person") },
    ]);
    await shop.chat("Hello?");
    expect(shop.said).toHaveLength(2);
    await shop.request("POST", "/sessions/user/release");
    await shop.chat("Well");
    expect(shop.said.slice(2)).toEqual(["How did we do?", "Well, thank you."]);
  });

  test("a tool of the app's that is cut off by its own hand-over is not on record as done", async () => {
    const refund = skill("refund", { description: "Refunds an order" }, async (_, run) => {
      await run.change("hand over", (self) => self.handOver({ reason: "A refund" }));
      return { output: await run.step("pay", () => "Paid") };
    });
    const { world } = start({ tools: { refund } });
    world.model.script({ tool: "refund", input: {} });
    const { toolCalls } = await world.agent("shop/main").chat("Refund it");
    expect(toolCalls).toEqual([{ name: "refund", input: {}, unfinished: true }]);
  });

  test("the model hands over with its tool, and says no more", async () => {
    const { world, held } = start({ handOver: { when: "Only for refunds.", timeout: "1d" } });
    const input = { reason: "Wants a refund", message: "Un momento." };
    world.model.otherwise = { tool: "hand_over", input };
    const shop = world.agent("shop/main");
    const answer = await crashing(world, shop, "Reembolso");
    expect(answer).toMatchObject({
      reply: "Un momento.",
      toolCalls: [{ name: "hand_over", input, output: expect.any(String) }],
    });
    expect(await held()).toMatchObject([{ hold: { reason: "Wants a refund", until: expect.any(Number) } }]);
    await shop.request("POST", "/sessions/user/release");
    await world.advance("1m");
    expect(shop.said).toEqual(["Un momento."]);
  });
});

test("held sessions are listed oldest first, in pages, also for a type that is not archived", async () => {
  const { world, held } = start({ rules: rules(), archive: false });
  for (const id of ["c", "a/x", "b"]) {
    await world.agent(`shop/${id}`).chat("human");
    await world.advance("2s");
  }
  const first = await world.request("GET", "/v1/sessions?held=true&limit=2");
  const rest = await held(`&after=${encodeURIComponent(first.next)}`);
  expect([...first.items, ...rest].map(({ id }) => id)).toEqual(["c", "a/x", "b"]);
  await world.agent("shop/c").request("DELETE", "/sessions/user");
  await world.agent("shop/b").delete();
  await world.advance("2s");
  expect((await held()).map(({ id }) => id)).toEqual(["a/x"]);
});

test("a fork of a held session never writes to the original's person", async () => {
  const { ana, shop, session } = start();
  await ana.write("human");
  await shop.send(Say, { text: "Kept." });
  await shop.request("PUT", "/sessions/copy", await session("GET", "/export"));
  await shop.request("POST", "/sessions/copy/release");
  expect(ana.texts).toEqual(["One moment."]);
});

test.each([[{}], [{ root: flow("root", async (chat) => chat.say("answer", { write: "Answer them" })) }]])(
  "a failed turn's question is not lost by a retry during a hold (%#)",
  async (options) => {
    const { world, ana, shop, session } = start(options);
    world.model.script(new Error("Down"));
    await ana.write("Where is my parcel?");
    await session("POST", "/hold");
    const [{ id }] = (await shop.request("GET", "/dead-letters")).items;
    await expect(shop.request("POST", `/dead-letters/${id}/retry`)).rejects.toMatchObject({
      code: "conflict",
    });
    await session("POST", "/release");
    expect(world.model.calls).toHaveLength(1);
    await shop.request("POST", `/dead-letters/${id}/retry`);
    expect(world.model.calls.slice(1)).toMatchObject([
      { prompt: expect.stringContaining("Where is my parcel?") },
    ]);
    expect(ana.texts.slice(1)).toEqual(["A reply."]);
  },
);

test.each(["own", "shared"])(
  "erasing a person leaves nothing of the hold of their %s session",
  async (kind) => {
    const { world, held } = start({ rules: rules({ reason: "Zoltana has a rash" }) });
    const shop = world.agent("shop/main");
    if (kind === "shared") await shop.chat("Hello", { user: "ben", session: "room" });
    await shop.chat("human", { user: "zoltana", session: "room" });
    await shop.request("POST", "/sessions/room/messages", {
      text: "Zoltana, is it red?",
      author: "Iva",
      user: "zoltana",
    });
    await world.advance("5s");
    await world.request("DELETE", "/v1/people/zoltana");
    await world.advance("1h");
    expect(await held()).toHaveLength(kind === "own" ? 0 : 1);
    expect(world.save()).not.toMatch(/zoltana/i);
  },
);

test("erasing a person drops the lines about them from another's hold, and keeps its reason", async () => {
  const { world, ana, shop, held } = start();
  await ana.write("human");
  for (const text of ["patient-17 is here.", "A sale!"]) await shop.send(Say, { text });
  await world.advance("5s");
  await world.request("DELETE", "/v1/people/patient-17");
  await world.advance("1m");
  expect(await held()).toMatchObject([{ hold: { reason: "Asked for a person" } }]);
  await shop.send(Back, {});
  expect(ana.texts).toEqual(["One moment.", "A sale!"]);
});

test("an urgent line goes out in a held session, once, and leaves it held", async () => {
  const { ana, shop, session } = start();
  await ana.write("human");
  await shop.send(Say, { text: "A sale!" });
  await shop.send(Say, { text: "Take your pill.", urgent: true });
  expect(ana.texts).toEqual(["One moment.", "Take your pill."]);
  expect(await session("GET")).toMatchObject({ held: true });
  await session("POST", "/release");
  expect(ana.texts).toEqual(["One moment.", "Take your pill.", "A sale!"]);
});

test("an operator's answer in a paused agent goes out at the resume", async () => {
  const { ana, shop, operatorSays } = start();
  await ana.write("human");
  await shop.request("POST", "/pause");
  await operatorSays("Here I am.");
  expect(ana.texts).toEqual(["One moment."]);
  await shop.request("POST", "/resume");
  expect(ana.texts).toEqual(["One moment.", "Here I am."]);
});

test.each(["before", "after"])(
  "what a person led to in another's held session goes if they are erased %s its release",
  async (when) => {
    const to = { channel: "telegram", recipient: "42" };
    const report = flow("report", { args: z.string() }, (chat, text) =>
      chat.say("report", `Reported: ${text}`),
    );
    const relay = rule("relay")
      .on("message", Message)
      .do(({ message }, self) => {
        if (message.user.startsWith("telegram")) return;
        self.say(message.text, { to });
        self.start(report, message.text, { to });
      });
    const { world, ana: nurse, shop, session } = start({ rules: [relay], flows: [report] });
    await nurse.write("On duty");
    await session("POST", "/hold");
    await shop.chat("I have a rash", { user: "zoltana" });
    await shop.chat("I have a cough", { user: "ben" });
    if (when === "after") await session("POST", "/release");
    await world.advance("5s");
    await world.request("DELETE", "/v1/people/zoltana");
    await world.advance("1h");
    if (when === "before") await session("POST", "/release");
    await world.advance("1m");
    expect(world.save()).not.toMatch(/rash|zoltana/);
    expect(nurse.texts).toEqual(expect.arrayContaining(["I have a cough", "Reported: I have a cough"]));
  },
);

test.each(["Hello", "What does it cost?"])(
  "a failed message that is being tried again when an operator takes over is theirs to answer: %s",
  async (text) => {
    const price = skill("price", { description: "Gives the price", pattern: /cost/, auto: true }, () => ({
      output: "Five.",
    }));
    const { world } = start({ skills: [price] });
    const shop = world.agent("shop/main");
    const send = () => shop.chat(text, { user: "ana", id: "m1" });
    world.model.script(new Error("Down"), { hang: true });
    await expect(send()).rejects.toThrow("Down");
    const again = send();
    await world.advance("1s");
    await shop.request("POST", "/sessions/ana/hold");
    expect((await again).reply).toBe(null);
    await shop.request("POST", "/sessions/ana/release");
    await world.advance("1m");
    expect(shop.events.filter(({ type }) => type === "session.message")).toMatchObject([{ data: { text } }]);
    expect([shop.said, world.model.calls.length]).toEqual([[], 2]);
  },
);
