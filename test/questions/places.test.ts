// What an answer answers where more than one conversation is before a person's eyes.
import { agent, characters, flow, Message, rule, signal } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { pager, retryAll, start, told } from "../people/harness.ts";
import { refunding, setUp } from "./harness.ts";

const Say = signal("say", z.looseObject({ text: z.string() }));
const say = rule("say")
  .on("say", Say)
  .do(({ say: { text, ...extras } }, self) => self.say(text, extras));
const erase = async (chat) =>
  chat.say("end", `Deleted: ${await chat.confirm("sure", "Delete your account?")}`);

function onChannel(options, channel = {}) {
  const presses = [];
  const note = rule("note")
    .on("message", Message)
    .do(({ message }) => void (message.press && presses.push(message.press.text)));
  const type = agent("desk", { rules: [say, note], ...options });
  const line = pager(type, channel);
  const { world } = start([type], { channels: [line.channel] });
  return {
    world,
    line,
    presses,
    mine: world.agent("desk/pager:7"),
    write: (...rest) => line.write(world, ...rest),
  };
}

describe("a number", () => {
  test.for(["Dentist tomorrow. Reply 1 to confirm.", "How many pills did you take?"])(
    "is no yes after %s",
    async (text) => {
      const { line, mine, write } = onChannel({ root: flow("main", erase) }, { count: 0 });
      await write("7", "hi");
      await mine.send(Say, { text });
      await write("7", "1");
      expect(line.at("7").at(-1)).toBe("Delete your account?\n\n1. Yes\n2. No");
      await write("7", "1");
      expect(line.at("7").at(-1)).toBe("Deleted: true");
    },
  );

  test("approves no tool after the model has asked for one, however much has been said since", async () => {
    const { paid, refund } = refunding();
    const { world, write } = onChannel({ tools: { refund } }, { count: 0 });
    world.model.script({ tool: "refund", input: { amount: 5000 } }, "Rate your pain from 1 to 10.");
    for (const text of ["My money", "It hurts", "Let me think", "1"]) await write("7", text);
    expect(paid).toEqual([]);
  });

  test("that was just used is not offered again, though the person writes while the flow works", async () => {
    const root = flow("main", async (chat) => {
      await chat.confirm("copy", "Copy it?");
      await chat.step("copying", () => world.sleep("5s"));
      await erase(chat);
    });
    const { world, line, write } = onChannel({ root }, { count: 0 });
    await write("7", "hi");
    await Promise.all([
      write("7", "1"),
      world.sleep("1s").then(() => write("7", "Thanks")),
      world.advance("1m"),
    ]);
    expect(line.at("7")[1]).toBe("Delete your account?\n\n3. Yes\n4. No");
  });

  test.for(["said", "sent"])(
    "that was written before its choice was %s presses nothing, though a newer question follows",
    async (when) => {
      const { world, line, mine, write, presses } = onChannel({}, { count: 0 });
      await write("7", "hi");
      const at = world.now;
      if (when === "said") await world.advance("1m");
      else line.failures.push("retry", "retry", "retry");
      for (const text of ["Iron", "Zinc"]) await mine.send(Say, { text, buttons: ["Taken"] });
      await world.advance("1m");
      await write("7", "1", { at, id: "early" });
      expect(presses).toEqual([]);
      await write("7", "1");
      expect(presses).toEqual(["Iron"]);
    },
  );

  test("of a reminder outlasts a remark, and the next reminder's runs on", async () => {
    const { line, mine, write, presses } = onChannel({}, { count: 0 });
    await write("7", "hi");
    await mine.send(Say, { text: "Iron", buttons: ["Taken"] });
    await write("7", "in a minute");
    await mine.send(Say, { text: "Zinc", buttons: ["Taken"] });
    await write("7", "1");
    expect([line.at("7").at(-2), presses]).toEqual(["Zinc\n\n2. Taken", ["Iron"]]);
  });
});

test.for([{ text: "Coming?" }, { text: "Hello." }, { text: "Your pill", buttons: ["Yes", "No"] }])(
  "a yes is none after the dead letter of the line $text has been retried",
  async (said) => {
    const { world, line, mine, write } = onChannel({ root: flow("main", erase) });
    line.failures.push("refused");
    await mine.send(Say, { ...said, to: { channel: "pager", recipient: "7" } });
    await write("7", "hi");
    await retryAll(world, mine);
    await write("7", "yes");
    await write("7", "yes");
    expect(line.at("7")).toEqual([
      "Delete your account?",
      said.text,
      "Delete your account?",
      "Deleted: true",
    ]);
  },
);

test("a yes is none if it was written while its question was held up, and arrives after it", async () => {
  const { world, line, write } = onChannel({ root: flow("main", erase) });
  line.failures.push("retry", "retry", "retry", "retry", "retry");
  await write("7", "hi");
  const at = world.now;
  await world.advance("10m");
  await write("7", "yes", { at, id: "early" });
  expect(line.at("7")).toEqual(["Delete your account?"]);
  await write("7", "yes");
  expect(line.at("7").at(-1)).toBe("Deleted: true");
});

describe("in a group", () => {
  const club = { thread: "club" };

  test.for(["each have an agent", "share one"])(
    "whose members %s, a yes after a line to another is none",
    async (how) => {
      const route = how === "share one" ? (route) => route.to("1") : undefined;
      const root = flow("main", (chat) =>
        chat.message === "erase" ? erase(chat) : chat.say("hi", "Hello."),
      );
      const { world, line, write } = onChannel({ root }, { route });
      await write("7", "erase", club);
      await write("8", "hi", club);
      world.evict();
      await write("7", "yes", club);
      await write("7", "yes", club);
      expect(line.at("club")).toEqual([
        "Delete your account?",
        "Hello.",
        "Delete your account?",
        "Deleted: true",
      ]);
    },
  );

  describe("whose members each have an agent", () => {
    const root = flow("main", (chat) => (chat.message === "erase" ? erase(chat) : chat.say("hi", "Coming?")));

    test("a yes after another's line that overtook the question is none", async () => {
      const { world, line, write } = onChannel({ root });
      line.delays.push(() => world.sleep("5s"));
      await write("8", "hi", club);
      await write("7", "erase", club);
      await world.advance("10s");
      await write("7", "yes", club);
      await write("7", "yes", club);
      expect(line.at("club")).toEqual([
        "Delete your account?",
        "Coming?",
        "Delete your account?",
        "Deleted: true",
      ]);
    });

    describe("when the end of a line that overtook the question is not known", () => {
      const ASKED = "Delete your account?";
      const lose = (world) => {
        world.faults.request = (to) => (to === "agent" ? { lost: "request" } : undefined);
      };
      /** Each of these befalls the slower agent just as the platform shows its line. */
      const mishaps = {
        "every report is lost": ({ world }) => lose(world),
        "the report is late": ({ world }) => {
          const trips = [{ there: 60_000 }];
          world.faults.request = (to) => (to === "agent" ? trips.shift() : undefined);
        },
        "its agent crashes": ({ world }) => world.agent("desk/pager:8").crash(),
        "the platform's answer is lost": ({ line }) => line.lostAnswers.push("retry"),
      };

      /** Shows "Coming?" under the question, though its send began first. */
      async function overtake(mishap, channel = {}) {
        const group = onChannel({ root }, channel);
        const { world, line, write } = group;
        line.delays.push(() => world.sleep("5s").then(() => mishap(group)));
        await write("8", "hi", club);
        await write("7", "erase", club);
        await world.advance("5s");
        delete world.faults.request;
        return group;
      }

      test.for(Object.keys(mishaps))("a yes is none if %s, also after the retry", async (name) => {
        const { world, line, write } = await overtake(mishaps[name]);
        expect(line.at("club")).toEqual([ASKED, "Coming?"]);
        await write("7", "yes", club);
        expect(line.at("club")).toEqual([ASKED, "Coming?", ASKED]);
        await world.advance("2m");
        world.evict();
        await write("7", "yes", club);
        expect(line.at("club")).not.toContain("Deleted: true");
        expect(line.at("club").at(-1)).toBe(ASKED);
        await write("7", "yes", club);
        expect(line.at("club").at(-1)).toBe("Deleted: true");
      });

      test("the time that passes does not make a yes count, nor does a crash of all objects", async () => {
        const { world, line, write } = await overtake(({ world }) => lose(world));
        lose(world);
        await world.advance("1h");
        delete world.faults.request;
        world.crash();
        await write("7", "yes", club);
        await write("7", "yes", club);
        expect(line.at("club")).toEqual([ASKED, "Coming?", ASKED, "Deleted: true"]);
      });

      test("a number is none, and a press counts at once", async () => {
        const crash = mishaps["its agent crashes"];
        const numbered = await overtake(crash, { count: 0 });
        await numbered.write("7", "1", club);
        expect(numbered.line.at("club").at(-1)).toContain(ASKED);
        const { line, write } = await overtake(crash);
        await write("7", "Yes", { ...club, button: line.sent[0].buttonIds[0] });
        expect(line.at("club").at(-1)).toBe("Deleted: true");
      });
    });

    test("a report that was lost is sent again, so that the next question takes a yes", async () => {
      const { world, line, write } = onChannel({ root });
      line.delays.push(() => {
        world.faults.request = (to) => (to === "agent" ? { lost: "request" } : undefined);
      });
      await write("8", "hi", club);
      await world.advance("2s");
      delete world.faults.request;
      await write("7", "erase", club);
      await world.advance("2s");
      await write("7", "yes", club);
      expect(line.at("club")).toEqual(["Coming?", "Delete your account?", "Deleted: true"]);
    });

    test.for([
      ["yes", 5],
      ["1", 0],
    ])(
      "%s presses no button from before another agent's line, though its own agent has spoken since",
      async ([text, count]) => {
        const { world, write, presses } = onChannel({}, { count });
        const sayTo = (recipient, line) =>
          world
            .agent(`desk/pager:${recipient}`)
            .send(Say, { ...line, to: { channel: "pager", recipient, ...club } });
        const ask = (recipient, text) => sayTo(recipient, { text, buttons: ["Yes", "No"] });
        await ask("7", "Tea?");
        await ask("8", "Coffee?");
        await sayTo("7", { text: "Hello." });
        await write("7", text, club);
        await ask("7", "Cake?");
        await sayTo("7", { text: "It is fresh." });
        await write("7", count ? text : "3", club);
        expect(presses).toEqual(["Cake?"]);
      },
    );

    test.for([
      ["7", ["Delete your account?", "Coming?", "Delete your account?"]],
      ["8", ["Coming?", "Delete your account?", "Deleted: true"]],
    ])(
      "a claim to speak that was given up and arrives late, from the agent of %s, changes nothing",
      async ([late, lines]) => {
        const { world, line, write } = onChannel({ root });
        // The first request brings the message, and the second is the claim.
        const trips = [undefined, { there: 120_000 }];
        world.faults.request = (to) => (to === "agent" ? trips.shift() : undefined);
        for (const from of late === "7" ? ["7", "8"] : ["8", "7"]) {
          await write(from, from === "7" ? "erase" : "hi", club);
          await world.advance("50s");
        }
        await world.advance("1m");
        await write("7", "yes", club);
        expect(line.at("club")).toEqual(lines);
      },
    );
  });

  test("a line to another that the platform was slow to take does not come after the question", async () => {
    const root = flow("main", (chat) => (chat.message === "erase" ? erase(chat) : chat.say("hi", "Coming?")));
    const { world, line, write } = onChannel({ root }, { route: (route) => route.to("1") });
    line.failures.push("retry");
    await write("8", "hi", club);
    await write("7", "erase", club);
    await world.advance("1m");
    expect(line.at("club")).toEqual(["Coming?", "Delete your account?"]);
  });

  test.for([
    ["the one who was asked", "7"],
    ["another member", "8"],
  ])("an older question takes no yes from %s once the latest is past", async (_, from) => {
    const { world, write, presses } = onChannel({}, { route: (route) => route.to("1") });
    for (const [recipient, text] of [
      ["8", "Tea?"],
      ["7", "Coffee?"],
    ])
      await world
        .agent("desk/1")
        .send(Say, { text, buttons: ["Yes", "No"], to: { channel: "pager", recipient, ...club } });
    await write("7", "Let me think", club);
    await write(from, "yes", club);
    expect(presses).not.toContain("Tea?");
  });

  test("an older question takes no yes once the session of the latest is deleted", async () => {
    const { world, write, presses } = onChannel({}, { route: (route) => route.to("1") });
    const desk = world.agent("desk/1");
    for (const [recipient, text] of [
      ["8", "Tea?"],
      ["7", "Coffee?"],
    ])
      await desk.send(Say, { text, buttons: ["Yes", "No"], to: { channel: "pager", recipient, ...club } });
    await desk.request("DELETE", "/sessions/pager::7:club");
    for (const from of ["7", "8"]) await write(from, "yes", club);
    expect(presses).toEqual([]);
  });

  test("two people can be asked side by side", async () => {
    const root = flow("main", async (chat) =>
      chat.say("end", `Hello, ${await chat.ask("name", "Your name?")}`),
    );
    const { line, write } = onChannel({ root }, { route: (route) => route.to("1") });
    for (const [from, text] of [
      ["7", "hi"],
      ["8", "hi"],
      ["7", "Ana"],
      ["8", "Bo"],
    ])
      await write(from, text, club);
    expect(line.at("club").slice(2)).toEqual(["Hello, Ana", "Hello, Bo"]);
  });
});

test.for(["types", "presses"])(
  "an owner on the web who %s yes to a reminder from her channel approves no tool",
  async (how) => {
    const { paid, refund } = refunding();
    const { world, mine, write, presses } = onChannel({ tools: { refund } });
    await write("7", "hi");
    world.model.script({ tool: "refund", input: { amount: 5 } });
    await mine.chat("My money", { user: "pager:7" });
    const { question } = (await mine.send(Say, { text: "Did you take your pill?", buttons: ["Yes", "No"] }))
      .events[0].data;
    await mine.chat("Yes", { user: "pager:7", ...(how === "presses" && { question }) });
    expect([paid, presses]).toEqual([[], ["Did you take your pill?"]]);
  },
);

describe("another user who names Ana's session", () => {
  test("neither sees nor answers her question", async () => {
    const { desk, send, reply } = setUp(async (chat) =>
      chat.say("end", `${await chat.confirm("sure", `Charge ${chat.user}?`)}`),
    );
    await send("hi");
    expect(await desk.chat("yes", { user: "bo", session: "ana" })).toMatchObject({
      session: "bo",
      reply: "Charge bo?",
    });
    expect(await reply("no")).toBe("false");
  });

  test("is its owner if no request had named one", async () => {
    const { desk } = setUp(erase);
    await desk.chat("hi", { session: "ticket" });
    expect((await desk.chat("yes", { user: "bo", session: "ticket" })).reply).toBe("Deleted: true");
    expect((await desk.chat("hi", { user: "cy", session: "ticket" })).session).toBe("cy");
  });
});

test("a yes is none to the question of a session that was loaded over hers", async () => {
  const { desk, send, reply } = setUp(async (chat) => [
    await chat.confirm("a", "Delete it?"),
    await chat.confirm("b", "A copy?"),
  ]);
  await send("hi");
  const saved = await desk.request("GET", "/sessions/ana/export");
  await send("no");
  await desk.request("PUT", "/sessions/ana", saved);
  expect([await reply("yes"), await reply("no")]).toEqual(["Delete it?", "A copy?"]);
});

test.for(["_Did you take your pill?_", "吃药了吗？1天1片", "Πήρες το χάπι σου;", "See www.example.com?"])(
  "%s is a question",
  async (text) => {
    const { send, say, reply } = setUp((chat) => chat.ask("name", "Name?"));
    await send("hi");
    await say(text);
    expect(await reply("yes")).toBe("Name?");
  },
);

test("a rule's button Cancel stops no flow", async () => {
  const { send, say, press } = setUp((chat) => chat.ask("town", "Town?"));
  await send("hi");
  expect((await press(await say("Dentist tomorrow", { buttons: ["Keep", "Cancel"] }), "Cancel")).reply).toBe(
    "Town?",
  );
});

describe("an approver", () => {
  async function asked() {
    const context = setUp(async (chat) => {
      if (chat.user === "kim") await chat.say("end", `Hello, ${await chat.ask("name", "Your name?")}`);
      else await chat.say("end", `${(await chat.approval("boss", "Refund?", { from: "kim" })).approved}`);
    });
    await context.send("hi");
    const request = context.desk.events[0].data;
    const tap = () => context.press(request, "Yes", { user: "kim" }).then(() => context.world.advance("1s"));
    return { ...context, tap };
  }

  test("can answer a flow of their own", async () => {
    const { reply } = await asked();
    expect([await reply("hi", { user: "kim" }), await reply("Kim", { user: "kim" })]).toEqual([
      "Your name?",
      "Hello, Kim\n\nRefund?",
    ]);
  });

  test("whose press an operator's hold has kept from the flow is asked again, and can press again", async () => {
    const { desk, tap } = await asked();
    await desk.request("POST", "/sessions/kim/hold");
    await tap();
    await desk.request("POST", "/sessions/kim/release");
    expect(desk.said).toEqual(["Refund?", "Refund?"]);
    await tap();
    expect(told(desk).at(-1)).toBe("ana: true");
  });

  test("whose session is deleted leaves a dead letter, which asks again", async () => {
    const { world, desk, tap } = await asked();
    await desk.request("DELETE", "/sessions/kim");
    expect(await desk.deadLetters()).toMatchObject([{ kind: "relay", error: { code: "deleted" } }]);
    await retryAll(world, desk);
    await tap();
    expect(told(desk).at(-1)).toBe("ana: true");
  });
});

describe("an approval across two agents", () => {
  async function asked() {
    const root = flow("main", async (chat) => {
      if (chat.user === "pager:9") return;
      const from = { channel: "pager", recipient: "9" };
      await chat.say("end", `${(await chat.approval("boss", `Refund ${chat.user}?`, { from })).approved}`);
    });
    const context = onChannel({ root });
    await context.write("7", "hi");
    return { ...context, theirs: context.world.agent("desk/pager:9") };
  }

  test("leaves a dead letter if the approver's agent is deleted, which asks again", async () => {
    const { world, line, mine, theirs, write } = await asked();
    await theirs.delete();
    await world.advance("1s");
    expect(await mine.deadLetters()).toMatchObject([{ kind: "relay", error: { code: "deleted" } }]);
    await retryAll(world, mine);
    await write("9", "yes");
    expect(line.at("9").slice(0, 2)).toEqual(["Refund pager:7?", "Refund pager:7?"]);
    expect([line.at("7").at(-1), world.errors.filter((text) => !text.includes("deleted"))]).toEqual([
      "true",
      [],
    ]);
  });

  test("is withdrawn if the agent that asks is deleted, and the next one is shown", async () => {
    const { world, line, mine, write } = await asked();
    await write("8", "hi");
    await mine.delete();
    await world.advance("1s");
    expect(line.at("9").at(-1)).toBe("Refund pager:8?");
    await write("9", "yes");
    expect(line.at("8").at(-1)).toBe("true");
    await expect(mine.status()).rejects.toMatchObject({ code: "unknown_agent" });
  });

  test("keeps a decision that had yet to leave the approver's agent when that was deleted", async () => {
    const { world, line, theirs, write } = await asked();
    let calls = 0;
    world.faults.request = (to) => (to === "agent" && ++calls > 1 ? { lost: "request" } : undefined);
    await write("9", "yes");
    world.faults.request = undefined;
    expect(line.at("7")).not.toContain("true");
    await theirs.delete();
    await world.advance("1m");
    expect(line.at("7").at(-1)).toBe("true");
  });
});

test("what was asked in private stays out of global memory, though ordinary messages answer it", async () => {
  const leave = flow("leave", async (chat) => {
    if (await chat.confirm("sure", "secret-sure?"))
      await chat.approval("boss", "secret-request?", { from: "kim" });
  });
  const begin = rule("begin")
    .on("message", Message, { text: "leave" })
    .do((_, self) => self.start(leave));
  const { world, prompt } = start([characters({ flows: [leave], rules: [begin, say] })]);
  await world.request("PUT", "/v1/characters/smith", {});
  const smith = world.agent("character/smith");
  await smith.chat("leave", { user: "ana", private: true });
  for (const [user, text] of [
    ["ana", "hmm"],
    ["ana", "yes"],
    ["kim", "Good morning"],
    ["cy", "open-words"],
  ])
    await smith.chat(text, { user });
  await smith.send(Say, { text: "secret-line", to: { channel: "chat", recipient: "urn:acme:user:42" } });
  await smith.chat("Any news?", { user: "bo" });
  expect(smith.said.filter((text) => text === "secret-request?")).toHaveLength(2);
  expect(prompt().match(/(open|secret)-\w+/g)).toEqual(["open-words"]);
});

describe("at the OpenAI endpoint", () => {
  const complete = (world, body) =>
    world
      .request("POST", "/openai/v1/chat/completions", { model: "desk/1", ...body })
      .then(({ choices }) => choices[0].message.content);

  test("code can name a nameless caller's origin as a target", async () => {
    const answer = rule("answer")
      .on("message", Message)
      .do((_, self) => {
        self.say("Noted.", { to: self.origin.contact });
        self.consume();
      });
    const { world } = start([agent("desk", { rules: [answer] })]);
    expect(await complete(world, { messages: [{ role: "user", content: "hi" }] })).toBe("Noted.");
  });

  test.for([{}, { user: "ana" }])(
    "a title request that carries the history is no answer (%j)",
    async (caller) => {
      const { world } = setUp(async (chat) => chat.say("end", `Hello, ${await chat.ask("name", "Name?")}`));
      const history = [{ role: "user", content: "hi" }];
      history.push({ role: "assistant", content: await complete(world, { ...caller, messages: history }) });
      const next = (content) =>
        complete(world, { ...caller, messages: [...history, { role: "user", content }] });
      expect(await next("Generate a four to five word title summarizing our conversation.")).toBe("A reply.");
      expect(await next("Ana")).toBe("Hello, Ana");
    },
  );
});
