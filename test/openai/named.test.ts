import { skill } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import type { ChatOptions, Headers } from "./harness.ts";
import { assistant, GUESTS, NAME, Nudge, setUp, titleTask, user } from "./harness.ts";

const forwarded = (userId: string, chatId: string): Headers => ({
  "X-OpenWebUI-User-Id": userId,
  "X-OpenWebUI-Chat-Id": chatId,
});

const ANA: ChatOptions = { body: { user: "ana" } };

const CALLERS: Array<[string, ChatOptions]> = [
  ["a user", ANA],
  ["a session, streamed", { headers: { "X-Session": "tab" }, stream: true }],
  ["Open WebUI's ids", { headers: forwarded("ana", "chat-1"), stream: true }],
];

describe("Open WebUI's ids", () => {
  test("give each user a memory, and each of their chats a session", async () => {
    const { world, chat } = setUp();
    const inChat = (model: string, userId: string, chatId: string) =>
      chat(model, { headers: forwarded(userId, chatId) });
    const [first, second] = [inChat("booking/1", "ana", "1"), inChat("booking/1", "ana", "2")];
    expect([await first.say("Hi", "Ana"), await second.say("Hi")]).toEqual([GUESTS, NAME]);
    expect([first.session, second.session]).toEqual(["ana/1", "ana/2"]);
    await inChat("guide/1", "ana", "1").say("walrus");
    await inChat("guide/1", "bo", "1").say("Hi");
    await inChat("guide/1", "ana", "2").say("Hi");
    expect(world.model.calls.map(({ prompt }) => prompt.includes("walrus"))).toEqual([true, false, true]);
  });

  test("yield to a user's token, to `user` and to a named session", async () => {
    const { world, chat } = setUp();
    const { token } = await world.request<{ token: string }>("POST", "/v1/tokens", {
      agent: "guide/1",
      user: "cy",
    });
    const headers = forwarded("ana", "1");
    const sessions: string[] = [];
    for (const options of [{ token }, { body: { user: "bo" } }, { body: { metadata: { session: "tab" } } }])
      sessions.push((await chat("guide/1", { headers, ...options }).request([user("Hi")])).systole.session);
    expect(sessions).toEqual(["cy/1", "bo/1", "tab"]);
  });

  test("never give two chats one session, however long they are or whatever is in them", async () => {
    const { chat } = setUp();
    const sessionFor = async (userId: string, chatId: string): Promise<string> =>
      (await chat("guide/1").request([user("Hi")], forwarded(userId, chatId))).systole.session;
    const long = "c".repeat(255);
    const sessions: string[] = [];
    for (const [userId, chatId] of [
      ["a", "b/c"],
      ["a/b", "c"],
      ["a", `${long}1`],
      ["a", `${long}2`],
      ["a", "100%"],
    ] as const)
      sessions.push(await sessionFor(userId, chatId));
    expect(new Set(sessions).size).toBe(5);
    expect(await sessionFor("a", `${long}1`)).toBe(sessions[2]);
    await expect(sessionFor("u".repeat(250), "chat-1234")).rejects.toThrow(/too long.*send X-Session/);
  });

  test("mark a message without history as a chat's first, so that editing that answers nothing", async () => {
    const ana = setUp().chat("booking/1", { headers: forwarded("ana", "1") });
    await ana.say("Hi");
    expect(await ana.edit("Hello")).toBe(NAME);
    expect(await ana.say("Ana", "2")).toContain("under the name Ana.");
  });
});

describe.for(CALLERS)("with %s", ([, options]) => {
  test("a regenerate gets the last answer again at each step, and the flow goes on", async () => {
    const { chat, heard } = setUp();
    const ana = chat("booking/1", options);
    for (const text of ["Hi", "Ana", "2"]) {
      const reply = await ana.say(text);
      expect([await ana.regenerate(), await ana.regenerate()]).toEqual([reply, reply]);
    }
    expect(await ana.say("yes")).toBe("Booked. See you soon, Ana!");
    expect(heard).toEqual(["Hi", "Ana", "2", "yes"]);
  });

  test.for(["account/1", "sure/1"])(
    "each yes in %s approves one step, and no regenerate does",
    async (model) => {
      const { world, chat, approved } = setUp();
      const ana = chat(model, options);
      await ana.say("ok");
      for (const count of [0, 1]) {
        world.crash();
        await ana.regenerate();
        expect(approved).toHaveLength(count);
        await ana.say("yes");
        expect(approved).toHaveLength(count + 1);
      }
      if (model === "account/1") return;
      await ana.regenerate();
      expect(approved).toHaveLength(2);
      expect(await ana.say("yes")).toBe("Done.");
    },
  );

  test.for(["account/1", "sure/1"])(
    "an edit in %s answers nothing, and the question is put again",
    async (model) => {
      const { chat, approved } = setUp();
      const ana = chat(model, options);
      const second = await ana.say("Hi", "no");
      expect([await ana.edit("yes"), approved]).toEqual([second, []]);
      await ana.say("yes");
      expect(approved).toEqual(["step 2"]);
    },
  );

  test("a yes does not answer a question that came between turns, even in the same words", async () => {
    const { world, chat, approved } = setUp();
    const ana = chat("hasty/1", options);
    const question = await ana.say("Hi");
    await world.advance("61m");
    expect([await ana.say("yes"), approved]).toEqual([question, []]);
    await ana.say("yes");
    expect(approved).toEqual(["step 2"]);
  });

  test("a regenerate during a pause is not held as a second answer", async () => {
    const { world, chat, approved, heard } = setUp();
    const ana = chat("account/1", options);
    await ana.say("Hi");
    await world.agent("account/1").request("POST", "/pause");
    expect([await ana.say("yes"), await ana.regenerate()]).toEqual(["", ""]);
    await world.agent("account/1").request("POST", "/resume");
    expect(await ana.regenerate()).toContain("Delete your account?");
    expect([approved, heard]).toEqual([["step 1"], ["Hi", "yes"]]);
  });

  test.for([
    ["Open WebUI's prompt", titleTask([user("Hi"), assistant(NAME)]), {}],
    ["X-Task", [user("Ana")], { "X-Task": "emoji_generation" }],
    [
      "X-OpenWebUI-Task",
      [user("Hi"), assistant(NAME), user("Ana")],
      { "X-OpenWebUI-Task": "title_generation" },
    ],
    [
      "a quoted exchange",
      [user(`Give this conversation a title.\nUser: Hi\nAI: ${JSON.stringify(NAME)}`)],
      {},
    ],
  ] as const)(
    "a task known by %s goes to the bare model, and is kept nowhere",
    async ([, messages, headers]) => {
      const { world, chat, heard } = setUp({ prompt: "A secret prompt." });
      const ana = chat("booking/1", options);
      await ana.say("Hi");
      world.model.script("A table");
      expect((await ana.request([...messages], headers)).content).toBe("A table");
      expect(world.model.calls[0]?.messages.map(({ text }) => text)).toEqual([messages.at(-1)?.content]);
      expect([heard, world.agent("booking/1").footprint.rows("turns")]).toEqual([["Hi"], 1]);
      expect(await ana.say("Ana", "2")).toContain("under the name Ana.");
    },
  );
});

describe("a client that sends no history", () => {
  test.for(["account/1", "sure/1"])("says yes twice in a row in %s", async (model) => {
    const { chat, approved } = setUp();
    for (const text of ["Hi", "yes", "yes"]) await chat(model, ANA).say(text);
    expect(approved).toEqual(["step 1", "step 2"]);
  });

  test("is heard each time that it repeats a command whose answer has buttons", async () => {
    const { chat, heard } = setUp();
    for (const text of ["Pill", "Pill"]) await chat("guide/1", ANA).say(text);
    expect(heard).toEqual(["Pill", "Pill"]);
  });

  test("does not answer with the message that led to the question, though the session is older", async () => {
    const { chat } = setUp();
    await chat("booking/1", ANA).say("Hi", "Ana", "2", "yes");
    const next = chat("booking/1", ANA);
    expect([await next.say("Again"), await next.regenerate(), await next.say("Bo")]).toEqual([
      NAME,
      NAME,
      GUESTS,
    ]);
  });

  test("does not answer by quoting the question", async () => {
    const ana = setUp().chat("booking/1", ANA);
    await ana.say("Hi");
    expect((await ana.request([user(`Find a title for: ${NAME}`)])).content).toBe(NAME);
    expect(await ana.say("Ana", "2")).toContain("under the name Ana.");
  });
});

describe("a front end that sends no chat id", () => {
  test("answers nothing with the first message of a new chat, and can answer with its second", async () => {
    const { world, chat, approved } = setUp();
    await chat("account/1", ANA).say("Hi", "yes");
    await world.advance("30d");
    for (const text of ["yes", "ok"])
      expect(await chat("account/1", ANA).say(text)).toContain("Delete your account?");
    expect(approved).toEqual(["step 1"]);
    await chat("account/1", ANA).say("Hello", "yes");
    expect(approved).toEqual(["step 1", "step 2"]);
  });

  test("does not keep a client without history from answering in a fork", async () => {
    const { world, chat, approved } = setUp();
    await chat("account/1", ANA).say("Hi", "yes");
    const saved = await world.agent("account/1").request("GET", "/sessions/ana/export");
    for (const name of ["ana", "bo"]) {
      await world.agent("account/2").request("PUT", `/sessions/${name}`, saved);
      await chat("account/2", { body: { user: name } }).say("yes");
      expect(approved).toEqual(name === "ana" ? ["step 1"] : ["step 1", "step 2"]);
    }
  });

  test("keeps its question from a client without history, which can answer by the chat route", async () => {
    const { world, chat, approved } = setUp();
    await chat("account/1", ANA).say("Hi", "yes");
    await chat("account/1", ANA).say("yes");
    expect(approved).toEqual(["step 1"]);
    await world.agent("account/1").chat("yes", { user: "ana" });
    expect(approved).toEqual(["step 1", "step 2"]);
  });

  test("leaves the session to a client without history once nothing waits", async () => {
    const { chat, approved } = setUp();
    await chat("account/1", ANA).say("Hi", "yes", "yes");
    for (const text of ["Again", "yes", "yes"]) await chat("account/1", ANA).say(text);
    expect(approved).toEqual(["step 1", "step 2", "step 1", "step 2"]);
  });
});

test("a history that the front end has cut short or reflowed still answers", async () => {
  const { chat, approved } = setUp();
  const ana = chat("account/1", ANA);
  await ana.say("Hi");
  await ana.request([assistant("A copy of\nyour data? (Sources: none)"), user("yes")]);
  await ana.request([assistant("Delete your account?"), user("yes")]);
  expect(approved).toEqual(["step 1", "step 2"]);
});

test("a line between turns does not keep an answer from the question before it", async () => {
  const { world, chat } = setUp();
  const ana = chat("booking/1", ANA);
  await ana.say("Hi");
  await world.agent("booking/1").send(Nudge, { user: "ana", text: "We close at ten." });
  expect(await ana.say("Ana")).toBe(GUESTS);
});

test("a rule's buttons are pressed by a yes under them, and not by an edit", async () => {
  const { chat, pressed } = setUp();
  const ana = chat("guide/1", ANA);
  await ana.say("Hi", "Pill");
  await ana.edit("yes");
  expect(pressed).toEqual([]);
  await ana.say("Pill", "yes");
  expect(pressed).toEqual(["Yes"]);
});

test("a skill's approval is given by a yes under it, and not by an edit", async () => {
  let runs = 0;
  const refund = skill(
    "refund",
    { description: "Refunds.", phrases: ["refund me"], auto: true, input: z.object({}), approval: {} },
    () => ({ output: `Refund ${++runs}.` }),
  );
  const { world, chat } = setUp({ skills: [refund] });
  const ana = chat("guide/1", ANA);
  const question = await ana.say("Hi", "refund me");
  expect(await ana.regenerate()).toBe(question);
  world.model.script("Yes to what?");
  expect([await ana.edit("yes"), runs]).toEqual([`Yes to what?\n\n${question}`, 0]);
  expect(await ana.say("yes")).toBe("Refund 1.");
});

test("a repeated Idempotency-Key gets its own answer, and is not taken for a regenerate", async () => {
  const { chat } = setUp();
  const ana = chat("booking/1", ANA);
  await ana.say("Hi");
  const repeat = [...ana.messages, user("2")];
  ana.messages = [...repeat, assistant((await ana.request(repeat, { "Idempotency-Key": "k" })).content)];
  await ana.say("2");
  expect((await ana.request(repeat, { "Idempotency-Key": "k" })).content).toBe(GUESTS);
});

describe("a task", () => {
  test("counts against the daily budget, also after a crash", async () => {
    const { world, chat } = setUp({ dailyBudget: { calls: 2 } });
    const ana = chat("guide/1", ANA);
    await ana.say("Hi");
    await ana.request(titleTask(ana.messages));
    world.crash();
    await expect(ana.request(titleTask(ana.messages))).rejects.toMatchObject({ code: "out_of_budget" });
  });

  test("neither creates an agent nor runs in a paused one", async () => {
    const { world, chat } = setUp();
    const [ana, guide] = [chat("guide/1", ANA), world.agent("guide/1")];
    expect((await ana.request(titleTask([]))).content).toBe("");
    await expect(guide.status()).rejects.toMatchObject({ code: "unknown_agent" });
    await ana.say("Hi");
    await guide.request("POST", "/pause");
    expect((await ana.request(titleTask([]))).content).toBe("");
    expect(world.model.calls).toHaveLength(1);
  });

  test("may be longer than a message", async () => {
    const { world, chat } = setUp();
    const ana = chat("guide/1", ANA);
    await ana.say("Hi");
    world.model.script("Long");
    expect((await ana.request(titleTask([user("x".repeat(50_000))]))).content).toBe("Long");
  });

  test("is not a message with a file, one later in a chat, or one with an empty header", async () => {
    const { chat, heard } = setUp();
    const ana = chat("guide/1", { ...ANA, headers: { "X-Task": "" } });
    const texts = [
      "### Task:\nRespond to the user query using the provided context.",
      "### Task: water the plants",
    ];
    await ana.say(...texts);
    expect(heard).toEqual(texts);
  });
});
