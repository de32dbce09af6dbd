// A feed gathers the events of many agents under one cursor. It holds only notices of where they are,
// so it has no copy of anything that an agent later erases, and each reader sees what its token allows.

import type { AgentPath } from "../base/address.ts";
import { SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Hub } from "../core/agent/agent.ts";
import type { RequestOf, ResultOf } from "../core/agent/protocol.ts";
import type { Store } from "../core/store/store.ts";
import type { Notice } from "./announce.ts";

/** A feed lives this many times as long as promised, so that its expiry need not be written for each request. */
const EXPIRY_MARGIN = 1.1;
/**
 * The namespace that holds, for each agent, its incarnation and the last of its events that the feed knows
 * of.
 */
const POSITIONS = "marks";

/** A read ends once it has reached one of these limits. */
const MAX_PAGE = { notices: 250, events: 2000, size: 1_000_000 };

/** The reads that are waiting for a notice. */
const polls = (): Set<AbortController> => new Set();

const cursorExpired = (): SystoleError =>
  new SystoleError(
    "expired",
    "The cursor is unknown, or more than an hour old. Sync without one for a new one.",
  );

function extendLife(hub: Hub): void {
  hub.commit((store) =>
    store.updateRecord({ expiresAt: hub.host.clock.now() + LIMITS.feedLife * EXPIRY_MARGIN }),
  );
}

export function openFeed(hub: Hub): null {
  if (!hub.stored) extendLife(hub);
  return null;
}

/**
 * Whether a notice is not a repeat. An agent's notices come in order, so it is compared with the agent's last
 * position.
 */
function isNewNotice(store: Store, agent: AgentPath, { incarnation, after, count }: Notice): boolean {
  const [knownIncarnation, position] = store.kv.get<[number, number]>(POSITIONS, agent) ?? [0, 0];
  return (
    incarnation > knownIncarnation || (incarnation === knownIncarnation && (count === 0 || after >= position))
  );
}

/**
 * Adds an agent's notices to the feed's log, and wakes the reads that wait. A feed that has expired answers
 * `open: false`.
 */
export function notifyFeed(hub: Hub, { agent, notices }: RequestOf<"notifyFeed">): ResultOf<"notifyFeed"> {
  const { stored } = hub;
  if (!stored) return { open: false };
  const fresh = notices.filter((notice) => isNewNotice(stored, agent, notice));
  const last = fresh.at(-1);
  if (!last) return { open: true };
  const now = hub.host.clock.now();
  hub.commit(({ log, kv }) => {
    const cause = { cycle: log.head.seq + 1, firing: 0 };
    for (const data of fresh) log.addEvent({ at: now, type: agent, data, audience: "private" }, cause);
    kv.put(POSITIONS, agent, [last.incarnation, last.after + last.count]);
    log.append(now, null, null, now - LIMITS.feedLife * EXPIRY_MARGIN);
  });
  for (const poll of hub.parts.get(polls)) poll.abort();
  return { open: true };
}

/** Takes an agent's name out of a feed. Its readers are told that they have missed the events of some erased agent. */
export function leaveFeed(hub: Hub, { agent, incarnation }: RequestOf<"leaveFeed">): null {
  const [known = Infinity] = hub.stored?.kv.get<[number, number]>(POSITIONS, agent) ?? [];
  // An agent that has been created again may have joined the feed anew.
  if (known > incarnation) return null;
  hub.commit(({ log, kv }) => {
    kv.put(POSITIONS, agent, undefined);
    log.retypeEvents(agent, `${agent.split("/", 1)[0]}/$erased`);
  });
  return null;
}

async function waitForNotices(hub: Hub, wait: number): Promise<void> {
  const waiting = hub.parts.get(polls);
  const poll = new AbortController();
  waiting.add(poll);
  await hub.host.clock.sleep(wait, poll.signal).catch(() => {});
  waiting.delete(poll);
}

/** Checks a cursor, and keeps its feed alive. */
export function touchFeed(hub: Hub, { after }: RequestOf<"touchFeed">): null {
  if (!hub.stored) throw cursorExpired();
  const { log, record } = hub.stored;
  const [next] = log.eventsAfter(after, 1);
  if (next ? next.seq !== after + 1 : after !== log.head.lastEvent) throw cursorExpired();
  const now = hub.host.clock.now();
  if ((record.expiresAt ?? 0) < now + LIMITS.feedLife) extendLife(hub);
  return null;
}

/** Gives the notices after a cursor. If there are none, it waits up to `wait` milliseconds for one. */
export async function readFeed(
  hub: Hub,
  { after, wait }: RequestOf<"readFeed">,
): Promise<ResultOf<"readFeed">> {
  touchFeed(hub, { after });
  if (wait > 0 && after === hub.stored?.log.head.lastEvent) await waitForNotices(hub, wait);
  const { log } = hub.stored as Store;
  const notices: ResultOf<"readFeed">["notices"] = [];
  let [events, size] = [0, 0];
  for (const { type, data } of log.eventsAfter(after, MAX_PAGE.notices)) {
    if (events >= MAX_PAGE.events || size >= MAX_PAGE.size) break;
    const notice = JSON.parse(data) as Notice;
    notices.push({ ...notice, agent: type as AgentPath });
    events += notice.count;
    size += notice.size;
  }
  return { notices, end: log.head.lastEvent };
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    /** These run on a feed's object. */
    openFeed(request: object): null;
    leaveFeed(request: { agent: AgentPath; incarnation: number }): null;
    touchFeed(request: { after: number }): null;
    readFeed(request: { after: number; wait: number }): {
      notices: Array<Notice & { agent: AgentPath }>;
      end: number;
    };
    notifyFeed(request: { agent: AgentPath; notices: Notice[] }): { open: boolean };
  }
}
