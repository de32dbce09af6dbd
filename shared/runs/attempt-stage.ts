import { pathOf } from "../address.ts";
import { withCharacterModel } from "../characters/model-server.ts";
import type { ModelCaller } from "../define/model-middleware.ts";
import type { Attempt } from "../jobs/attempt.ts";
import { generatorFor } from "../models/generator.ts";
import type { Usage } from "../models/usage.ts";
import type { Stage } from "./stage.ts";

/** What any run that is an agent's job gets from that agent. */
export function stageOf(
  { agent, signal }: Pick<Attempt, "agent" | "signal">,
  { user, session }: Pick<ModelCaller, "user" | "session"> = { user: null, session: null },
): Omit<Stage, "save"> {
  const { host, catalog, type, address, spending } = agent;
  const { incarnation } = agent.store.record;
  /** It never throws, since an abort listener calls it, perhaps because storage has just failed. */
  function charge(usage: Usage): void {
    try {
      if (!agent.alive || agent.store.record.incarnation !== incarnation) return;
      spending.add(usage);
      // An attempt that is over has no commit left to take the totals along.
      if (signal.aborted) agent.commit(() => {});
    } catch (error) {
      agent.report("counting a model call", error);
    }
  }
  const caller = { space: address.space, type: type.name, agent: pathOf(address), user, session };
  return {
    address,
    env: host.env,
    clock: host.clock,
    signal,
    generate: withCharacterModel(
      agent,
      generatorFor(catalog, type, {
        host,
        caller,
        spending,
        charge,
        observe: (record) => agent.observe(record),
      }),
    ),
    random: host.random,
    warn: (message) => host.log(`${address.type}/${address.id}: ${message}`),
  };
}

/** Commits a run's progress. With `last`, the job ends in the same commit. */
export function commitProgress(
  { agent, job, commit, finish }: Attempt,
  last: boolean,
  work: () => void,
): void {
  (last ? finish : commit)(() => {
    // Progress shows that the run is not what kills the object.
    if (!last && job.attempts > 1) agent.store.jobs.setAttempts(job, 1);
    work();
  });
  job.attempts = 1;
}
