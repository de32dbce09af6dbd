import { expect, test } from "vitest";
import { fault } from "./fault.ts";
import knownSeeds from "./known-seeds.json" with { type: "json" };
import { ALL_FAULTS, staleFaults } from "./targets.ts";

const names = ALL_FAULTS.map(({ name }) => name);

test("every planted fault still applies to the source", () => {
  expect(staleFaults()).toEqual([]);
});

test("a fault is stale if its text or its file is gone, or its text is there twice", () => {
  const faults = [
    fault("no text", "shared/base/limits.ts", "no such words", ""),
    fault("no file", "shared/no-such-file.ts", "export", ""),
    fault("twice", "shared/base/limits.ts", ",", ""),
  ];
  expect(staleFaults(faults)).toEqual(["no text", "no file", "twice"]);
});

test("each fault has a name of its own, and each known seed belongs to one", () => {
  expect(names).toEqual([...new Set(names)]);
  expect(Object.keys(knownSeeds).filter((name) => !names.includes(name))).toEqual([]);
});
