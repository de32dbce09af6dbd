// What the features of version 0.2.0 have stored must open whole, and go on working.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { write } from "./clinic.ts";
import { storable, storedIn } from "./contents.ts";
import { office, Ping } from "./office/app.ts";
import { call, PICTURE, signIn } from "./office/story.ts";
import { RELEASES, VERSION } from "./releases.ts";

const filesOf = (version) =>
  Object.fromEntries(
    readdirSync(join(RELEASES, version)).map((name) => [
      name,
      readFileSync(join(RELEASES, version, name), "utf8"),
    ]),
  );

test("this version's data has a row in every table and namespace, and a job of every kind", () => {
  const worlds = Object.entries(filesOf(VERSION)).flatMap(([name, text]) =>
    name.endsWith(".sql") ? text : [],
  );
  const [possible, stored] = [storable(), storedIn(worlds)];
  const advice = "Have test/promises/office/story.ts store these, and then: npm run promises -- --remake";
  expect([...possible.difference(stored)], advice).toEqual([]);
  expect([...stored.difference(possible)], "contents.ts has not found these in the source").toEqual([]);
});

const dataOf = ({ events }, type) => events.filter((event) => event.type === type).map(({ data }) => data);
const versions = readdirSync(RELEASES).filter((version) => existsSync(join(RELEASES, version, "office.sql")));

describe.for(versions)("the office that version %s stored", (version) => {
  const files = filesOf(version);
  const kept = JSON.parse(files["office.json"]);

  function open(options = undefined) {
    const parts = office(files, options);
    vi.stubGlobal("fetch", parts.fetch);
    onTestFinished(() => vi.unstubAllGlobals());
    const { world } = parts;
    /** Sends a message to a person's own agent, and gives the answer with the prompt that it was written from. */
    async function ask(type, user, text, options = {}) {
      const answer = await world.agent(`${type}/${user}`).chat(text, { user, ...options });
      return { ...answer, prompt: world.model.calls.findLast(({ prompt }) => prompt.endsWith(text))?.prompt };
    }
    return { ...parts, ask };
  }

  test("finishes a job of every kind once, with no request", async () => {
    const { world, outside } = open();
    world.model.hears("Call me back.");
    await world.advance("10m");
    const reader = world.agent("clerk/reader");
    expect([dataOf(reader, "pinged").filter(Boolean), dataOf(reader, "read")]).toEqual([
      ["In a rush"],
      ["In a rush"],
    ]);
    expect(outside.posted).toMatchObject([{ type: "order.placed", data: { text: "In a rush" } }]);
    expect([outside.sent.sort(), outside.barks.filter(Boolean)]).toEqual([
      ["555: In a rush", "559: Refund it?"],
      ["postman"],
    ]);
    expect(dataOf(world.agent("aide/sms:555"), "message.elsewhere")).toHaveLength(1);
    expect(dataOf(world.agent("cat/tom"), "action")[0]).toMatchObject({ name: "pounce", target: "mouse" });
    expect(["flo", "gus"].map((id) => world.agent(`aide/${id}`).said)).toEqual([["A reply."], ["A reply."]]);
    expect(world.model.calls.map(({ prompt }) => prompt).join()).toContain("Call me back.");
    const { items: clerks } = await world.request("GET", "/v1/agents?type=clerk");
    expect(clerks.map(({ id }) => id)).toEqual(["front", "main", "new", "reader"]);
    const { events } = await world.request("POST", "/v1/sync", { cursor: kept.cursor });
    expect(events.filter(({ agent }) => agent === "clerk/main").map(({ type }) => type)).toEqual([
      "pinged",
      "order.placed",
      "message",
    ]);
    const jobsLeft = () => [...storedIn([world.save()])].filter((what) => what.startsWith("job:")).sort();
    // The smith's call still waits for the game, and a deleted clerk leaves the feed after an hour.
    expect(jobsLeft()).toEqual(["job: call", "job: leave"]);
    await world.advance("1h");
    expect(jobsLeft()).toEqual([]);
    expect(world.errors).toEqual([]);
  });

  test("has tool calls, files, audio, notes, documents and a recall index", async () => {
    const { world, outside, ask } = open();
    const ana = world.agent("aide/ana");
    const { items: turns } = await ana.request("GET", "/sessions/ana/turns");
    expect(turns.at(-1).toolCalls).toEqual([
      { name: "offers", input: { city: "Split" }, output: { city: "Split", code: "OFFER-71" } },
    ]);
    const [{ file }] = turns.find(({ attachments }) => attachments).attachments;
    const picture = await call(world, "token-for-tests", "GET", `/v1/agents/aide/ana/files/${file}`);
    expect(await picture.text()).toBe(PICTURE);
    expect([await (await world.fetch(kept.audio)).text(), outside.spoken]).toEqual([
      "RIFF....WAVEThere is one.",
      [],
    ]);

    const { prompt, sources } = await ask("aide", "ana", "Am I allergic to a refund?");
    for (const part of [
      "OFFER-71",
      "Prefers mornings",
      "Keeps bees",
      "called twice",
      "penicillin",
      "14 days",
      "Asia/Tokyo",
    ])
      expect(prompt).toContain(part);
    expect(sources).toMatchObject([{ document: "returns" }]);
  });

  test("has summaries and embeddings, and an index that was half made", async () => {
    const { world, outside, ask } = open();
    const savedAt = world.now;
    await world.advance("1m");
    const { prompt } = await ask("companion", "ana", "Any dog?");
    expect(prompt).toContain("poodle");
    expect(outside.embedded.join()).not.toContain("poodle");
    const rewriting = world.model.calls.find(({ prompt }) => /summary/i.test(prompt));
    expect(Number(/Summary of (\d+)/.exec(rewriting.prompt)[1])).toBeLessThan(savedAt);
    expect(Number(/Summary of (\d+)/.exec(prompt)[1])).toBeGreaterThanOrEqual(savedAt);
    expect((await ask("diary", "ana", "Which kingfisher?")).prompt).toContain("I saw a kingfisher");
  });

  test.for(["the objects", "D1 alone"])(
    "has an approval, a form and a hold that go on from %s",
    async (source) => {
      const { world, outside, ask } = open();
      if (source === "D1 alone") world.wipeObjects();
      for (const id of ["1", "2"]) await ask("aide", "bo", "Yes", { question: kept.payQuestion, id });
      expect(outside.paid).toEqual([89]);
      await ask("aide", "cy", "4");
      expect((await ask("aide", "cy", "yes")).reply).toBe('Booked: {"name":"Mira","guests":4,"floor":1}');

      const { items: held } = await world.request("GET", "/v1/sessions?held=true");
      expect(held).toMatchObject([{ session: "di", hold: { reason: "Legal" } }]);
      expect((await ask("aide", "di", "Hello?")).reply).toBeNull();
      await world.agent("aide/di").request("POST", "/sessions/di/release");
      expect((await ask("aide", "di", "Thanks")).prompt).toContain("Is anyone there?");
      expect((await ask("aide", "ana", "Hello")).prompt).toContain("Prefers mornings");
    },
  );

  test("has a daily rule, a reminder, a rule's button, an index of facts and a link that the lines follow", async () => {
    const { world, outside, ask } = open();
    expect((await ask("aide", "ana", "Taken", { question: kept.doseQuestion })).reply).toBe(
      "Noted for 2027-01-14.",
    );
    await write(world, "sms", "554", "It is me");
    expect(world.model.calls.findLast(({ prompt }) => prompt.endsWith("It is me")).prompt).toContain(
      "Keeps bees",
    );
    // These two would wake every ten seconds.
    for (const path of ["cat/tom", "dog/rex"]) await world.agent(path).delete();
    const { length } = world.agent("aide/ana").said;
    await world.advance("2d");
    expect(world.agent("aide/ana").said.slice(length)).toEqual([
      "Reminder: Stretch",
      "2027-01-15: iron",
      "Reminder: Stretch",
      "2027-01-16: iron",
    ]);
    expect(outside.sent).toContain("554: 2027-01-16: iron");
    // The agent that the number had before its link stays silent.
    expect(outside.sent.join()).not.toContain("zinc");
    expect(dataOf(world.agent("aide/sms:554"), "message.withheld")).toHaveLength(2);
    const found = await world.request("GET", "/v1/types/aide/facts/dose?pill=iron");
    expect(found).toMatchObject({ items: [{ agent: "aide/ana" }], filling: null });
  });

  test("has a link code, an opt-out, a group, public lines and a caller with no name", async () => {
    const { world, outside, ask } = open();
    await write(world, "sms", "558", kept.linkCode);
    expect(JSON.stringify(await world.request("GET", "/v1/people/bo/links"))).toContain("sms:558");
    await world.agent("aide/sms:556").request("POST", "/lines", { text: "Still there?", user: "sms:556" });
    await write(world, "hall", "flo", "When do we meet?", { thread: "choir" });
    await world.advance("1m");
    expect(outside.sent.filter((line) => line.startsWith("556"))).toEqual([]);
    expect(world.model.calls.find(({ prompt }) => prompt.endsWith("we meet?")).prompt).toContain("on Friday");
    expect((await ask("clerk", "main", "When?")).prompt).toContain("We close at ten.");

    const messages = ["I have no name", "A reply.", "Again"].map((content, n) => ({
      role: n % 2 ? "assistant" : "user",
      content,
    }));
    await world.request("POST", "/openai/v1/chat/completions", { model: "diary/front", messages });
    expect((await world.agent("diary/front").request("GET", "/sessions")).items).toHaveLength(1);
  });

  test("has what was spent of each budget, and a type's pause", async () => {
    const { world } = open();
    const [first, second, third] = ["1", "2", "3"].map((id) => world.agent(`thrifty/${id}`));
    expect(await second.chat("Hello")).toMatchObject({ held: true });
    await world.request("POST", "/v1/types/thrifty/resume");
    await world.advance("1m");
    await expect(first.chat("Three")).rejects.toMatchObject({ code: "out_of_budget" });
    expect([dataOf(first, "reached"), second.said]).toEqual([[], ["A reply."]]);
    await expect(third.chat("Hello")).rejects.toMatchObject({ code: "out_of_budget" });
  });

  test("has revoked tokens, an erasure that is complete and two that are not", async () => {
    const { world } = open();
    const statusOf = async ({ token }) => (await call(world, token, "GET", "/v1/token")).status;
    const { ana, bo, cy, "patient-90": erased } = kept.tokens;
    expect(await Promise.all([ana, bo, cy, erased].map(statusOf))).toEqual([401, 200, 401, 401]);
    await world.advance("10m");
    await world
      .agent("aide/ward")
      .chat("I am patient-90", { user: "patient-90", id: "first" })
      .catch(() => {});
    for (const user of ["patient-90", "patient-91", "patient-92"]) {
      expect(await world.request("GET", `/v1/people/${user}/erasure`)).toMatchObject({ complete: true });
      expect(world.save()).not.toContain(user);
    }
    expect(JSON.stringify(await world.request("GET", "/v1/people/patient-93/export"))).toContain(
      "I am patient-93",
    );
    expect(storedIn([world.save()])).not.toContain("kv: sockets to close");
  });

  test("has one person's sign-in to an MCP server, and another's link", async () => {
    const parts = open();
    const { world, auth, tracker } = parts;
    for (const client of kept.mcpClients) auth.clients.set(client.client_id, client);
    const { challenge } = auth;
    auth.challenge = (token, ...rest) => (token === kept.mcpToken ? undefined : challenge(token, ...rest));
    const desk = world.agent("helper/desk");
    await world.advance("1m");
    world.model.script({ tool: "tracker__mine", input: {} });
    await desk.chat("Which are mine?", { user: "ana" });
    world.model.script({ tool: "tracker__mine", input: {} });
    await signIn(parts, kept.signInReply, "bo");
    expect(tracker.calls.map(({ token }) => token)).toEqual([kept.mcpToken, auth.issued[0]]);
  });

  test("has characters with a handler's open call, senses, a policy and a profile", async () => {
    const { world, ask } = open();
    const smith = world.agent("character/smith");
    const [{ id }] = (await smith.request("GET", "/events")).items
      .filter(({ type }) => type === "handler.call")
      .map(({ data }) => data);
    await smith.request("POST", "/acknowledge", { call: id, status: "done" });
    expect(dataOf(smith, "handler.outcome")).toMatchObject([{ status: "done" }]);
    expect((await world.agent("dog/rex").request("GET", "/policy")).experiences).toBeGreaterThan(0);
    expect((await ask("dog", "rex", "Any news?")).prompt).toMatch(/Rain on the roof.*postman is late/s);
    expect(await world.request("GET", "/v1/interactors/ana")).toMatchObject({ title: "Captain" });
  });

  test("has a model's sealed key", async () => {
    const { world } = open({ realModels: true });
    const keys = [];
    vi.stubGlobal("fetch", async (input, init) => {
      const { url, headers } = new Request(input, init);
      if (url.startsWith("https://models.example/")) keys.push(headers.get("authorization"));
      return Response.json({ error: { message: "Closed." } }, { status: 401 });
    });
    await expect(world.agent("character/bard").chat("Sing")).rejects.toThrow("401");
    expect([keys, files["office.sql"].includes("key-for-tests")]).toEqual([["Bearer key-for-tests"], false]);
  });

  test("knows each signal id in a long log, and misses its added database", async () => {
    const { world } = open();
    for (const id of ["ping-0", "ping-40", "ping-79"])
      expect(await world.agent("clerk/reader").send(Ping, { text: "" }, { id })).toMatchObject({
        duplicate: true,
      });
    world.redeploy(undefined, { SYSTOLE_DB_2: undefined });
    await expect(world.request("GET", "/v1/sessions")).rejects.toThrow("SYSTOLE_DB_2");
  });
});
