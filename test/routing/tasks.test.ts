import { fact, rule, signal, task } from "systole";
import { expect, test } from "vitest";
import { z } from "zod";
import { appOf, oneAgent } from "../time/one-agent.ts";

const Input = z.object({ n: z.number() });
const Go = signal("go", Input);
const Note = fact("note", z.object({ text: z.string() }));

function optionsFor(perform, { hearsFailure = true } = {}) {
  const job = task("job", Input, perform);
  const rules = [
    rule("start")
      .on("go", Go)
      .do(({ go }, self) => {
        self.start(job, go);
        if (go.n < 0) throw new Error("Changed my mind.");
      }),
    rule("done")
      .on("done", job.done)
      .do(({ done }, self) => self.emit("done", done)),
    rule("failed")
      .on("failed", job.failed)
      .do(({ failed }, self) => self.emit("failed", failed)),
  ];
  return { rules: hearsFailure ? rules : rules.slice(0, 2), tasks: [job], facts: [Note] };
}
const outcomes = ({ events }) => events.map(({ type, data }) => ({ [type]: data }));
const never = () => new Promise(() => {});

test("the result comes back with the input, and a cycle that fails starts no task", async () => {
  const seen = [];
  const { solo } = oneAgent(optionsFor(async ({ n }) => (seen.push(n) === 1 ? { twice: n * 2 } : undefined)));
  await solo.send(Go, { n: 2 });
  await solo.send(Go, { n: 3 });
  await expect(solo.send(Go, { n: -1 })).rejects.toThrow("Changed my mind.");
  expect(outcomes(solo)).toEqual([
    { done: { input: { n: 2 }, result: { twice: 4 } } },
    { done: { input: { n: 3 } } },
  ]);
  expect(seen).toEqual([2, 3]);
});

test("tasks run side by side, and a slow one blocks no cycle", async () => {
  const { world, solo } = oneAgent(optionsFor((_, run) => run.generate("ask", "Well?")));
  world.model.script({ text: "slow", after: "20s" }, { text: "quick", after: "1s" });
  await solo.send(Go, { n: 1 });
  await solo.send(Go, { n: 2 });
  await world.advance("1m");
  expect(solo.events.map(({ data }) => data.result)).toEqual(["quick", "slow"]);
  expect(await solo.status()).toMatchObject({ nextWake: null, usage: { calls: 2 } });
});

test("tasks that a crash has cut off go on in one turn of the event loop, however many they are", async () => {
  const order = [];
  async function work() {
    order.push("start");
    await Promise.resolve().then(() => order.push("pause"));
    return never();
  }
  const { world, solo } = oneAgent(
    optionsFor((_, run) => run.all("both", { only: (run) => run.step("work", work) })),
  );
  for (let n = 0; n < 3; n++) await solo.send(Go, { n });
  await solo.crash();
  order.length = 0;
  await world.advance("15s");
  expect(order).toEqual(["start", "start", "start", "pause", "pause", "pause"]);
});

test.each([
  ["throws", () => Promise.reject(new Error("No ink, key hunter22.")), "No ink, key [API_KEY]."],
  ["has a step that throws", (_, run) => run.step("print", () => JSON.parse("{")), "JSON"],
  ["returns what is no JSON", async () => ({ big: 1n }), 'The result of task "job"'],
  ["returns too much to store", async () => "x".repeat(2_000_000), "limit"],
])("a task that %s sends failed", async (_name, perform, detail) => {
  const { solo } = oneAgent(optionsFor(perform), { env: { API_KEY: "hunter22" } });
  await solo.send(Go, { n: 1 });
  expect(outcomes(solo)).toMatchObject([
    { failed: { input: { n: 1 }, error: { detail: expect.stringContaining(detail) } } },
  ]);
  expect(await solo.deadLetters()).toEqual([]);
});

test("a failure that no rule hears is listed, and a retry runs the task afresh", async () => {
  const keys = [];
  const version = (broken) =>
    optionsFor(
      (_, run) =>
        run.step("print", ({ key }) => {
          keys.push(key);
          if (broken) throw new Error("No ink.");
          return "printed";
        }),
      { hearsFailure: false },
    );
  const { world, solo } = oneAgent(version(true));
  await solo.send(Go, { n: 1 });
  const { items } = await world.request("GET", "/v1/dead-letters");
  expect(items).toMatchObject([
    { agent: "solo/1", kind: "task", subject: "job", error: { detail: "No ink." } },
  ]);
  world.redeploy(appOf(version(false)));
  await world.request("POST", `/v1/dead-letters/${items[0].id}/retry`);
  expect(outcomes(solo)).toEqual([{ done: { input: { n: 1 }, result: "printed" } }]);
  expect(new Set(keys).size).toBe(2);
  expect(await solo.deadLetters()).toEqual([]);
});

test.each(["crash", "redeploy"])(
  "after a %s finished steps do not run again, and the cut one keeps its key",
  async (cut) => {
    const calls = [];
    const perform = async (_, run) => {
      const first = await run.step("first", () => calls.push("first"));
      await run.step("second", ({ key }) => (calls.push(key) === 2 ? never() : undefined));
      return first;
    };
    const { world, solo } = oneAgent(optionsFor(perform), { patience: 10 });
    await solo.send(Go, { n: 1 });
    world[cut]();
    await world.advance("15s");
    expect(calls).toEqual(["first", calls[1], calls[1]]);
    expect(outcomes(solo)).toEqual([{ done: { input: { n: 1 }, result: 1 } }]);
  },
);

test.each(["before", "after"])("a crash %s any commit leaves exactly one result", async (when) => {
  for (let commit = 1; commit <= 5; commit++) {
    const perform = async ({ n }, run) =>
      (await run.step("a", () => n + 1)) * (await run.step("b", () => 10));
    const { world, solo } = oneAgent(optionsFor(perform));
    world.crashAtCommit(commit, when);
    await solo.send(Go, { n: 1 });
    await world.advance("1m");
    expect(outcomes(solo)).toEqual([{ done: { input: { n: 1 }, result: 20 } }]);
  }
});

test.each([
  [2, { done: { result: "printed" } }],
  [1, { failed: { error: { code: "step_failed", detail: "Jam 2." } } }],
])("a step that fails twice, with %i retries under one key", async (retries, outcome) => {
  const keys = [];
  const print = ({ key }) => {
    if (keys.push(key) < 3) throw new Error(`Jam ${keys.length}.`);
    return "printed";
  };
  const { world, solo } = oneAgent(optionsFor((_, run) => run.step("print", print, { retries })));
  await solo.send(Go, { n: 1 });
  expect(keys).toHaveLength(1);
  await world.advance("1m");
  expect(keys).toEqual(Array(retries + 1).fill(keys[0]));
  expect(outcomes(solo)).toMatchObject([outcome]);
});

test.each([
  ["5s", 5],
  [undefined, 60],
])("a step that hangs, with timeout %j, is aborted after %i s", async (timeout, seconds) => {
  const signals = [];
  const hang = ({ signal }) => signals.push(signal) && never();
  const { world, solo, start } = oneAgent(
    optionsFor((_, run) => run.step("hang", hang, { timeout })),
    { patience: 10 },
  );
  await solo.send(Go, { n: 1 });
  await world.advance("1h");
  expect(solo.events).toMatchObject([
    { at: start + seconds * 1000, data: { error: { detail: `Step "hang" timed out after ${seconds} s.` } } },
  ]);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
});

test("a task that is cut off again and again without progress fails", async () => {
  let tries = 0;
  const perform = (_, run) => run.step("heavy", () => ++tries && never());
  const { world, solo } = oneAgent(optionsFor(perform), { patience: 10 });
  await solo.send(Go, { n: 1 });
  for (let round = 0; round < 8; round++) {
    world.crash();
    await world.advance("15s");
  }
  expect([tries, outcomes(solo)]).toMatchObject([6, [{ failed: { error: { code: "out_of_attempts" } } }]]);
});

test("deleting the agent aborts its task, whose result reaches no later incarnation", async () => {
  const { world, solo } = oneAgent(optionsFor((_, run) => run.generate("ask", "Well?")));
  world.model.script({ text: "old", after: "20s" }, "new");
  await solo.send(Go, { n: 1 });
  await solo.delete();
  await solo.send(Go, { n: 2 });
  await world.advance("1m");
  expect(world.model.calls[0].aborted).toBe(true);
  expect(solo.events.map(({ data }) => data.result)).toEqual(["new"]);
});

test("a task that a deploy removed is a dead letter", async () => {
  const { world, solo } = oneAgent(optionsFor((_, run) => run.generate("ask", "Well?")));
  world.model.script({ hang: true });
  await solo.send(Go, { n: 1 });
  world.redeploy(appOf({}));
  await world.advance("1m");
  expect(await solo.deadLetters()).toMatchObject([{ kind: "task", subject: "job" }]);
});

test("a task must be listed, and no caller can forge its result", async () => {
  const { rules, tasks } = optionsFor(async () => 1);
  expect(() => appOf({ rules })).toThrow(/Add that task to its tasks/);
  await expect(oneAgent({ rules: rules.slice(0, 1) }).solo.send(Go, { n: 1 })).rejects.toThrow(
    /lists no task "job"/,
  );
  const forged = oneAgent({ rules, tasks }).solo.send(tasks[0].done, { input: { n: 1 }, result: 2 });
  await expect(forged).rejects.toMatchObject({ code: "unknown_signal" });
});
