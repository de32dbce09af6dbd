import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { LIMITS } from "../../shared/base/limits.ts";
import { Sqlite } from "../../testing/sqlite.ts";
import { TABLE } from "./table.ts";

/** As in production. The simulator and the caller have to fit in it too. */
const HEAP_MB = 128;
/** Cloudflare's default for one request. It is time on the CPU, so a busy machine does not use it up. */
const CPU_SECONDS = 30;

const UNITS = {
  "": 1,
  " KiB": 1024,
  " MiB": 1024 ** 2,
  " million": 1e6,
  " s": 1e3,
  " minutes": 6e4,
  " hour": 36e5,
  " days": 864e5,
};
const waysToWrite = (value) =>
  Object.entries(UNITS).map(
    ([unit, size]) => (value / size).toLocaleString("en-US", { maximumFractionDigits: 20 }) + unit,
  );

const rows = readFileSync("docs/limits.md", "utf8")
  .split("\n")
  .map((line) =>
    line
      .split("|")
      .slice(1)
      .map((cell) => cell.trim()),
  );

test.for(Object.keys(LIMITS))("%s has a row in docs/limits.md that gives its value, and a test", (limit) => {
  expect(TABLE[limit], "Add it to test/limits/table.ts").toBeDefined();
  const { row, holds, shownBy: [file, title] = [] } = TABLE[limit];
  const [, stated = ""] = rows.find(([what]) => what?.startsWith(row)) ?? [];
  const figures =
    stated.match(/\d[\d,]*\d|\d/g)?.flatMap((number) => Object.keys(UNITS).map((unit) => number + unit)) ??
    [];
  const given = waysToWrite(LIMITS[limit]).filter((way) => figures.includes(way) && stated.includes(way));
  expect(given, `The row "${row}" says "${stated}"`).not.toEqual([]);
  if (!holds) expect(readFileSync(`test/${file}.test.ts`, "utf8")).toContain(`test("${title}`);
});

test("the table has no limit that is gone", () =>
  expect(Object.keys(TABLE).sort()).toEqual(Object.keys(LIMITS).sort()));

describe(`in ${HEAP_MB} MB and ${CPU_SECONDS} s of CPU`, () => {
  let results;
  let crash;
  beforeAll(async () => {
    const args = [
      `--max-old-space-size=${HEAP_MB}`,
      "--conditions=systole-source",
      "test/limits/run-table.ts",
    ];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { timeout: 400_000 }).catch(
      (error) => error,
    );
    results = stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    crash = stderr.slice(0, 1000);
  }, 420_000);

  test.for(Object.keys(TABLE).filter((limit) => TABLE[limit].holds))("%s holds", (limit) => {
    const result = results.find((each) => each.limit === limit);
    expect(result, `The process ended before this was done: ${crash}`).toBeDefined();
    expect(result.fault).toBeUndefined();
    expect(result.seconds).toBeLessThan(CPU_SECONDS);
  });
});

test.for([
  ["parameters", 100, (n) => [`select 1 in (${Array(n).fill("?")})`, Array(n).fill(1)]],
  ["bytes of a statement", 100_000, (n) => ["select 1".padEnd(n), []]],
  [
    "bytes of a row",
    2_000_000,
    (n) => ["select length(?), length(?)", ["é".repeat(500_000), "x".repeat(n - 1_000_000)]],
  ],
])("the simulator, like production, stops at so many %s", ([, limit, statementOf]) => {
  const sqlite = new Sqlite();
  expect(sqlite.rows(...statementOf(limit))).toHaveLength(1);
  expect(() => sqlite.rows(...statementOf(limit + 1))).toThrow(/SQLITE_/);
});
