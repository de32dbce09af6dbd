import { failureOf } from "../base/env.ts";
import { type Failure, quote } from "../base/errors.ts";
import { frozenJson } from "../base/json.ts";
import { unusedStandIn } from "../base/pseudonyms.ts";
import { tryParse } from "../base/validate.ts";
import type { Agent } from "../core/agent/agent.ts";
import { checkedEnvelope } from "../core/agent/cycle.ts";
import type { Extension } from "../core/agent/extension.ts";
import type { Performer } from "../core/agent/job.ts";
import { addDeadLetter } from "../core/agent/outbox.ts";
import type { PersonMatcher } from "../core/agent/person.ts";
import type { PendingSignal } from "../core/agent/work.ts";
import { partOf } from "../core/catalog/agent-type.ts";
import { catchUp } from "../core/runtime/catch-up.ts";
import type { Envelope } from "../define/envelope.ts";
import type { ToolCall } from "../define/run.ts";
import type { SignalType } from "../define/signal.ts";
import { parseStored } from "../define/stored.ts";
import { commitProgress, runContextOf } from "./call-site.ts";
import {
  checkUnchanged,
  isInJournal,
  journalWithout,
  KEEPS_ID,
  parsedEntries,
  storedEntries,
} from "./erased-journal.ts";
import { Execution } from "./execution.ts";
import { Journal } from "./journal.ts";
import type { Advance } from "./replay.ts";
import type { RunContext } from "./run-context.ts";
import { journalsIn, readRunsWithClue } from "./step-table.ts";
import { MAX_CUT_OFFS, Steps } from "./steps.ts";
import { withToolCalls } from "./tools.ts";

export interface TaskWork {
  kind: "task";
  id: string;
  task: string;
  /** Carries the input as its data. */
  signal: Envelope;
}

declare module "../core/agent/work.ts" {
  interface JobWork {
    task: TaskWork;
  }
}

const taskLane = (id: string): string => `task:${id}`;

const taskPerformer: Performer<TaskWork> = {
  laneOf: ({ id }) => taskLane(id),
  subjectOf: ({ task }) => task,
  isRun: true,
  // A task starts afresh under a new id. Its old steps are gone, and their keys must not be used again.
  onRetry: (cycle, work) => ({ ...work, id: cycle.newId() }),
  onDrop: ({ store }, { id }) => journalsIn(store).clear(id),
  retryFor: 0,
  maxCutOffs: MAX_CUT_OFFS,
  async perform(attempt) {
    const { agent, work } = attempt;
    const task = partOf(agent.type, "task", agent.type.tasks, work.task);
    const input = parseStored(task, work.signal.data);
    const journal = new Journal(work.id, journalsIn(agent.store).of(work.id));
    let toolCalls: ToolCall[] = [];
    const context: RunContext = {
      ...runContextOf(attempt, { signal: work.signal }),
      // Each attempt runs the task from its start, so the calls that it replays belong in the list too.
      onToolCall(call) {
        toolCalls = withToolCalls(toolCalls, [call]);
      },
      save() {
        commitProgress(attempt, false, () => journal.writeTo(journalsIn(agent.store)));
        journal.markSaved();
      },
    };
    const end = (tell: () => void): void =>
      commitProgress(attempt, true, () => {
        journalsIn(agent.store).clear(work.id);
        tell();
      });
    const execution = new Execution(journal, context, (execution) =>
      task.perform(input, new Steps(execution, execution.root)),
    );
    try {
      const outcome = await execution.advance(context);
      if (!("value" in outcome)) throw "error" in outcome ? outcome.error : new Error("A task cannot wait.");
      const result =
        outcome.value === undefined
          ? undefined
          : frozenJson(outcome.value, `The result of task ${quote(task.name)}`);
      end(() => postOutcome(agent, work, task.done, { result }, toolCalls));
    } catch (error) {
      end(() => fail(agent, work, failureOf(agent.host.env, error, "step_failed"), toolCalls));
    }
  },
  giveUp(agent, work, failure) {
    journalsIn(agent.store).clear(work.id);
    fail(agent, work, failure);
  },
  afterwards: catchUp,
};

/** Tasks: async work that a rule starts, and whose end comes back as a signal. */
export const tasksExtension: Extension = {
  jobs: { task: taskPerformer },
  self: {
    startTask(cycle, task, input) {
      const { type } = cycle.agent;
      const signal = checkedEnvelope(cycle, partOf(type, "task", type.tasks, task.name), input);
      cycle.post({ kind: "task", id: signal.id, task: task.name, signal });
    },
  },
  afterErase: eraseFromTasks,
  afterSignal({ agent }, heard, { fired }) {
    if (!fired) reportUnhandledFailure(agent, heard);
  },
};

/** Posts the task's `done` or `failed` signal. It is stored as a timer, and the rules get it at the next catch-up. */
function postOutcome(
  agent: Agent,
  { id, task, signal: start }: TaskWork,
  type: SignalType,
  outcome: object,
  toolCalls: ToolCall[],
): void {
  agent.cycle(start, (cycle) => {
    const signal = { ...cycle.envelope(type.name, { input: start.data, ...outcome }), hops: start.hops };
    cycle.post({ kind: "hear", id, signal });
    cycle.details.step = task;
    if (toolCalls.length > 0) cycle.details.toolCalls = toolCalls;
  });
}

/**
 * Tells the rules of a failure. If a deploy has removed the task or its input no longer fits, it adds a dead letter.
 */
function fail(agent: Agent, work: TaskWork, error: Failure, toolCalls: ToolCall[] = []): void {
  const task = agent.type.tasks.get(work.task);
  if (task && tryParse(task.schema, work.signal.data).success)
    postOutcome(agent, work, task.failed, { error }, toolCalls);
  else addDeadLetter(agent, work, error);
}

/** Adds a dead letter for a failed task that no rule has reacted to, so that the failure does not go unseen. */
function reportUnhandledFailure(agent: Agent, { id, signal }: PendingSignal): void {
  const task = [...agent.type.tasks.values()].find(({ failed }) => failed.name === signal.type);
  if (!task) return;
  const { input, error } = signal.data as { input: unknown; error: Failure };
  const start = { ...signal, type: task.name, data: input };
  addDeadLetter(agent, { kind: "task", id, task: task.name, signal: start }, error);
}

/** Gives what replays a task's journal without running a step or saving anything. */
export const dryRunOf =
  (agent: Agent, { task: name, signal }: TaskWork, ended: AbortSignal): Advance<never> =>
  (journal, wouldRun) => {
    const context = {
      ...runContextOf({ agent, signal: ended }, { signal }),
      wouldRun,
      save() {},
      onToolCall() {},
    };
    return new Execution(journal, context, (execution) => {
      const task = partOf(agent.type, "task", agent.type.tasks, name);
      return task.perform(parseStored(task, signal.data), new Steps(execution, execution.root));
    }).advance(context);
  };

/** Takes an erased person's id out of the journals of the tasks that go on. */
async function eraseFromTasks(agent: Agent, person: PersonMatcher, ended: AbortSignal): Promise<boolean> {
  let hasChanged = false;
  for (const id of readRunsWithClue(agent.store, person.clues)) {
    const lane = taskLane(id);
    const job = agent.store.jobs.firstIn(lane);
    const entries = job && parsedEntries(journalsIn(agent.store).of(id));
    if (!entries || !isInJournal(entries, person)) continue;
    const work = JSON.parse(job.payload) as TaskWork;
    const standIn = unusedStandIn(JSON.stringify(entries));
    const erased = await journalWithout({ id, entries }, person, standIn, dryRunOf(agent, work, ended));
    checkUnchanged(entries, parsedEntries(journalsIn(agent.store).of(id)));
    if (!erased) {
      agent.host.log(`The task ${quote(work.task)} ${KEEPS_ID}`);
      continue;
    }
    // An id that the code itself has written out is still there, and must not restart a step at each visit.
    if (JSON.stringify(erased.entries) === JSON.stringify(entries)) continue;
    agent.commit(() => {
      // The attempt that is under way still has the id in memory.
      agent.interrupt((other) => other === lane);
      const journals = journalsIn(agent.store);
      journals.clear(id);
      for (const [key, entry] of storedEntries(erased.entries)) journals.put(id, key, entry);
    });
    hasChanged = true;
  }
  return hasChanged;
}
