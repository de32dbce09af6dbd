// Brings the stored rows of one fact type in line with its definition. Call these only before the type is loaded.

import type { Data } from "../../base/json.ts";
import type { FactType } from "../../define/fact.ts";
import { parseStored } from "../../define/stored.ts";
import { expiryOf } from "../../rules/engine.ts";
import { type FactRow, keyOf } from "../../rules/working-memory.ts";
import type { Agent } from "../agent/agent.ts";
import { expiryTimer } from "../agent/timer-keys.ts";
import type { FactStore } from "../store/facts.ts";
import type { Store } from "../store/store.ts";

const ROWS_AT_ONCE = 200;

/** Reads a page at a time, so that the caller may change the rows. */
function* readRows(facts: FactStore, name: string): Generator<FactRow> {
  for (let after = 0; ; ) {
    const page = facts.after(name, after, ROWS_AT_ONCE).toArray();
    yield* page;
    if (page.length < ROWS_AT_ONCE) return;
    after = (page.at(-1) as FactRow).id;
  }
}

/** Runs the app's code on stored facts that may not fit it, and gives undefined if it throws. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * Gives undefined for a fact that its schema rejects, so that a deploy can go on. Rules that read the fact report it.
 */
export const tryParseRow = (type: FactType, row: FactRow): Data | undefined =>
  orUndefined(() => parseStored(type, JSON.parse(row.data)) as Data);

/**
 * Rewrites the keys, and says whether every fact could be parsed. One that cannot is keyed by its raw values, so that
 * a lookup still finds it and reports the error.
 */
export function rekeyFacts(facts: FactStore, type: FactType): boolean {
  let finished = true;
  for (const row of readRows(facts, type.name)) {
    const data = tryParseRow(type, row);
    if (!data) finished = false;
    const key = keyOf(type, data ?? JSON.parse(row.data));
    if (key !== row.key) facts.rekey(type.name, row.id, key);
  }
  return finished;
}

/**
 * Works out the expiries again, and removes the facts that have expired by `now`. Where the name may stand for several
 * types the latest expiry counts, since a fact that goes too early cannot be brought back.
 */
export function retimeFacts(
  { facts, timers }: Pick<Store, "facts" | "timers">,
  name: string,
  types: readonly FactType[],
  now: number = -Infinity,
): void {
  for (const row of readRows(facts, name)) {
    const expiries = types.flatMap((type) => {
      const data = tryParseRow(type, row);
      return data ? [expiryOf({ ...row, type, data })] : [];
    });
    const due = expiries.length > 0 ? expiries.reduce((a, b) => Math.max(a, b)) : Infinity;
    if (due <= now) facts.remove(name, row.id);
    timers.move(expiryTimer(name, row.id), due <= now ? Infinity : due, true);
  }
}

/**
 * Gives facts a new type name. They keep their ids, so no match on them is new. It says whether all have moved:
 * one stays behind if a fact that was stored under the new name has its key.
 */
export function moveFacts(agent: Agent, from: string, type: FactType): boolean {
  const { facts, timers, supports } = agent.store;
  const isDerived = agent.type.program.derived.has(type);
  const movedKeys = new Set<string | null>([null]);
  let all = true;
  if (!isDerived) rekeyFacts(facts, type);
  for (const row of readRows(facts, from)) {
    const isSupported = row.key !== null && supports.upholds({ type: from, value: row.key });
    const key = isSupported ? row.key : keyOf(type, tryParseRow(type, row) ?? JSON.parse(row.data));
    if (!movedKeys.has(key) && facts.hasKey(type.name, key as string)) {
      all = false;
      continue;
    }
    movedKeys.add(key);
    facts.retype(from, row.id, type.name, key);
    timers.remove(expiryTimer(from, row.id));
  }
  supports.retype(from, type.name);
  return all;
}
