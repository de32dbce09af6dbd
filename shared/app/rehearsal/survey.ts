import { addressAt } from "../../base/address.ts";
import { failureOf } from "../../base/env.ts";
import { quote, SystoleError } from "../../base/errors.ts";
import { commandIn } from "../../characters/commands.ts";
import { BUILT_IN_FLOWS } from "../../chat/flows/built-in.ts";
import { setUpReplay } from "../../chat/sessions/replay-setup.ts";
import { sessionsIn } from "../../chat/state/tables.ts";
import { rehearse } from "../../chat/turn/rehearse.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { DIRECTORY_LANE, type Pending } from "../../core/agent/work.ts";
import { partOf, publicSignal, typeNamed } from "../../core/catalog/agent-type.ts";
import { routesOf } from "../../core/catalog/catalog.ts";
import { parseStored } from "../../define/stored.ts";
import { replay } from "../../runs/replay.ts";
import { journalsIn } from "../../runs/step-table.ts";
import type { TaskWork } from "../../runs/task-run.ts";
import { dryRunOf } from "../../runs/task-run.ts";
import type { StandingFinding } from "./finding.ts";
import type { SurveyedType } from "./survey-facts.ts";
import { surveyFacts } from "./survey-facts.ts";
import { type RuleSurvey, surveyRules } from "./survey-rules.ts";

/**
 * What one version of the code makes of an agent's storage. The server surveys an agent and the rehearsal
 * its copy, so whatever differs is the doing of the new code. Surveys only gain fields.
 */
export interface Survey extends RuleSurvey {
  types: SurveyedType[];
  problems: StandingFinding[];
}

/** Everything that waits in a timer or in the job queue. */
function* pendingWork({ store: { timers, jobs } }: Agent): Generator<Pending> {
  for (const { key, rank } of timers.inOrder(-1)) {
    const payload = rank > 0 && timers.get(key)?.payload;
    if (payload) yield JSON.parse(payload);
  }
  for (const lane of jobs.lanes().filter((lane) => lane !== DIRECTORY_LANE))
    for (const { payload } of jobs.inLane(lane, -1)) yield JSON.parse(payload);
}

type Need = [part: string, name: string, lookUp: () => unknown];

/** The part of the app that a piece of work needs. Its `lookUp` throws what the work would fail with. */
function needOf({ type, catalog, address }: Agent, work: Pending): Need | undefined {
  const inApp = (part: string, name: string, parts: ReadonlyMap<string, unknown>): Need => [
    part,
    name,
    () => {
      if (!parts.has(name)) throw new SystoleError("not_found", `The app has no ${part} ${quote(name)}.`);
    },
  ];
  switch (work.kind) {
    case "hear": {
      const { type: name, data } = work.signal;
      if (commandIn(name)) return undefined;
      return ["signal", name, () => parseStored(partOf(type, "signal", type.signals, name), data)];
    }
    case "signal": {
      const { type: name, data } = work.signal;
      const receiver = addressAt(address.space, work.to).type;
      return ["signal", name, () => parseStored(publicSignal(typeNamed(catalog, receiver), name), data)];
    }
    case "publish":
      return ["signal", work.signal.type, () => routesOf(catalog, work.signal.type)];
    case "task":
      return [
        "task",
        work.task,
        () => parseStored(partOf(type, "task", type.tasks, work.task), work.signal.data),
      ];
    case "chat": {
      const { input } = work;
      if (input.kind !== "apply" || BUILT_IN_FLOWS.has(input.name)) return undefined;
      return ["flow", input.name, () => partOf(type, "flow", type.callables, input.name)];
    }
    case "webhook":
      return inApp("webhook", work.webhook, catalog.webhooks.outbound);
    case "message":
      return inApp("channel", work.message.to.channel, catalog.channels);
    default:
      return undefined;
  }
}

/** Finds the waiting work that this code could not do, however far off it is. */
function* surveyWork(agent: Agent): Generator<StandingFinding> {
  for (const work of pendingWork(agent)) {
    const need = needOf(agent, work);
    if (!need) continue;
    const [part, name, lookUp] = need;
    try {
      lookUp();
    } catch (error) {
      const { code, detail } = failureOf(agent.host.env, error);
      const kind = code === "stored_data_rejected" ? "unfit" : "gone";
      yield {
        kind,
        part,
        name,
        item: work.id,
        detail: `Work that waits would become a dead letter. ${detail}`,
      };
    }
  }
}

async function replayTask(agent: Agent, work: TaskWork): Promise<StandingFinding[]> {
  const { id, task: name } = work;
  const task = agent.type.tasks.get(name);
  const stored = journalsIn(agent.store).of(id);
  if (!task || stored.size === 0) return [];
  const { repeats } = await replay(id, stored, dryRunOf(agent, work, new AbortController().signal));
  return repeats.map(({ step, detail }) => ({ kind: "repeats", part: "task", name, item: id, step, detail }));
}

async function replaySession(agent: Agent, name: string): Promise<StandingFinding[]> {
  const session = sessionsIn(agent.store).get(name);
  if (!session?.state.runs.length) return [];
  const changes = await rehearse(setUpReplay(agent, session));
  return changes.map(({ flow, change, step, replaces, detail }) => ({
    kind: replaces === undefined ? change : "repeats",
    // The runtime's own flows wait only for the approval of a skill, or in a chain.
    ...(BUILT_IN_FLOWS.has(flow) ? { part: "chat turn", name: "" } : { part: "flow", name: flow }),
    step: step ?? undefined,
    session: name,
    item: name,
    detail,
  }));
}

/**
 * Surveys an agent without changing it. It runs conditions, schemas and the replay of waiting runs, but no
 * action or step.
 */
export async function survey(agent: Agent): Promise<Survey> {
  const problems: StandingFinding[] = [];
  const rules = surveyRules(agent, problems);
  const types = surveyFacts(agent, problems);
  problems.push(...surveyWork(agent));
  const tasks = [...pendingWork(agent)].filter((work) => work.kind === "task");
  for (const work of tasks) problems.push(...(await replayTask(agent, work)));
  for (const name of sessionsIn(agent.store).namesAfter("", -1))
    problems.push(...(await replaySession(agent, name)));
  return { ...rules, types, problems };
}
