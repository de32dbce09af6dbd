import { pageOf } from "../../base/collections.ts";
import type { Agent } from "../agent/agent.ts";
import type { CycleItem, JobItem } from "../agent/answers.ts";
import { subjectOf } from "../agent/extension.ts";
import type { RequestOf, ResultOf } from "../agent/protocol.ts";
import { decodeTrace } from "../agent/trace.ts";
import { DIRECTORY_LANE, type Pending } from "../agent/work.ts";
import { TAKEN } from "../store/jobs.ts";
import { eventOf, type LogRow } from "../store/log.ts";

const EVENTS_SHOWN = 20;

function cycleOf({ store }: Agent, row: LogRow): CycleItem {
  const trace = decodeTrace(row.trace as string);
  const { cause, ...signal } = trace.signal;
  const rules = (trace.rules ?? []).map(({ name }) => ({ name, firings: 0 }));
  for (const [position] of trace.firings ?? []) (rules[position as number] as { firings: number }).firings++;
  const eventCount = trace.events ?? 0;
  const events =
    eventCount > 0
      ? [...store.log.eventsAfter(row.lastEvent - eventCount, Math.min(eventCount, EVENTS_SHOWN))]
      : [];
  return {
    seq: row.seq,
    at: row.at,
    signal,
    rules,
    step: trace.step ?? null,
    events: events.filter(({ cycle }) => cycle === row.seq).map(eventOf),
    eventCount,
    held: trace.held ?? false,
    failed: trace.failed ?? null,
  };
}

export function listCycles(agent: Agent, { after, limit }: RequestOf<"cycles">): ResultOf<"cycles"> {
  const { log } = agent.store;
  function* cycles(): Generator<CycleItem> {
    for (const row of log.tracedBefore(after ?? log.head.seq + 1, limit + 1)) yield cycleOf(agent, row);
  }
  return pageOf(
    cycles(),
    limit,
    ({ seq }) => seq,
    (cycle) => JSON.stringify(cycle).length,
  );
}

export function listJobs(agent: Agent, { after = "", limit }: RequestOf<"jobs">): ResultOf<"jobs"> {
  const { jobs } = agent.store;
  function* heads(): Generator<JobItem> {
    for (let job = jobs.firstBeyond(after); job; job = jobs.firstBeyond(job.lane)) {
      const { lane, since, attempts, due, payload } = job;
      // Keeping the directory in step is not the agent's own doing.
      if (lane === DIRECTORY_LANE) continue;
      const work = JSON.parse(payload) as Pending;
      const place = {
        lane,
        kind: work.kind,
        subject: subjectOf(agent, work),
        behind: jobs.lengthOf(lane) - 1,
      };
      yield { ...place, since, attempts, due: due === TAKEN ? null : due };
    }
  }
  return pageOf(heads(), limit, ({ lane }) => lane);
}
