// A whole feature in one file: an operation, a table, context for the prompt, a tool, and its erasure.
import { tool } from "ai";
import { eq } from "drizzle-orm";
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { agent } from "systole";
import { simulate } from "systole/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { EXTENSIONS } from "../../shared/app/extensions.ts";
import type { Extension } from "../../shared/core/agent/extension.ts";
import { defineTable, param, params, read, write } from "../../shared/core/store/statement.ts";
import { createAppWith } from "../../workers/app.ts";
import { callAgent } from "../../workers/call-agent.ts";

const bookmarks = defineTable(sqliteTable("bookmarks", { user: text().notNull(), url: text().notNull() }), [
  "CREATE TABLE bookmarks (user text NOT NULL, url text NOT NULL, PRIMARY KEY (user, url)) WITHOUT ROWID",
]);
const ofUser = eq(bookmarks.user, param("user"));
const insertOne = write(bookmarks, (db) =>
  db.insert(bookmarks).values(params("user", "url")).onConflictDoNothing(),
);
const selectAll = read(bookmarks, (db) => db.select().from(bookmarks).where(ofUser));
const deleteAll = write(bookmarks, (db) => db.delete(bookmarks).where(ofUser));

const urlsOf = (agent, user) => selectAll.all(agent.store.tables, { user }).map(({ url }) => url);

let lookups = 0;

const bookmarksExtension: Extension = {
  operations: { bookmarks: (agent, { user }) => urlsOf(agent, user) },
  async context(current, run) {
    const urls = await run.step("bookmarks", () => {
      lookups++;
      return urlsOf(current.agent, current.turn().user);
    });
    return { instructions: [`Their bookmarks: ${JSON.stringify(urls)}`] };
  },
  tools: async (current) => ({
    bookmark: tool({
      description: "Keeps an address for the person.",
      inputSchema: z.object({ url: z.string() }),
      execute({ url }) {
        const { agent } = current;
        agent.commit(() => insertOne(agent.store.tables, { user: current.turn().user, url }));
        return "Kept.";
      },
    }),
  }),
  erase({ agent }, scope) {
    if ("user" in scope) deleteAll(agent.store.tables, scope);
  },
};

async function withBookmarks() {
  const app = createAppWith([...EXTENSIONS, bookmarksExtension], { agents: [agent("guide")] });
  const address = { space: "default", type: "guide", id: "one" };
  app.post("/operations/:name", async ({ env, req }) =>
    Response.json(await callAgent(env, address, req.param("name"), await req.json())),
  );
  const world = simulate(app);
  const guide = world.agent("guide/one");
  for (const user of ["ana", "bo"]) {
    world.model.script({ tool: "bookmark", input: { url: `https://${user}.example` } }, "Done.");
    expect((await guide.chat("Keep this", { user })).reply).toBe("Done.");
  }
  const call = (operation, request) => world.request("POST", `/operations/${operation}`, request);
  return { world, guide, call, list: (user) => call("bookmarks", { user }) };
}

test("its tool fills its table, which its operation lists and the next prompt has", async () => {
  const { world, guide, list } = await withBookmarks();
  world.evict();
  expect(await list("ana")).toEqual(["https://ana.example"]);
  await guide.chat("What have I kept?", { user: "ana" });
  const { prompt } = world.model.calls.at(-1);
  expect([prompt.includes("ana.example"), prompt.includes("bo.example")]).toEqual([true, false]);
});

test("its context is journaled, so a turn that is cut off does not fetch it again", async () => {
  const { world, guide } = await withBookmarks();
  lookups = 0;
  world.model.script({ text: "Slow.", after: "5s" }, "Here you are.");
  const answer = guide.chat("What have I kept?", { user: "ana" }).catch(() => {});
  await world.advance("2s");
  world.crash();
  await answer;
  await world.advance("1m");
  expect([guide.said.at(-1), lookups]).toEqual(["Here you are.", 1]);
});

test("it is erased with a person, and with the agent", async () => {
  const { world, guide, call, list } = await withBookmarks();
  const signal = {
    id: "1",
    type: "$forget",
    data: {},
    at: world.now,
    from: { kind: "admin" },
    trace: "1",
    hops: 0,
  };
  await call("forget", { signal, user: "ana" });
  expect([await list("ana"), await list("bo")]).toEqual([[], ["https://bo.example"]]);
  await guide.request("DELETE", "");
  expect(guide.footprint.rows("bookmarks")).toBe(0);
});
