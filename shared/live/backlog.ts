import { pageOf } from "../base/collections.ts";
import { LIMITS } from "../base/limits.ts";
import type { Agent } from "../core/agent/agent.ts";
import { eventOf } from "../core/store/log.ts";
import type { AgentEvent } from "../define/envelope.ts";

/** What a socket has yet to be sent of the feed. */
interface Backlog {
  events: AgentEvent[];
  /** Where the events end. */
  seq: number;
  /** Whether the feed goes on beyond them. */
  more: boolean;
  /** Some events that were asked for have expired or been erased. */
  missed: boolean;
}

/**
 * Reads the events that a socket has missed. Without `after` there are none, and the socket starts at the
 * present.
 */
export function readBacklog({ stored }: Agent, after: number | undefined): Backlog {
  const head = stored?.log.head.lastEvent ?? 0;
  // A cursor beyond the last event means that the agent's storage was erased, and that its count has begun
  // again.
  const restarted = after !== undefined && after > head;
  const from = restarted ? 0 : (after ?? head);
  const { items, next } = pageOf(
    stored && from < head ? stored.log.eventsAfter(from, LIMITS.socketBacklog + 1) : [],
    LIMITS.socketBacklog,
    (row) => row.seq,
    (row) => row.data.length,
  );
  const missed = restarted || (items[0]?.seq ?? head + 1) > from + 1;
  return { events: items.map(eventOf), seq: next ?? head, more: next !== null, missed };
}
