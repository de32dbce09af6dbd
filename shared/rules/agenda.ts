import { entryOf, Heap } from "../base/collections.ts";
import type { CompiledRule } from "./watchers.ts";

/** A rule and the ids of its facts. */
export interface Match {
  readonly rule: CompiledRule;
  readonly ids: readonly number[];
}

/**
 * One waiting match, or a cursor: every match that starts with `ids[0]` and comes after `passed`.
 * A cursor's matches are found only when their turn comes, and most never have one.
 */
export interface Activation extends Match {
  readonly cursor: boolean;
  passed: readonly number[] | undefined;
  readonly waiting: RuleQueue;
}

interface RuleQueue {
  readonly matches: Set<string>;
  readonly cursors: Map<number, Activation>;
}

function newestFirst(a: readonly number[], b: readonly number[]): number {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return (b[i] as number) - (a[i] as number);
  return 0;
}

function firingOrder(a: Activation, b: Activation): number {
  if (a.rule !== b.rule) return a.rule.rank - b.rule.rank;
  // A single match is only queued at a place that the cursor has already passed, so it goes before the
  // cursor.
  if (a.cursor || b.cursor) return (b.ids[0] as number) - (a.ids[0] as number) || +a.cursor - +b.cursor;
  return newestFirst(a.ids, b.ids);
}

/** The matches that have become true in this cycle and have not fired. */
export class Agenda {
  readonly #heap = new Heap(firingOrder);
  readonly #waiting = new Map<CompiledRule, RuleQueue>();

  add(rule: CompiledRule, ids: readonly number[]): void {
    const waiting = this.#waitingOf(rule);
    const key = ids.join();
    if (waiting.matches.has(key)) return;
    waiting.matches.add(key);
    this.#heap.push({ rule, ids, cursor: false, passed: undefined, waiting });
  }

  addCursor(rule: CompiledRule, first: number): void {
    const waiting = this.#waitingOf(rule);
    const existing = waiting.cursors.get(first);
    if (existing) existing.passed = undefined;
    else {
      const entry = { rule, ids: [first], cursor: true, passed: undefined, waiting };
      waiting.cursors.set(first, entry);
      this.#heap.push(entry);
    }
  }

  /**
   * Whether a cursor has yet to reach this match. Given only the first id, it says whether the cursor has yet
   * to start.
   */
  awaits(rule: CompiledRule, ids: readonly number[]): boolean {
    const cursor = this.#waiting.get(rule)?.cursors.get(ids[0] as number);
    return !!cursor && (!cursor.passed || newestFirst(ids, cursor.passed) > 0);
  }

  /** The entry whose turn it is. It stays until `finish`. */
  current(): Activation | undefined {
    for (let entry = this.#heap.top; entry; entry = this.#heap.top) {
      const cleared = entry.waiting !== this.#waiting.get(entry.rule);
      if (!cleared && (entry.cursor || !this.awaits(entry.rule, entry.ids))) return entry;
      this.finish(entry);
    }
    return undefined;
  }

  finish({ waiting, cursor, ids }: Activation): void {
    this.#heap.pop();
    if (cursor) waiting.cursors.delete(ids[0] as number);
    else waiting.matches.delete(ids.join());
  }

  clear(rule: CompiledRule): void {
    this.#waiting.delete(rule);
  }

  #waitingOf(rule: CompiledRule): RuleQueue {
    return entryOf(this.#waiting, rule, () => ({ matches: new Set(), cursors: new Map() }));
  }
}
