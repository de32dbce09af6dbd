// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code.
import { type Fault, fault } from "./fault.ts";

const DISPATCHER = "shared/core/runtime/dispatcher.ts";

/** In the order of the promises that they break. */
export const RUNTIME_FAULTS: Fault[] = [
  fault(
    "a signal's id is not looked up",
    "shared/core/runtime/admit.ts",
    "const repeat = findRepeat(agent, signal, key);",
    "const repeat = undefined;",
  ),
  fault("a held signal's id is not kept", "shared/core/runtime/lifecycle.ts", "store, { key });", "store);"),
  fault(
    "a channel's redelivery is taken as new",
    "shared/channels/receive.ts",
    "head.seq + 1, key, ready)",
    "head.seq + 1, signal.trace, ready)",
  ),
  fault("a failed queue message is acknowledged", "workers/queue/consumer.ts", "received.retry({", "void ({"),
  fault(
    "memory outlives a failed cycle",
    "shared/core/runtime/live-agent.ts",
    "      this.#store = undefined;\n",
    "      if (!(error instanceof RuleError)) this.#store = undefined;\n",
  ),
  fault(
    "a delivery is not awaited",
    "shared/core/runtime/deliveries.ts",
    "await withJobTimeout(attempt, (signal) => deliver(agent, delivery, signal));",
    "withJobTimeout(attempt, (signal) => deliver(agent, delivery, signal)).catch(() => {});",
  ),
  fault(
    "each message has a lane of its own",
    "shared/channels/message-performer.ts",
    "({ message, group }) => contactLane(message.to, group === true)",
    '({ id }) => "contact:" + id',
  ),
  fault(
    "all people share one lane",
    "shared/channels/message-performer.ts",
    "({ message, group }) => contactLane(message.to, group === true)",
    '() => "contact:"',
  ),
  fault(
    "a part that has gone is sent again",
    "shared/channels/message-performer.ts",
    "JSON.stringify(work)",
    "job.payload",
  ),
  fault(
    "a refused message leaves no dead letter",
    "shared/channels/message-performer.ts",
    "addDeadLetter(agent, work, failure);",
    ";",
  ),
  fault(
    "a write to D1 is given up",
    "shared/core/runtime/deliveries.ts",
    "retryFor: Infinity,",
    "retryFor: 0,",
  ),
  fault(
    "a change during a write to D1 is not written",
    "shared/chat/sessions/archive.ts",
    " || now.marks.revision !== revision",
    "",
  ),
  fault("recovery takes a minute", DISPATCHER, "const RECOVERY_MS = 10_000;", "const RECOVERY_MS = 60_000;"),
  fault(
    "a finished step waits for the next commit",
    "shared/runs/execution.ts",
    "if (!scope.closed && this.journal.unsavedLevel >= level) this.#save();\n    if (scope.closed) return never();",
    "this.journal.unsavedLevel = 0;\n    if (scope.closed) return never();",
  ),
  fault(
    "a step's key changes with each try",
    "shared/runs/steps.ts",
    "`${this.id}/${key}`",
    "`${this.id}/${key}/${clock.now()}`",
  ),
  fault(
    "a deploy refunds no attempt",
    "shared/core/store/jobs.ts",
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
    "shared/chat/turn/run-turn.ts",
    "setup.state.applied === setup.id ? undefined : await",
    "await",
  ),
  fault(
    "a session takes its turns side by side",
    "shared/chat/sessions/performer.ts",
    "({ session }) => sessionLane(session)",
    "({ session, id }) => sessionLane(session + id)",
  ),
  fault("one job runs at a time", "shared/base/limits.ts", "jobsAtOnce: 256,", "jobsAtOnce: 1,"),
  fault(
    "a cancel leaves the queue as it is",
    "shared/chat/sessions/control.ts",
    "  agent.store.jobs.removeLane(sessionLane(name));\n  for (const work of queued) closeTurn",
    "  for (const work of queued) closeTurn",
  ),
  fault(
    "an alarm is not moved sooner",
    "shared/core/runtime/alarm.ts",
    "this.#armed <= at && ",
    "this.#armed !== Infinity && ",
  ),
  fault(
    "an idle agent polls",
    "shared/core/runtime/alarm.ts",
    "this.#host.setAlarm(null);",
    "this.#host.setAlarm(now + 60_000);\n      else this.#host.setAlarm(now + 3_600_000);",
  ),
  fault(
    "a deadline's timer is left running",
    "shared/base/time.ts",
    "    cancel();\n    signal?.removeEventListener",
    "    signal?.removeEventListener",
  ),
  fault(
    "a task's journal is never cleared",
    "shared/runs/task-run.ts",
    "        journalsIn(agent.store).clear(work.id);\n        tell();",
    "        tell();",
  ),
  fault("events are never pruned", "shared/core/store/log.ts", "deleteEvents(this.#tables, last);", ""),
  fault(
    "a signal between agents names no cause",
    "shared/core/agent/cycle.ts",
    "      hops: hops + 1,\n      cause,",
    "      hops: hops + 1,",
  ),
  fault(
    "an event names the wrong cycle",
    "shared/core/agent/cycle.ts",
    "return { cycle: this.seq,",
    "return { cycle: this.seq - 1,",
  ),
];
