import { pathOf } from "../base/address.ts";
import { messageOf, SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";
import type { Performer } from "../core/agent/job.ts";
import { withJobTimeout } from "../core/agent/job.ts";
import { hubAddress } from "../core/runtime/hub.ts";
import type { AgentEvent, Envelope } from "../define/envelope.ts";

/**
 * Tells a feed of `count` events that follow `after` in an agent's log. A count of 0 means that the agent has
 * left the feed.
 */
export interface Notice {
  incarnation: number;
  after: number;
  count: number;
  /** The size of the events' data, in characters. */
  size: number;
}

interface FeedWork {
  kind: "feed";
  feed: string;
  notice: Notice;
}

interface LeaveWork {
  kind: "leave";
  feed: string;
  incarnation: number;
}

declare module "../core/agent/work.ts" {
  interface JobWork {
    feed: FeedWork;
    leave: LeaveWork;
  }
}

declare module "../core/store/store.ts" {
  interface AgentRecord {
    /** The feeds that it tells of its events, oldest first. */
    feeds?: string[] | undefined;
  }
}

/** A notice is full once it covers this many events, or this many characters of their data. */
const MAX_NOTICE = { events: 500, size: 250_000 };

const feedLane = ({ feed }: FeedWork): string => `feed:${feed}`;

function queueNotice({ host, store }: Agent, feed: string, notice: Omit<Notice, "incarnation">): void {
  const now = host.clock.now();
  const work: FeedWork = { kind: "feed", feed, notice: { ...notice, incarnation: store.record.incarnation } };
  store.jobs.add(feedLane(work), JSON.stringify(work), now, now);
}

/** Groups consecutive events into the ranges that notices cover. */
function rangesOf(events: readonly AgentEvent[]): Array<Omit<Notice, "incarnation">> {
  const ranges: Array<Omit<Notice, "incarnation">> = [];
  for (const { seq, data } of events) {
    const size = JSON.stringify(data)?.length ?? 0;
    const last = ranges.at(-1);
    if (
      last &&
      last.after + last.count === seq - 1 &&
      last.count < MAX_NOTICE.events &&
      last.size < MAX_NOTICE.size
    ) {
      last.count++;
      last.size += size;
    } else ranges.push({ after: seq - 1, count: 1, size });
  }
  return ranges;
}

/** Queues notices of a cycle's events for the agent's feeds. */
export function announce({ agent, events }: Cycle): void {
  const { feeds } = agent.store.record;
  if (!feeds) return;
  for (const range of rangesOf(events)) for (const feed of feeds) queueNotice(agent, feed, range);
}

/** A signal that came in a sync request puts the agent in that request's feed. */
export function joinFeed(agent: Agent, { feed }: Envelope): void {
  const { record, log } = agent.store;
  if (feed === undefined || record.feeds?.includes(feed)) return;
  const feeds = [...(record.feeds ?? []), feed];
  // Over the limit, the oldest feed is dropped, as the likeliest to be abandoned. It is told, in case it
  // still has a reader.
  for (const dropped of feeds.splice(0, feeds.length - LIMITS.feeds))
    queueNotice(agent, dropped, { after: log.head.lastEvent, count: 0, size: 0 });
  agent.store.updateRecord({ feeds });
}

const NOTICES_AT_ONCE = 50;

/**
 * Delivers notices to a feed. It retries for ever, since a feed in the end either takes them or answers that
 * it has expired.
 */
export const feedPerformer: Performer<FeedWork> = {
  laneOf: feedLane,
  subjectOf: ({ feed }) => feed,
  retryFor: Infinity,
  maxCutOffs: Infinity,
  async perform(attempt) {
    const { agent, job, finish } = attempt;
    const { feed } = attempt.work;
    const { host, address } = agent;
    const notices = agent.store.jobs
      .inLane(job.lane, NOTICES_AT_ONCE)
      .map(({ payload }) => (JSON.parse(payload) as FeedWork).notice);
    const hub = hubAddress(address.space, "feed", feed);
    const { open } = await withJobTimeout(attempt, (ended) =>
      host.fleet.call(hub, "notifyFeed", { agent: pathOf(address), notices }, ended),
    ).catch((cause) => {
      throw new SystoleError("unavailable", messageOf(cause), { cause });
    });
    finish(
      () => {
        if (open) return;
        const { store } = agent;
        const feeds = store.record.feeds?.filter((other) => other !== feed);
        store.updateRecord({ feeds: feeds?.length ? feeds : undefined });
        store.jobs.removeLane(job.lane);
      },
      job.position + notices.length - 1,
    );
  },
  giveUp() {},
};

export const readLeavings = ({ store: { record } }: Agent): LeaveWork[] =>
  record.feeds?.map((feed) => ({ kind: "leave", feed, incarnation: record.incarnation })) ?? [];

/**
 * Takes a deleted agent's id, which may be a person's, out of a feed. It waits until the feed's readers have had their
 * time to learn whose events they have missed, unless an erasure brings it forward.
 */
export const leavePerformer: Performer<LeaveWork> = {
  laneOf: ({ feed }) => `leave:${feed}`,
  subjectOf: ({ feed }) => feed,
  delay: LIMITS.feedLife,
  outlivesAgent: true,
  retryFor: Infinity,
  maxCutOffs: Infinity,
  async perform(attempt) {
    const { host, address } = attempt.agent;
    const { feed, incarnation } = attempt.work;
    const hub = hubAddress(address.space, "feed", feed);
    await withJobTimeout(attempt, (ended) =>
      host.fleet.call(hub, "leaveFeed", { agent: pathOf(address), incarnation }, ended),
    );
    attempt.finish();
  },
  giveUp() {},
};
