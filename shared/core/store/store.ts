import { Parts } from "../../base/parts.ts";
import { WorkingMemory } from "../../rules/working-memory.ts";
import type { AgentType } from "../catalog/agent-type.ts";
import { DeadLetterStore } from "./dead-letters.ts";
import { emptyTables } from "./empty-tables.ts";
import { FactStore } from "./facts.ts";
import { JobStore } from "./jobs.ts";
import { KeyValueStore } from "./kv.ts";
import { Log } from "./log.ts";
import type { Manifest } from "./manifest.ts";
import {
  type AgentRecord,
  insertRecord,
  openRecord,
  readManifest,
  saveManifest,
  saveRecord,
} from "./record.ts";
import * as tables from "./schema.ts";
import { SupportStore } from "./supports.ts";
import type { SqlStorage } from "./tables.ts";
import { LazyTables } from "./tables.ts";
import { TimerStore } from "./timers.ts";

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

  amend(changes: Partial<AgentRecord>): void {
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
