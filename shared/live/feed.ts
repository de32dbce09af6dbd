// A feed gathers the events of many agents under one cursor. It holds only notices of where they are,
// so it has no copy of anything that an agent later erases, and each reader sees what its token allows.

import type { AgentPath } from "../base/address.ts";
import { SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Hub } from "../core/agent/agent.ts";
import type { RequestOf, ResultOf } from "../core/agent/protocol.ts";
import type { Store } from "../core/store/store.ts";
import type { Notice } from "./announce.ts";

/** A feed lasts this much longer than promised, so that its end need not be moved for each request. */
const SLACK = 1.1;
const MARKS = "marks";

/** What one read gives at most, besides the notice that passes the limit. */
const PAGE = { notices: 250, events: 2000, size: 1_000_000 };

/** The requests that wait for news. */
const polls = (): Set<AbortController> => new Set();

const lapsed = (): SystoleError =>
  new SystoleError(
    "expired",
    "The cursor is unknown, or more than an hour old. Sync without one for a new one.",
  );

function extendLife(hub: Hub): void {
  hub.commit((store) => store.updateRecord({ expiresAt: hub.host.clock.now() + LIMITS.feedLife * SLACK }));
}

export function openFeed(hub: Hub): null {
  if (!hub.stored) extendLife(hub);
  return null;
}

/** An agent's notices come in order, so one that is sent again is known by how far the feed has heard. */
function isNews(store: Store, agent: AgentPath, { incarnation, after, count }: Notice): boolean {
  const [born, heard] = store.kv.get<[number, number]>(MARKS, agent) ?? [0, 0];
  return incarnation > born || (incarnation === born && (count === 0 || after >= heard));
}

export function notifyFeed(hub: Hub, { agent, notices }: RequestOf<"notifyFeed">): ResultOf<"notifyFeed"> {
  const { stored } = hub;
  if (!stored) return { open: false };
  const news = notices.filter((notice) => isNews(stored, agent, notice));
  const last = news.at(-1);
  if (!last) return { open: true };
  const now = hub.host.clock.now();
  hub.commit(({ log, kv }) => {
    const cause = { cycle: log.head.seq + 1, firing: 0 };
    for (const data of news) log.addEvent({ at: now, type: agent, data, audience: "private" }, cause);
    kv.put(MARKS, agent, [last.incarnation, last.after + last.count]);
    log.append(now, null, null, now - LIMITS.feedLife * SLACK);
  });
  for (const poll of hub.parts.get(polls)) poll.abort();
  return { open: true };
}

async function news(hub: Hub, wait: number): Promise<void> {
  const waiting = hub.parts.get(polls);
  const poll = new AbortController();
  waiting.add(poll);
  await hub.host.clock.sleep(wait, poll.signal).catch(() => {});
  waiting.delete(poll);
}

/** Checks a cursor, and keeps its feed alive. */
export function touchFeed(hub: Hub, { after }: RequestOf<"touchFeed">): null {
  if (!hub.stored) throw lapsed();
  const { log, record } = hub.stored;
  const [next] = log.eventsAfter(after, 1);
  if (next ? next.seq !== after + 1 : after !== log.head.lastEvent) throw lapsed();
  const now = hub.host.clock.now();
  if ((record.expiresAt ?? 0) < now + LIMITS.feedLife) extendLife(hub);
  return null;
}

export async function readFeed(
  hub: Hub,
  { after, wait }: RequestOf<"readFeed">,
): Promise<ResultOf<"readFeed">> {
  touchFeed(hub, { after });
  if (wait > 0 && after === hub.stored?.log.head.lastEvent) await news(hub, wait);
  const { log } = hub.stored as Store;
  const notices: ResultOf<"readFeed">["notices"] = [];
  let [events, size] = [0, 0];
  for (const { type, data } of log.eventsAfter(after, PAGE.notices)) {
    if (events >= PAGE.events || size >= PAGE.size) break;
    const notice = JSON.parse(data) as Notice;
    notices.push({ ...notice, agent: type as AgentPath });
    events += notice.count;
    size += notice.size;
  }
  return { notices, end: log.head.lastEvent };
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    /** The next four are a feed's. */
    openFeed(request: object): null;
    touchFeed(request: { after: number }): null;
    readFeed(request: { after: number; wait: number }): {
      notices: Array<Notice & { agent: AgentPath }>;
      end: number;
    };
    notifyFeed(request: { agent: AgentPath; notices: Notice[] }): { open: boolean };
  }
}
