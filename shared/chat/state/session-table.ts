import { eq, gt, sql } from "drizzle-orm";
import { storedJson } from "../../base/json.ts";
import { LIMIT, param, params, read, rowCounter, write } from "../../core/store/statement.ts";
import type { Store } from "../../core/store/store.ts";
import type { LazyTables } from "../../core/store/tables.ts";
import { LastRow } from "./last-row.ts";
import { sessions } from "./schema.ts";
import type { Session } from "./state.ts";

const theSession = eq(sessions.name, param("name"));

const selectOne = read(sessions, (db) => db.select().from(sessions).where(theSession));
const selectNames = read(sessions, (db) =>
  db
    .select({ name: sessions.name })
    .from(sessions)
    .where(gt(sessions.name, param("name")))
    .orderBy(sessions.name)
    .limit(LIMIT),
);
const selectOwned = read(sessions, (db) =>
  db
    .select({ name: sessions.name })
    .from(sessions)
    .where(sql`state ->> 'owner' = ${param("owner")}`),
);
const upsertOne = write(sessions, (db) =>
  db
    .insert(sessions)
    .values(params("name", "state", "marks"))
    .onConflictDoUpdate({ target: sessions.name, set: params("state", "marks") }),
);
const deleteOne = write(sessions, (db) => db.delete(sessions).where(theSession));
export class SessionTable {
  readonly #storage: LazyTables;
  readonly #last = new LastRow<typeof sessions.$inferSelect>(({ state }) => state.length);
  /** Changed in this transaction. Each is written once, when it ends. */
  readonly #changed = new Map<string, Session>();
  /** Read in this transaction. Were there two copies of one session, a change to either could undo the other's. */
  #read: Map<string, Session> | undefined;

  constructor(storage: LazyTables) {
    this.#storage = storage;
  }

  begin(): void {
    this.#read = new Map();
  }

  get(name: string): Session | undefined {
    const known = this.#changed.get(name) ?? this.#read?.get(name);
    if (known) return known;
    const row = this.#last.get(name, () => selectOne.first(this.#storage, { name }));
    const session = row && { name, state: JSON.parse(row.state), marks: JSON.parse(row.marks) };
    if (session) this.#read?.set(name, session);
    return session;
  }

  namesAfter(name: string, limit: number): string[] {
    return selectNames.all(this.#storage, { name, limit }).map((row) => row.name);
  }

  /** It reads every session. */
  namesOf(owner: string): string[] {
    const stored = selectOwned.all(this.#storage, { owner }).map(({ name }) => name);
    const changed = [...this.#changed.values()].flatMap(({ name, state }) =>
      state.owner === owner ? name : [],
    );
    return [...new Set([...stored, ...changed])];
  }

  put(session: Session): void {
    this.#changed.set(session.name, session);
  }

  remove(name: string): void {
    this.#changed.delete(name);
    this.#read?.delete(name);
    deleteOne(this.#storage, { name });
    this.#last.forget();
  }

  flush(): void {
    for (const { name, state, marks } of this.#changed.values()) {
      const row = { name, state: storedJson(state, "A session"), marks: JSON.stringify(marks) };
      upsertOne(this.#storage, row);
      this.#last.set(name, row);
    }
    this.#changed.clear();
    this.#read = undefined;
  }
}

const sessionTable = (tables: LazyTables): SessionTable => new SessionTable(tables);

export function sessionsIn(store: Store): SessionTable;
export function sessionsIn(store: Store | undefined): SessionTable | undefined;
export function sessionsIn(store: Store | undefined): SessionTable | undefined {
  return store?.parts.get(sessionTable);
}

export const countSessions = rowCounter(sessions);
