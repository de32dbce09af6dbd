import { setTimeout } from "node:timers/promises";
import { agent, createApp, skill } from "systole";
import { simulate } from "systole/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { quiz } from "../live/app.ts";
import { clientOf } from "../support/client.ts";

function start({ voiced = true, bytes = 0 } = {}) {
  const spoken = [];
  const model = {
    specificationVersion: "v4",
    provider: "test",
    modelId: "speaker",
    async doGenerate({ text, voice }) {
      spoken.push([text, voice]);
      if (text === "Unspeakable." && spoken.length === 1) throw new Error("Hoarse.");
      const audio = new TextEncoder().encode(`RIFF....WAVE${text}${"x".repeat(bytes)}`);
      return { audio, warnings: [], response: { timestamp: new Date(), modelId: "speaker" } };
    },
  };
  const rewrite = (name, auto) =>
    skill(name, { description: name, phrases: [name], auto }, () => ({ output: "Rewritten." }));
  const options = { prompt: "You are a pirate.", skills: [rewrite("now", true), rewrite("later", false)] };
  const world = simulate(
    createApp({
      agents: [agent("bot", { ...options, flows: [quiz] })],
      speech: voiced ? { model, voice: "low" } : undefined,
    }),
  );
  world.model.otherwise = "Arr.";
  return { world, bot: world.agent("bot/1"), spoken };
}

test("without a speech model, audio is null", async () => {
  expect((await start({ voiced: false }).bot.chat("hi")).audio).toBeNull();
});

test("the link needs no token, and speaks the final text once, when first fetched", async () => {
  const { world, bot, spoken } = start({ bytes: 2_000_000 });
  const { audio } = await bot.chat("now");
  expect(audio).toMatch(/^http:\/\/simulator.test\/audio\//);
  expect(spoken).toEqual([]);
  const responses = await Promise.all([world.fetch(audio), world.fetch(audio)]);
  world.crash();
  responses.push(await world.fetch(audio));
  for (const response of responses) {
    expect(response.headers.get("content-type")).toBe("audio/wav");
    expect((await response.text()) === `RIFF....WAVERewritten.${"x".repeat(2_000_000)}`).toBe(true);
  }
  expect(spoken).toEqual([["Rewritten.", "low"]]);
});

test.each([
  ["/self-chat", {}],
  ["/sessions/ana/apply", { name: "quiz" }],
  ["/sessions/ana/correct", { name: "colour", value: "blue" }],
])("the answer of %s has a whole link too", async (route, body) => {
  const { bot } = start();
  if (route.endsWith("correct")) {
    await bot.request("POST", "/sessions/ana/apply", { name: "quiz" });
    await bot.chat("red", { user: "ana" });
  }
  expect((await bot.request("POST", route, body)).audio).toMatch(/^http:\/\/simulator.test\/audio\//);
});

test("so has a completion", async () => {
  const { world } = start();
  const admin = clientOf((path, init) => world.fetch(path, init), "simulated-token");
  const body = { model: "bot/1", messages: [{ role: "user", content: "hi" }] };
  const { systole } = await admin.request("POST", "/openai/v1/chat/completions", body);
  expect(systole.audio).toMatch(/^http:\/\/simulator.test\/audio\//);
});

test("executing a manual skill leaves the link and what it speaks as they were", async () => {
  const { world, bot } = start();
  const answer = await bot.chat("later", { id: "one" });
  await bot.execute(answer, "later");
  expect((await bot.chat("later", { id: "one" })).audio).toBe(answer.audio);
  expect(await (await world.fetch(answer.audio)).text()).toBe("RIFF....WAVEArr.");
});

test("a link that is altered, expired or of a deleted session is refused", async () => {
  const { world, bot, spoken } = start();
  const [one, two] = [(await bot.chat("hi")).audio, (await bot.chat("ho", { session: "other" })).audio];
  const status = async (link) => (await world.fetch(link)).status;
  expect(await status(one.replace(/=\w+$/, two.match(/=\w+$/)[0]))).toBe(401);
  expect(await status(new URL(one).pathname)).toBe(401);
  expect(await status("/audio/nonsense")).toBe(401);
  await bot.request("DELETE", "/sessions/other");
  expect(await status(two)).toBe(404);
  await world.advance("61m");
  expect(await status(one)).toBe(401);
  expect(spoken).toEqual([]);
});

test("a speech model that fails is a 502 whose reason only the log has, and the next fetch tries again", async () => {
  const { world, bot } = start();
  world.model.script("Unspeakable.");
  const { audio } = await bot.chat("hi");
  expect(await (await world.fetch(audio)).json()).toMatchObject({
    status: 502,
    code: "model_failed",
    detail: "The agent could not answer. Its operator can see why.",
  });
  expect(world.errors).toEqual([expect.stringContaining("Hoarse.")]);
  expect((await world.fetch(audio)).status).toBe(200);
});

test("personalise rewrites in the agent's voice, and nothing is said or remembered", async () => {
  const { world, bot } = start();
  expect(await bot.request("POST", "/personalise", { text: "It is raining." })).toEqual({ text: "Arr." });
  expect(world.model.calls[0].prompt).toMatch(/You are a pirate[\s\S]*"It is raining."/);
  await bot.chat("hi");
  expect([bot.said, world.model.calls[1].prompt.includes("raining")]).toEqual([["Arr."], false]);
});

test("an opener starts a conversation, context needs no reply, and history has response times", async () => {
  const { world, bot } = start();
  world.model.script({ text: "Ahoy!", after: "2s" });
  expect(await bot.request("POST", "/opener", { user: "ana" })).toMatchObject({
    reply: "Ahoy!",
    duration: 2000,
    audio: expect.stringContaining("/audio/"),
  });
  await bot.request("POST", "/sessions/ana/messages", { text: "I own a parrot." });
  expect(world.model.calls).toHaveLength(1);
  await bot.chat("Hello", { user: "ana" });
  expect(world.model.calls[1].prompt).toMatch(/Ahoy![\s\S]*parrot/);
  const { items } = await bot.request("GET", "/sessions/ana/turns");
  expect(items.map(({ text, duration }) => [text, duration])).toEqual([
    [null, 2000],
    ["I own a parrot.", 0],
    ["Hello", 0],
  ]);
});

test("the virtual clock waits for a link that is slow to sign", async () => {
  const sign = crypto.subtle.sign.bind(crypto.subtle);
  const slow = vi
    .spyOn(crypto.subtle, "sign")
    .mockImplementation((...args) => setTimeout(50).then(() => sign(...args)));
  onTestFinished(() => slow.mockRestore());
  const { world, bot } = start();
  const before = world.now;
  expect((await bot.chat("hi")).audio).toContain("/audio/");
  expect(world.now).toBe(before);
});

test("a deleted session's audio leaves the storage, and another's link still works", async () => {
  const { world, bot } = start();
  const links = [];
  for (const user of ["ana", "bo"]) links.push((await bot.chat("hi", { user })).audio);
  for (const link of links) await world.fetch(link);
  expect(bot.footprint.rows("kv")).toBe(4);
  await bot.request("DELETE", "/sessions/ana");
  expect(bot.footprint.rows("kv")).toBe(0);
  expect([(await world.fetch(links[0])).status, (await world.fetch(links[1])).status]).toEqual([404, 200]);
});
