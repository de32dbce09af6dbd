// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code.
import { type Fault, fault } from "./fault.ts";

const DISPATCHER = "shared/jobs/dispatcher.ts";

/** In the order of the promises that they break. */
export const RUNTIME_FAULTS: Fault[] = [
  fault("a signal's id is not looked up", "shared/agent/admit.ts", "if (repeat) return repeat;", ""),
  fault(
    "a held signal's id is not kept",
    "shared/agent/lifecycle.ts",
    "cycle.close(key, { held: true });",
    "cycle.close(null, { held: true });",
  ),
  fault(
    "a channel's redelivery is taken as new",
    "shared/channels/receive.ts",
    "agent.store.log.head.seq + 1, dedupeKey(signal), ready)",
    "agent.store.log.head.seq + 1, signal.trace, ready)",
  ),
  fault("a failed queue message is acknowledged", "workers/queue/consumer.ts", "received.retry({", "void ({"),
  fault(
    "memory outlives a failed cycle",
    "shared/agent/live-agent.ts",
    "      this.#store = undefined;\n",
    "      if (!(error instanceof RuleError)) this.#store = undefined;\n",
  ),
  fault(
    "a delivery is not awaited",
    "shared/jobs/performers.ts",
    "await inTime(attempt, (signal) => deliver(agent, delivery, signal));",
    "inTime(attempt, (signal) => deliver(agent, delivery, signal)).catch(() => {});",
  ),
  fault(
    "each message has a lane of its own",
    "shared/jobs/work.ts",
    "return contactLane(work.message.to, work.group === true);",
    "return `contact:${work.id}`;",
  ),
  fault(
    "all people share one lane",
    "shared/jobs/work.ts",
    "return contactLane(work.message.to, work.group === true);",
    'return "contact:";',
  ),
  fault(
    "a part that has gone is sent again",
    "shared/jobs/message-performer.ts",
    "JSON.stringify(work)",
    "job.payload",
  ),
  fault(
    "a refused message leaves no dead letter",
    "shared/jobs/message-performer.ts",
    "bury(agent, work, failure);",
    ";",
  ),
  fault("a write to D1 is given up", "shared/jobs/performers.ts", "retryFor: Infinity,", "retryFor: 0,"),
  fault(
    "a change during a write to D1 is not written",
    "shared/sessions/archive.ts",
    " || now.marks.revision !== revision",
    "",
  ),
  fault("recovery takes a minute", DISPATCHER, "const RECOVERY = 10_000;", "const RECOVERY = 60_000;"),
  fault(
    "a finished step waits for the next commit",
    "shared/runs/execution.ts",
    "if (!scope.closed && this.journal.atStake >= loss) this.#save();\n    if (scope.closed) return never();",
    "this.journal.atStake = 0;\n    if (scope.closed) return never();",
  ),
  fault(
    "a step's key changes with each try",
    "shared/runs/steps.ts",
    "`${this.id}/${key}`",
    "`${this.id}/${key}/${clock.now()}`",
  ),
  fault(
    "a deploy refunds no attempt",
    "shared/store/jobs.ts",
    ' - (${jobs.version} is not ${param("version")})',
    ' - (${param("version")} is null)',
  ),
  fault(
    "a run has no end of attempts",
    DISPATCHER,
    "attempts > performer.maxCutOffs",
    "attempts > performer.maxCutOffs * 2",
  ),
  fault(
    "a retried turn applies its message again",
    "shared/sessions/take-turn.ts",
    "venue.state.applied === venue.id ? undefined : await",
    "await",
  ),
  fault(
    "a session takes its turns side by side",
    "shared/jobs/work.ts",
    "return sessionLane(work.session);",
    "return sessionLane(work.session + work.id);",
  ),
  fault("one job runs at a time", "shared/limits.ts", "jobsAtOnce: 256,", "jobsAtOnce: 1,"),
  fault("a cancel leaves the queue as it is", "shared/sessions/control.ts", "  jobs.removeLane(lane);\n", ""),
  fault(
    "an alarm is not moved sooner",
    "shared/agent/alarm.ts",
    "this.#armed <= at && ",
    "this.#armed !== Infinity && ",
  ),
  fault(
    "an idle agent polls",
    "shared/agent/alarm.ts",
    "this.#host.setAlarm(null);",
    "this.#host.setAlarm(now + 60_000);\n      else this.#host.setAlarm(now + 3_600_000);",
  ),
  fault(
    "a deadline's timer is left running",
    "shared/time/clock.ts",
    "    cancel();\n    cancel = undefined;",
    "    cancel = undefined;",
  ),
  fault(
    "a task's journal is never cleared",
    "shared/runs/task-run.ts",
    "        agent.store.steps.clear(work.id);\n        tell();",
    "        tell();",
  ),
  fault("events are never pruned", "shared/store/log.ts", "deleteEvents(this.#storage, last);", ""),
  fault(
    "a signal between agents names no cause",
    "shared/agent/cycle.ts",
    "      hops: hops + 1,\n      cause,",
    "      hops: hops + 1,",
  ),
  fault(
    "an event names the wrong cycle",
    "shared/agent/cycle.ts",
    "return { cycle: this.seq,",
    "return { cycle: this.seq - 1,",
  ),
];
