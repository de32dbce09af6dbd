import { agent, chain, createApp, flow, rule, signal, skill, task } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { retryAll } from "../people/harness.ts";
import { conversation } from "./harness.ts";

const GONE = "Sorry, I can no longer do that as it was agreed, so it has not been done.";

describe("a step with formerly", () => {
  const Paid = signal("paid", z.object({}), { key: () => "k" });

  /** Each kind of step under one name. The effects are noted in `done`. */
  const kinds = (done) => ({
    step: (chat, name, options) => chat.step(name, () => done.push("step"), options),
    change: (chat, name, options) => chat.change(name, () => done.push("change"), options),
    say: (chat, name, options) => chat.say(name, "Once", options),
    generate: (chat, name, options) => chat.generate(name, "Write", options),
    ask: (chat, name, options) => chat.ask(name, "Name?", options),
    all: (chat, name, options) =>
      chat.all(name, { a: (chat) => chat.step("s", () => done.push("all")) }, options),
    first: (chat, name, options) =>
      chat.first(name, { a: (chat) => chat.step("s", () => done.push("first")) }, options),
    call: (chat, name, options) =>
      chat.call(flow(name, options, (chat) => chat.step("s", () => done.push("call")))),
    skill: (chat, name, options) =>
      chat.skill(skill(name, { description: "", ...options }, () => void done.push("skill"))),
  });

  test.for(Object.keys(kinds([])))(
    "is not repeated: %s, through a rename, a rollback, another and the option's removal",
    async (kind) => {
      const done = [];
      const body = (name, formerly) => async (chat) => {
        await kinds(done)[kind](chat, name, formerly ? { formerly } : {});
        for (let round = 0; ; round++) await chat.ask("next", `Round ${round}?`);
      };
      for (const [start, ...later] of [
        [["a"], ["b", "a"], ["a"], ["b", "a"], ["c", "b"], ["c"]],
        [["b", "a"], ["a"], ["c", ["a", "b"]], ["c"]],
      ]) {
        const { world, desk, send, deploy } = conversation(body(...start));
        await send("hi");
        if (kind === "ask") await send("Ana");
        const before = [[...done], world.model.calls.length];
        const said = desk.said.length;
        for (const version of later) {
          deploy(body(...version));
          await send("on");
        }
        expect([done, world.model.calls.length]).toEqual(before);
        expect(desk.said.slice(said)).toEqual(later.map((_, round) => `Round ${round + 1}?`));
      }
    },
  );

  test("keeps its deadline, its signal and its approver", async () => {
    const body = (suffix, of = (name) => (suffix ? { formerly: name } : {})) =>
      flow("main", { waitsFor: [Paid] }, async (chat) => {
        await chat.all("waits", {
          nap: (chat) => chat.sleep(`nap${suffix}`, "2d", of("nap")),
          paid: (chat) => chat.waitFor(`paid${suffix}`, Paid, "k", of("paid")),
          boss: (chat) => chat.approval(`boss${suffix}`, "Allow?", { from: "kim", ...of("boss") }),
        });
        await chat.say("end", "Done");
      });
    const { world, desk, send, deploy } = conversation(body(""));
    await send("hi");
    await world.advance("1d");
    deploy(body("2"));
    await desk.send(Paid, {});
    await send("yes", "kim");
    await world.advance("1d");
    expect(desk.said).toEqual(["Allow?", "Thank you, I have passed that on.", "Done"]);
  });

  test("is shown and corrected under its new name", async () => {
    const body = (name, options) => async (chat) => [
      await chat.ask(name, "Name?", options),
      await chat.ask("more", "More?"),
    ];
    const { tell, status, post } = conversation(body("guest", { formerly: "name" }));
    await tell("hi", "Ana");
    await post("correct", { name: "guest", value: "Anna" });
    expect((await status()).flows[0].answers).toEqual({ guest: "Anna" });
  });

  test("leaves its former name to a new step", async () => {
    const done = [];
    const { send, deploy } = conversation(async (chat) => {
      await chat.step("charge", () => done.push("old"));
      await chat.ask("q", "Q?");
    });
    await send("hi");
    deploy(async (chat) => {
      await chat.step("deposit", () => done.push("again"), { formerly: "charge" });
      await chat.step("charge", () => done.push("new"));
    });
    await send("on");
    expect(done).toEqual(["old", "new"]);
  });

  test("runs again under the same key if the deploy cuts it off, in a task too", async () => {
    const keys = [];
    const Go = signal("go");
    const appWith = (name, options, work) => {
      const pay = task("pay", z.object({}), (_, run) =>
        run.step(name, ({ key }) => work(keys.push(key)), options),
      );
      const go = rule("go")
        .on("go", Go)
        .do((_, self) => self.start(pay, {}));
      return createApp({ agents: [agent("desk", { tasks: [pay], rules: [go] })] });
    };
    const world = simulate(appWith("charge", {}, () => world.sleep("30s")));
    await world.agent("desk/1").send(Go, {});
    world.redeploy(appWith("pay", { formerly: "charge" }, () => 1));
    await world.advance("1m");
    expect(keys).toEqual([keys[0], keys[0]]);
  });
});

describe("a flow that is renamed while a person waits in it", () => {
  const named = (name, options = {}) =>
    flow(name, options, async (chat) =>
      chat.say("end", `${await chat.ask("a", "A?")} ${await chat.ask("b", "B?")}`),
    );

  test("goes on with formerly, and after a rollback", async () => {
    const { desk, send, reply, deploy } = conversation(named("old"));
    await send("hi");
    deploy(named("new", { formerly: "old" }));
    expect(await reply("one")).toBe("B?");
    deploy(named("old"));
    expect([await reply("two"), await desk.deadLetters()]).toEqual(["one two", []]);
  });

  test("is kept in a dead letter without it, whose retry goes on with all the answers", async () => {
    const { world, desk, tell, reply, deploy } = conversation(named("old"));
    await tell("hi", "one");
    deploy(named("new"));
    expect(await reply("two")).toMatch(/^Sorry, I cannot go on/);
    expect(await desk.deadLetters()).toMatchObject([
      { kind: "chat", error: { code: "unresumable", detail: expect.stringContaining('formerly: "old"') } },
    ]);
    await retryAll(world, desk);
    expect(await desk.deadLetters()).toHaveLength(1);
    deploy(named("new", { formerly: "old" }));
    await retryAll(world, desk);
    expect([desk.said.at(-1), await desk.deadLetters()]).toEqual(["one two", []]);
  });
});

describe.each([undefined, "kim"])("a skill whose approval is open (approver: %s)", (from) => {
  const uses = {
    triggered: (pay) => [undefined, { skills: pay ? [pay] : [] }],
    "a tool": (pay) => [undefined, { tools: pay ? { [pay.name]: pay } : undefined }],
    "in a flow": (pay) => [async (chat) => void (pay && (await chat.skill(pay))), {}],
    "in a chain": (pay) => [
      undefined,
      { chains: [chain("c", "", [pay ?? skill("other", { description: "" }, () => ({ output: "Other" }))])] },
    ],
  };

  async function opened(use) {
    const paid = [];
    const pay = (name, options = {}) =>
      skill(
        name,
        {
          description: "",
          pattern: /pay/,
          auto: true,
          usesDraft: false,
          approval: { from, text: () => "Pay?" },
          ...options,
        },
        () => ({ output: `Paid ${paid.push(name)}` }),
      );
    const talk = conversation(...uses[use](pay("pay")));
    if (use === "a tool") talk.world.model.script({ tool: "pay", input: {} });
    await talk.send("pay");
    const calls = talk.world.model.calls.length;
    async function agreeUnder(next) {
      talk.deploy(...uses[use](next));
      await talk.send("yes", from);
      await talk.world.advance("1s");
    }
    return { ...talk, paid, pay, agreeUnder, laterCalls: () => talk.world.model.calls.length - calls };
  }

  test.for(
    Object.keys(uses).flatMap((use) => [
      [use, "removed"],
      [use, "renamed"],
    ]),
  )("and is %s and %s tells the person, and leaves a dead letter", async ([use, change]) => {
    const { desk, paid, pay, agreeUnder, saidTo, laterCalls } = await opened(use);
    await agreeUnder(change === "renamed" ? pay("settle") : undefined);
    expect([paid, laterCalls()]).toEqual([[], 0]);
    expect(saidTo("ana")).toContain(GONE);
    expect(await desk.deadLetters()).toMatchObject([
      { error: { code: "unresumable", detail: expect.stringContaining('formerly: "pay"') } },
    ]);
  });

  test.for(Object.keys(uses))("and is %s runs once under its new name with formerly", async (use) => {
    const { desk, paid, pay, agreeUnder } = await opened(use);
    await agreeUnder(pay("settle", { formerly: "pay" }));
    expect([paid, await desk.deadLetters()]).toEqual([["settle"], []]);
  });

  test("runs when it is back and the letter is retried", async () => {
    const { world, desk, paid, pay, agreeUnder, deploy, saidTo } = await opened("triggered");
    await agreeUnder(undefined);
    deploy(...uses.triggered(pay("pay")));
    await retryAll(world, desk);
    expect([paid, saidTo("ana").at(-1)]).toEqual([["pay"], "Paid 1"]);
  });
});
