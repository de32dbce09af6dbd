// Two things that Cloudflare's network does and local workerd does not, so only the simulator shows them.
import { agent, Created, createApp, route, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { pager } from "../people/harness.ts";

const Plan = signal("plan", z.object({ delays: z.array(z.number()) }));
const Ring = signal("ring");

function clock() {
  const rules = [
    rule("plan")
      .on("plan", Plan)
      .do(({ plan }, self) => {
        for (const after of plan.delays) self.schedule(Ring, {}, { after });
      }),
    rule("ring")
      .on("ring", Ring)
      .do((_, self) => self.emit("rang")),
  ];
  const world = simulate(createApp({ agents: [agent("clock", { rules })] }));
  return { world, one: world.agent("clock/1") };
}

const HOUR = 3_600_000;

test("two timers in one wake cost one wake and one alarm, and the next timer still runs", async () => {
  const { world, one } = clock();
  await one.send(Plan, { delays: [HOUR, HOUR, 2 * HOUR] });
  await world.advance("1m");
  world.resetCounts();
  await world.advance("1d");
  expect(one.events).toHaveLength(3);
  expect(world.counts).toMatchObject({ wakes: 2, alarmWrites: 1 });
});

test("more timers than one wake runs all run, and so does the next", async () => {
  const { world, one } = clock();
  for (let batch = 0; batch < 11; batch++) await one.send(Plan, { delays: Array(100).fill(HOUR) });
  await one.send(Plan, { delays: [2 * HOUR] });
  await world.advance("1h");
  expect(one.events).toHaveLength(1100);
  await world.advance("1h");
  expect(one.events).toHaveLength(1101);
});

const Count = z.object({ n: z.number(), last: z.number() });
const Serve = signal("serve", z.object({ way: z.string(), last: z.number() }));
const WAYS = {
  send: (self, type, data) => self.send(`player/${data.n % 2}`, type, data),
  reply: (self, type, data) => (data.n === 1 ? self.send("player/1", type, data) : self.reply(type, data)),
  publish: (self, type, data) => self.publish(type, data),
};
const BALLS = Object.fromEntries(Object.keys(WAYS).map((way) => [way, signal(way, Count)]));

/** Two players who pass a ball in one of the ways, and each job that failed. */
function players() {
  const failed = [];
  const rules = [
    rule("serve")
      .on("serve", Serve)
      .do(({ serve: { way, last } }, self) => WAYS[way](self, BALLS[way], { n: 1, last })),
    ...Object.entries(WAYS).map(([way, pass]) =>
      rule(way)
        .on("ball", BALLS[way])
        .do(({ ball }, self) => {
          self.emit("hit", ball.n);
          if (ball.n < ball.last) pass(self, BALLS[way], { ...ball, n: ball.n + 1 });
        }),
    ),
  ];
  const player = agent("player", { rules, routes: [route(BALLS.publish).to(({ n }) => String(n % 2))] });
  const observe = (event) => event.type === "job" && event.code && failed.push(event);
  const world = simulate(createApp({ agents: [player], observe }));
  const hits = () => [0, 1].map((id) => world.agent(`player/${id}`).events.map(({ data }) => data));
  return { world, failed, hits, first: world.agent("player/0") };
}

const rally = (last) =>
  [0, 1].map((id) => Array.from({ length: last }, (_, n) => n + 1).filter((n) => n % 2 === id));

test.each(Object.keys(WAYS))("60 hops by %s arrive with no failure, retry or queue", async (way) => {
  const { world, failed, hits, first } = players();
  await first.send(Serve, { way, last: 60 });
  expect(hits()).toEqual(rally(60));
  expect(failed).toEqual([]);
  expect(world.counts).toMatchObject({ requests: 61, wakes: 8, queueMessages: 0 });
});

test("a short exchange waits for no alarm, however often it is repeated", async () => {
  const { world, hits, first } = players();
  for (let round = 0; round < 10; round++) await first.send(Serve, { way: "reply", last: 7 });
  expect(hits().flat()).toHaveLength(70);
  expect(world.counts.wakes).toBe(0);
});

test.each(["before", "after"])(
  "a long exchange comes once and in order, with a crash %s a commit",
  async (when) => {
    for (let commit = 10; commit <= 22; commit++) {
      const { world, hits, first } = players();
      world.crashAtCommit(commit, when);
      await first.send(Serve, { way: "reply", last: 20 });
      await world.advance("1m");
      expect(hits()).toEqual(rally(20));
    }
  },
);

test("a call that waits for a late alarm outlasts a pause, a deploy and its own time limit", async () => {
  const { world, hits, first } = players();
  world.faults.alarm = () => ({ late: 40_000 });
  await first.send(Serve, { way: "send", last: 30 });
  expect(hits()).toEqual(rally(7));
  await world.agent("player/1").request("POST", "/pause");
  await world.advance("1m");
  await world.agent("player/1").request("POST", "/resume");
  world.redeploy();
  await world.advance("1h");
  expect(hits()).toEqual(rally(30));
  expect([await first.deadLetters(), first.footprint]).toMatchObject([[], { timers: 0, alarm: false }]);
});

test("questions that are asked together, and each answered, do not add up to the limit", async () => {
  const { world, failed, first } = players();
  // Each answer is the asker's newest request when its next question leaves.
  world.faults.request = (to) => (to === "agent" ? { there: 1, back: 5 } : undefined);
  await first.send(Serve, { way: "reply", last: 2 });
  await first.request("POST", "/pause");
  for (let question = 0; question < 39; question++) await first.send(Serve, { way: "reply", last: 2 });
  await first.request("POST", "/resume");
  await world.advance("1m");
  expect([first.events.length, failed]).toEqual([40, []]);
});

test("a line of agents that each create the next and delete the one before reaches its end", async () => {
  const failed = [];
  const next = rule("next")
    .on("created", Created)
    .do((_, self) => {
      const id = Number(self.address.id);
      if (id > 0) self.delete(`link/${id - 1}`);
      if (id < 40) self.create(`link/${id + 1}`);
    });
  const ring = rule("ring")
    .on("ring", Ring)
    .do(() => {});
  const observe = (event) => event.type === "job" && event.code && failed.push(event);
  const world = simulate(createApp({ agents: [agent("link", { rules: [next, ring] })], observe }));
  await world.agent("link/0").send(Ring, {});
  await world.advance("1m");
  const { items } = await world.request("GET", "/v1/agents");
  expect([items.map(({ id }) => id), failed]).toEqual([["40"], []]);
});

test("at every depth, a line's notice reaches the agent that gets the answer, and a feed hears of the event", async () => {
  const failed = [];
  const pass = rule("pass")
    .on("ball", BALLS.send)
    .do(({ ball }, self) => {
      self.say(`Hit ${ball.n}`, { to: { channel: "pager", recipient: `fan-${ball.n}` } });
      self.emit("hit", ball.n);
      if (ball.n < ball.last) WAYS.send(self, BALLS.send, { ...ball, n: ball.n + 1 });
    });
  const desk = agent("desk");
  const { channel, sent } = pager(desk);
  const observe = (event) => event.type === "job" && event.code && failed.push(event);
  const agents = [agent("player", { rules: [pass] }), desk];
  const world = simulate(createApp({ agents, channels: [channel], observe }));
  const start = (id, n, last) => ({
    agent: `player/${id}`,
    route: "signals",
    body: { type: "send", data: { n, last } },
  });
  const opened = await world.request("POST", "/v1/sync");
  const { cursor } = await world.request("POST", "/v1/sync", {
    cursor: opened.cursor,
    calls: [start(0, 0, 0)],
  });
  const before = await world.request("POST", "/v1/sync", { cursor, calls: [start(1, 1, 40)] });
  const after = await world.request("POST", "/v1/sync", { cursor: before.cursor });
  const heard = [...before.events, ...after.events].filter(({ type, data }) => type === "hit" && data > 0);
  expect([heard.length, sent.length, failed]).toEqual([40, 41, []]);
  expect(world.counts.requests).toBeGreaterThan(40 + 41);
});
