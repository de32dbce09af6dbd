import { pathOf } from "../base/address.ts";
import { messageOf, SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { withDeadline } from "../base/time.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";
import type { Performer } from "../core/agent/job.ts";
import { hubAddress } from "../core/runtime/hub.ts";
import type { AgentEvent, Envelope } from "../define/envelope.ts";

/** What one notice stands for at most, besides the event that passes the limit. */
const NOTICE = { events: 500, size: 250_000 };

export const feedLane = ({ feed }: FeedWork): string => `feed:${feed}`;

function queueNotice({ host, store }: Agent, feed: string, notice: Omit<Notice, "incarnation">): void {
  const now = host.clock.now();
  const work: FeedWork = { kind: "feed", feed, notice: { ...notice, incarnation: store.record.incarnation } };
  store.jobs.add(feedLane(work), JSON.stringify(work), now, now);
}

function rangesOf(events: readonly AgentEvent[]): Array<Omit<Notice, "incarnation">> {
  const ranges: Array<Omit<Notice, "incarnation">> = [];
  for (const { seq, data } of events) {
    const size = JSON.stringify(data)?.length ?? 0;
    const last = ranges.at(-1);
    if (
      last &&
      last.after + last.count === seq - 1 &&
      last.count < NOTICE.events &&
      last.size < NOTICE.size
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
  // The oldest is the likeliest to have been abandoned. In case it has not, it is told.
  for (const dropped of feeds.splice(0, feeds.length - LIMITS.feeds))
    queueNotice(agent, dropped, { after: log.head.lastEvent, count: 0, size: 0 });
  agent.store.updateRecord({ feeds });
}

/** Where some events of an agent are. With a count of 0, the agent has left the feed. */
export interface Notice {
  incarnation: number;
  after: number;
  count: number;
  /** Of their data, in characters. */
  size: number;
}

export interface FeedWork {
  kind: "feed";
  feed: string;
  notice: Notice;
}

declare module "../core/agent/work.ts" {
  interface JobWork {
    feed: FeedWork;
  }
}

declare module "../core/store/store.ts" {
  interface AgentRecord {
    /** The feeds that it tells of its events, oldest first. */
    feeds?: string[] | undefined;
  }
}

const NOTICES_AT_ONCE = 50;
const TIMEOUT = 30_000;

/** It is never given up: a feed either takes the notices, or says in the end that it has expired. */
export const feedPerformer: Performer<FeedWork> = {
  laneOf: feedLane,
  subjectOf: ({ feed }) => feed,
  retryFor: Infinity,
  maxCutOffs: Infinity,
  async perform({ agent, job, work: { feed }, signal, finish }) {
    const { host, address } = agent;
    const notices = agent.store.jobs
      .inLane(job.lane, NOTICES_AT_ONCE)
      .map(({ payload }) => (JSON.parse(payload) as FeedWork).notice);
    const error = (): Error => new Error("The feed did not answer.");
    const { open } = await withDeadline(
      { clock: host.clock, milliseconds: TIMEOUT, error, signal },
      (ended) =>
        host.fleet.call(
          hubAddress(address.space, "feed", feed),
          "notifyFeed",
          {
            agent: pathOf(address),
            notices,
          },
          ended,
        ),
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
