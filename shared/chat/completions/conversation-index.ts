// An index that finds the conversations of callers who gave no name. It holds hashes and session names, and none of
// their words.

import type { KeyValueStore } from "../../core/store/kv.ts";
import { isAnonymous } from "../../define/names.ts";

const ENTRIES = "conversations";
const namespaceFor = (key: string): string => `conversations:${key}`;

/** The keys under which one conversation is indexed. Each has at most one entry, which its next turn replaces. */
interface IndexEntry {
  /** The turn of its latest request. */
  turn: number;
  /** The key under which that same request finds it again. */
  request?: string | undefined;
  /** The key under which the next request finds it. It is set once the client has been given an answer. */
  transcript?: string | undefined;
}

/**
 * Gives an entry's rows in the index. They are keyed by the turn, so that the latest conversations can be read
 * without the others.
 */
function rowsOf(entry: IndexEntry | undefined): Array<{ namespace: string; key: string }> {
  if (!entry) return [];
  const key = String(entry.turn).padStart(16, "0");
  return [entry.request ?? [], entry.transcript ?? []]
    .flat()
    .map((name) => ({ namespace: namespaceFor(name), key }));
}

export const readIndexEntry = (kv: KeyValueStore, session: string): IndexEntry | undefined =>
  kv.get(ENTRIES, session);

/** Replaces a conversation's entry, within a commit. Rows that stay the same are not written again. */
export function saveIndexEntry(kv: KeyValueStore, session: string, entry: IndexEntry | undefined): void {
  const [before, after] = [rowsOf(readIndexEntry(kv, session)), rowsOf(entry)];
  const missingFrom = (rows: typeof before, row: (typeof before)[number]): boolean =>
    !rows.some(({ namespace, key }) => namespace === row.namespace && key === row.key);
  for (const row of before) if (missingFrom(after, row)) kv.put(row.namespace, row.key, undefined);
  for (const row of after) if (missingFrom(before, row)) kv.put(row.namespace, row.key, session);
  kv.put(ENTRIES, session, entry);
}

/** Takes a session out of the index. Call it in the commit that deletes or replaces its transcript. */
export function unindexSession(kv: KeyValueStore, session: string): void {
  if (isAnonymous(session)) saveIndexEntry(kv, session, undefined);
}

/** Gives the conversations that are indexed under a key, latest first. */
export function findConversations(
  kv: KeyValueStore,
  key: string,
  limit: number,
): Array<{ session: string; turn: number }> {
  return kv
    .last<string>(namespaceFor(key), limit)
    .map(({ key: turn, value: session }) => ({ session, turn: Number(turn) }))
    .reverse();
}
