import { eq, getTableName } from "drizzle-orm";
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { OBJECT_MIGRATIONS } from "../../../migrations/object/index.ts";
import type { Address } from "../../base/address.ts";
import { Parts } from "../../base/collections.ts";
import { SystoleError } from "../../base/errors.ts";
import { NO_USAGE } from "../../define/model.ts";
import type { Totals } from "../../models/budget.ts";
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
import { agent, jobs, log, logKeys } from "./schema.ts";
import { LazyTables, migrateTable, params, read, type SqlStorage, write } from "./statement.ts";
import { SupportStore } from "./supports.ts";
import { TimerStore } from "./timers.ts";

/** The state of the heartbeat. `idle` counts the beats in a row that changed nothing. */
export interface Beat {
  next: number | null;
  last: number | null;
  idle: number;
  paused?: true;
}

/**
 * What an agent knows about itself. It is rewritten whole, and only when it changes.
 * Features add their fields to it.
 */
export interface AgentRecord {
  address: Address;
  /** Identifies this life of the agent. It is higher each time that an agent is created at this address. */
  incarnation: number;
  /** How many changes this incarnation has queued for its entry in the directory. */
  revision?: number | undefined;
  /** The prefix of every id that this incarnation makes. No other agent or incarnation has the same. */
  stem: string;
  createdAt: number;
  deletedAt?: number;
  /** The time at which a hub is wiped, unless it is used again. Agents do not have it. */
  expiresAt?: number;
  /** The time at which a hub next has work to do. */
  dueAt?: number | undefined;
  /** The last row of the log whose dedupe key may be a hash. It is unset once that row has expired. */
  hashedKeys?: number | undefined;
  /** The row from which a deleted agent has yet to hash its keys. */
  plainKeysFrom?: number | undefined;
  /** Set while the directory keeps a deleted agent's id, so that an erasure can find it. */
  isFindable?: true | undefined;
  /**
   * The version of the code that worked out its timers and derived facts. If the host's differs, there was a deploy.
   */
  version: string;
  /** Rules that a deploy added or brought back, and that have not seen the facts yet. */
  newRules?: string[];
  /** The names of stored facts whose type a deploy could not be sure of. The type's first use settles them. */
  unsettledFacts?: string[] | undefined;
  /** Whether it remembers derived facts that a deploy has withdrawn. */
  hasWithdrawals?: true | undefined;
  paused: boolean;
  fleetPause: FleetPause;
  /** The version of its type's indexes for which it has queued all its facts for the directory. */
  indexed?: string | undefined;
  /** When its latest pauses began and ended, oldest first. The one under way has no end. */
  pauses?: Array<{ from: number; to?: number }> | undefined;
  beat?: Beat;
  /** Set if it replaced a deleted agent, whose erasure has emptied whatever D1 had for this address. */
  recreated?: true;
}

/** Makes the record of an agent or a hub that has done nothing yet. */
export function blankRecord(
  identity: Pick<AgentRecord, "address" | "incarnation" | "stem" | "createdAt" | "version">,
  fleetPause: FleetPause,
): AgentRecord {
  const { address, incarnation, stem, createdAt, version } = identity;
  return { address, incarnation, stem, createdAt, version, paused: false, fleetPause };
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
const updateRow = write(agent, (db) => db.update(agent).set(params("record", "tables")));
const updateManifest = write(agent, (db) => db.update(agent).set(params("manifest")));
const updateSchema = write(agent, (db) => db.update(agent).set(params("schema")));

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

  private constructor(storage: SqlStorage, made: string[], record: AgentRecord, firstManifest?: Manifest) {
    // The list of tables is saved in the record's row, so making a table marks the record as changed.
    const tables = new LazyTables(storage, made, () => this.replaceRecord(this.#record));
    const empty = firstManifest !== undefined;
    this.tables = tables;
    this.#record = record;
    this.#firstManifest = firstManifest;
    this.log = new Log(tables, empty);
    this.facts = new FactStore(tables);
    this.supports = new SupportStore(tables);
    this.timers = new TimerStore(tables, empty);
    this.jobs = new JobStore(tables, empty);
    this.deadLetters = new DeadLetterStore(tables);
    this.kv = new KeyValueStore(tables);
    this.parts = this.#noParts();
  }

  /** Opens the store, or gives undefined if no agent was ever created here. */
  static open(storage: SqlStorage): Store | undefined {
    const row = openRecord(storage);
    return row && new Store(storage, row.tables, row.record);
  }

  /** Makes the store of a new agent. Its record is first written by `flush`. */
  static create(storage: SqlStorage, record: AgentRecord, manifest: Manifest): Store {
    return new Store(storage, [], record, manifest);
  }

  get record(): Readonly<AgentRecord> {
    return this.#record;
  }

  /** Changes fields of the record in memory. `flush` writes it. */
  updateRecord(changes: Partial<AgentRecord>): void {
    this.replaceRecord({ ...this.#record, ...changes });
  }

  replaceRecord(record: AgentRecord): void {
    this.#record = record;
    this.#recordChanged = true;
  }

  /** Starts a transaction, and tells the features' tables. */
  begin(): void {
    this.#inTransaction = true;
    for (const part of this.parts.all()) part.begin?.();
  }

  /** Lets the features' tables make the last changes of a transaction, before its jobs are started. */
  finish(): void {
    for (const part of this.parts.all()) part.finish?.();
  }

  /** Ends a transaction. The record is written once, however often it changed. */
  flush(): void {
    this.#inTransaction = false;
    for (const part of this.parts.all()) part.flush?.();
    this.jobs.flush();
    this.log.flush();
    if (this.#firstManifest) {
      const first = { schema: OBJECT_MIGRATIONS.length, manifest: JSON.stringify(this.#firstManifest) };
      insertRow(this.tables, { ...rowOf(this.tables, this.#record), ...first });
    } else if (this.#recordChanged) updateRow(this.tables, rowOf(this.tables, this.#record));
    this.#firstManifest = undefined;
    this.#recordChanged = false;
  }

  get manifest(): Manifest {
    return JSON.parse(selectManifest.first(this.tables)?.manifest as string) as Manifest;
  }

  set manifest(manifest: Manifest) {
    updateManifest(this.tables, { manifest: JSON.stringify(manifest) });
  }

  /** Gives the facts as the rule engine holds them. A new agent has no rows to load them from. */
  memoryFor(type: AgentType): WorkingMemory {
    const source = this.#firstManifest ? undefined : this.facts;
    this.#memory ??= new WorkingMemory(source, this.log.head.lastFact, type.program.derived);
    return this.#memory;
  }

  /** Drops the facts in memory, after their rows were changed directly. Call it only between cycles. */
  dropMemory(): void {
    this.#memory = undefined;
  }

  /** Roughly how many bytes the caches take. */
  get weight(): number {
    return (this.#memory?.weight ?? 0) + this.log.weight + this.kv.weight + this.parts.weight;
  }

  /** Frees all caches. Call it only between cycles. */
  dropCaches(): void {
    this.dropMemory();
    this.log.dropCache();
    this.kv.dropCache();
    this.parts.dropCaches();
  }

  /** Gives a number that rises with every row that is written or waits to be, so that a caller can tell whether anything was. */
  countWrites(): number {
    this.jobs.flush();
    let [[count]] = [...this.tables.sql.exec("select total_changes()").raw()] as [[number]];
    for (const part of this.parts.all()) count += part.unflushed ?? 0;
    return count;
  }

  /** Erases all but the record, the jobs and the ids of signals. */
  eraseContent(): void {
    this.timers.clear();
    this.log.eraseContent();
    emptyTables(this.tables, [agent, jobs, log, logKeys]);
    this.dropCaches();
    this.parts = this.#noParts();
  }

  #noParts(): Parts<LazyTables> {
    return new Parts(this.tables, (part) => this.#inTransaction && part.begin?.());
  }
}

/**
 * Reads the record, after running any migrations that are due. If no agent was ever created here, it writes nothing.
 */
function openRecord(storage: SqlStorage): { record: AgentRecord; tables: string[] } | undefined {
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
    if (row.schema < 4) moveTotalsToLog(migrated, record);
    updateRow(migrated, rowOf(migrated, record));
    updateSchema(first, { schema });
    return { record, tables: [...migrated.made] };
  });
}

/** The record used to hold the totals, which cost each model call a write of it. */
function moveTotalsToLog(tables: LazyTables, record: AgentRecord & Partial<Totals>): void {
  const { usage = NO_USAGE, today, thisMonth } = record;
  const log = new Log(tables, false);
  if (usage.calls > 0) log.totals = { usage, today, thisMonth };
  log.flush();
  Object.assign(record, { usage: undefined, today: undefined, thisMonth: undefined });
}

const rowOf = ({ made }: LazyTables, record: AgentRecord): object => ({
  record: JSON.stringify(record),
  tables: JSON.stringify([...new Set(made).add(getTableName(agent))]),
});
