import {
  agent,
  agentChain,
  basicFilter,
  chain,
  llmSkill,
  mockSkill,
  model,
  offlineModel,
  parallel,
  skill,
  whileDo,
} from "systole";
import { expect, test } from "vitest";
import { nodeOf, says, slow, start } from "./parts.ts";

const only = (...runners) => [chain("only", "", runners)];
const forever = (step) => whileDo(() => true, step, { maxRounds: 1000 });
const writer = (name, options) => llmSkill(name, { prompt: "Write.", ...options });
const spending = (name, units, done = []) =>
  mockSkill(name, ({ spend }) => {
    spend(units);
    return { output: `${name} ${done.push(name)}` };
  });

test("with a budget of 10 tokens and 4 reported, 6 remain, and the log shows the use once", async () => {
  const { chain } = await start({
    chains: only(spending("a", { tokens: 4 }), says("b")),
    budget: { tokens: 10 },
  }).bot.chat("hi");
  expect(chain).toMatchObject({ remaining: { tokens: 6, time: 30_000 }, exhausted: null });
  expect(chain.log.filter(({ consumption }) => consumption.tokens)).toMatchObject([
    { name: "a", consumption: { tokens: 4 } },
  ]);
});

test.each([
  [{ searches: 3 }, { searches: 1 }],
  [{ cost: 0.3 }, { cost: 0.1 }],
])("a limit of %j allows exactly three of %j, in a loop and side by side", async (budget, units) => {
  for (const runner of [(step) => forever(step), (step) => parallel(step, step, step, step, step)]) {
    const done = [];
    const answer = await start({ chains: only(runner(spending("a", units, done))), budget }).bot.chat("hi");
    expect([done.length, answer.chain.exhausted]).toEqual([3, Object.keys(budget)[0]]);
  }
});

test("a limit of N model calls allows N, and using exactly N is not running out", async () => {
  const looping = start({ chains: only(forever(writer("w"))), budget: { calls: 3 } });
  expect((await looping.bot.chat("hi")).chain).toMatchObject({ exhausted: "calls", iterations: 1 });
  expect(looping.world.counts.modelCalls).toBe(3);
  const exact = start({ chains: only(writer("a"), writer("b"), says("end")), budget: { calls: 2 } });
  expect(await exact.bot.chat("hi")).toMatchObject({
    reply: "end",
    chain: { exhausted: null, remaining: { calls: 0 } },
  });
});

test("a model's tokens and cost count, and the answer that used the last of them is kept", async () => {
  const priced = writer("w", { model: model(offlineModel, { price: { input: 1e6, output: 1e6 } }) });
  const { world, bot } = start({
    chains: [...only(priced), chain("next", "", [priced])],
    budget: { cost: 1 },
  });
  const answer = await bot.chat("hi");
  expect(answer).toMatchObject({ reply: "Written.", chain: { exhausted: "cost" } });
  const { totalTokens } = answer.usage;
  expect(nodeOf(answer, "w").consumption).toEqual({ calls: 1, tokens: totalTokens, cost: totalTokens });
  expect(world.counts.modelCalls).toBe(1);
});

test("after 30 s, what is under way is aborted through its signal, and finished answers stay", async () => {
  let reason;
  const hanging = mockSkill("hang", ({ signal }, run) => {
    signal.addEventListener("abort", () => {
      reason = signal.reason.code;
    });
    return run.generate("pause", "wait 20s").then(() => run.generate("pause", "wait 20s"));
  });
  const { world, bot } = start({
    chains: [chain("quick", "", [says("quick")]), ...only(hanging, says("never"))],
  });
  expect(await bot.chat("hi")).toMatchObject({
    reply: "quick",
    duration: 30_000,
    chain: { exhausted: "time" },
  });
  expect([reason, world.model.calls.at(-1).aborted]).toEqual(["out_of_budget", true]);
});

test("no loop spins past the budget, and an answer says that it ran out", async () => {
  const { world, bot } = start({
    chains: only(forever(slow("a", 4))),
    filter: basicFilter({ threshold: 1 }),
    maxIterations: 50,
    budget: { time: "10s" },
  });
  expect(await bot.chat("hi")).toMatchObject({
    reply: "Sorry, I have no good answer to that.",
    chain: { exhausted: "time", iterations: 1, remaining: { time: 0 } },
  });
  expect(world.counts.modelCalls).toBe(3);
});

test("an inner agent draws on the outer budget, and its own limit stops only itself", async () => {
  const nested = (done, budget) =>
    agentChain(
      "nested",
      "",
      agent("inner", { chains: only(forever(spending("in", { coins: 1 }, done))), budget }),
    );
  const after = (done) => chain("after", "", [spending("out", { coins: 1 }, done)]);
  const [bound, free] = [[], []];
  const answer = await start({
    chains: [nested(bound, { coins: 2 }), after(bound)],
    budget: { coins: 5 },
  }).bot.chat("hi");
  expect(bound).toEqual(["in", "in", "out"]);
  expect(answer.chain).toMatchObject({ chain: "after", exhausted: null, remaining: { coins: 2 } });
  expect(nodeOf(answer, "in").path).toBe(
    "agent/iterations[0]/chains[0]/agent/iterations[0]/chains[0]/runner/whileBody[0]",
  );
  await start({ chains: [nested(free, { coins: 100 }), after(free)], budget: { coins: 3 } }).bot.chat("hi");
  expect(free).toEqual(["in", "in", "in"]);
});

test("a crash neither refills the budget nor uses up its time", async () => {
  const done = [];
  const paid = slow("a", 2, ({ spend }) => {
    spend({ coins: 1 });
    return { output: String(done.push(1)) };
  });
  const { world, bot } = start({ chains: only(forever(paid)), budget: { coins: 4, time: "11s" } });
  world.crashAtCommit(3, "after");
  await bot.chat("hi", { id: "x" }).catch(() => {});
  await world.jump("1h");
  await world.advance("1m");
  expect((await bot.chat("hi", { id: "x" })).chain).toMatchObject({
    exhausted: "coins",
    remaining: { time: 1000 },
  });
  expect(done).toHaveLength(4);
});

test("waiting for an approval holds no timer and uses no time", async () => {
  const guarded = skill("guarded", { description: "", approval: { timeout: "7d" } }, () => ({
    output: "Done.",
  }));
  const { world, bot } = start({ chains: only(slow("a", 5), guarded) });
  expect((await bot.chat("hi")).reply).toBe('May I go ahead with "guarded"?');
  await world.advance("1m");
  world.resetCounts();
  await world.advance("3d");
  expect(world.counts.wakes).toBe(0);
  expect(await bot.chat("yes")).toMatchObject({ reply: "Done.", chain: { remaining: { time: 25_000 } } });
});
