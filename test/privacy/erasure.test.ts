import { readFileSync } from "node:fs";
import { agent, createApp, Erased, fact, flow, Message, rule, signal } from "systole";
import { createClient } from "systole/client";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { pager } from "../people/harness.ts";
import { clinic } from "../promises/clinic.ts";
import { RELEASES } from "../promises/releases.ts";
import { rowsWith } from "../support/rows.ts";
import { erase, expectNoRows, exportOf, openWard, personUrl, useEverything } from "./story.ts";
import { Admit, Alert, Bed, Stay } from "./ward.ts";

const ANA = { user: "patient-17", number: "90042", word: "ana-secret", bed: 1 };
const BO = { user: "patient-18", number: "90043", word: "bo-secret", bed: 2 };
const traces = (world, { user, number, word }) =>
  rowsWith(world, user, `telegram:${number}`, `3859100${number}`, `:${number}:`, `"${number}"`, word);
const status = (world, user) => world.request("GET", `${personUrl(user)}/erasure`);

describe("a person who has used every feature", () => {
  test.for([ANA, { ...ANA, user: "zdenka" }])(
    "is in no row once erased, and another is whole: $user",
    async (ana) => {
      const world = await openWard();
      const { own, phone } = await useEverything(world, ana);
      await useEverything(world, BO);
      await own.agent("desk/main").chat(`work ${ana.word}`);
      await world.advance("5s");
      await world.agent("desk/main").request("POST", "/pause");
      await own.agent("desk/main").chat(`Held ${ana.word}`);
      const tables = new Set(traces(world, ana).map((row) => /insert into "?(\w+)/i.exec(row)?.[1]));
      expect([...tables]).toEqual(
        expect.arrayContaining(
          "agent agents connections dead_letters events facts file_parts files holds indexed_facts indexed_values jobs kv links log memories registry search_collections sessions steps timers turns".split(
            " ",
          ),
        ),
      );
      const before = await exportOf(world, BO.user);

      expect(await erase(world, ana.user)).toMatchObject({ complete: true, namesakes: [] });
      expectNoRows(traces(world, ana));
      expect(await exportOf(world, BO.user)).toEqual(before);
      expect(await world.agent("desk/main").facts(Bed)).toEqual([
        { number: 1, who: null },
        { number: 2, who: BO.user },
      ]);
      const feed = JSON.stringify(await world.agent("nurse/kim").request("GET", "/sessions/kim/turns"));
      expect(feed).toContain(`Alert: ${BO.word}`);
      expect((await own.call("GET", "/v1/token")).status).toBe(401);

      const received = phone.received.length;
      await world.agent("desk/main").request("POST", "/resume");
      await world.advance("40d");
      world.wipeObjects();
      await world.agent("desk/main").chat("Hello", { user: "kim" });
      await world.agent("character/owl").chat("Hello", { user: BO.user, session: "square" });
      await world.advance("1m");
      expect([traces(world, ana), phone.received.length]).toEqual([[], received]);
      await phone.write("Hello again");
      expect(world.model.calls.at(-1).prompt).not.toContain(ana.word);
      expect(phone.texts.at(-1)).toBe("I hear you.");
    },
  );

  test("is erased from D1 after every object has lost its storage", async () => {
    const world = await openWard();
    for (const person of [ANA, BO]) await useEverything(world, person);
    world.wipeObjects();
    expect(JSON.stringify(await exportOf(world, ANA.user))).toContain(`Hoot ${ANA.word}`);
    await world.agent("desk/main").chat("Hello", { user: "kim" });
    expect((await erase(world, ANA.user)).complete).toBe(true);
    expectNoRows(traces(world, ANA));
    expect(
      JSON.stringify(await world.agent("character/owl").request("GET", "/sessions/square/turns")),
    ).toContain(BO.word);
  });

  test("is exported with their own agent whole, and only their part of the others", async () => {
    const world = await openWard();
    for (const person of [ANA, BO]) await useEverything(world, person);
    world.resetCounts();
    const held = await exportOf(world, ANA.user);
    expect(world.counts.rowsWritten).toBe(0);
    expect(held).toMatchObject({
      user: ANA.user,
      linked: ["telegram:90042", "twilio:+385910090042"],
      profile: { allergy: ANA.word },
      next: null,
    });
    expect(held.agents.map(({ agent, whole }) => [agent, whole])).toEqual([
      ["character/owl", false],
      ["desk/main", false],
      ["patient/patient-17", true],
      ["patient/telegram:90042", true],
    ]);
    const [, desk, own] = held.agents;
    expect(desk.facts.map(({ type }) => type)).toEqual(["entry", "stay", "systole.reminder"]);
    expect(own.turns).toContainEqual(
      expect.objectContaining({ attachments: [expect.objectContaining({ transcribed: true })] }),
    );
    expect(own.facts.map(({ type }) => type)).toContain("symptom");
    expect([desk.timeZones, desk.files.map(({ data }) => atob(data))]).toEqual([
      ["Europe/Zagreb"],
      [ANA.word],
    ]);
    for (const list of ["turns", "notes", "sessions", "events", "signals", "delayedSignals"])
      expect(JSON.stringify(desk[list]), list).toContain(ANA.word);
    expect(JSON.stringify(held)).not.toMatch(/bo-secret|patient-18/);
    expect((await exportOf(world, "telegram:90042")).agents).toEqual(held.agents);
    expect((await exportOf(world, "nobody")).agents).toEqual([]);
  });
});

describe("an erasure", () => {
  async function admitted() {
    const world = await openWard();
    const [desk, own] = ["desk/main", `patient/${ANA.user}`].map((path) => world.agent(path));
    for (const agent of [desk, own]) await agent.chat(`tell ${ANA.word}`, { user: ANA.user });
    await desk.send(Admit, { patient: ANA.user, bed: 1 });
    await world.advance("1m");
    return { world, desk, own };
  }

  test.for(["before", "during"])("waits for a D1 that fails %s it, and says so", async (when) => {
    const { world } = await admitted();
    let queries = 0;
    world.outage.d1 = when === "before";
    world.faults.request = (to) =>
      void (to === "d1" && ++queries === 7 && Object.assign(world.outage, { d1: true }));
    const response = await world.fetch(personUrl(ANA.user), {
      method: "DELETE",
      headers: { authorization: "Bearer simulated-token" },
    });
    await world.advance("2d");
    expect([response.status, await status(world, ANA.user)]).toMatchObject([
      202,
      { complete: false, waitingFor: expect.stringContaining("D1") },
    ]);
    world.outage.d1 = false;
    await world.advance("2h");
    expect([(await status(world, ANA.user)).complete, traces(world, ANA)]).toEqual([true, []]);
  });

  test("reaches an agent that an outage has kept out of the directory", async () => {
    const world = await openWard();
    await world.advance("1m");
    world.outage.d1 = true;
    await world.agent("desk/annex").send(Admit, { patient: ANA.user, bed: 1 });
    await world.advance("3h");
    world.outage.d1 = false;
    await erase(world, ANA.user);
    expect(traces(world, ANA)).not.toEqual([]);
    await world.advance("2h");
    expect([(await status(world, ANA.user)).complete, traces(world, ANA)]).toEqual([true, []]);
  });

  test("is not undone by a signal that was stuck in the queue, and others in it arrive", async () => {
    const { world, desk } = await admitted();
    world.faults.delivery = () => [3_600_000];
    const signals = [ANA, BO].flatMap(({ user, bed }) =>
      ["desk/main", "desk/new"].map((to) => ({ to, type: "admit", data: { patient: user, bed } })),
    );
    signals.push({ to: `patient/${ANA.user}`, type: "later", data: { text: "Hello" } });
    await world.request("POST", "/v1/signals", { signals });
    await erase(world, ANA.user);
    await world.advance("2h");
    expect([traces(world, ANA), await desk.facts(Stay)]).toMatchObject([[], [{ patient: BO.user }]]);
  });

  test.for([
    ["their own agent", undefined],
    [
      "an agent for their connection",
      (route) => route.toConnection("phone", ({ contact }) => contact.recipient, { create: true }),
    ],
    ["a shared agent", (route) => route.to("shop")],
  ])("is not undone by a platform that sends a message again to %s", async ([, route]) => {
    const type = agent("aide");
    const line = pager(type, { route });
    const world = simulate(createApp({ agents: [type], channels: [line.channel] }));
    await line.write(world, "+385911234567", ANA.word, { id: "m-1" });
    await erase(world, "pager:+385911234567");
    await world.advance("1d");
    await line.write(world, "+385911234567", ANA.word, { id: "m-1" });
    expect([rowsWith(world, "385911234567", ANA.word), line.sent.length]).toEqual([[], 1]);
    await line.write(world, "+385911234567", "I am back", { id: "m-2" });
    expect(line.sent).toHaveLength(2);
  });

  test("follows what their agent sends while it is under way", async () => {
    const Tick = signal("tick", z.object({ text: z.string() }));
    const talker = agent("talker", {
      rules: [Message, Tick].map((type) =>
        rule(`on ${type.name}`)
          .on("it", type)
          .do(({ it: { text } }, self) => {
            self.send(`office/${self.now}`, Alert, { text });
            self.schedule(Tick, { text }, { after: "1s" });
          }),
      ),
    });
    const world = await openWard([talker]);
    await world.agent(`talker/${ANA.user}`).chat(ANA.word, { user: ANA.user });
    await world.advance("3s");
    expect([(await erase(world, ANA.user)).complete, traces(world, ANA)]).toEqual([true, []]);
  });

  test.for([`patient/${ANA.user}`, "desk/main"])(
    "is ordered by a rule in %s, whose goodbye goes out",
    async (path) => {
      const { world } = await admitted();
      expect((await world.agent(path).chat("erase me", { user: ANA.user })).reply).toBe("Goodbye.");
      await world.advance("1m");
      expect([(await status(world, ANA.user)).complete, traces(world, ANA)]).toEqual([true, []]);
    },
  );

  test("writes nothing in an agent that does not know them, and stays in its space", async () => {
    const { world, desk } = await admitted();
    const elsewhere = world.agent("desk/main", { space: "other" });
    await elsewhere.send(Admit, { patient: "cy", bed: 1 });
    await world.agent("character/owl").chat("Hoot", { user: BO.user });
    await world.advance("1m");
    world.resetCounts();
    await erase(world, "cy");
    for (const agent of [desk, world.agent("nurse/kim"), world.agent("character/owl")])
      expect(agent.counts).toMatchObject({ requests: 1, rowsWritten: 0 });
    expect(await elsewhere.facts(Stay)).toHaveLength(1);
  });
});

describe("what is not theirs stays", () => {
  const Restock = signal("restock", z.object({ sku: z.string(), state: z.string() }));
  const Plan = signal("plan", z.object({ sku: z.string(), state: z.string() }));
  const rules = [
    rule("plan")
      .on("plan", Plan)
      .do(({ plan }, self) => self.schedule(Restock, plan, { after: "1d" })),
    rule("restock")
      .on("restock", Restock)
      .do(({ restock }, self) => self.emit("restocked", restock)),
  ];
  const start = () =>
    simulate(createApp({ agents: [agent("shop", { rules }), agent("member", { rules, personal: true })] }));

  test.for(["42", "pending"])("a thing that has the id %s, unless its type is personal", async (id) => {
    const world = start();
    for (const path of [`shop/${id}`, `member/${id}`])
      await world.agent(path).send(Plan, { sku: "42", state: "pending" });
    expect(await erase(world, id)).toMatchObject({ complete: true, namesakes: ["shop"] });
    await world.advance("1d");
    expect(world.agent(`shop/${id}`).events.map(({ type }) => type)).toEqual(["restocked"]);
    await expect(world.agent(`member/${id}`).status()).rejects.toMatchObject({ code: "unknown_agent" });
  });

  test("an agent that they were named the owner of, if it serves others too", async () => {
    const world = start();
    const [bakery, oven] = ["shop/bakery", "shop/oven"].map((path) => world.agent(path));
    for (const agent of [bakery, oven]) await agent.request("PUT", "/owner", { user: ANA.user });
    await bakery.chat("One loaf", { user: BO.user });
    await erase(world, ANA.user);
    expect([await bakery.status(), traces(world, ANA)]).toMatchObject([
      { owner: null, counts: { sessions: 1 } },
      [],
    ]);
    await expect(oven.status()).rejects.toMatchObject({ code: "unknown_agent" });
  });

  test("the turns of a guest in their session, and the session of a user whose name starts with theirs", async () => {
    const world = start();
    const shop = world.agent("shop/corner");
    await shop.chat(ANA.word, { user: "acme" });
    world.model.otherwise = "A reply.";
    await shop.chat("As a guest", { user: "bo", session: "acme" });
    await shop.chat("Mine", { user: "acme/bob" });
    await erase(world, "acme");
    const turns = async (user) =>
      (await exportOf(world, user)).agents[0].turns.map(({ session, text }) => [session, text]);
    expect([await turns("bo"), await turns("acme/bob")]).toEqual([
      [["bo", "As a guest"]],
      [["acme/bob", "Mine"]],
    ]);
    expectNoRows(rowsWith(world, ANA.word, '"acme"', "'acme'"));
  });
});

describe("an approver in another person's flow", () => {
  const NURSE = "nurse-7";
  const leaving = (options) =>
    flow("leaving", async (chat) => {
      const decision = await chat.approval("nurse", "May they leave?", { from: NURSE, ...options });
      await chat.ask("lift", "Who picks you up?");
      await chat.say("end", JSON.stringify(decision));
    });
  const appWith = (root) => createApp({ agents: [agent("desk", { root })] });
  const REFUSED = { approved: false, by: "(erased)" };
  const APPROVED = { approved: true, by: "(erased)" };

  test.for([
    { when: "open", outcome: REFUSED },
    { when: "open, with a timeout", options: { timeout: "30d" }, outcome: null },
    { when: "open, in a paused agent", stop: ["/pause", "/resume"], outcome: REFUSED },
    { when: "open, in a lost object", isLost: true, outcome: REFUSED },
    { when: "decided", decides: true, outcome: APPROVED },
    { when: "decided, in a lost object", decides: true, isLost: true, outcome: APPROVED },
    {
      when: "decided during a hold",
      decides: true,
      stop: ["/sessions/bo/hold", "/sessions/bo/release"],
      outcome: APPROVED,
    },
  ])("is in no row, and the flow goes on: $when", async ({ options, stop, decides, isLost, outcome }) => {
    const world = simulate(appWith(leaving(options)));
    const desk = world.agent("desk/main");
    await desk.chat("May I go?", { user: "bo" });
    if (stop) await desk.request("POST", stop[0]);
    if (decides) await desk.chat("Yes", { user: NURSE });
    await world.advance("1m");
    if (isLost) world.wipeObjects();

    expect((await erase(world, NURSE)).complete).toBe(true);
    expectNoRows(rowsWith(world, NURSE));
    if (stop) await desk.request("POST", stop[1]);
    if (isLost) await world.request("POST", "/v1/space/wake");
    await world.advance("1m");
    expect(JSON.parse((await desk.chat("Ivo", { user: "bo" })).reply)).toEqual(outcome);
    await world.advance("1m");
    expectNoRows(rowsWith(world, NURSE));
  });

  test("is not in the dead letter of a flow that a deploy has removed", async () => {
    const world = simulate(appWith(leaving({})));
    const desk = world.agent("desk/main");
    await desk.chat("May I go?", { user: "bo" });
    world.redeploy(appWith(flow("other", async () => {})));
    await desk.chat("Yes", { user: NURSE });
    await world.advance("1m");
    await erase(world, NURSE);
    expectNoRows(rowsWith(world, NURSE));

    world.redeploy(appWith(leaving({})));
    const [letter] = (await desk.request("GET", "/dead-letters")).items;
    await desk.request("POST", `/dead-letters/${letter.id}/retry`);
    await world.advance("1m");
    expect(JSON.parse((await desk.chat("Ivo", { user: "bo" })).reply)).toEqual(APPROVED);
  });
});

test.for([
  ["above", ["pay", "visit"]],
  ["below", ["visit", "pay"]],
  ["at work above", ["pay", "visit"], true],
])("a flow about a person that is %s another flow of its session ends alone", async ([, order, isAtWork]) => {
  const driving = Promise.withResolvers();
  const visit = flow("visit", { args: z.object({ user: z.string() }) }, async (chat) => {
    await chat.confirm("go", "Visit?");
    await chat.step("drive", ({ signal }) => {
      driving.resolve();
      return world.sleep("1h", signal);
    });
    await chat.say("end", "Arrived.");
  });
  const pay = flow("pay", async (chat) => chat.say("end", `Paid: ${await chat.confirm("sure", "Pay?")}`));
  const start = rule("start")
    .on("message", Message)
    .do(({ message: { text } }, self) => {
      if (text === "visit") self.start(visit, { user: "patient-17" });
      if (text === "pay") self.start(pay);
    });
  const world = simulate(createApp({ agents: [agent("desk", { flows: [visit, pay], rules: [start] })] }));
  const desk = world.agent("desk/main");
  await desk.chat("Hello", { user: "patient-17" });
  const questions = {};
  for (const text of order)
    questions[text] = (await desk.chat(text, { user: "bo" })).messages.at(-1).question;
  const answer = isAtWork && desk.chat("yes", { user: "bo" });
  if (isAtWork) await driving.promise;
  await erase(world, "patient-17");
  await world.advance("2h");
  expectNoRows(rowsWith(world, "patient-17"));
  await answer;
  expect(desk.said).not.toContain("Arrived.");
  const press = async (name) => (await desk.chat("Yes", { user: "bo", question: questions[name] })).reply;
  expect([await press("pay"), await press("visit")]).toEqual([
    "Paid: true",
    expect.stringMatching(/no longer applies/),
  ]);
});

describe("a rule on Erased", () => {
  const Gone = signal("gone", z.object({ user: z.string() }));
  const crm = (heard) =>
    agent("crm", {
      rules: [
        rule("note")
          .on("gone", Gone)
          .do(({ gone }) => void heard.push(gone.user)),
      ],
    });
  const teller = (act) =>
    agent("teller", {
      rules: [
        rule("tell")
          .on("erased", Erased)
          .do(({ erased }, self) => act(erased, self)),
      ],
    });

  test("can tell others once, and its signal leaves no trace either", async () => {
    const heard = [];
    const world = simulate(
      createApp({ agents: [crm(heard), teller((erased, self) => self.send("crm/main", Gone, erased))] }),
    );
    await world.agent("teller/1").chat(ANA.word, { user: ANA.user });
    await erase(world, ANA.user);
    await world.advance("1m");
    expect([heard, (await status(world, ANA.user)).complete, traces(world, ANA)]).toEqual([
      [ANA.user],
      true,
      [],
    ]);
  });

  test("that fails keeps the erasure open until a deploy mends it, and their words go meanwhile", async () => {
    const world = simulate(
      createApp({
        agents: [
          teller(() => {
            throw new Error("Broken");
          }),
        ],
      }),
    );
    await world.agent("teller/1").chat(ANA.word, { user: ANA.user });
    expect(await erase(world, ANA.user)).toMatchObject({
      complete: false,
      waitingFor: expect.stringMatching(/teller\/1.*Broken/),
    });
    await world.advance("1m");
    expectNoRows(rowsWith(world, ANA.word));
    world.redeploy(createApp({ agents: [teller(() => {})] }));
    await world.advance("1h");
    expect([(await status(world, ANA.user)).complete, traces(world, ANA)]).toEqual([true, []]);
  });
});

test("people whom version 0.1.0 stored are exported and erased", async () => {
  const world = simulate(clinic().app, { saved: readFileSync(`${RELEASES}/0.1.0/clinic.sql`, "utf8") });
  const people = {
    "sms:555": ["sms:555", ":555:", '"555"', "'555'"],
    "app:ana": ["app:ana", "app::ana"],
    "game:ana": ["game:ana", "game::ana", "My secret"],
    ed: ['"ed"', "'ed'", "A secret line", "The bridge is down"],
    ivy: ['"ivy"', "'ivy'", "/ivy"],
  };
  const kept = await exportOf(world, "flo");
  for (const [user, texts] of Object.entries(people)) {
    expect((await exportOf(world, user)).agents, user).not.toEqual([]);
    expect([(await erase(world, user)).complete, rowsWith(world, ...texts)], user).toEqual([true, []]);
  }
  expect([await exportOf(world, "flo"), world.errors]).toEqual([kept, []]);
});

describe("an export and an erasure", () => {
  test("go through a directory of many pages", async () => {
    const Seen = fact("seen", z.object({ user: z.string() }), { person: "user" });
    const See = signal("see", z.object({ user: z.string() }));
    const rules = [
      rule("see")
        .on("see", See)
        .do(({ see }, self) => self.insert(Seen, see)),
    ];
    const world = simulate(createApp({ agents: [agent("camera", { rules })] }));
    for (let id = 0; id < 810; id++)
      await world.agent(`camera/${id}`).send(See, { user: id % 200 ? BO.user : ANA.user });
    await erase(world, ANA.user);
    expectNoRows(traces(world, ANA));
    let requests = 0;
    const client = createClient({
      url: "http://simulator",
      token: "simulated-token",
      fetch(url, init) {
        requests++;
        return world.fetch(url, init);
      },
    });
    const { agents } = await client.person(BO.user).export();
    expect([agents.length, new Set(agents.map(({ agent }) => agent)).size]).toEqual([805, 805]);
    expect(requests).toBe(2);
  });
});
