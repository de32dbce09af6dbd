import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import type { Address } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import type { Connection } from "../../shared/core/store/directory.ts";
import { surroundingsOf } from "../bindings.ts";
import { type Database, withDatabase } from "./database.ts";
import { agents, connections } from "./schema.ts";

type AgentKind = Omit<Address, "id">;

const matching = ({ space, type }: AgentKind, connection?: Connection): SQL | undefined =>
  and(
    eq(connections.space, space),
    eq(connections.type, type),
    connection && eq(connections.name, connection.name),
    connection && eq(connections.value, connection.value),
  );

export const addConnection = (
  db: Database,
  { space, type, id }: Address,
  onlyIf: SQL,
  { name, value }: Connection,
): BatchItem<"sqlite"> =>
  db
    .insert(connections)
    .select(sql`select ${space}, ${type}, ${name}, ${value}, ${id} where ${onlyIf}`)
    .onConflictDoNothing();

/** Removes one of an agent's connections, or all of them. */
export const removeConnections = (
  db: Database,
  address: Address,
  onlyIf: SQL,
  connection?: Connection,
): BatchItem<"sqlite"> =>
  db.delete(connections).where(and(matching(address, connection), eq(connections.id, address.id), onlyIf));

export const digestOf = ({ name, value }: Connection): string =>
  bytesToHex(sha256(utf8ToBytes(JSON.stringify([name, value]))).subarray(0, 16));

/**
 * Returns the ids of the agents that hold a connection. With `claim`, a connection that nobody holds is given to a new
 * id. That is one conditional insert, so two first messages that arrive at once agree on the id.
 */
export async function readConnectionHolders(
  env: Env,
  kind: AgentKind,
  connection: Connection,
  claim: boolean,
): Promise<string[]> {
  const { space, type } = kind;
  const held = matching(kind, connection);
  const select = (db: Database) => db.select({ id: connections.id }).from(connections).where(held);
  let rows = await withDatabase(env, select);
  if (rows.length === 0 && claim) {
    // The id is a hash of the connection. So a message that is redelivered after its agent was deleted reaches the same
    // object, which remembers its id. A random id is used only if an existing agent has that one and has given the
    // connection up.
    const usual = digestOf(connection);
    const taken = and(
      eq(agents.space, space),
      eq(agents.type, type),
      eq(agents.id, usual),
      eq(agents.deleted, false),
    );
    const id = sql`iif(exists (select 1 from ${agents} where ${taken}), ${surroundingsOf(env).uuid()}, ${usual})`;
    const row = sql`select ${space}, ${type}, ${connection.name}, ${connection.value}, ${id} where not exists (select 1 from ${connections} where ${held})`;
    [, rows] = await withDatabase(env, (db) => db.batch([db.insert(connections).select(row), select(db)]));
  }
  return rows.map(({ id }) => id);
}
