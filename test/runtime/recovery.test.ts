import { agent, createApp, fact, rule, signal, task } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { app as demo } from "../../examples/app.ts";
import { QuietMember } from "../../examples/coach.ts";
import { Checkin, Join, Profile } from "../../examples/member.ts";

const Go = signal("go");
const Outcome = fact("outcome", z.object({ text: z.string() }));

/** An agent whose task has three steps. The second asks the model, so a test can make it hang. */
function worker() {
  const keys = [];
  const work = task("work", z.object({}), async (_, run) => {
    await run.step("before", ({ key }) => keys.push(`before ${key}`));
    const text = await run.generate("ask", "Well?");
    await run.step("after", ({ key }) => keys.push(`after ${key}`));
    return text;
  });
  const rules = [
    rule("start")
      .on("go", Go)
      .do((_, self) => self.start(work, {})),
    rule("keep")
      .on("done", work.done)
      .do(({ done }, self) => self.insert(Outcome, { text: done.result })),
  ];
  const world = simulate(createApp({ agents: [agent("worker", { tasks: [work], rules })] }));
  world.model.otherwise = "Done";
  return { world, keys, handle: world.agent("worker/a") };
}

/** Runs a story once for each of its commits, with a crash just before or after that one. */
async function crashAtEveryCommit(when, begin, story) {
  const calm = begin();
  await story(calm);
  const { commits } = calm.world.counts;
  expect(commits).toBeGreaterThan(4);
  for (let nth = 1; nth <= commits; nth++) {
    const setting = begin();
    setting.world.crashAtCommit(nth, when);
    await story(setting).catch((cause) => {
      throw new Error(`With a crash ${when} commit ${nth} of ${commits}: ${cause.message}`, { cause });
    });
  }
}

describe.for(["before", "after"])("a crash just %s any commit", (when) => {
  test("changes nothing in a member's story", () =>
    crashAtEveryCommit(
      when,
      () => ({ world: simulate(demo) }),
      async ({ world }) => {
        const [ana, kim] = [world.agent("member/ana"), world.agent("coach/kim")];
        world.model.otherwise = "Well done";
        await ana.send(Join, { name: "Ana", coach: "kim", everySeconds: 3600 });
        await ana.send(Checkin, { minutes: 10 });
        expect((await ana.chat("I ran")).reply).toBe("Well done");
        await world.advance("3h");
        expect(await kim.facts(QuietMember)).toEqual([{ member: "ana" }]);
        await ana.send(Checkin, { minutes: 5 });
        await world.advance("15s");
        expect(await kim.facts(QuietMember)).toEqual([]);
        expect(await ana.facts(Profile)).toMatchObject([{ checkins: 2, minutes: 15 }]);
        expect(ana.said).toEqual(["Well done", expect.stringContaining("Still with me")]);
        await ana.delete();
        await world.advance("15s");
        expect((await world.request("GET", "/v1/agents")).items).toMatchObject([{ id: "kim" }]);
      },
    ));

  test("lets a run finish once, and a step keeps its key", () =>
    crashAtEveryCommit(when, worker, async ({ world, keys, handle }) => {
      await handle.send(Go, {});
      await world.advance("15s");
      expect(await handle.facts(Outcome)).toEqual([{ text: "Done" }]);
      expect(new Set(keys).size).toBe(2);
      expect(keys.length + world.model.calls.length).toBeLessThanOrEqual(4);
      expect((await handle.status()).counts).toMatchObject({ jobs: 0, deadLetters: 0 });
    }));
});

test("a run goes on within 15 s of a crash, with no request, and repeats no finished step", async () => {
  const { world, keys, handle } = worker();
  world.model.script({ hang: true });
  await handle.send(Go, {});
  await world.advance("25s");
  world.crash();
  await world.advance("15s");
  expect(keys.map((key) => key.split(" ")[0])).toEqual(["before", "after"]);
  expect(await handle.facts(Outcome)).toEqual([{ text: "Done" }]);
});

test("an attempt that a deploy ended is refunded", async () => {
  const { world, handle } = worker();
  world.model.script(...Array(10).fill({ hang: true }));
  await handle.send(Go, {});
  for (let deploys = 0; deploys < 10; deploys++) {
    world.redeploy();
    await world.advance("15s");
  }
  expect(world.model.calls).toHaveLength(11);
  expect(await handle.facts(Outcome)).toEqual([{ text: "Done" }]);
});

test("a step that kills the object every time runs out of attempts, is listed, and can be retried", async () => {
  const { world, handle } = worker();
  world.model.otherwise = () => {
    handle.crash();
    return { hang: true };
  };
  await handle.send(Go, {});
  await world.advance("1d");
  expect(world.model.calls).toHaveLength(6);
  const { items } = await world.request("GET", "/v1/dead-letters");
  expect(items).toMatchObject([{ agent: "worker/a", kind: "task", error: { code: "out_of_attempts" } }]);

  world.model.otherwise = "Done";
  await world.request("POST", `/v1/dead-letters/${items[0].id}/retry`);
  expect(await handle.facts(Outcome)).toEqual([{ text: "Done" }]);
});

test.each([
  ["kill", "wait", "wait"],
  ["wait", "wait", "kill"],
])("a step that kills the object ends no other run: %s, %s, %s", async (...kinds) => {
  const work = task("work", z.string(), (kind, run) =>
    run.step(kind, async ({ signal }) => {
      await world.sleep(kind === "kill" ? "1s" : "20s", signal);
      if (kind === "kill") handle.crash();
    }),
  );
  const rules = [
    rule("start")
      .on("go", Go)
      .do((_, self) => kinds.map((kind) => self.start(work, kind))),
    rule("done")
      .on("done", work.done)
      .do(({ done }, self) => self.say(`${done.input} done`)),
    rule("failed")
      .on("failed", work.failed)
      .do(({ failed }, self) => self.say(`${failed.input} ${failed.error.code}`)),
  ];
  const world = simulate(createApp({ agents: [agent("worker", { tasks: [work], rules })] }));
  const handle = world.agent("worker/a");
  await handle.send(Go, {});
  await world.advance("1h");
  expect(handle.said.toSorted()).toEqual(["kill out_of_attempts", "wait done", "wait done"]);
});

test("runs side by side go on within 15 s of each of four crashes in a row", async () => {
  const { world, handle } = worker();
  world.model.otherwise = { hang: true };
  for (let runs = 0; runs < 2; runs++) await handle.send(Go, {});
  for (let crashes = 1; crashes <= 4; crashes++) {
    world.crash();
    await world.advance("15s");
    expect(world.model.calls).toHaveLength(2 + 2 * crashes);
  }
});

test("a deleted agent wakes once, after 8 days, to wipe its storage", async () => {
  const world = simulate(demo);
  const ana = world.agent("member/ana");
  await ana.send(Checkin, { minutes: 1 }, { id: "old" });
  await ana.delete();
  await world.advance("1h");
  world.resetCounts();
  await world.advance("7d");
  expect((await ana.send(Checkin, { minutes: 1 }, { id: "old" })).duplicate).toBe(true);
  await world.advance("100d");
  expect(world.counts.wakes).toBe(1);
  world.resetCounts();
  await expect(ana.status()).rejects.toMatchObject({ code: "unknown_agent" });
  expect(world.counts.rowsRead).toBe(0);
});
