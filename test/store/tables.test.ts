import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { expect, onTestFinished, test } from "vitest";
import { facts, timers } from "../../shared/core/store/schema.ts";
import { defineTable, LazyTables, params, read, write } from "../../shared/core/store/statement.ts";
import { Sqlite } from "../../testing/sqlite.ts";
import { startWorkerd } from "../support/workerd.ts";
import { findNotes, insertNote, runSteps } from "./own-tables-worker.ts";
import { storageOn } from "./storage.ts";

const FOUND = { tags: [{ name: "drinks" }], notes: [{ rowid: 7, body: "Ana likes oolong" }] };
const STEPS = {
  unused: { tags: [], notes: [], made: [] },
  filled: { ...FOUND, indexed: ["notes", "words"] },
  erased: { tags: [], notes: [], indexed: [] },
  refilled: FOUND,
};

test("a feature's own tables are made by their first insert, searched and erased in the simulator", () => {
  expect(runSteps(storageOn(new Sqlite()))).toEqual(STEPS);
});

test("a feature's own tables are made by their first insert, searched and erased in workerd", async () => {
  const server = await startWorkerd("test/store/own-tables-worker.ts");
  onTestFinished(() => server.stop());
  expect(await (await server.fetch("/")).json()).toEqual(STEPS);
});

test("a saved world keeps the rows of a virtual table, with their ids", () => {
  const [saved, loaded] = [new Sqlite(), new Sqlite()];
  insertNote(new LazyTables(storageOn(saved), []), FOUND.notes[0]);
  const tables = new LazyTables(storageOn(loaded), ["notes"]);
  loaded.changeSchema(saved.dump());
  expect(findNotes.all(tables, { query: "oolong" })).toEqual(FOUND.notes);
});

test("a wrongly declared table is refused, with its name", () => {
  const tables = new LazyTables(storageOn(new Sqlite()), []);
  const stray = sqliteTable("stray", { name: text() });
  const insert = write(stray, (db) => db.insert(stray).values(params("name")));
  expect(() => insert(tables, { name: "a" })).toThrow('Nothing makes the table "stray"');
  expect(() => read(timers, (db) => db.select().from(facts)).all(tables)).toThrow(
    'declares the table "timers"',
  );
  expect(() => defineTable(sqliteTable("facts", { name: text() }), [])).toThrow(
    'already make a table "facts"',
  );
});
