// An erased person's id in what the app's code keeps for other people: variables, journals and the results of turns.
import { tool } from "ai";
import { agent, createApp, flow, rule, signal, skill, task, variable } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { rowsWith } from "../support/rows.ts";
import { erase, expectNoRows } from "./story.ts";

const [ANA, CY, BO] = ["patient-17", "patient-19", "nurse-7"];
const Left = signal("left", z.object({ patient: z.string() }), { key: ({ patient }) => patient });

/** Starts a flow for the nurse. `effect` makes a step that is counted, and `reply` answers the open question. */
async function started(body, options = {}) {
  const effects = [];
  const effect = (chat, name, value) =>
    chat.step(name, () => {
      effects.push(name);
      return value;
    });
  const root = flow("round", { waitsFor: [Left] }, (chat) => body(chat, effect));
  const app = createApp({ agents: [agent("desk", { root, ...options })] });
  const world = simulate(app);
  const desk = world.agent("desk/main");
  const reply = async (text) => (await desk.chat(text, { user: BO })).reply;
  await reply("Start");
  await world.advance("1m");
  return { world, desk, effects, reply, app };
}

async function eraseWhole(world, user) {
  expect(await erase(world, user)).toMatchObject({ complete: true });
  await world.advance("1m");
  expectNoRows(rowsWith(world, user));
}

describe.for(["warm", "cold", "paused", "lost"])("in an agent that is %s", (state) => {
  async function eraseIn({ world, desk }, ...users) {
    if (state === "cold") world.evict();
    if (state === "lost") world.wipeObjects();
    if (state === "paused") await desk.request("POST", "/pause");
    for (const user of users) await eraseWhole(world, user);
    if (state === "paused") await desk.request("POST", "/resume");
  }

  test("a flow goes on with stand-ins, repeats no step and keeps the rest", async () => {
    const story = await started(async (chat, effect) => {
      const beds = await effect(chat, "list", new Map([ANA, CY, "patient-170"].map((id, n) => [id, n])));
      for (const id of beds.keys()) await effect(chat, `notify ${id}`, { [id]: `Told ${id}.` });
      const note = await chat.ask("note", "Any note?");
      const ward = await chat.ask("ward", "Which ward?");
      await chat.say("end", JSON.stringify([...beds, note, ward]));
    });
    await story.reply("All quiet");
    await story.world.advance("1m");
    const before = [...story.effects];
    if (state === "lost") story.world.wipeObjects();
    expect(await erase(story.world, ANA)).toMatchObject({ complete: true });
    expectNoRows(
      rowsWith(story.world, `${ANA}"`, `${ANA}:`, `${ANA}.`).filter((row) => /patient-17\D/.test(row)),
    );
    await eraseIn(story, CY);
    expect(JSON.parse(await story.reply("East"))).toEqual([
      ["(erased)", 0],
      ["(erased-2)", 1],
      ["patient-170", 2],
      "All quiet",
      "East",
    ]);
    expect(story.effects).toEqual(before);
  });

  test("a variable can be read and set, though its schema wants an address", async () => {
    const MAIL = "ana@example.com";
    const Team = variable("team", z.object({ mails: z.array(z.email()), ward: z.string() }).optional());
    const story = await started(async (chat) => {
      const team = await chat.get(Team);
      const mails = [...(team?.mails ?? [MAIL]), chat.message === "Bad" ? "bad" : "bo@example.com"];
      await chat.set(Team, { mails, ward: team?.ward ?? "East" });
      if (team) await chat.say("team", JSON.stringify(await chat.get(Team)));
      return mails;
    });
    await eraseIn(story, MAIL);
    expect(JSON.parse(await story.reply("Again"))).toEqual({
      mails: ["(erased)", "bo@example.com", "bo@example.com"],
      ward: "East",
    });
    await expect(story.reply("Bad")).rejects.toThrow(/does not fit its schema/);
  });

  test("a wait for a signal about them still times out", async () => {
    const story = await started(async (chat, effect) => {
      const patient = await effect(chat, "next", ANA);
      await chat.say("end", `Got ${await chat.waitFor("left", Left, patient, { timeout: "1d" })}`);
    });
    await eraseIn(story, ANA);
    if (state === "lost") await story.world.request("POST", "/v1/space/wake");
    await story.world.advance("1d");
    expect([story.desk.said, story.effects]).toEqual([["Got null"], ["next"]]);
    expectNoRows(rowsWith(story.world, ANA));
  });
});

test("an id that could be a word goes from a field that holds a person, and from their contact", async () => {
  const { world, reply } = await started(async (chat, effect) => {
    const to = { channel: "chat", recipient: "will", thread: "will" };
    const found = await effect(chat, "find", { user: "will", to, document: "will" });
    await effect(chat, `greet ${found.user}`);
    await chat.ask("go", "Go?");
    await chat.say("end", JSON.stringify(found));
  });
  await erase(world, "will");
  expect(JSON.parse(await reply("Yes"))).toEqual({
    user: "(erased)",
    to: { channel: "chat", recipient: "(erased)", thread: "(erased)" },
    document: "will",
  });
});

test("another person's address or id that ends in theirs stays whole", async () => {
  const MAIL = "ana@example.com";
  const others = [..."._-+'"].map((joiner) => `jo${joiner}${MAIL}`);
  const { world, reply, effects } = await started(async (chat, effect) => {
    const mails = await effect(chat, "list", [MAIL, `Write to '${MAIL}'`, ...others]);
    for (const mail of [mails[0], mails[2]]) await effect(chat, `notify-${mail}`);
    const rows = await effect(chat, "rows", [{ user: `out-${ANA}` }, { user: `I am ${ANA}` }]);
    await chat.ask("go", "Go?");
    await chat.say("end", JSON.stringify([mails, rows]));
  });
  for (const user of [MAIL, ANA]) await erase(world, user);
  expect(JSON.parse(await reply("Yes"))).toEqual([
    ["(erased)", "Write to '(erased)'", ...others],
    [{ user: `out-${ANA}` }, { user: "I am (erased-2)" }],
  ]);
  expect(effects).toHaveLength(4);
});

test("an id that starts a line goes from a step's JSON text, and from what an agent has said by itself", async () => {
  const list = `Beds:\n${ANA}\t4`;
  const Post = signal("post");
  const post = rule("post")
    .on("post", Post)
    .do((_, self) => self.say(list, { to: { channel: "chat", recipient: "doctor" } }));
  const { world, desk } = await started(
    async (chat, effect) => {
      await effect(chat, "list", JSON.stringify(list));
      await chat.ask("go", "Go?");
    },
    { rules: [post] },
  );
  await desk.send(Post);
  await eraseWhole(world, ANA);
});

test("an id that is only in another's answer stays theirs", async () => {
  const { world, reply } = await started(async (chat) => {
    const who = await chat.ask("who", "Who?");
    await chat.ask("go", "Go?");
    await chat.say("end", who);
  });
  await reply(ANA);
  await erase(world, ANA);
  expect(await reply("Yes")).toBe(ANA);
});

test("an answer still matches a step's result, and a question that is named after them is asked again", async () => {
  const { world, desk, reply } = await started(async (chat, effect) => {
    const beds = await effect(chat, "list", { [ANA]: 4 });
    const who = await chat.ask("who", "Who?");
    const dose = await chat.ask(`dose ${who}`, `Dose for bed ${beds[who]}?`);
    await chat.say("end", `${beds[who]}: ${dose}`);
  });
  await reply(ANA);
  await erase(world, ANA);
  await world.advance("1m");
  expect(desk.said.slice(-2)).toEqual(["Dose for bed 4?", "Dose for bed 4?"]);
  expect(await reply("Two")).toBe("4: Two");
});

test("a request for approval that names them is sent anew, and can be decided", async () => {
  const { world, desk, reply } = await started(async (chat, effect) => {
    const patient = await effect(chat, "next", ANA);
    const { approved } = await chat.approval("leave", `May ${patient} leave?`, { from: "doctor" });
    await chat.ask("go", "Go?");
    await chat.say("end", `${approved}`);
  });
  await eraseWhole(world, ANA);
  expect(desk.said.at(-1)).toBe("May (erased) leave?");
  await desk.chat("Yes", { user: "doctor" });
  await world.advance("1m");
  expect(await reply("Go")).toBe("true");
});

test.for([
  ["a step's name is written out in the code", (id) => [`tell ${ANA}`, id], "(erased)"],
  ["the code would go another way without it", (id) => [`tell ${id.length}`, id], ANA],
])("no effect is repeated if %s", async ([, next, kept]) => {
  const { world, effects, reply } = await started(async (chat, effect) => {
    const id = await effect(chat, ...next(await effect(chat, "find", ANA)));
    await chat.ask("go", "Go?");
    await chat.say("end", id);
  });
  expect(await erase(world, ANA)).toMatchObject({ complete: true, visits: expect.toSatisfy((n) => n <= 4) });
  expect([await reply("Yes"), effects.length]).toEqual([kept, 2]);
});

test("a flow in a dead letter loses the id, and can be brought back", async () => {
  const { world, desk, effects, reply, app } = await started(async (chat, effect) => {
    const id = await effect(chat, "find", ANA);
    await chat.ask("one", "One?");
    await chat.ask("two", "Two?");
    await chat.say("end", id);
  });
  world.redeploy(createApp({ agents: [agent("desk", { root: flow("other", async () => {}) })] }));
  await reply("First");
  await eraseWhole(world, ANA);
  world.redeploy(app);
  const [letter] = (await desk.request("GET", "/dead-letters")).items;
  await desk.request("POST", `/dead-letters/${letter.id}/retry`);
  await world.advance("1m");
  expect([await reply("Second"), effects]).toEqual(["(erased)", ["find"]]);
});

test("a task that is under way ends without the id, and repeats no finished step", async () => {
  let finds = 0;
  const Start = signal("start");
  const census = task("census", z.object({}), async (_, run) => {
    const ids = await run.step("find", () => ++finds && [ANA, CY]);
    await run.step("wait", ({ signal }) => world.sleep(40_000, signal));
    return ids;
  });
  const rules = [
    rule("start")
      .on("start", Start)
      .do((_, self) => self.start(census, {})),
    rule("done")
      .on("done", census.done)
      .do(({ done }, self) => self.emit("counted", done.result)),
  ];
  const world = simulate(createApp({ agents: [agent("desk", { rules, tasks: [census] })] }));
  const desk = world.agent("desk/main");
  await desk.send(Start);
  await world.advance("5s");
  await eraseWhole(world, ANA);
  expect([desk.events.at(-1).data, finds]).toEqual([["(erased)", CY], 1]);
});

test("a task's step is not restarted for an id that is written out in its code", async () => {
  let waits = 0;
  const Start = signal("start");
  const call = task("call", z.object({}), async (_, run) => {
    await run.step(`tell ${ANA}`, () => `${ANA}0`);
    await run.step("wait", ({ signal }) => ++waits && world.sleep(40_000, signal));
  });
  const start = rule("start")
    .on("start", Start)
    .do((_, self) => self.start(call, {}));
  const world = simulate(createApp({ agents: [agent("desk", { rules: [start], tasks: [call] })] }));
  await world.agent("desk/main").send(Start);
  await world.advance("5s");
  await erase(world, ANA);
  expect(waits).toBe(1);
});

test("a variable with a stand-in still refuses a value of another type", async () => {
  const Beds = variable("beds", z.record(z.string(), z.object({ number: z.number() })).optional());
  const { world, reply } = await started(async (chat) => {
    const [id = ANA] = Object.keys((await chat.get(Beds)) ?? {});
    await chat.set(Beds, { Text: id, Entry: { [id]: 4 } }[chat.message] ?? { [id]: { number: 4 } });
  });
  await eraseWhole(world, ANA);
  for (const text of ["Text", "Entry"]) await expect(reply(text)).rejects.toThrow(/does not fit its schema/);
});

test.for([false, true])(
  "a tool's result in another's turn loses the id (storage lost: %s)",
  async (isLost) => {
    const roster = tool({ description: "Lists", inputSchema: z.object({}), execute: () => [ANA, CY] });
    const world = simulate(createApp({ agents: [agent("desk", { tools: { roster } })] }));
    const desk = world.agent("desk/main");
    world.model.script({ tool: "roster", input: {} }, "Two are here.");
    await desk.chat("Who is here?", { user: BO });
    await world.advance("1m");
    if (isLost) world.wipeObjects();
    await eraseWhole(world, ANA);
    expect((await desk.request("GET", `/sessions/${BO}/turns`)).items).toMatchObject([
      { text: "Who is here?", toolCalls: [{ output: ["(erased)", CY] }], lines: [{ text: "Two are here." }] },
    ]);
  },
);

test("a reply that waits for a skill's approval loses the id, and the yes still counts", async () => {
  const moved = [];
  const roster = tool({ description: "Lists", inputSchema: z.object({}), execute: () => [ANA, CY] });
  const options = {
    description: "Moves",
    input: z.object({ who: z.string() }),
    approval: { text: () => "Move?" },
  };
  const move = skill("move", options, ({ input }) => ({ output: `${moved.push(input.who)}` }));
  const world = simulate(createApp({ agents: [agent("desk", { tools: { roster, move } })] }));
  const desk = world.agent("desk/main");
  world.model.script({ tool: "roster", input: {} }, { tool: "move", input: { who: CY } }, "Done.");
  await desk.chat("Move the second", { user: BO });
  await eraseWhole(world, ANA);
  expect([(await desk.chat("Yes", { user: BO })).reply, moved]).toEqual(["Done.", [CY]]);
});
