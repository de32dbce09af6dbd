import { and, eq, gt, inArray, lt, lte, notLike, or, type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { type Address, addressAt, pathOf } from "../../shared/base/address.ts";
import type { Page } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { TOMBSTONE_PREFIX, tombstoneName } from "../../shared/base/pseudonyms.ts";
import type { Paging } from "../../shared/core/agent/protocol.ts";
import type { DirectoryChange, FleetPause, ListingVersion } from "../../shared/core/store/directory.ts";
import type { ListedAgent } from "../http/answers.ts";
import { databaseNames, locateSession, withMainDatabase } from "./archives.ts";
import { addConnection, removeConnections } from "./connections.ts";
import { type Database, withDatabase } from "./database.ts";
import { addDeadLetter, removeDeadLetter, removeDeadLettersOf } from "./dead-letters.ts";
import { removeHolds, writeHold } from "./holds.ts";
import { removeIndexedFacts, writeIndexedFacts } from "./indexed-facts.ts";
import { prepareDatabases } from "./known-databases.ts";
import { removeMemories, writeMemory } from "./memories.ts";
import { pauseAmong, selectPauses } from "./pauses.ts";
import { agents } from "./schema.ts";
import { readPage } from "./search.ts";
import { forgetSession, removeSessionsOf, writeSession } from "./sessions.ts";

type Statement = BatchItem<"sqlite">;
type Listing = Omit<typeof agents.$inferSelect, keyof Address>;

/**
 * Writes an agent's row, unless D1 already has a later incarnation or revision of it. Writes can arrive out of order.
 */
const upsert = (db: Database, { space, type, id }: Address, listing: Listing, onlyIf: SQL): Statement =>
  db
    .insert(agents)
    .select(
      sql`select ${space}, ${type}, ${id}, ${listing.incarnation}, ${listing.revision}, ${listing.createdAt}, ${Number(listing.paused)}, ${Number(listing.deleted)}, ${Number(listing.pausedByFleet)}, ${listing.indexed} where ${onlyIf}`,
    )
    .onConflictDoUpdate({
      target: [agents.space, agents.type, agents.id],
      set: listing,
      setWhere: sql`(${agents.incarnation}, ${agents.revision}) <= (excluded.incarnation, excluded.revision)`,
    });

const theAgent = ({ space, type, id }: Address): SQL | undefined =>
  and(eq(agents.space, space), eq(agents.type, type), eq(agents.id, id));

/** An SQL condition that is true unless D1 already has a later change from this agent. */
function isCurrent(env: Env, { space, type, id }: Address, { incarnation, revision }: ListingVersion): SQL {
  const rows = and(
    eq(agents.space, space),
    eq(agents.type, type),
    inArray(agents.id, [id, tombstoneName(env, id)]),
  );
  return sql`not exists (select 1 from ${agents} where ${rows} and (${agents.incarnation}, ${agents.revision}) > (${incarnation}, ${revision}))`;
}

/**
 * Raises the agent's revision to that of the batch's last change, so that an older batch which arrives late is ignored.
 * A "list" or "erase" change writes the revision itself.
 */
function advance(db: Database, address: Address, changes: readonly DirectoryChange[]): Statement[] {
  const last = changes.findLast(({ change }) => change !== "archive" && change !== "forget");
  if (!last || last.change === "list" || last.change === "erase") return [];
  const { incarnation, revision } = last;
  const behind = and(theAgent(address), eq(agents.incarnation, incarnation), lt(agents.revision, revision));
  return [db.update(agents).set({ revision }).where(behind)];
}

function statementsFor(db: Database, env: Env, address: Address, item: DirectoryChange): Statement[] {
  const current = isCurrent(env, address, item);
  switch (item.change) {
    case "list": {
      const { incarnation, revision, createdAt, paused, pausedByFleet = false, indexed = null } = item;
      const listing = { incarnation, revision, createdAt, paused, deleted: false, pausedByFleet, indexed };
      // An object that has lost its storage starts again without the facts that it had copied.
      const leftovers = revision === 1 && indexed ? removeIndexedFacts(db, address, current) : [];
      return [...leftovers, upsert(db, address, listing, current)];
    }
    case "erase": {
      const { incarnation, revision } = item;
      const tombstone = {
        incarnation,
        revision,
        createdAt: 0,
        paused: false,
        deleted: true,
        pausedByFleet: false,
        indexed: null,
      };
      return [
        // The tombstone has a hash for its id, which may be a person's.
        upsert(db, { ...address, id: tombstoneName(env, address.id) }, tombstone, current),
        item.isFindable
          ? upsert(db, address, tombstone, current)
          : db.delete(agents).where(and(theAgent(address), current)),
        removeConnections(db, address, current),
        removeDeadLettersOf(db, address, current),
        removeHolds(db, address, current),
        removeMemories(db, address, current),
        ...removeIndexedFacts(db, address, current),
        ...removeSessionsOf(db, address, incarnation),
      ];
    }
    case "archive":
      return writeSession(db, env, address, item);
    case "forget":
      return forgetSession(db, env, address, item);
    case "memory":
      return [writeMemory(db, address, current, item)];
    case "facts":
      return writeIndexedFacts(db, address, current, item);
    case "connect":
      return [addConnection(db, address, current, item)];
    case "disconnect":
      return [removeConnections(db, address, current, item)];
    case "hold":
      return [writeHold(db, address, current, item.name, item.hold)];
    case "bury":
      return [addDeadLetter(db, address.space, pathOf(address), item.letter, current)];
    case "unbury":
      return [removeDeadLetter(db, address.space, item.id, current)];
  }
}

/** Writes an agent's changes to D1, in one batch for each database, and returns whether its type or space is paused. */
export async function applyChanges(
  env: Env,
  address: Address,
  changes: readonly DirectoryChange[],
): Promise<FleetPause> {
  const [main, ...added] = databaseNames(env) as [string, ...string[]];
  // Without one of the databases, a transcript would be split over two, or outlive its deletion.
  if (changes.some(({ change }) => change === "archive" || change === "erase" || change === "forget"))
    await prepareDatabases(env);
  const places = await Promise.all(
    changes.map((item) => (item.change === "archive" ? locateSession(env, address, item.name) : main)),
  );
  // A deletion goes to all of them, since its tombstone has to stop a late write wherever that lands.
  const changesFor = (name: string): DirectoryChange[] =>
    changes.filter(
      ({ change }, position) => places[position] === name || change === "erase" || change === "forget",
    );
  // The main database is last, so that it lists an agent for as long as any other may hold its sessions.
  await Promise.all(
    added
      .filter((name) => changesFor(name).length > 0)
      .map((name) => writeBatch(withMainDatabase(env, name), address, changesFor(name))),
  );
  return writeBatch(env, address, changesFor(main));
}

function writeBatch(env: Env, address: Address, changes: readonly DirectoryChange[]): Promise<FleetPause> {
  return withDatabase(env, async (db) => {
    const writes = changes.flatMap((change) => statementsFor(db, env, address, change));
    const [pauses] = await db.batch([
      selectPauses(db, address.space),
      ...writes,
      ...advance(db, address, changes),
    ]);
    return pauseAmong(pauses, address.type);
  });
}

/**
 * Erases an agent from D1 when its object has lost its storage and cannot do so itself. It returns whether D1 had the
 * agent. D1 may answer late, so an agent that was created after `orderedAt` is left alone.
 */
export async function eraseListed(env: Env, address: Address, orderedAt: number): Promise<boolean> {
  const listed = and(theAgent(address), eq(agents.deleted, false), lt(agents.createdAt, orderedAt));
  const [row] = await withDatabase(env, (db) => db.select().from(agents).where(listed));
  if (row)
    await applyChanges(env, address, [
      { change: "erase", incarnation: row.incarnation, revision: Number.MAX_SAFE_INTEGER },
    ]);
  return row !== undefined;
}

/**
 * Removes the indexed facts of an agent whose object has lost its storage, and them with it. With `indexed`, the agent
 * then counts as filled. One that was created after `foundAt` is left alone.
 */
export async function unindexLost(
  env: Env,
  address: Address,
  foundAt: number,
  indexed?: string,
): Promise<void> {
  const isLost = and(theAgent(address), lt(agents.createdAt, foundAt));
  await withDatabase(env, (db) =>
    db.batch([
      ...removeIndexedFacts(db, address, sql`exists (select 1 from ${agents} where ${isLost})`),
      ...(indexed === undefined ? [] : [db.update(agents).set({ indexed }).where(isLost)]),
    ]),
  );
}

export interface AgentRange extends Paging<string> {
  type?: string | undefined;
  /** The last agent to include, as `type/id`. */
  through?: string | undefined;
  /** Text that `type/id` contains. No index serves it, so rows are read until the page is full. */
  search?: string | undefined;
  /** Set to include the deleted agents whose ids are still here. */
  withDeleted?: boolean | undefined;
}

/** Lists the agents of a space that have not been deleted, by type and then id. */
export function listAgents(env: Env, space: string, range: AgentRange): Promise<Page<ListedAgent>> {
  const { type, through } = range;
  const isListed = or(
    eq(agents.deleted, false),
    range.withDeleted ? notLike(agents.id, `${TOMBSTONE_PREFIX}%`) : undefined,
  );
  const place = sql`(${agents.type}, ${agents.id})`;
  const path = (row: ListedAgent): string => pathOf({ space, ...row });
  function read(after: string | undefined, where: SQL | undefined, limit: number): Promise<ListedAgent[]> {
    const [from, to] = [after, through].map((path) => (path ? addressAt(space, path) : undefined));
    const bounds =
      type === undefined
        ? [from && sql`${place} > (${from.type}, ${from.id})`, to && sql`${place} <= (${to.type}, ${to.id})`]
        : [eq(agents.type, type), from && gt(agents.id, from.id), to && lte(agents.id, to.id)];
    return withDatabase(env, (db) =>
      db
        .select({ type: agents.type, id: agents.id, createdAt: agents.createdAt, paused: agents.paused })
        .from(agents)
        .where(and(eq(agents.space, space), isListed, ...bounds, where))
        .orderBy(agents.type, agents.id)
        .limit(limit),
    );
  }
  return readPage(
    { text: sql`${agents.type} || '/' || ${agents.id}`, textOf: path, cursorOf: path, read },
    range,
  );
}
