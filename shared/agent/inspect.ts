import { type Page, pageOf } from "../collections.ts";
import { partOf } from "../define/agent-type.ts";
import { DIRECTORY_LANE } from "../jobs/work.ts";
import { ownerIn, readPeople } from "../people/owner.ts";
import type { AgentStatus, FactItem, RequestOf, ResultOf } from "../protocol.ts";
import { asSignal, runQuery, type WhyNot, whyNot } from "../rules/inspect.ts";
import { ruleFailed } from "../rules/rule-error.ts";
import { asJson } from "../runs/plain.ts";
import type { TypedFactRow } from "../store/facts.ts";
import { eventOf } from "../store/log.ts";
import { numberedCursor, validate } from "../validate.ts";
import type { Agent } from "./context.ts";
import { followFactsForReading } from "./deploy-facts.ts";
import { firstDeadline } from "./due-times.ts";
import { memoryOf, presentOf } from "./view.ts";

/** The next thing that the agent has to do. Keeping the directory in step is not the agent's own doing. */
function nextWakeOf(agent: Agent): number | null {
  if (agent.paused) return null;
  const { jobs, record } = agent.store;
  const retry = jobs.earliestOutside(DIRECTORY_LANE);
  const next = Math.min(firstDeadline(agent, agent.host.clock.now()), record.beat?.next ?? Infinity, retry);
  return next === Infinity ? null : next;
}

export function statusOf(agent: Agent): AgentStatus {
  const { store, address, paused, spending } = agent;
  const { incarnation, createdAt } = store.record;
  const counts = {
    facts: store.count("facts"),
    cycles: store.log.head.seq,
    events: store.log.head.lastEvent,
    sessions: store.count("sessions"),
    jobs: store.count("jobs"),
    deadLetters: store.count("deadLetters"),
  };
  return {
    type: address.type,
    id: address.id,
    incarnation,
    createdAt,
    paused,
    owner: ownerIn(readPeople(agent))?.user ?? null,
    nextWake: nextWakeOf(agent),
    counts,
    usage: spending.total,
    ...(spending.budget && { today: spending.today }),
  };
}

/** Lists by type, then oldest first. The data is as stored, so a fact that its schema rejects still shows. */
export function listFacts(agent: Agent, { type, after, limit }: RequestOf<"facts">): Page<FactItem> {
  followFactsForReading(agent);
  const { store } = agent;
  const [afterId, afterType] = numberedCursor(after) ?? [0, ""];
  function* rows(): Generator<TypedFactRow> {
    if (type !== undefined || after) yield* store.facts.after(type ?? afterType, afterId, limit + 1);
    if (type === undefined)
      for (const next of store.facts.types(afterType)) yield* store.facts.after(next, 0, limit + 1);
  }
  const { items, next } = pageOf(
    rows(),
    limit,
    (row) => `${row.id}:${row.type}`,
    (row) => row.data.length,
  );
  return { items: items.map((row) => ({ id: row.id, type: row.type, data: JSON.parse(row.data) })), next };
}

export function listEvents({ store }: Agent, { after = 0, limit }: RequestOf<"events">): ResultOf<"events"> {
  const { items, next } = pageOf(
    store.log.eventsAfter(after, limit + 1),
    limit,
    (row) => row.seq,
    (row) => row.data.length,
  );
  return { items: items.map(eventOf), next };
}

export function answerQuery(agent: Agent, { name, args }: RequestOf<"query">): ResultOf<"query"> {
  followFactsForReading(agent);
  const query = partOf(agent.type, "query", agent.type.queries, name);
  return {
    items: asJson(runQuery(query, args, { facts: memoryOf(agent), moment: presentOf(agent) })) as unknown[],
  };
}

export function explainSilence(agent: Agent, request: RequestOf<"whyNot">): WhyNot {
  followFactsForReading(agent);
  const rule = partOf(agent.type, "rule", agent.type.program.rules, request.rule);
  const schema = rule.onSignal && request.signal !== undefined ? rule.patterns[0]?.type.schema : undefined;
  const signal = schema && asSignal(validate(schema, request.signal, "The signal", ["signal"]));
  try {
    return asJson(whyNot(rule, { facts: memoryOf(agent), moment: presentOf(agent), signal })) as WhyNot;
  } catch (error) {
    throw ruleFailed(rule.name, error);
  }
}
