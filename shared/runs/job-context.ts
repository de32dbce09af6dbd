import { pathOf } from "../base/address.ts";
import type { Agent } from "../core/agent/agent.ts";
import { hooksOf } from "../core/agent/extension.ts";
import type { Attempt } from "../core/agent/job.ts";
import type { Usage } from "../define/model.ts";
import type { ModelCaller } from "../define/model-middleware.ts";
import type { Generate } from "../models/generate.ts";
import { generatorFor } from "../models/generator.ts";
import type { RunContext } from "./run-context.ts";

/** Makes the context of a run that is a job of an agent: its clock, its model, and the counting of what that uses. */
export function runContextOf(
  { agent, signal }: Pick<Attempt, "agent" | "signal">,
  { user, session }: Pick<ModelCaller, "user" | "session"> = { user: null, session: null },
): Omit<RunContext, "save"> {
  const { host, catalog, type, address, spending } = agent;
  const { incarnation } = agent.store.record;
  /**
   * Counts a model call. It must not throw, since an abort listener calls it, perhaps because
   * storage has just failed.
   */
  function charge(usage: Usage): void {
    try {
      if (!agent.alive || agent.store.record.incarnation !== incarnation) return;
      spending.add(usage);
      // An attempt that has ended makes no further commit, so the totals need one of their own.
      if (signal.aborted) agent.commit(() => {});
    } catch (error) {
      agent.report("counting a model call", error);
    }
  }
  const caller = { space: address.space, type: type.name, agent: pathOf(address), user, session };
  const generate = generatorFor(catalog, type, {
    host,
    caller,
    spending,
    charge,
    observe: (record) => agent.observe(record),
  });
  return {
    address,
    env: host.env,
    clock: host.clock,
    signal,
    generate: hooksOf(agent, "wrapModel").reduce((inner, wrap) => wrap(agent, inner), generate),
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
    // A finished step shows that this run does not crash the object, so its count of attempts starts again.
    if (!last && job.attempts > 1) agent.store.jobs.setAttempts(job, 1);
    work();
  });
  job.attempts = 1;
}

declare module "../core/agent/extension.ts" {
  interface Hooks {
    /** Wraps each model call of the agent's runs, for example to send it to another model. */
    wrapModel(agent: Agent, generate: Generate): Generate;
  }
}
