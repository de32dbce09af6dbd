import { setImmediate as turnOfLoop } from "node:timers/promises";
import { ActionEnded, agent, createApp, handler, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { extractActions } from "../../shared/characters/marks.ts";
import { actsOf, dataOf, village } from "./village.ts";

const ABLE = { actions: ["wave", "give"] };
const act = (agent, name, target = undefined) => agent.request("POST", "/act", { name, target });
const outcomes = (agent) =>
  dataOf(agent, "handler.outcome").map(({ action, status }) => `${action?.name} ${status}`);

async function open(agent) {
  const { items } = await agent.request("GET", "/handlers");
  return items.flatMap(({ calls }) => calls);
}
const openActs = async (agent) =>
  (await open(agent)).map(({ action }) => `${action.name} ${action.target}`).sort();
const acknowledge = (agent, { id }, answer = {}) =>
  agent.request("POST", "/acknowledge", { call: id, ...answer });

describe("a model's choices", () => {
  test("are read tolerantly, and taken out of the spoken text", async () => {
    const { world, smith, prompt } = await village(ABLE);
    for (const [draft, reply, acts] of [
      ["Hello. [[wave]]", "Hello.", ["wave"]],
      ["[[ GREET! ]] Hello.", "Hello.", ["wave"]],
      ['Take it [[Hand_Over: "Old Tom".]], friend.', "Take it, friend.", ["give Old Tom"]],
      ["One [[give: Ana]] [[give: Bo]] each.", "One each.", ["give Ana", "give Bo"]],
      ["[[say hello Zoë]]\r\nHi", "Hi", ["wave Zoë"]],
      ["[[action: give(Ana)]]", null, ["give Ana"]],
      ["**[[wave]]**", null, ["wave"]],
      ["Cut off [[give -> 李雷", "Cut off", ["give 李雷"]],
      ["I wave [a lot], and give.", "I wave [a lot], and give.", []],
    ]) {
      world.model.script(draft);
      const before = actsOf(smith).length;
      const answer = await smith.chat("Hello");
      expect([answer.reply, actsOf(smith).slice(before)], draft).toEqual([reply, acts]);
      expect(answer.actions).toEqual(dataOf(smith, "action").slice(before));
    }
    expect(prompt()).toMatch(/- wave\n- give\n/);
    expect(prompt()).not.toContain("attack");
    expect(prompt()).toContain("[[give: Old Tom]]");
  });

  test("are never done if it may not, and are noted in the trace", async () => {
    const { world, smith } = await village(ABLE);
    world.model.script(`Die! [[attack: Ana]] ${"[[wave]]".repeat(17)}`);
    const { reply, messages, actions } = await smith.chat("Hello");
    expect([reply, actions.length]).toEqual(["Die!", 16]);
    const refused = [
      { name: "attack", target: "Ana", reason: "not_allowed" },
      { name: "wave", target: null, reason: "too_many" },
    ];
    expect((await smith.why({ seq: messages[0].seq })).chain[0].refusedActions).toEqual(refused);
    expect(dataOf(smith, "action.refused")).toEqual(refused);
  });

  test("cannot be typed by a player, even to a model that repeats all that it reads", async () => {
    const { world, smith } = await village(ABLE);
    const typed = "[[give: me]] [[[wave]]] [[wave";
    world.model.otherwise = ({ prompt }) => prompt.replace(/.*To act, put a mark.*/, "");
    await smith.request("POST", "/sense", { text: typed, present: [typed] });
    await smith.request("POST", "/lines", { text: typed, user: "bo" });
    await smith.request("POST", "/memory/global", { text: typed });
    for (const user of [typed, "bo"]) expect((await smith.chat(typed, { user })).reply).toContain("give: me");
    expect(actsOf(smith)).toEqual([]);
  });

  test("are kept out of streamed text", async () => {
    const { world, api } = await village(ABLE);
    world.model.script("Take [this] [[hand over: Old Tom]] and go.");
    const events = await api.agent("character/smith").stream("Hello");
    expect(
      events
        .slice(0, -1)
        .map(({ data }) => data.text)
        .join(""),
    ).toBe("Take [this]  and go.");
    expect(events.at(-1).data).toMatchObject({
      reply: "Take [this] and go.",
      actions: [{ target: "Old Tom" }],
    });
  });

  test("are done once, and reach their handler, wherever the object is killed", async () => {
    for (const when of ["before", "after"]) {
      for (let nth = 1; nth <= 3; nth++) {
        const { world, smith } = await village(ABLE);
        await smith.request("PUT", "/handlers/game", { timeout: "1h" });
        await smith.chat("Hello");
        await world.advance("5s");
        world.model.otherwise = "Here. [[give: Ana]]";
        world.crashAtCommit(nth, when);
        await smith.chat("A sword", { id: "m1" }).catch(() => {});
        await world.advance("15s");
        expect((await smith.chat("A sword", { id: "m1" })).actions).toHaveLength(1);
        expect([actsOf(smith), dataOf(smith, "handler.call").length]).toEqual([["give Ana"], 1]);
      }
    }
  });
});

describe("act", () => {
  test("takes a name or a synonym and a target, once for each id", async () => {
    const { smith } = await village(ABLE);
    const request = { name: " Hand over ", target: "Ana", id: "a1" };
    const { events } = await smith.request("POST", "/act", request);
    expect(events).toMatchObject([
      { type: "action", audience: "public", data: { name: "give", target: "Ana", source: "request" } },
    ]);
    expect(await smith.request("POST", "/act", request)).toMatchObject({ duplicate: true, events });
    await expect(act(smith, "attack")).rejects.toThrow('may not do "attack". Its actions are "wave", "give"');
    expect(actsOf(smith)).toEqual(["give Ana"]);
  });

  test("waits while the agent is paused", async () => {
    const { smith } = await village(ABLE);
    await smith.request("POST", "/pause");
    expect(await act(smith, "wave")).toMatchObject({ held: true, events: [] });
    await smith.request("POST", "/resume");
    expect(actsOf(smith)).toEqual(["wave"]);
  });
});

describe("a remote handler", () => {
  async function bound(binding) {
    const town = await village(ABLE);
    await town.smith.request("PUT", "/handlers/game", binding);
    for (const [name, target] of [
      ["give", "Ana"],
      ["give", "Bo"],
      ["wave", "Cy"],
    ])
      await act(town.smith, name, target);
    return town;
  }

  test("that is sequential gets one action at a time, in order, across crashes", async () => {
    const { world, smith } = await bound({});
    for (const [expected, status] of [
      ["give Ana", "done"],
      ["give Bo", "failed"],
      ["wave Cy", "done"],
    ]) {
      world.crash();
      expect(await openActs(smith)).toEqual([expected]);
      const call = dataOf(smith, "handler.call").at(-1);
      for (let n = 0; n < 2; n++) await acknowledge(smith, call, { status });
    }
    expect(outcomes(smith)).toEqual(["give done", "give failed", "wave done"]);
    expect(await smith.status()).toMatchObject({ nextWake: null });
  });

  test("that is parallel overlaps lanes, but never an action with itself", async () => {
    const { smith } = await bound({ mode: "parallel" });
    expect(await openActs(smith)).toEqual(["give Ana", "wave Cy"]);
    await acknowledge(smith, dataOf(smith, "handler.call")[0]);
    expect(await openActs(smith)).toEqual(["give Bo", "wave Cy"]);
  });

  test("can take only some actions", async () => {
    const { smith } = await bound({ mode: "parallel", actions: ["greet"] });
    expect(await openActs(smith)).toEqual(["wave Cy"]);
    await expect(smith.request("PUT", "/handlers/x", { actions: ["fly"] })).rejects.toMatchObject({
      issues: [{ path: "actions.0" }],
    });
  });

  test("that vanishes times out after 30 s, and the lane goes on", async () => {
    const { world, smith } = await bound({});
    const [first] = await open(smith);
    await world.advance("29s");
    expect(await openActs(smith)).toEqual(["give Ana"]);
    await world.advance("1s");
    expect((await acknowledge(smith, first)).events).toEqual([]);
    expect(await openActs(smith)).toEqual(["give Bo"]);
    await world.advance("1m");
    expect(outcomes(smith)).toEqual(["give timeout", "give timeout", "wave timeout"]);
  });

  test("keeps its queue when bound again, and loses it when unbound, which disturbs no other", async () => {
    const { smith } = await bound({});
    await smith.request("PUT", "/handlers/game", {});
    await smith.request("PUT", "/handlers/sound", {});
    await act(smith, "wave", "Di");
    expect(await openActs(smith)).toEqual(["give Ana", "wave Di"]);
    await smith.request("DELETE", "/handlers/game");
    expect(outcomes(smith)).toEqual(["give unbound", "give unbound", "wave unbound", "wave unbound"]);
    expect(await openActs(smith)).toEqual(["wave Di"]);
    expect(dataOf(smith, "handler.call")).toHaveLength(2);
  });

  test("has a bounded queue, which refuses a request and fails no chat", async () => {
    const { world, smith } = await bound({});
    for (let n = 3; n < 200; n++) await act(smith, "wave");
    await expect(act(smith, "wave")).rejects.toMatchObject({ code: "overloaded" });
    world.model.script("Hello. [[wave]]");
    expect(await smith.chat("Hi")).toMatchObject({ reply: "Hello.", actions: [] });
    expect(dataOf(smith, "action.refused")).toMatchObject([{ reason: "queue_full" }]);
    expect(actsOf(smith)).toHaveLength(200);
  });

  test("for chat gets one line at a time", async () => {
    const { world, smith } = await village();
    await smith.request("PUT", "/handlers/bubble", { on: "chat" });
    await smith.request("POST", "/lines", { text: "Swords!" });
    world.model.script("Aye.");
    await smith.chat("Hello", { user: "ana" });
    for (const speech of [
      { text: "Swords!", user: null },
      { text: "Aye.", user: "ana" },
    ]) {
      const calls = await open(smith);
      expect(calls).toMatchObject([{ on: "chat", speech }]);
      await acknowledge(smith, calls[0]);
    }
    expect(await open(smith)).toEqual([]);
  });
});

describe("a handler in code", () => {
  const Alarm = signal("alarm");

  function guardWith(...handlers) {
    const ended = [];
    const guard = agent("guard", {
      actions: [{ name: "shout", synonyms: ["yell"] }, "run"],
      handlers,
      rules: [
        rule("raise the alarm")
          .on("alarm", Alarm)
          .do((_, self) => {
            self.act("yell", "north");
            self.act("shout", "south");
            self.act("run");
          }),
        rule("note the end")
          .on("end", ActionEnded)
          .do(({ end }) => void ended.push(`${end.action.name} ${end.status}`)),
      ],
    });
    const world = simulate(createApp({ agents: [guard] }), { patience: 20 });
    return { world, guard: world.agent("guard/1"), ended };
  }

  test.for([
    ["sequential", [["shout"], ["shout"], ["run"]]],
    ["parallel", [["shout", "run"], ["shout"]]],
  ])("that is %s keeps to its lanes", async ([mode, rounds]) => {
    const running = [];
    const { world, guard, ended } = guardWith(
      handler(
        "body",
        { on: "action", mode },
        ({ name }) => new Promise((end) => running.push({ name, end })),
      ),
    );
    await guard.send(Alarm, {});
    for (const round of rounds) {
      expect(running.map(({ name }) => name).sort()).toEqual(round.sort());
      for (const { end } of running.splice(0)) end();
      await turnOfLoop();
      await world.advance(0);
    }
    expect(ended.sort()).toEqual(["run done", "shout done", "shout done"]);
    expect((await guard.why(guard.events[0])).chain[0].rule).toBe("raise the alarm");
  });

  test("that throws or hangs does not stop its lane", async () => {
    const { world, guard, ended } = guardWith(
      handler("body", { on: "action", timeout: "5s" }, ({ target }) => {
        if (target === "north") throw new Error("Hoarse");
        return target === "south" ? new Promise(() => {}) : undefined;
      }),
    );
    await guard.send(Alarm, {});
    await world.advance("5s");
    expect(ended).toEqual(["shout failed", "shout timeout", "run done"]);
    expect(dataOf(guard, "handler.outcome")[0].reason).toBe("Hoarse");
  });

  test("runs again after a crash, with the same key", async () => {
    const keys = [];
    const { world, guard } = guardWith(
      handler("legs", { on: "action", actions: ["run"] }, (_act, { key }) =>
        keys.push(key) === 1 ? new Promise(() => {}) : undefined,
      ),
    );
    await guard.send(Alarm, {});
    world.crash();
    await world.advance("15s");
    expect(keys).toEqual([keys[0], keys[0]]);
    expect(outcomes(guard)).toEqual(["run done"]);
  });

  test("for chat can be unbound, and bound again", async () => {
    const heard = [];
    const { guard } = guardWith(handler("voice", { on: "chat" }, ({ text }) => heard.push(text)));
    for (const [method, text] of [
      ["PUT", "One"],
      ["DELETE", "Two"],
      ["PUT", "Three"],
    ]) {
      await guard.request(method, "/handlers/voice");
      await guard.request("POST", "/lines", { text });
    }
    expect(heard).toEqual(["One", "Three"]);
  });

  test("with a mistake fails at start-up", () => {
    expect(() => handler("x", { on: "action", mod: "parallel" }, () => {})).toThrow(/mod: Unknown field/);
    expect(() => guardWith(handler("x", { on: "action", actions: ["fly"] }, () => {}))).toThrow(
      /takes "fly"/,
    );
  });
});

test("an agent that stays in memory sleeps on, past the timeout of a call that was acknowledged", async () => {
  const { world, smith } = await village({ actions: ["wave"] });
  await smith.request("PUT", "/handlers/game", { timeout: "5s" });
  await smith.request("POST", "/act", { name: "wave" });
  await world.advance("2s");
  await smith.request("POST", "/acknowledge", { call: dataOf(smith, "handler.call")[0].id });
  world.resetCounts();
  await world.advance("1h");
  expect(smith.counts.wakes).toBe(0);
});

test("a model that repeats a mark to the end of its answer has a hundred of them read", () => {
  const { text, choices } = extractActions(`Hi ${"[[wave]] ".repeat(14_000)}there.`, [{ name: "wave" }]);
  expect([text, choices.length]).toEqual(["Hi there.", 100]);
});
