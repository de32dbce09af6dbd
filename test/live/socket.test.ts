import { createClient } from "systole/client";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { app, Cheer, Confide, Count } from "./app.ts";
import { openSocket, range } from "./sockets.ts";

const PATH = "crier/town";

function setUp() {
  const world = simulate(app);
  const open = async (grant = undefined, after = undefined) => {
    const token = grant ? (await world.request("POST", "/v1/tokens", grant)).token : "simulated-token";
    return openSocket(world, token, PATH, after);
  };
  return { world, crier: world.agent(PATH), open };
}

const typesOf = (socket) => socket.events().map(({ type }) => type);

test("a socket starts at the present, or after the event named, and creates no agent", async () => {
  const { world, crier, open } = setUp();
  const early = await open();
  expect(world.counts.rowsWritten).toBe(0);
  await crier.send(Count, { from: 1, to: 3 });
  const [late, resumed] = [await open(), await open(undefined, 2)];
  await crier.send(Count, { from: 4, to: 4 });
  const seqs = [early, late, resumed].map((socket) => socket.events().map(({ seq }) => seq));
  expect(seqs).toEqual([[1, 2, 3, 4], [4], [3, 4]]);
  expect(late.start).toEqual({ kind: "ready", seq: 3 });
  expect(resumed.of("missed")).toEqual([]);
});

test("an event that was rolled back is not sent", async () => {
  const { world, crier, open } = setUp();
  await crier.send(Count, { from: 1, to: 1 });
  const first = await open();
  world.crashAtCommit(1, "before");
  await crier.send(Count, { from: 2, to: 2 });
  expect(await first.closed).toBe(1006);
  expect(first.events()).toEqual([]);
  expect((await open(undefined, 1)).events().map(({ data }) => data.n)).toEqual([2]);
});

test.for([
  [{ user: "ana", agents: ["*"] }, ["message ana", "cheer", "action"]],
  [{ scopes: ["sense"] }, ["cheer", "action"]],
  [{ scopes: ["chat"] }, ["message ana", "message bo", "cheer", "action"]],
  [{ scopes: ["act"] }, ["cheer", "action", "handler.call body"]],
  [
    { scopes: ["act", "chat"] },
    ["message ana", "handler.call voice", "message bo", "cheer", "action", "handler.call body"],
  ],
])("%j sees %j, live and in the backlog", async ([grant, expected]) => {
  const { world, crier, open } = setUp();
  const url = `/v1/agents/${PATH}`;
  await world.request("PUT", `${url}/handlers/body`);
  await world.request("PUT", `${url}/handlers/voice`, { on: "chat" });
  const live = await open(grant);
  await crier.chat("hello", { user: "ana" });
  await crier.chat("hello", { user: "bo" });
  await crier.send(Confide, { text: "hush" });
  await crier.send(Cheer, { text: "hurrah" });
  await world.request("POST", `${url}/act`, { name: "wave" });
  for (const socket of [live, await open(grant, 0)])
    expect(
      socket.events().map(({ type, data }) => `${type} ${data.user ?? data.handler ?? ""}`.trim()),
    ).toEqual(expected);
});

test("a call gets the route's own answer, and streamed text before it", async () => {
  const { world, open } = setUp();
  const socket = await open({ user: "ana", agents: ["*"] });
  world.model.script("Good day to you.");
  const answer = await socket.call({ route: "chat", body: { text: "hi" }, stream: true });
  expect(answer).toMatchObject({ status: 200, body: { reply: "Good day to you." } });
  expect(
    socket
      .of("delta")
      .map(({ text }) => text)
      .join(""),
  ).toBe("Good day to you.");
  const { body } = await socket.call({ method: "get", route: "/sessions/ana/turns?limit=1" });
  expect(body.items).toMatchObject([{ text: "hi" }]);
});

test.for([
  ["no JSON", "{", 400, /not valid JSON/],
  ["no object", "null", 422, /frame/],
  ["a misspelt field", { route: "chat", bdy: {} }, 422, /bdy/],
  ["a bad body", { route: "chat", body: { text: 5 } }, 422, /text/],
  ["no such route", { route: "shout" }, 404, /no route/],
  ["another agent's route", { route: "../other/chat", body: { text: "hi" } }, 422, /leads away/],
  ["a socket in a socket", { method: "GET", route: "socket" }, 426, /WebSocket/],
  ["too much", { route: "chat", body: { text: "x".repeat(1_100_000) } }, 413, /frame/],
])("a frame with %s is refused, and the socket goes on", async ([, frame, status, detail]) => {
  const socket = await setUp().open();
  socket.send(frame);
  const answer = await socket.next(({ kind }) => kind === "answer");
  expect(answer).toMatchObject({ status, body: { detail: expect.stringMatching(detail) } });
  expect(await socket.call({ route: "act", body: { name: "bow" } })).toMatchObject({ status: 200 });
});

test("a slow chat holds up no later frame", async () => {
  const { world, open } = setUp();
  const socket = await open();
  world.model.script({ text: "At last.", after: "20s" });
  await Promise.all([
    socket.call({ route: "chat", body: { text: "hi" } }),
    socket.call({ route: "act", body: { name: "bow" } }),
  ]);
  expect(typesOf(socket)).toEqual(["action", "message"]);
});

test("a user's frames count against their rate", async () => {
  const { world, open } = setUp();
  const socket = await open({ user: "ana", agent: PATH, rate: 3 });
  const cheer = () => socket.call({ route: "signals", body: { type: "cheer", data: { text: "yes" } } });
  const answers = await Promise.all([cheer(), cheer(), cheer()]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429]);
  expect(answers[2].retryAfter).toBe(10);
  await world.advance("10s");
  expect(await cheer()).toMatchObject({ status: 200 });
});

test("once its token has expired, nothing crosses a socket in either direction", async () => {
  const { world, crier, open } = setUp();
  const [speaker, listener] = [await open({ expiresIn: "1m" }), await open({ expiresIn: "1m" })];
  await world.advance("1m");
  speaker.send({ route: "act", body: { name: "bow" } });
  expect(await speaker.closed).toBe(4401);
  await crier.send(Cheer, { text: "late" });
  expect(await listener.closed).toBe(4401);
  expect(typesOf(listener)).toEqual([]);
  expect(crier.events.map(({ type }) => type)).toEqual(["cheer"]);
});

test("a user's seventeenth socket closes their oldest, and nobody else's", async () => {
  const { world, crier, open } = setUp();
  const other = await open({ user: "bo", agents: ["*"] });
  const own = [];
  for (const _ of range(1, 17)) {
    await world.advance("1s");
    own.push(await open({ user: "ana", agents: ["*"] }));
  }
  await crier.send(Cheer, { text: "all" });
  expect(await own[0].closed).toBe(4429);
  expect([other, ...own].map((socket) => socket.events().length)).toEqual([1, 0, ...Array(16).fill(1)]);
});

test("a long backlog comes in parts", async () => {
  const { crier, open } = setUp();
  await crier.send(Count, { from: 1, to: 10_005 });
  const first = await open(undefined, 0);
  expect([first.start, await first.closed]).toEqual([{ kind: "behind", seq: 10_000 }, 4206]);
  const second = await open(undefined, first.start.seq);
  expect([...first.events(), ...second.events()].map(({ seq }) => seq)).toEqual(range(1, 10_005));
});

test("a socket is told when events are gone", async () => {
  const { world, crier, open } = setUp();
  await crier.send(Count, { from: 1, to: 5 });
  await world.request("DELETE", `/v1/agents/${PATH}`);
  await crier.send(Cheer, { text: "again" });
  expect((await open(undefined, 2)).frames.map(({ kind }) => kind)).toEqual(["missed", "event", "ready"]);
  world.wipeObjects();
  await crier.send(Cheer, { text: "from the top" });
  expect((await open(undefined, 6)).frames).toMatchObject([
    { kind: "missed" },
    { event: { seq: 1 } },
    { seq: 1 },
  ]);
});

test("only a manager who asks is told of commits that have no events", async () => {
  const { world, crier, open } = setUp();
  const watching = (token, onChange) =>
    createClient({
      url: "http://app",
      token,
      fetch: (url, init) => world.fetch(url, init),
      WebSocket: world.WebSocket,
    })
      .agent(PATH)
      .watch(() => {}, { onChange });
  await crier.send(Count, { from: 1, to: 1 });
  const others = [await open(), await open({ user: "$changes", agents: ["*"] })];
  let changes = 0;
  const watch = await watching("simulated-token", () => changes++);
  await crier.status();
  expect(changes).toBe(0);
  await world.request("POST", `/v1/agents/${PATH}/pause`);
  await expect.poll(() => changes).toBeGreaterThan(0);
  watch.close();
  expect(others.flatMap((socket) => socket.of("changed"))).toEqual([]);
  const { token } = await world.request("POST", "/v1/tokens", { scopes: ["chat"] });
  await expect(watching(token, () => {})).rejects.toMatchObject({ code: "forbidden" });
});
