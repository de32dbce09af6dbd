// A place is where a person is spoken to: a session over HTTP, a direct chat on a channel, or a group.

import type { Agent } from "../agent/context.ts";
import type { Catalog } from "../define/catalog.ts";
import { CHAT_CHANNEL, contactNamed, sessionAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import type { SessionState } from "../sessions/state.ts";
import { spareSession } from "./names.ts";

const GROUPS = "groups";
/** Of each group, the sessions that the agent last began to speak in. */
const MAX_GROUP_SESSIONS = 20;

export function isGroup({ channels }: Catalog, { channel, thread }: Contact): boolean {
  if (channel === CHAT_CHANNEL || thread === undefined) return false;
  return channels.get(channel)?.isGroup?.(thread) ?? true;
}

/** Where a session's flows speak when no message is at hand: to its owner, whoever else has written in it. */
export const ownerContact = (session: string, { contact, owner }: SessionState): Contact =>
  contact.channel === CHAT_CHANNEL ? { channel: CHAT_CHANNEL, recipient: owner, thread: session } : contact;

/**
 * The session that a user has by default, given who owns the one with their name. Another user can have
 * taken that name, as `acme` can take `acme/bob`, and a channel may come to use it.
 */
export function homeSession(agent: Agent, user: string, owner: string | undefined): string {
  if (owner === user) return user;
  const isTaken = owner !== undefined || agent.catalog.channels.has(contactNamed(user)?.channel ?? "");
  return isTaken || agent.stored?.sessions.get(spareSession(user)) ? spareSession(user) : user;
}

export function homeContact(agent: Agent, user: string): Contact {
  const thread = homeSession(agent, user, agent.store.sessions.get(user)?.state.owner);
  return { channel: CHAT_CHANNEL, recipient: user, thread };
}

export const groupKey = (contact: Contact): string => sessionAt({ ...contact, recipient: "" });

/** Each member of a group has a session of their own there. This gives those of the others. */
export function othersInGroup({ store }: Agent, contact: Contact): string[] {
  const sessions = store.shelves.get<string[]>(GROUPS, groupKey(contact)) ?? [];
  return sessions.filter((session) => session !== sessionAt(contact));
}

export function joinGroup({ store }: Agent, contact: Contact): void {
  const sessions = store.shelves.get<string[]>(GROUPS, groupKey(contact)) ?? [];
  if (sessions.includes(sessionAt(contact))) return;
  store.shelves.put(GROUPS, groupKey(contact), [...sessions, sessionAt(contact)].slice(-MAX_GROUP_SESSIONS));
}

export function leaveGroup(agent: Agent, contact: Contact): void {
  const others = othersInGroup(agent, contact);
  agent.store.shelves.put(GROUPS, groupKey(contact), others.length > 0 ? others : undefined);
}
