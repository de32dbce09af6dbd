import { eq, getTableName } from "drizzle-orm";
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { OBJECT_MIGRATIONS } from "../../../migrations/object/index.ts";
import type { Address } from "../../base/address.ts";
import { Parts } from "../../base/collections.ts";
import { SystoleError } from "../../base/errors.ts";
import type { DayUsage, Usage } from "../../define/model.ts";
import { WorkingMemory } from "../../rules/working-memory.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import { DeadLetterStore } from "./dead-letters.ts";
import type { FleetPause } from "./directory.ts";
import { emptyTables } from "./empty-tables.ts";
import { FactStore } from "./facts.ts";
import { JobStore } from "./jobs.ts";
import { KeyValueStore, moveValuesFromJournal } from "./kv.ts";
import { Log } from "./log.ts";
import type { Manifest } from "./manifest.ts";
import * as tables from "./schema.ts";
import { agent } from "./schema.ts";
import type { SqlStorage } from "./statement.ts";
import { LazyTables, migrateTable, param, params, read, write } from "./statement.ts";
import { SupportStore } from "./supports.ts";
import { TimerStore } from "./timers.ts";

export interface Beat {
  next: number | null;
  last: number | null;
  idle: number;
  paused?: true;
}

/** What an agent knows about itself. It is rewritten whole, and only when it changes. Features add their fields to it. */
export interface AgentRecord {
  address: Address;
  /** Higher for each creation at this address. */
  incarnation: number;
  /** How many changes this incarnation has queued for its entry in the directory. */
  revision?: number | undefined;
  /** Starts every id that this incarnation makes. No other agent or incarnation has the same. */
  stem: string;
  createdAt: number;
  deletedAt?: number;
  /** Only a hub has this: when it is wiped, unless it is used again. */
  expiresAt?: number;
  /** The code that its timers and derived facts were worked out by. */
  version: string;
  /** Rules that a deploy added or brought back, and that have not seen the facts yet. */
  newRules?: string[];
  /** The names of stored facts whose type a deploy could not be sure of. The type's first use settles them. */
  unsettledFacts?: string[] | undefined;
  /** Whether it remembers derived facts that a deploy has withdrawn. */
  hasWithdrawals?: true | undefined;
  paused: boolean;
  fleetPause: FleetPause;
  /** When its latest pauses began and ended, oldest first. The one under way has no end. */
  pauses?: Array<{ from: number; to?: number }> | undefined;
  beat?: Beat;
  /** Set if it replaced a deleted agent, whose erasure has emptied whatever D1 had for this address. */
  recreated?: true;
  usage: Usage;
  /** Only with a daily budget. */
  today?: DayUsage | undefined;
}

const sqliteMaster = sqliteTable("sqlite_master", { name: text().notNull() });

/** These are read before it is known which tables an agent has made. */
const FIRST_TABLES = [sqliteMaster, agent].map(getTableName);

const tableExists = read(sqliteMaster, (db) =>
  db
    .select()
    .from(sqliteMaster)
    .where(eq(sqliteMaster.name, getTableName(agent)))
    .limit(1),
);
const selectRecord = read(agent, (db) =>
  db.select({ schema: agent.schema, tables: agent.tables, record: agent.record }).from(agent),
);
const selectManifest = read(agent, (db) => db.select({ manifest: agent.manifest }).from(agent));
const insertRow = write(agent, (db) =>
  db.insert(agent).values({ id: 1, ...params("schema", "tables", "record", "manifest") }),
);
const updateRecord = write(agent, (db) => db.update(agent).set(params("record", "tables")));
const updateManifest = write(agent, (db) => db.update(agent).set(params("manifest")));
const updateSchema = write(agent, (db) => db.update(agent).set({ schema: param("schema") }));

/** The record, with the tables brought up to date. Where no agent ever was, nothing is written. */
export function openRecord(storage: SqlStorage): { record: AgentRecord; tables: string[] } | undefined {
  const first = new LazyTables(storage, FIRST_TABLES);
  const row = tableExists.first(first) && selectRecord.first(first);
  if (!row) return undefined;
  const schema = OBJECT_MIGRATIONS.length;
  if (row.schema > schema) {
    throw new SystoleError(
      "unavailable",
      "This agent was stored by a newer Systole. Deploy that version again.",
    );
  }
  const tables = JSON.parse(row.tables) as string[];
  const record = JSON.parse(row.record) as AgentRecord;
  if (row.schema === schema) return { record, tables };
  return storage.transactionSync(() => {
    for (const table of tables) migrateTable(storage, table, row.schema);
    const migrated = new LazyTables(storage, tables);
    if (row.schema < 2) moveValuesFromJournal(migrated);
    saveRecord(migrated, record);
    updateSchema(first, { schema });
    return { record, tables: [...migrated.made] };
  });
}

const rowOf = ({ made }: LazyTables, record: AgentRecord): object => ({
  record: JSON.stringify(record),
  tables: JSON.stringify([...new Set(made).add(getTableName(agent))]),
});

export function insertRecord(storage: LazyTables, record: AgentRecord, manifest: Manifest): void {
  const schema = OBJECT_MIGRATIONS.length;
  insertRow(storage, { ...rowOf(storage, record), schema, manifest: JSON.stringify(manifest) });
}

export function saveRecord(storage: LazyTables, record: AgentRecord): void {
  updateRecord(storage, rowOf(storage, record));
}

export const readManifest = (storage: LazyTables): Manifest =>
  JSON.parse(selectManifest.first(storage)?.manifest as string) as Manifest;

export function saveManifest(storage: LazyTables, manifest: Manifest): void {
  updateManifest(storage, { manifest: JSON.stringify(manifest) });
}

/**
 * One agent's storage, and everything that is cached of it. Nothing else caches stored data,
 * so dropping the store after a failed transaction puts memory back as well.
 */
export class Store {
  readonly log: Log;
  readonly facts: FactStore;
  readonly supports: SupportStore;
  readonly timers: TimerStore;
  readonly jobs: JobStore;
  readonly deadLetters: DeadLetterStore;
  readonly kv: KeyValueStore;
  /** The tables of features, with their caches. */
  parts: Parts<LazyTables>;
  /** What a statement runs on. A feature passes it to the statements on its own tables. */
  readonly tables: LazyTables;
  #record: AgentRecord;
  #recordChanged = false;
  #inTransaction = false;
  /** Set while the row of a new agent has not been written. */
  #firstManifest: Manifest | undefined;
  #memory: WorkingMemory | undefined;

  private constructor(host: SqlStorage, made: string[], record: AgentRecord, firstManifest?: Manifest) {
    const storage = new LazyTables(host, made, () => this.replaceRecord(this.#record));
    const empty = firstManifest !== undefined;
    this.tables = storage;
    this.#record = record;
    this.#firstManifest = firstManifest;
    this.log = new Log(storage, empty);
    this.facts = new FactStore(storage);
    this.supports = new SupportStore(storage);
    this.timers = new TimerStore(storage, empty);
    this.jobs = new JobStore(storage, empty);
    this.deadLetters = new DeadLetterStore(storage);
    this.kv = new KeyValueStore(storage);
    this.parts = this.#noParts();
  }

  static open(storage: SqlStorage): Store | undefined {
    const row = openRecord(storage);
    return row && new Store(storage, row.tables, row.record);
  }

  static create(storage: SqlStorage, record: AgentRecord, manifest: Manifest): Store {
    return new Store(storage, [], record, manifest);
  }

  get record(): Readonly<AgentRecord> {
    return this.#record;
  }

  updateRecord(changes: Partial<AgentRecord>): void {
    this.replaceRecord({ ...this.#record, ...changes });
  }

  replaceRecord(record: AgentRecord): void {
    this.#record = record;
    this.#recordChanged = true;
  }

  begin(): void {
    this.#inTransaction = true;
    for (const part of this.parts.all()) part.begin?.();
  }

  /** Ends a transaction. The record is written once, however often it changed. */
  flush(): void {
    this.#inTransaction = false;
    for (const part of this.parts.all()) part.flush?.();
    if (this.#firstManifest) insertRecord(this.tables, this.#record, this.#firstManifest);
    else if (this.#recordChanged) saveRecord(this.tables, this.#record);
    this.#firstManifest = undefined;
    this.#recordChanged = false;
  }

  get manifest(): Manifest {
    return readManifest(this.tables);
  }

  set manifest(manifest: Manifest) {
    saveManifest(this.tables, manifest);
  }

  memoryFor(type: AgentType): WorkingMemory {
    const source = this.#firstManifest ? undefined : this.facts;
    this.#memory ??= new WorkingMemory(source, this.log.head.lastFact, type.program.derived);
    return this.#memory;
  }

  /** For when rows of facts were changed directly. Only between cycles. */
  dropMemory(): void {
    this.#memory = undefined;
  }

  /** The heap that its caches take. */
  get weight(): number {
    return (this.#memory?.weight ?? 0) + this.kv.weight + this.parts.weight;
  }

  /** Only between cycles. */
  dropCaches(): void {
    this.dropMemory();
    this.kv.dropCache();
    this.parts.dropCaches();
  }

  /** Erases all but the record, the jobs and the ids of signals. */
  eraseContent(): void {
    this.timers.clear();
    this.log.eraseContent();
    emptyTables(this.tables, [tables.agent, tables.jobs, tables.log]);
    this.dropCaches();
    this.parts = this.#noParts();
  }

  #noParts(): Parts<LazyTables> {
    return new Parts(this.tables, (part) => this.#inTransaction && part.begin?.());
  }
}
