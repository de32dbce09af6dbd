import { type Client, everyItem } from "../../client/index.ts";
import type { AgentPath } from "../../shared/base/address.ts";
import { hashFraction } from "../../shared/base/hash.ts";

/** The sample is drawn from at most this many agents of each type, which limits the rows that D1 has to read. */
const MAX_LISTED = 20_000;

/** Every agent of these types, a page at a time. */
export async function* everyAgent(client: Client, types: readonly string[]): AsyncGenerator<AgentPath> {
  for (const type of types)
    for await (const { id } of everyItem((page) => client.agents({ ...page, type, limit: 1000 })))
      yield `${type}/${id}`;
}

/** Takes from each type in turn, so that a rare type is not crowded out. The same agents give the same sample. */
export async function sampleAgents(
  client: Client,
  types: readonly string[],
  size: number,
): Promise<{ paths: AgentPath[]; complete: boolean }> {
  const drawn: Array<{ path: AgentPath; turn: number }> = [];
  let total = 0;
  for (const type of types) {
    const listed: Array<{ path: AgentPath; lot: number }> = [];
    for await (const path of everyAgent(client, [type]))
      if (listed.push({ path, lot: hashFraction(path) }) === MAX_LISTED) break;
    total += listed.length;
    listed.sort((a, b) => a.lot - b.lot);
    drawn.push(...listed.slice(0, size).map(({ path }, turn) => ({ path, turn })));
  }
  drawn.sort((a, b) => a.turn - b.turn);
  return { paths: drawn.slice(0, size).map(({ path }) => path), complete: total <= size };
}
