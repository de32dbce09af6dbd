// After a rollback of Systole, an agent may hold work of a kind that only the newer version can do.
import { agent, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { EXTENSIONS } from "../../shared/app/extensions.ts";
import type { Extension } from "../../shared/core/agent/extension.ts";
import { createAppWith } from "../../workers/app.ts";

test("delayed work of an unknown kind waits as a job, and is done once the code knows it again", async () => {
  const Go = signal("go");
  const rules = [
    rule("go")
      .on("go", Go)
      .do(() => {}),
  ];
  const agents = [agent("clock", { rules })];
  const rung = [];
  const bells: Extension = {
    afterSignal(cycle, { signal }) {
      if (signal.type === Go.name) cycle.post({ kind: "bell", id: cycle.newId() }, cycle.moment.now + 60_000);
    },
    jobs: {
      bell: {
        laneOf: () => "bell",
        subjectOf: () => "bell",
        retryFor: 0,
        maxCutOffs: Infinity,
        perform: async ({ work, finish }) => finish(() => rung.push(work.id)),
        giveUp() {},
      },
    },
  };
  const newer = createAppWith([...EXTENSIONS, bells], { agents });
  const world = simulate(newer);
  const clock = world.agent("clock/one");
  await clock.send(Go, {});

  world.redeploy(createAppWith(EXTENSIONS, { agents }));
  await world.advance("2m");
  const { counts } = await clock.request("GET", "");
  expect([counts.jobs, counts.deadLetters, rung.length]).toEqual([1, 0, 0]);
  expect(counts.cycles).toBeLessThan(10);

  world.redeploy(newer);
  await world.advance("1h");
  expect(rung).toHaveLength(1);
});
