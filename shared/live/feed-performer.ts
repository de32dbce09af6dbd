import { pathOf } from "../base/address.ts";
import { messageOf, SystoleError } from "../base/errors.ts";
import { withDeadline } from "../base/time.ts";
import type { Performer } from "../core/agent/job.ts";
import { hubAddress } from "../core/runtime/hub.ts";
import type { FeedWork } from "./announce.ts";
import { feedLane } from "./announce.ts";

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
        store.amend({ feeds: feeds?.length ? feeds : undefined });
        store.jobs.removeLane(job.lane);
      },
      job.position + notices.length - 1,
    );
  },
  giveUp() {},
};
