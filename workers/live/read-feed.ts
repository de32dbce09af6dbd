import { type AgentPath, addressAt } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { SystoleError } from "../../shared/base/errors.ts";
import { type Grant, reaches, sees } from "../../shared/core/access/grant.ts";
import { hubAddress } from "../../shared/core/runtime/hub.ts";
import type { AgentEvent } from "../../shared/define/envelope.ts";
import { callAgent } from "../call-agent.ts";
import type { SyncAnswer } from "./wire.ts";

/** A place in a feed. */
export interface Cursor {
  feed: string;
  after: number;
}

export type FeedPage = Omit<SyncAnswer, "answers">;

export const emptyPage = ({ feed, after }: Cursor): FeedPage => ({
  cursor: `${feed}.${after}`,
  events: [],
  missed: [],
  more: false,
});

/** A range of consecutive events in one agent, which one request can read. */
interface EventRange {
  agent: AgentPath;
  after: number;
  limit: number;
}

async function eventsIn(
  env: Env,
  space: string,
  { agent, ...paging }: EventRange,
): Promise<AgentEvent[] | Error> {
  try {
    return (await callAgent(env, addressAt(space, agent), "events", paging)).items;
  } catch (error) {
    return error instanceof SystoleError && error.code.startsWith("unknown_") ? [] : (error as Error);
  }
}

/**
 * Waits until the feed has notices of new events, then reads those events from the agents. If an agent does not answer,
 * the page ends before its events, so the next request tries again.
 */
export async function readFeed(env: Env, grant: Grant, cursor: Cursor, wait: number): Promise<FeedPage> {
  const hub = hubAddress(grant.space, "feed", cursor.feed);
  const { notices, end } = await callAgent(env, hub, "readFeed", { after: cursor.after, wait });
  const latest = new Map<AgentPath, EventRange>();
  const ranges = notices.map(({ agent, after, count }) => {
    if (!reaches(grant, agent)) return undefined;
    const last = latest.get(agent);
    if (last && last.after + last.limit === after) last.limit += count;
    else latest.set(agent, { agent, after, limit: count });
    return latest.get(agent);
  });
  const reads = new Map(
    [...new Set(ranges)].map((range) => [range, range?.limit ? eventsIn(env, grant.space, range) : []]),
  );

  const events: FeedPage["events"] = [];
  const missed = new Set<AgentPath>();
  let { after: reached } = cursor;
  for (const [position, { agent, after, count }] of notices.entries()) {
    const range = ranges[position];
    const read = (await reads.get(range)) ?? [];
    if (read instanceof Error && position === 0) throw read;
    if (read instanceof Error) break;
    const found = read.filter(({ seq }) => seq > after && seq <= after + count);
    if (range && (count === 0 || found.length < count)) missed.add(agent);
    events.push(...found.filter((event) => sees(grant, event)).map((event) => ({ agent, ...event })));
    reached++;
  }
  return { ...emptyPage({ ...cursor, after: reached }), events, missed: [...missed], more: reached < end };
}
