import { LIMITS } from "./limits.ts";

/** The value under a key, made and stored on first use. */
export function entryOf<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => NoInfer<V>,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function chunksOf<T>(items: readonly T[], size: number): T[][] {
  const chunks: T[][] = [];
  for (let start = 0; start < items.length; start += size) chunks.push(items.slice(start, start + size));
  return chunks;
}

/** One page of a list. `next` is the `after` of the following page, or null at the end. */
export interface Page<T, Cursor = string> {
  items: T[];
  next: Cursor | null;
}

/**
 * Takes a page from rows that were read with one to spare. Large rows end it early,
 * since a thousand of them would not fit in memory.
 */
export function pageOf<Row, Cursor>(
  rows: Iterable<Row>,
  limit: number,
  cursorOf: (row: Row) => Cursor,
  sizeOf: (row: Row) => number = () => 0,
): Page<Row, Cursor> {
  const items: Row[] = [];
  let size = 0;
  for (const row of rows) {
    if (items.length === limit || size > LIMITS.readAtOnce)
      return { items, next: cursorOf(items.at(-1) as Row) };
    items.push(row);
    size += sizeOf(row);
  }
  return { items, next: null };
}

/** The first rows, as many as are read at once. Those after them are never taken. */
export const firstOf = <Row>(rows: Iterable<Row>, sizeOf: (row: Row) => number): Row[] =>
  pageOf(rows, Infinity, () => null, sizeOf).items;
