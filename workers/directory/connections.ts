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

async function digestOf({ name, value }: Connection): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify([name, value])));
  return Array.from(new Uint8Array(hash, 0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The ids of the agents that hold a connection. With `claim`, one insert that only an empty place
 * admits picks an id, so that two first messages at once agree on it.
 */
export async function holdersOf(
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
    // The id follows from the connection, so a redelivery after a delete meets the tombstone that knows
    // its signal. Only if a living agent has that id, having given the connection up, is a fresh one used.
    const usual = await digestOf(connection);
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
