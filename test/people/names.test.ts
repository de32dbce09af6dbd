import { agent, flow, rule, signal } from "systole";
import { expect, test } from "vitest";
import { z } from "zod";
import { feedOf, pager, start } from "./harness.ts";

const Tell = signal("tell", z.looseObject({ text: z.string() }));
const tell = rule("tell")
  .on("tell", Tell)
  .do(({ tell: { text, to } }, self) => self.say(text, { to }));
const root = flow("root", async (chat) =>
  chat.say("end", `${chat.user} said ${await chat.ask("word", "Word?")}`),
);

test("a user's token must name its agents, and is told how", async () => {
  const { world, clientFor } = start([agent("member")]);
  await expect(world.request("POST", "/v1/tokens", { user: "bo" })).rejects.toMatchObject({
    code: "invalid",
    message: expect.stringContaining('agents: ["*"]'),
  });
  await expect(world.request("POST", "/v1/tokens", { user: "bo", agent: "*" })).rejects.toThrow("no address");
  const bound = await clientFor({ user: "bo", agent: "member/bo" });
  await expect(bound.agent("member/ana").chat("hi")).rejects.toMatchObject({ code: "forbidden" });
  const open = await clientFor({ user: "bo", agents: ["*"] });
  expect((await open.agent("member/ana").chat("hi")).reply).toBe("A reply.");
});

test.for(["$self", "$self:1", "$self/ana"])("the name %s is refused at every door", async (name) => {
  const { world } = start([agent("desk", { rules: [tell], flows: [root] })]);
  const desk = world.agent("desk/1");
  await desk.chat("hello", { user: "ana" });
  const session = `/sessions/${encodeURIComponent(name)}`;
  const exported = await desk.request("GET", "/sessions/ana/export");
  const requests = [
    () => world.request("POST", "/v1/tokens", { user: name, agents: ["*"] }),
    () => desk.chat("hi", { user: name }),
    () => desk.chat("hi", { session: name }),
    () => desk.chat("hi", { user: "bo", session: name }),
    () => desk.request("POST", "/opener", { user: name }),
    () => desk.request("POST", "/lines", { text: "hi", user: name }),
    () => desk.request("PUT", "/owner", { user: name }),
    () => desk.request("POST", `${session}/apply`, { name: "root" }),
    () => desk.request("POST", "/sessions/s/apply", { name: "root", user: name }),
    () => desk.request("PUT", session, exported),
    () => desk.send(Tell, { text: "hi", to: { channel: "chat", recipient: name } }),
    () =>
      world.request("POST", "/openai/v1/chat/completions", {
        model: "desk/1",
        user: name,
        messages: [{ role: "user", content: "hi" }],
      }),
  ];
  for (const request of requests) await expect(request(), String(request)).rejects.toThrow();
  expect(desk.said).toEqual(["A reply."]);
});

test("other names with a dollar sign are ordinary", async () => {
  const { as } = start([agent("desk")]);
  await (await as("$ana", "desk/1")).chat("hi");
  expect([await feedOf(await as("$ana", "desk/1")), await feedOf(await as("bo", "desk/1"))]).toEqual([
    ["A reply."],
    [],
  ]);
});

test("acme cannot take the conversation of acme/bob, before or after him", async () => {
  const { world, as } = start([agent("desk", { root, rules: [tell] })]);
  const [acme, bob] = [await as("acme", "desk/1"), await as("acme/bob", "desk/1")];
  await acme.chat("hi", { session: "acme/bob" });
  const { session, reply } = await bob.chat("hi");
  expect(reply).toBe("Word?");
  expect((await world.agent("desk/1").chat("secret", { user: "acme/bob" })).reply).toBe(
    "acme/bob said secret",
  );
  await world
    .agent("desk/1")
    .send(Tell, { text: "secret line", to: { channel: "chat", recipient: "acme/bob" } });
  expect((await bob.session(session).turns()).items).toHaveLength(3);
  await expect(acme.session(session).turns()).rejects.toMatchObject({ code: "forbidden" });
  await expect(bob.session("acme/bob").turns()).rejects.toMatchObject({ code: "forbidden" });
  await expect(bob.session("acme/bob").correct("word", "x")).rejects.toMatchObject({ code: "forbidden" });
  expect((await acme.chat("mine", { session: "acme/bob" })).reply).toBe("acme said mine");
  expect(
    JSON.stringify(await world.agent("desk/1").request("GET", "/sessions/acme%2Fbob/export")),
  ).not.toContain("secret");

  await acme.chat("hi", { session: "acme/bob/work" });
  await expect(
    world.agent("desk/1").chat("hi", { user: "acme/bob", session: "acme/bob/work" }),
  ).rejects.toMatchObject({ code: "conflict" });
  await (await as("acme/cy", "desk/1")).chat("hi");
  await expect(acme.chat("hi", { session: "acme/cy" })).rejects.toMatchObject({ code: "forbidden" });
});

test("a user who is named like a channel's session does not get that session", async () => {
  const desk = agent("desk", { root });
  const line = pager(desk, { route: (route) => route.to("1") });
  const { world, as } = start([desk], { channels: [line.channel] });
  const lookalike = await as("pager::7:", "desk/1");
  await lookalike.chat("hi");
  await line.write(world, "7", "hi");
  expect((await lookalike.chat("mine")).reply).toBe("pager::7: said mine");
  await line.write(world, "7", "hers");
  expect(line.at("7")).toEqual(["Word?", "pager:7 said hers"]);
});
