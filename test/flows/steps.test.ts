import { tool } from "ai";
import { fact, flow, rule, variable } from "systole";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { conversation, typed } from "./harness.ts";

const LOST = "Sorry, I cannot go on from where we were. Your next message starts afresh.";

describe("speaking and thinking", () => {
  test("an empty first message lets the agent speak first, and a finished root flow starts again", async () => {
    const { send, reply } = conversation(async (chat) => {
      await chat.say("hello", `Heard ${chat.message}.`, { data: { n: 1 }, buttons: ["Ana"] });
      return chat.ask("name", "Name?");
    });
    expect(await send("")).toMatchObject({ reply: "Heard null.\n\nName?", data: { n: 1 }, result: null });
    expect(await reply(" ")).toBe("Name?");
    expect(await send("Ana")).toMatchObject({ reply: null, result: "Ana" });
    expect(await reply("again")).toBe("Heard again.\n\nName?");
  });

  test("the model writes a question once, with its fixed ending, however often it is asked", async () => {
    const { world, reply } = conversation((chat) =>
      chat.ask("n", { write: "Be warm.", ending: "How many?" }, z.int().max(5)),
    );
    world.model.script("Welcome!\n");
    expect(await reply("hi")).toBe("Welcome! How many?");
    expect(await reply("9")).toBe("It can be at most 5. Welcome! How many?");
    expect(world.model.calls.map(({ prompt }) => prompt)).toEqual([expect.stringContaining("Be warm.")]);
  });

  test("a thought stays in the model's context, a silent one does not, and the person sees neither", async () => {
    const { world, desk, tell } = conversation(async (chat) => {
      await chat.think("mood", "Guess the mood.");
      await chat.generate("secret", "Pick a word.");
      await chat.ask("wait", "Ready?");
      await chat.say("end", { write: "Say goodbye." });
    });
    world.model.script("gloomy", "walrus", "Bye.");
    await tell("hi", "yes");
    expect(desk.said).toEqual(["Ready?", "Bye."]);
    expect(world.model.calls[2].prompt.match(/gloomy|walrus/g)).toEqual(["gloomy"]);
  });

  test("decisions and typed values are repaired, and kept", async () => {
    const { world, tell } = conversation(async (chat) => {
      const made = [
        await chat.decide("angry", "Is she angry?"),
        await chat.decide("team", "Which team?", ["sales", "billing"]),
        await chat.extract("items", "List the items.", z.array(z.object({ name: z.string() }))),
      ];
      await chat.ask("wait", "Ready?");
      return made;
    });
    world.model.script(typed(false), typed("legal"), typed("billing"), typed([{ name: "tea" }]));
    expect((await tell("hi", "yes")).result).toEqual([false, "billing", [{ name: "tea" }]]);
    expect(world.model.calls).toHaveLength(4);
  });

  test("a model that is down for many turns does not end the flow", async () => {
    const { world, send, tell } = conversation(async (chat) => {
      const name = await chat.ask("name", "Name?");
      return [name, await chat.generate("poem", "Write a poem.")];
    });
    await tell("");
    world.model.otherwise = new Error("Down");
    for (const text of ["Ana", "hello?", "hello?", "hello?"])
      await expect(send(text)).rejects.toMatchObject({ code: "model_failed" });
    world.model.otherwise = "Roses.";
    expect((await send("hello?")).result).toEqual(["Ana", "Roses."]);
  });
});

describe("step", () => {
  test("retries with one key and growing pauses, and each run, round and occurrence has its own", async () => {
    const tries = [];
    const work = ({ key }) => {
      if (tries.push({ key, at: world.now }) < 3) throw new Error("Busy");
    };
    const body = async (chat, again) => {
      await chat.step("charge", work, { retries: 2 });
      await chat.step("charge", work);
      if (!again) await chat.goto("again", true);
    };
    const { world, tell } = conversation(
      flow("main", { locations: { again: z.boolean() } }, { start: body, again: body }),
    );
    await tell("one", "two");
    expect(tries.slice(0, 3)).toEqual(
      [0, 500, 1500].map((wait) => ({ key: tries[0].key, at: tries[0].at + wait })),
    );
    expect([tries.length, new Set(tries.map(({ key }) => key)).size]).toEqual([10, 8]);
  });

  test("times out, and aborts its work", async () => {
    let signal: AbortSignal;
    const hang = (context) => {
      ({ signal } = context);
      return world.advance("1m");
    };
    const { world, send } = conversation((chat) =>
      chat.step("slow", hang, { timeout: "5s" }).catch(({ message }) => message),
    );
    expect((await send("go")).result).toBe('Step "slow" timed out after 5 s.');
    expect(signal.aborted).toBe(true);
  });

  test("an uncaught failure keeps the answers, and the next message runs the step again, up to three times", async () => {
    const charge = vi.fn().mockRejectedValueOnce(new Error("Declined")).mockResolvedValueOnce("paid");
    const { desk, send, reply } = conversation(async (chat) => [
      await chat.ask("card", "Card?"),
      await chat.step("charge", charge),
    ]);
    await send("");
    await expect(send("visa")).rejects.toMatchObject({ code: "step_failed", message: "Declined" });
    expect(await desk.deadLetters()).toHaveLength(1);
    expect((await send("again")).result).toEqual(["visa", "paid"]);

    charge.mockRejectedValue(new Error("Declined"));
    await send("");
    for (const text of ["visa", "again"]) await expect(send(text)).rejects.toThrow("Declined");
    expect(await reply("again")).toBe(LOST);
    expect(await reply("hi")).toBe("Card?");
  });

  test("keeps Date, Map, Set, BigInt and undefined, the time and a random number", async () => {
    const value = {
      date: new Date(5),
      map: new Map([[1n, new Set([undefined, Number.NaN])]]),
      nothing: undefined,
      $date: "a key like a tag",
      $$: [{ $undefined: true }],
    };
    const seen = [];
    const { world, send } = conversation(async (chat) => {
      seen.push([await chat.step("make", () => value), await chat.now(), await chat.random()]);
      await chat.ask("wait", "Ready?");
    });
    const { now } = world;
    await send("");
    await world.advance("1h");
    await send("yes");
    expect(seen).toStrictEqual([[value, now, expect.any(Number)], seen[0]]);
  });

  const circle = {};
  Object.assign(circle, { circle });
  test.each([
    ["a Function", () => {}],
    ["a URL", { url: new URL("http://example.com") }],
    ["a circle", circle],
    ["262144", "x".repeat(300_000)],
  ])("a result that cannot be stored (%s) is an error that names the step", async (cause, value) => {
    const { send } = conversation((chat) => chat.step("load it", () => value));
    await expect(send("go")).rejects.toThrow(new RegExp(`step "load it" cannot be stored.*${cause}`));
  });

  test("each call of a tool is journaled, and a tool's failure goes back to the model", async () => {
    const execute = vi
      .fn()
      .mockRejectedValueOnce(new Error("No such city"))
      .mockResolvedValue({ degrees: 21 });
    const tools = { weather: tool({ inputSchema: z.object({ city: z.string() }), execute }) };
    const { world, desk, send } = conversation(async (chat) => {
      await chat.say("answer", await chat.useTools("look", "Find the weather.", { tools }));
    });
    const call = (city) => ({ tool: "weather", input: { city } });
    world.model.script(call("Lisbn"), call("Lisbon"), { hang: true }, "It is 21.");
    const turn = send("Weather?").catch(() => {});
    await world.advance("1s");
    world.crash();
    await turn;
    await world.advance("15s");
    expect(desk.said).toEqual(["It is 21."]);
    expect(execute).toHaveBeenCalledTimes(2);
    expect(world.model.calls[3].prompt).toMatch(/No such city.*21/s);
  });

  test("a model that keeps calling tools is stopped at the limit", async () => {
    const execute = vi.fn(async () => "more");
    const tools = { dig: tool({ inputSchema: z.object({}), execute }) };
    const { world, send } = conversation((chat) =>
      chat.useTools("dig", "Dig.", { tools, maxRounds: 2 }).catch(({ code }) => code),
    );
    world.model.otherwise = { tool: "dig", input: {} };
    expect((await send("go")).result).toBe("model_failed");
    expect(execute).toHaveBeenCalledTimes(2);
  });

  test("a tool that needs approval is refused, and never runs unasked", async () => {
    const execute = vi.fn(async () => "paid");
    const tools = { pay: tool({ inputSchema: z.object({}), needsApproval: true, execute }) };
    const { world, send } = conversation((chat) =>
      chat.useTools("pay", "Pay.", { tools }).catch(({ message }) => message),
    );
    world.model.script({ tool: "pay", input: {} });
    const { result } = await send("go");
    expect(execute).not.toHaveBeenCalled();
    expect(result).toMatch(/"pay" has needsApproval.*skill/);
    expect(() => conversation(undefined, { tools })).toThrow(/"pay" has needsApproval/);
  });

  test("the model gets the last value of a tool that streams, with its sets and big numbers", async () => {
    async function* execute() {
      yield "searching";
      yield { seats: new Set(["4A"]), order: 7n };
    }
    const tools = { find: tool({ inputSchema: z.object({}), execute }) };
    const { world, send } = conversation((chat) => chat.useTools("find", "Find.", { tools }));
    world.model.script({ tool: "find", input: {} });
    await send("go");
    expect(JSON.parse(world.model.calls[1].messages.at(-1).text).value).toBe('{"seats":["4A"],"order":"7"}');
  });
});

test("an answer that a transform throws on is asked for again", async () => {
  const Host = z.string().transform((text) => new URL(text).host);
  const { tell, send } = conversation((chat) => chat.ask("site", "Your site?", Host));
  expect((await tell("hi", "my blog")).reply).toBe("I could not use that answer. Your site?");
  expect((await send("https://example.org/a")).result).toBe("example.org");
});

test("a session's status shows its variables as plain JSON", async () => {
  const Due = variable("due", z.object({ at: z.date(), note: z.string().optional() }).optional());
  const { send, status } = conversation((chat) => chat.set(Due, { at: new Date(0), note: undefined }));
  await send("go");
  expect((await status()).variables).toEqual({ due: { at: "1970-01-01T00:00:00.000Z" } });
});

describe("facts and variables", () => {
  const Order = fact("order", z.object({ item: z.string() }));
  const onOrder = (action) => [rule("react").match("order", Order).do(action)];

  test("a change is made once, rules react in order, and a read keeps what it saw", async () => {
    const { desk, tell } = conversation(
      async (chat) => {
        const before = await chat.read("count", (self) => self.all(Order).length);
        await chat.say("start", "Ordering.");
        const order = await chat.change("order", (self) => self.insert(Order, { item: "tea" }));
        await chat.ask("wait", "More?");
        return [before, order];
      },
      { rules: onOrder((_, self) => self.say("The kitchen has it.")) },
    );
    expect((await tell("", "no")).result).toEqual([0, { item: "tea" }]);
    expect(desk.said).toEqual(["Ordering.", "The kitchen has it.", "More?"]);
    expect(await desk.facts(Order)).toHaveLength(1);
  });

  const ordering = async (chat) => {
    await chat.say("start", "Ordering.");
    await chat
      .change("order", (self) => self.insert(Order, { item: "tea" }))
      .catch(() => chat.say("sorry", "Sorry."));
    await chat.ask("wait", "More?");
  };

  test("a change whose rule throws is undone, and the flow can catch it", async () => {
    const { desk, reply } = conversation(ordering, { rules: onOrder(() => JSON.parse("{")) });
    expect(await reply("")).toBe("Ordering.\n\nSorry.\n\nMore?");
    expect(await desk.facts(Order)).toEqual([]);
  });

  test("a rule that reacts to a change can cancel the flow that made it", async () => {
    const { world, desk, reply, status } = conversation(ordering, {
      rules: onOrder((_, self) => self.cancelFlow()),
    });
    expect(await reply("")).toBe("Ordering.");
    expect([(await status()).flows, await desk.facts(Order), world.errors]).toEqual([
      [],
      [{ item: "tea" }],
      [],
    ]);
  });

  test("a variable belongs to its session, outlives the flow, and is checked", async () => {
    const Visits = variable("visits", z.int().max(2).default(0));
    const { send, reply } = conversation(async (chat) => {
      await chat.set(Visits, (await chat.get(Visits)) + 1);
      await chat.ask("wait", `Visit ${await chat.get(Visits)}.`);
    });
    const replies = [];
    for (const user of ["ana", "ana", "ben", "ana", "ana"]) replies.push(await reply("hi", user));
    expect(replies).toEqual(["Visit 1.", null, "Visit 1.", "Visit 2.", null]);
    await expect(send("hi")).rejects.toThrow(/Variable "visits"/);
  });
});

describe("scopes and moves", () => {
  test.each([
    [{}, "Base outer", "Base outer inner"],
    [{ extendPrompt: "Extra", turns: "drop" }, "Base Extra outer", "Base outer"],
    [{ prompt: "Other", turns: "hidden" }, "Other", "Base outer"],
  ])("called with %j, the model sees %j inside and %j afterwards", async (options, inside, afterwards) => {
    const sub = flow("sub", async (chat) => {
      await chat.generate("look", "Look.");
      await chat.ask("q", "inner?");
    });
    const { world, tell } = conversation(
      async (chat) => {
        await chat.ask("q", "outer?");
        await chat.call(sub, undefined, options);
        await chat.generate("look", "Look.");
      },
      { prompt: "Base" },
    );
    await tell("", "outer", "inner");
    const seen = world.model.calls.map(({ prompt }) =>
      [...new Set(prompt.match(/Base|Extra|Other|outer|inner/g))].join(" "),
    );
    expect(seen).toEqual([inside, afterwards]);
  });

  test("goto carries typed state, in a sub-flow too, and no catch or finally sees it", async () => {
    const noticed = vi.fn();
    const count = flow(
      "count",
      { args: z.int(), locations: { at: z.object({ left: z.int(), since: z.date() }) } },
      {
        start: (chat, left) => chat.goto("at", { left, since: new Date(7) }).finally(noticed),
        async at(chat, { left, since }) {
          if (left === 0) return since.getTime();
          await chat.ask("next", `${left} left.`);
          return chat.goto("at", { left: left - 1, since });
        },
      },
    );
    const { desk, tell } = conversation(async (chat) => [
      await chat.ask("name", "Name?"),
      await chat.call(count, 2),
    ]);
    expect((await tell("", "Ana", "x", "x")).result).toEqual(["Ana", 7]);
    expect(desk.said).toEqual(["Name?", "2 left.", "1 left."]);
    expect(noticed).not.toHaveBeenCalled();
  });

  test("returnTo skips the flows between, and exit ends them all", async () => {
    const inner = flow("inner", async (chat) =>
      (await chat.confirm("back", "Back?")) ? chat.returnTo("main", "back") : chat.exit("out"),
    );
    const middle = flow("middle", async (chat) => chat.say("never", String(await chat.call(inner))));
    const { desk, tell } = conversation(async (chat) => chat.ask("last", `Got ${await chat.call(middle)}.`));
    expect((await tell("", "yes", "end")).result).toBe("end");
    expect((await tell("", "no")).result).toBe("out");
    expect(desk.said).toEqual(["Back?", "Got back.", "Back?"]);
  });
});

describe("mistakes and limits", () => {
  const forever = (step) => async (chat) => {
    for (;;) await step(chat);
  };
  const recursive = flow("recursive", (chat) => chat.call(recursive));
  const at = (handler) => flow("main", { locations: { at: z.unknown() } }, { start: handler, at: handler });

  test.each([
    ["throws", () => Promise.reject(new Error("A bug")), "A bug"],
    ["goes nowhere", (chat) => chat.goto("nowhere", {}), 'no location "nowhere"'],
    ["carries a function", at((chat) => chat.goto("at", () => {})), 'location "at" cannot be stored'],
    ["returns a function", async () => () => {}, 'flow "main" cannot be stored'],
    ["returns to no flow", (chat) => chat.returnTo("menu"), "no such flow"],
    ["says nothing", (chat) => chat.say("blank", " "), "nothing to say"],
    ["offers numbers", (chat) => chat.say("pick", "Pick.", { buttons: [1] }), "buttons"],
    ["retries oddly", (chat) => chat.step("s", () => 1, { retries: Number.NaN }), "whole number"],
    [
      "races outside a branch",
      (chat) => chat.first("race", { a: () => chat.ask("q", "Q?") }),
      "Use the argument",
    ],
    ["calls itself", recursive, "32 deep"],
    ["fills its journal", forever((chat) => chat.now()), "empties its journal with goto()"],
    ["never stops talking", forever((chat) => chat.say("again", "Again.")), "said 100 things"],
    ["goes round without waiting", at((chat) => chat.goto("at", null)), "looks like a loop"],
    ["awaits what never comes", () => new Promise(() => {}), "Put it inside step()"],
  ])(
    "a flow that %s ends, tells the person, and is listed with the cause",
    async (_, root, cause) => {
      const { desk, send, status } = conversation(root);
      expect((await send("hi")).messages.at(-1).text).toBe(LOST);
      expect(JSON.stringify(await desk.deadLetters()).replaceAll("\\", "")).toContain(cause);
      expect((await status()).flows).toEqual([]);
    },
    120_000,
  );

  test("a journal of nothing but answers warns when half full, and then stops", async () => {
    const { world, reply } = conversation(
      forever((chat) => chat.ask("more", "More?")),
      {},
      false,
    );
    const long = "x".repeat(30_000);
    let turns = 0;
    while ((await reply(long)) === "More?" && turns < 100) {
      if (++turns === 12) expect(world.errors).toEqual([expect.stringContaining("half full")]);
    }
    expect(turns).toBe(17);
    expect(await reply("hi")).toBe("More?");
  });
});

test("in the simulator, random numbers differ from one another and are the same in each world", async () => {
  const roll = async (chat) => chat.say("dice", `${await chat.random()} ${await chat.random()}`);
  const [first, second] = [await conversation(roll).reply("roll"), await conversation(roll).reply("roll")];
  expect(second).toBe(first);
  expect(new Set(first.match(/0\.\d+/g)).size).toBe(2);
});

test("a flow's result reads the same in the transcript as in the answer", async () => {
  const { send, desk } = conversation(async () => ({ at: new Date(0) }));
  const { result } = await send("go");
  expect(result).toEqual({ at: "1970-01-01T00:00:00.000Z" });
  expect((await desk.request("GET", "/sessions/ana/turns")).items).toMatchObject([{ result }]);
});
