import { callPerformer } from "../actions/call-performer.ts";
import { addressAt } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import { inLane } from "../agent/last-deliveries.ts";
import { setPause } from "../agent/lifecycle.ts";
import { bury } from "../agent/outbox.ts";
import { willPerformer } from "../characters/will-performer.ts";
import type { DirectoryChange, FleetPause } from "../directory.ts";
import { messageOf, quote, SystoleError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { feedPerformer } from "../live/feed-performer.ts";
import { taskPerformer } from "../runs/task-run.ts";
import { type PreparedWrite, prepareWrite } from "../sessions/archive.ts";
import { chatPerformer } from "../sessions/performer.ts";
import { restore } from "../sessions/restore.ts";
import type { Performer, Performers } from "./attempt.ts";
import { inTime } from "./attempt.ts";
import { messagePerformer } from "./message-performer.ts";
import { relayPerformer } from "./relay-performer.ts";
import type { Delivery, DirectoryWork } from "./work.ts";

const CHANGES_PER_BATCH = 25;
const BATCH_TEXT = 2_000_000;

function deliver({ host, address, catalog }: Agent, work: Delivery, signal: AbortSignal): Promise<unknown> {
  switch (work.kind) {
    case "webhook": {
      const webhook = catalog.webhooks.outbound.get(work.webhook);
      if (!webhook)
        throw new SystoleError("not_found", `The app no longer has the webhook ${quote(work.webhook)}.`);
      const context = { env: host.env, now: host.clock.now(), fetch: host.fetch, signal };
      return webhook.send(work.id, work.payload, context);
    }
    case "publish":
      return host.fleet.route(address.space, work.signal, signal);
    case "signal":
      return host.fleet.call(
        addressAt(address.space, work.to),
        "signal",
        {
          signal: work.signal,
          create: work.create,
        },
        signal,
      );
    default:
      return host.fleet.call(addressAt(address.space, work.to), work.kind, { signal: work.signal }, signal);
  }
}

const deliveryPerformer: Performer<Delivery> = {
  retryFor: LIMITS.retrying,
  maxCutOffs: Infinity,
  async perform(attempt) {
    const { agent, job, work } = attempt;
    const delivery = work.kind === "webhook" ? work : { ...work, signal: inLane(work.signal, job) };
    await inTime(attempt, (signal) => deliver(agent, delivery, signal));
    attempt.finish();
  },
  giveUp(agent, work, failure) {
    if (agent.alive) bury(agent, work, failure);
  },
};

/** The directory is a copy that has to catch up in the end, so it is never given up. */
const directoryPerformer: Performer<DirectoryWork> = {
  retryFor: Infinity,
  maxCutOffs: Infinity,
  async perform(attempt) {
    const { agent, job } = attempt;
    const batch = agent.store.jobs.inLane(job.lane, CHANGES_PER_BATCH);
    const queued = batch.map(({ payload }) => (JSON.parse(payload) as DirectoryWork).change);
    const changes: DirectoryChange[] = [];
    const writes: PreparedWrite[] = [];
    let through = job.position;
    const send = async (): Promise<FleetPause> => {
      // A blank session must never overwrite a stored one.
      for (const change of queued) if (change.change === "session") await restore(agent, change.name);
      let size = 0;
      for (const [position, change] of queued.entries()) {
        if (size > BATCH_TEXT) break;
        through = job.position + position;
        if (change.change !== "session") changes.push(change);
        else {
          const prepared = prepareWrite(agent, change.name);
          writes.push(prepared);
          if (prepared.write) changes.push(prepared.write);
          size += prepared.size;
        }
      }
      return agent.host.fleet.record(agent.address, changes);
    };
    const fleetPause = await inTime(attempt, send).catch((cause) => {
      throw new SystoleError("unavailable", messageOf(cause), { cause });
    });
    attempt.finish(() => {
      for (const write of writes) write.done();
      if (agent.alive) setPause(agent, { fleetPause });
    }, through);
  },
  giveUp() {},
};

export const PERFORMERS: Performers = {
  chat: chatPerformer,
  task: taskPerformer,
  call: callPerformer,
  will: willPerformer,
  directory: directoryPerformer,
  feed: feedPerformer,
  signal: deliveryPerformer,
  create: deliveryPerformer,
  delete: deliveryPerformer,
  webhook: deliveryPerformer,
  publish: deliveryPerformer,
  message: messagePerformer,
  relay: relayPerformer,
};
