import { spawnSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { app } from "../examples/app.ts";

const FENCE = /^```(.*)\n([\s\S]*?)^```$/gm;
const folder = resolve(".systole", `docs-${process.pid}`);

const pages = globSync(["README.md", "docs/**/*.md"])
  .sort()
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));

/** Keeps each block on the lines that it has in the page, so that an error points into the page. */
function moduleOf({ path, text }, blocks) {
  const lines = [];
  for (const { index, 2: code } of blocks) {
    const first = text.slice(0, index).split("\n").length;
    lines.push(...Array(first - lines.length).fill(""), ...code.trimEnd().split("\n"));
  }
  const code = lines
    .join("\n")
    .replace(/(?<=from ")\.\.\/examples\//g, (up) => `${resolve(dirname(path), up)}/`);
  return `${code}\nexport {};\n`;
}

function generate(kind, name, code) {
  const file = join(folder, kind, `${name}.ts`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, code);
  return file;
}

const modules = [];
for (const { path, text } of pages) {
  const fenced = (info) => [...text.matchAll(FENCE)].filter((block) => block[1].trim() === info);
  if (fenced("ts").length > 0)
    modules.push({ path, file: generate("node", path, moduleOf({ path, text }, fenced("ts"))) });
  for (const [n, block] of fenced("ts worker").entries())
    generate("worker", `${path}.${n + 1}`, moduleOf({ path, text }, [block]));
}

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test.each([
  ["node", "tsconfig.node.json"],
  ["worker", "tsconfig.json"],
])("the %s code of all pages type-checks", (kind, base) => {
  const config = { extends: resolve(base), include: [".", resolve("index.ts")], exclude: [] };
  mkdirSync(join(folder, kind), { recursive: true });
  writeFileSync(join(folder, kind, "tsconfig.json"), JSON.stringify(config));
  const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", join(folder, kind)], {
    encoding: "utf8",
  });
  expect(tsc.stdout + tsc.stderr).toBe("");
  expect(tsc.status).toBe(0);
});

for (const { path, file } of modules) test(`the code of ${path} runs`, () => import(file));

const anchorsOf = (text) =>
  [...text.replace(FENCE, "").matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("relative links lead to a file, and to a heading in it", () => {
  const broken = pages.flatMap(({ path, text }) => {
    const prose = text.replace(FENCE, "").replace(/`[^`\n]*`/g, "");
    return [...prose.matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)]
      .filter(([, target, anchor]) => {
        const file = target ? join(dirname(path), target) : path;
        return !existsSync(file) || (anchor && !anchorsOf(readFileSync(file, "utf8")).includes(anchor));
      })
      .map(([link]) => `${path}: ${link}`);
  });
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  const readme = readFileSync("README.md", "utf8");
  const unlisted = pages.filter(({ path }) => path !== "README.md" && !readme.includes(`](${path})`));
  expect(unlisted.map(({ path }) => path)).toEqual([]);
});

test("the HTTP page's tables have exactly the routes of the OpenAPI document", async () => {
  const shapeOf = (route) => route.replace(/\?.*/, "").replace(/{\w+}/g, "{}");
  const { paths } = await (await app.request("/openapi.json", {}, {})).json();
  const served = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const firstCells = readFileSync("docs/http.md", "utf8").match(/^\|[^|]+/gm);
  const listed = firstCells.join("\n").match(/(?<=`)[A-Z]+ [^`]+(?=`)/g);
  expect(listed.map(shapeOf).sort()).toEqual(served.map(shapeOf).sort());
});
