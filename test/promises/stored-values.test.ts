// Version 0.1.0 kept an agent's small values in the journal's table. Opening the agent moves them.
import { readFileSync } from "node:fs";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { ENV, library } from "./library.ts";
import { RELEASES } from "./releases.ts";

test("values leave the journal's table whole, audio included, and a run's steps stay", async () => {
  const stored = readFileSync(`${RELEASES}/0.1.0/world.sql`, "utf8");
  const character = /^INSERT INTO steps VALUES \('\$character'.*$/m;
  const added = ["('$speech', 'key', 'audio/wav')", "('run', 'step:1', '{}')"];
  const saved = stored.replace(character, (row) =>
    [row, ...added.map((values) => `INSERT INTO steps VALUES ${values};`)].join("\n"),
  );
  const world = simulate(library().app, { env: ENV, saved });
  const owl = world.agent("character/owl");
  const before = owl.footprint.rows("steps");
  expect(before).toBeGreaterThan(added.length);

  await owl.status();
  world.evict();
  await owl.status();
  expect([owl.footprint.rows("steps"), owl.footprint.rows("kv")]).toEqual([1, before - 1]);
  expect(world.save()).toContain(`('speech', 'key', '"audio/wav"')`);
});
