// A feature with tables of its own. The same steps run on the simulator's SQLite and, as a Worker, in workerd.
import { sql } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { defineTable, param, params, read, write } from "../../shared/core/store/statement.ts";
import { Store } from "../../shared/core/store/store.ts";

const tags = defineTable(sqliteTable("tags", { name: text() }), [
  "create table tags (name text)",
  "create index tags_name on tags (name) where name is not null",
]);
const notes = defineTable(sqliteTable("notes", { rowid: integer(), body: text() }), [
  "CREATE VIRTUAL TABLE notes USING fts5(body)",
]);
const words = defineTable(sqliteTable("words", { body: text() }), [
  "CREATE VIRTUAL TABLE words USING fts5(body, content='')",
]);

const insertTag = write(tags, (db) => db.insert(tags).values(params("name")));
const selectTags = read(tags, (db) => db.select().from(tags));
export const insertNote = write(notes, (db) => db.insert(notes).values(params("rowid", "body")));
const deleteNotes = write(notes, (db) => db.delete(notes));
export const findNotes = read(notes, (db) =>
  db
    .select()
    .from(notes)
    .where(sql`${notes} match ${param("query")}`)
    .orderBy(sql`rank`),
);
const insertWords = write(words, (db) => db.insert(words).values(params("body")));

export function runSteps(storage) {
  const rows = (query) => [...storage.sql.exec(query).raw()].flat();
  // Each step opens the store again, as an object does after it was evicted.
  const step = (work, store = Store.open(storage)) =>
    storage.transactionSync(() => {
      work(store);
      store.flush();
    });
  function look() {
    const { tables } = Store.open(storage);
    return { tags: selectTags.all(tables), notes: findNotes.all(tables, { query: "oolong" }) };
  }
  const indexed = () =>
    ["notes", "words"].filter(
      (name) => rows(`select id from ${name}_data where instr(block, cast('oolong' as blob))`).length > 0,
    );
  function fill({ tables }) {
    insertTag(tables, { name: "drinks" });
    insertNote(tables, { rowid: 7, body: "Ana likes oolong" });
    insertNote(tables, { rowid: 8, body: "Kim likes coffee" });
    insertWords(tables, { body: "oolong" });
  }

  step(({ log }) => log.append(0, "first", null, 0), Store.create(storage, {}, {}));
  step(({ tables }) => deleteNotes(tables));
  try {
    step((store) => {
      fill(store);
      throw new RangeError("This transaction is rolled back.");
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  const unused = { ...look(), made: rows("select name from sqlite_master where name in ('tags', 'notes')") };
  step(fill);
  const filled = { ...look(), indexed: indexed() };
  step((store) => {
    // This leaves a cursor open, which must not stop the erasure.
    findNotes.each(store.tables, { query: "likes" }).next();
    store.eraseContent();
  });
  const erased = { ...look(), indexed: indexed() };
  step(fill);
  return { unused, filled, erased, refilled: look() };
}

export class AgentObject {
  #storage;

  constructor({ storage }) {
    this.#storage = storage;
  }

  fetch() {
    return Response.json(runSteps(this.#storage));
  }
}

export default { fetch: (request, env) => env.SYSTOLE_AGENTS.getByName("steps").fetch(request) };
