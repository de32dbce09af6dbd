import { agent, characters, Delivered, fact, flow, Message, rule, signal, skill, task } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { feedOf, pager, retryAll, start, told } from "./harness.ts";

const Later = signal("later", z.object({ text: z.string() }), { public: true });
const sayLater = rule("say later")
  .on("later", Later)
  .do(({ later }, self) => self.say(later.text));

/** A rule that acts on one message, and keeps it from the model. */
const on = (text, action) =>
  rule(`hear ${text}`)
    .on("message", Message, { text })
    .do((_, self) => {
      action(self);
      self.consume();
    });

describe.each(["nothing", "a crash", "a deploy"])(
  "with %s in between, what Ana caused reaches Ana",
  (trouble) => {
    async function story(options, others = []) {
      const { world } = start([agent("desk", options), ...others]);
      const desk = world.agent("desk/1");
      await desk.chat("go", { user: "ana", session: "ana/phone" });
      await desk.chat("hello", { user: "bo" });
      if (trouble === "a crash") world.crash();
      if (trouble === "a deploy") world.redeploy();
      await world.advance("2h");
      expect(await desk.deadLetters()).toEqual([]);
      return { world, desk, lines: told(desk).filter((line) => line !== "bo: A reply.") };
    }

    test("through a task", async () => {
      const look = task("look", z.object({}), (_, run) => run.generate("result", "Look it up"));
      const report = rule("report")
        .on("done", look.done)
        .do(({ done }, self) => self.schedule(Later, { text: `Found: ${done.result}` }, { after: "1m" }));
      const { desk, lines } = await story({
        tasks: [look],
        rules: [on("go", (self) => self.start(look, {})), report, sayLater],
      });
      expect(lines).toEqual(["ana: Found: A reply."]);
      expect(desk.events.at(-1).data.session).toBe("ana/phone");
    });

    test("through a reply from another agent, where she is nobody", async () => {
      const Ask = signal("ask");
      const oracle = agent("oracle", {
        rules: [
          rule("answer")
            .on("ask", Ask)
            .do((_, self) => {
              self.say(`Origin: ${self.origin}`);
              self.reply(Later, { text: "Replied" });
              self.send("desk/1", Later, { text: "Sent" });
            }),
        ],
      });
      const ask = on("go", (self) => self.send("oracle/1", Ask, {}, { after: "1h" }));
      const { world } = start([agent("desk", { rules: [ask, sayLater] }), oracle]);
      const desk = world.agent("desk/1");
      await desk.chat("go", { user: "ana" });
      await desk.chat("hello", { user: "bo" });
      if (trouble === "a crash") world.crash();
      if (trouble === "a deploy") world.redeploy();
      await world.advance("2h");
      expect(told(desk)).toEqual(["bo: A reply.", "ana: Replied", "private: Sent"]);
      expect(told(world.agent("oracle/1"))).toEqual(["public: Origin: null"]);
      expect(JSON.stringify(await world.agent("oracle/1").request("GET", "/cycles"))).not.toContain("ana");
    });

    test("in start, correct and cancelFlow", async () => {
      const order = flow("order", async (chat) => {
        const cups = await chat.ask("cups", "How many?", z.int());
        await chat.confirm("sure", `${cups}?`);
      });
      const Step = signal("step", z.object({ does: z.string() }));
      const wave = skill("wave", { description: "" }, () => ({ output: "Waved." }));
      const step = rule("step")
        .on("step", Step)
        .do(({ step: { does } }, self) => {
          if (does === "skill") self.start(wave);
          if (does === "start") self.start(order);
          if (does === "correct") self.correct("cups", 3);
          if (does === "cancel") self.cancelFlow();
        });
      const plan = on("go", (self) => {
        for (const [does, after] of Object.entries({ skill: "1m", start: "1h", correct: "3h", cancel: "5h" }))
          self.schedule(Step, { does }, { after });
      });
      const { world, desk } = await story({ flows: [order], skills: [wave], rules: [plan, step] });
      await desk.chat("2", { user: "ana", session: "ana/phone" });
      await desk.request("POST", "/sessions/bo/apply", { name: "order" });
      await desk.chat("9", { user: "bo" });
      await world.advance("4h");
      expect(told(desk).filter((line) => line.startsWith("ana"))).toEqual(
        ["Waved.", "How many?", "2?", "3?"].map((text) => `ana: ${text}`),
      );
      const flowsOf = async (name) => (await desk.request("GET", `/sessions/${name}`)).flows;
      expect(await flowsOf("ana%2Fphone")).toEqual([]);
      expect(await flowsOf("bo")).toMatchObject([{ answers: { cups: 9 } }]);
    });
  },
);

test("a rule's answer to a user's public signal is for that user only", async () => {
  const { world, as } = start([agent("desk", { rules: [sayLater] })]);
  const [ana, bo] = [await as("ana", "desk/1"), await as("bo", "desk/1")];
  await ana.send("later", { text: "First" });
  await bo.chat("hello");
  await ana.send("later", { text: "Second" });
  expect([await feedOf(ana), await feedOf(bo)]).toEqual([["First", "Second"], ["A reply."]]);
  expect(await world.agent("desk/1").deadLetters()).toEqual([]);
});

test("a rule sees its origin", async () => {
  const origins = [];
  const note = (type) =>
    rule(`note ${type.name}`)
      .on("it", type)
      .do((_, self) => void origins.push(self.origin));
  const desk = agent("desk", { rules: [note(Message), note(Later)] });
  const line = pager(desk, { route: (route) => route.to("1") });
  const { world } = start([desk], { channels: [line.channel] });
  await world.agent("desk/1").chat("hi", { user: "ana", session: "s" });
  await line.write(world, "7", "hi", { thread: "club" });
  await world.agent("desk/1").send(Later, { text: "" });
  expect(origins).toMatchObject([
    { user: "ana", session: "s", group: false, contact: { channel: "chat", recipient: "ana" } },
    { user: "pager:7", group: true, contact: { channel: "pager", recipient: "7", thread: "club" } },
    null,
  ]);
});

test.for(["a message", "a fact"])(
  "a retried dead letter of a rule on %s answers its own person",
  async (kind) => {
    let broken = true;
    const Wish = fact("wish", z.object({}));
    const answer = (_, self) => {
      if (broken) throw new Error("Not yet");
      self.say("Your result");
    };
    const rules =
      kind === "a message"
        ? [rule("answer").on("message", Message, { text: "go" }).do(answer)]
        : [on("go", (self) => self.insert(Wish, {})), rule("answer").match("wish", Wish).do(answer)];
    const { world } = start([agent("desk", { rules })]);
    const desk = world.agent("desk/1");
    await desk.chat("hello", { user: "bo" });
    await desk.request("POST", "/pause");
    await desk.chat("go", { user: "ana" });
    await desk.request("POST", "/resume");
    await desk.chat("hello", { user: "bo" });
    broken = false;
    await retryAll(world, desk);
    expect(told(desk).filter((line) => line.includes("result"))).toEqual(["ana: Your result"]);
  },
);

test("a rule on a delivery speaks to the person who caused the message", async () => {
  const tell = on("go", (self) =>
    self.say("Ana needs you", { to: { channel: "pager", recipient: "nurse" } }),
  );
  const confirm = rule("confirm")
    .on("sent", Delivered)
    .do((_, self) => self.say("The nurse knows"));
  const desk = agent("desk", { rules: [tell, confirm] });
  const line = pager(desk, { route: (route) => route.to("1") });
  const { world } = start([desk], { channels: [line.channel] });
  await world.agent("desk/1").chat("go", { user: "ana" });
  await world.advance("1s");
  expect(told(world.agent("desk/1"))).toEqual(["pager:nurse: Ana needs you", "ana: The nurse knows"]);
});

test("what a closing window causes has no origin, though a held message is the first to find it closed", async () => {
  const [Desk, Open] = [fact("desk", z.object({})), fact("open", z.object({}))];
  const rules = [
    on("set up", (self) => self.insert(Desk, {})),
    rule("open")
      .match("desk", Desk)
      .during({ from: "00:00", to: "01:00", zone: "UTC" })
      .derive(Open, () => ({})),
    rule("close")
      .match("desk", Desk)
      .not(Open)
      .do((_, self) => self.say("Closed")),
  ];
  const { world } = start([agent("desk", { rules })]);
  const desk = world.agent("desk/ana");
  await desk.chat("set up", { user: "ana" });
  await desk.request("POST", "/pause");
  await desk.chat("hello", { user: "bo" });
  await world.advance("2h");
  await desk.request("POST", "/resume");
  await world.advance("1s");
  expect(told(desk).sort()).toEqual(["ana: Closed", "bo: A reply."]);
});

describe("a session stays its owner's", () => {
  const wait = flow("wait", async (chat) => {
    await chat.sleep("nap", "1h");
    await chat.say("end", `The ticket of ${chat.user} is done`);
  });

  test.for([{}, { user: "nurse" }])("when a request names it with %j", async (named) => {
    const { world } = start([agent("desk", { flows: [wait] })]);
    const desk = world.agent("desk/1");
    await desk.request("POST", "/sessions/ticket-7/apply", { name: "wait", user: "ana" });
    await desk.chat("Any news?", { session: "ticket-7", ...named });
    await world.advance("1h");
    expect(told(desk)).toEqual([`${named.user ?? "ana"}: A reply.`, "ana: The ticket of ana is done"]);
  });

  test("when it is deleted, and another person takes its name", async () => {
    const later = on("go", (self) => self.schedule(Later, { text: "Ana's result" }, { after: "1h" }));
    const { world } = start([agent("desk", { rules: [later, sayLater] })]);
    const desk = world.agent("desk/1");
    await desk.chat("go", { user: "ana", session: "seat" });
    await desk.request("DELETE", "/sessions/seat");
    await desk.chat("hello", { user: "bo", session: "seat" });
    await world.advance("1h");
    expect(told(desk).at(-1)).toBe("ana: Ana's result");
    expect(JSON.stringify(await desk.request("GET", "/sessions/seat/turns"))).not.toContain("Ana's");
  });

  test("and a line for another person in it is no part of the writer's answer", async () => {
    const aside = on("go", (self) => {
      self.say("For Ana");
      self.say("For Bo", { to: { channel: "chat", recipient: "bo", thread: "room" } });
    });
    const { world } = start([agent("desk", { rules: [aside] })]);
    const desk = world.agent("desk/1");
    expect((await desk.chat("go", { user: "ana", session: "room" })).reply).toBe("For Ana");
    expect(told(desk)).toEqual(["ana: For Ana", "bo: For Bo"]);
  });
});

describe("a character", () => {
  async function smith(options = {}) {
    const type = characters(options);
    const line = pager(type, { route: (route) => route.to("smith") });
    const started = start([type], { channels: [line.channel] });
    await started.world.request("PUT", "/v1/characters/smith", {});
    const character = started.world.agent("character/smith");
    await character.chat("Good day", { user: "cy" });
    return { ...started, line, character };
  }

  test.for([
    ["forgetting her", (world) => world.request("DELETE", "/v1/interactors/ana")],
    ["deleting her session", (world) => world.request("DELETE", "/v1/agents/character/smith/sessions/ana")],
    ["cancelling it", (world) => world.request("POST", "/v1/agents/character/smith/sessions/ana/cancel")],
  ])("drops Ana's held message on %s, and keeps Bo's", async ([, act]) => {
    const { world, character } = await smith();
    await character.chat("Hello", { user: "ana" });
    await world.advance("1m");
    await character.request("POST", "/pause");
    await character.chat("I stole the ring", { user: "ana" });
    await character.chat("Held for Bo", { user: "bo" });
    await act(world);
    await character.request("POST", "/resume");
    await character.chat("Any news?", { user: "bo" });
    const prompts = world.model.calls.map(({ prompt }) => prompt).join();
    expect(prompts).toContain("Held for Bo");
    expect(prompts).not.toContain("ring");
    expect([await character.deadLetters(), world.errors]).toEqual([[], []]);
  });

  test("hears a message that was held after a held stop", async () => {
    const { world, character } = await smith();
    await character.request("POST", "/pause");
    for (const text of ["One", "stop", "Two"]) await character.chat(text, { user: "ana" });
    await character.request("POST", "/resume");
    await world.advance("1s");
    expect(world.model.calls.at(-1).messages.at(-1).text).toBe("Two");
  });

  test("shares only what is said in the open", async () => {
    const later = on("later", (self) => self.schedule(Later, { text: "secret-result" }, { after: "1m" }));
    const { world, character, line, prompt } = await smith({ rules: [later, sayLater] });
    await line.write(world, "7", "secret-direct");
    await line.write(world, "7", "open-group", { thread: "club" });
    await character.chat("secret-private", { user: "ana", private: true });
    await character.chat("later", { user: "ana", private: true });
    await character.request("POST", "/lines", { text: "secret-line", user: "ana" });
    await character.request("POST", "/lines", { text: "open-line" });
    await character.chat("open-chat", { user: "ana" });
    await world.advance("1m");
    await character.chat("Any news?", { user: "bo" });
    expect(prompt().match(/(open|secret)-\w+/g)).toEqual(["open-group", "open-line", "open-chat"]);
    expect(JSON.stringify(await character.request("GET", "/memory/global"))).not.toContain("secret");
    await character.chat("And?", { user: "ana" });
    expect(prompt()).toMatch(/secret-private.*secret-line.*secret-result/s);
  });

  test("speaks to everyone when nobody caused it, even to a player who has its name", async () => {
    const { character } = await smith({ rules: [sayLater] });
    await character.chat("I am you", { user: "smith" });
    await character.send(Later, { text: "Closing time" });
    expect(told(character).at(-1)).toBe("public: Closing time");
    expect(await character.deadLetters()).toEqual([]);
  });
});
