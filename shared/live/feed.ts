// A feed gathers the events of many agents under one cursor. It holds only notices of where they are,
// so it has no copy of anything that an agent later erases, and each reader sees what its token allows.

import type { AgentPath } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import { SystoleError } from "../errors.ts";
import type { Notice } from "../jobs/work.ts";
import { LIMITS } from "../limits.ts";
import type { RequestOf, ResultOf } from "../protocol.ts";
import { createHub } from "./hub.ts";

/** A feed lasts this much longer than promised, so that its end need not be moved for each request. */
const SLACK = 1.1;
const MARKS = "marks";

/** What one read gives at most, besides the notice that passes the limit. */
const PAGE = { notices: 250, events: 2000, size: 1_000_000 };

/** The requests that wait for news. */
const polls = new WeakMap<Agent, Set<AbortController>>();

const lapsed = (): SystoleError =>
  new SystoleError(
    "expired",
    "The cursor is unknown, or more than an hour old. Sync without one for a new one.",
  );

export function openFeed(hub: Agent): null {
  if (!hub.alive) hub.commit(() => createHub(hub, hub.host.clock.now() + LIMITS.feedLife * SLACK));
  return null;
}

/** An agent's notices come in order, so one that is sent again is known by how far the feed has heard. */
function isNews({ store }: Agent, agent: AgentPath, { incarnation, after, count }: Notice): boolean {
  const [born, heard] = store.shelves.get<[number, number]>(MARKS, agent) ?? [0, 0];
  return incarnation > born || (incarnation === born && (count === 0 || after >= heard));
}

export function notifyFeed(hub: Agent, { agent, notices }: RequestOf<"notifyFeed">): ResultOf<"notifyFeed"> {
  if (!hub.alive) return { open: false };
  const news = notices.filter((notice) => isNews(hub, agent, notice));
  const last = news.at(-1);
  if (!last) return { open: true };
  const now = hub.host.clock.now();
  hub.commit(() => {
    const { log, shelves } = hub.store;
    const cause = { cycle: log.head.seq + 1, firing: 0 };
    for (const data of news) log.addEvent({ at: now, type: agent, data, audience: "private" }, cause);
    shelves.put(MARKS, agent, [last.incarnation, last.after + last.count]);
    log.append(now, null, null, now - LIMITS.feedLife * SLACK);
  });
  for (const poll of polls.get(hub) ?? []) poll.abort();
  return { open: true };
}

async function news(hub: Agent, wait: number): Promise<void> {
  const waiting = polls.get(hub) ?? new Set();
  const poll = new AbortController();
  polls.set(hub, waiting.add(poll));
  await hub.host.clock.sleep(wait, poll.signal).catch(() => {});
  waiting.delete(poll);
}

/** Checks a cursor, and keeps its feed alive. */
export function touchFeed(hub: Agent, { after }: RequestOf<"touchFeed">): null {
  if (!hub.alive) throw lapsed();
  const { log, record } = hub.store;
  const [next] = log.eventsAfter(after, 1);
  if (next ? next.seq !== after + 1 : after !== log.head.lastEvent) throw lapsed();
  const now = hub.host.clock.now();
  if ((record.expiresAt ?? 0) < now + LIMITS.feedLife)
    hub.commit(() => hub.store.amend({ expiresAt: now + LIMITS.feedLife * SLACK }));
  return null;
}

export async function readFeed(
  hub: Agent,
  { after, wait }: RequestOf<"readFeed">,
): Promise<ResultOf<"readFeed">> {
  touchFeed(hub, { after });
  if (wait > 0 && after === hub.store.log.head.lastEvent) await news(hub, wait);
  const notices: ResultOf<"readFeed">["notices"] = [];
  let [events, size] = [0, 0];
  for (const { type, data } of hub.store.log.eventsAfter(after, PAGE.notices)) {
    if (events >= PAGE.events || size >= PAGE.size) break;
    const notice = JSON.parse(data) as Notice;
    notices.push({ ...notice, agent: type as AgentPath });
    events += notice.count;
    size += notice.size;
  }
  return { notices, end: hub.store.log.head.lastEvent };
}
