// A place is where a person is spoken to: a session over HTTP, a direct chat on a channel, or a group.

import { invalid, listOf, quote, SystoleError } from "../../base/errors.ts";
import { checkName } from "../../base/validate.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { Catalog } from "../../core/catalog/catalog.ts";
import { CHAT_CHANNEL, contactNamed, isAnonymous, sessionAt } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { checkUser, spareSession } from "../../define/names.ts";
import { sessionsIn } from "../state/session-table.ts";

const GROUPS = "groups";
/** Of each group, the sessions that the agent last began to speak in. */
const MAX_GROUP_SESSIONS = 20;

/**
 * The session that a user has by default, given who owns the one with their name. Another user can have
 * taken that name, as `acme` can take `acme/bob`, and a channel may come to use it.
 */
export function homeSession(agent: Agent, user: string, owner: string | undefined): string {
  if (owner === user) return user;
  const isTaken = owner !== undefined || agent.catalog.channels.has(contactNamed(user)?.channel ?? "");
  return isTaken || sessionsIn(agent.stored)?.get(spareSession(user)) ? spareSession(user) : user;
}

export function homeContact(agent: Agent, user: string): Contact {
  const thread = homeSession(agent, user, sessionsIn(agent.store).get(user)?.state.owner);
  return { channel: CHAT_CHANNEL, recipient: user, thread };
}

export const groupKey = (contact: Contact): string => sessionAt({ ...contact, recipient: "" });

/** Each member of a group has a session of their own there. This gives those of the others. */
export function othersInGroup({ store }: Agent, contact: Contact): string[] {
  const sessions = store.kv.get<string[]>(GROUPS, groupKey(contact)) ?? [];
  return sessions.filter((session) => session !== sessionAt(contact));
}

export function joinGroup({ store }: Agent, contact: Contact): void {
  const sessions = store.kv.get<string[]>(GROUPS, groupKey(contact)) ?? [];
  if (sessions.includes(sessionAt(contact))) return;
  store.kv.put(GROUPS, groupKey(contact), [...sessions, sessionAt(contact)].slice(-MAX_GROUP_SESSIONS));
}

export function leaveGroup(agent: Agent, contact: Contact): void {
  const others = othersInGroup(agent, contact);
  agent.store.kv.put(GROUPS, groupKey(contact), others.length > 0 ? others : undefined);
}

/** A contact that the app's code has written, as its channel would write it. */
export function canonicalContact({ channels }: Catalog, contact: Contact): Contact {
  const recipient = channels.get(contact.channel)?.canonical?.(contact.recipient);
  return recipient === undefined ? contact : { ...contact, recipient };
}

export function checkContact(catalog: Catalog, contact: Contact): Contact {
  const { channels } = catalog;
  if (typeof contact !== "object" || contact === null)
    invalid('A contact is an object, such as { channel: "chat", recipient: "ana" }.');
  const recipient = checkName(contact.recipient, "A contact's recipient");
  // A reserved name is fine in a contact that the runtime has given out as an origin.
  if (contact.channel === CHAT_CHANNEL && !(isAnonymous(recipient) && contact.thread === recipient)) {
    checkUser(recipient, "A contact's recipient");
    if (contact.thread !== spareSession(recipient)) checkUser(sessionAt(contact), "A chat contact's thread");
  }
  if (contact.channel === CHAT_CHANNEL || channels.has(contact.channel))
    return canonicalContact(catalog, contact);
  const known = listOf([CHAT_CHANNEL, ...channels.keys()]);
  throw new SystoleError("invalid", `There is no channel ${quote(contact.channel)}. The app has ${known}.`);
}
