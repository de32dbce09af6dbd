// Finds and changes the session in which a person is spoken to: over HTTP, in a direct chat on a channel, or in a
// group. It also decides which turns other people may be shown.

import { invalid, listOf, quote, SystoleError } from "../../base/errors.ts";
import { checkName } from "../../base/validate.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { Catalog } from "../../core/catalog/catalog.ts";
import type { KeyValueStore } from "../../core/store/kv.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact, Origin } from "../../define/message.ts";
import {
  CHAT_CHANNEL,
  checkUser,
  contactNamed,
  isAnonymous,
  NOBODY,
  sessionAt,
  spareSession,
  userAt,
} from "../../define/names.ts";
import { Edited, Message } from "../../define/signal.ts";
import type { CurrentTurn } from "../state/extension.ts";
import { personaOf } from "../state/extension.ts";
import { isGroup } from "../state/message.ts";
import type { FlowRun, Session, SessionState, Turn } from "../state/state.ts";
import { newState } from "../state/state.ts";
import { sessionsIn, turnsIn } from "../state/tables.ts";
import { touch } from "./changed-sessions.ts";

/** The namespace in the key-value store that lists the sessions of each group. */
const GROUPS = "groups";
/** A group's list keeps this many sessions, the ones that the agent most recently began to speak in. */
const MAX_GROUP_SESSIONS = 20;

/** Rewrites a contact from the app's code in the form that its channel uses, so that one person has one session. */
export function canonicalContact({ channels }: Catalog, contact: Contact): Contact {
  const recipient = channels.get(contact.channel)?.canonical?.(contact.recipient);
  return recipient === undefined ? contact : { ...contact, recipient };
}

/** Checks a contact that came from the app's code or from a request, and gives it in its channel's form. */
export function checkContact(catalog: Catalog, contact: Contact): Contact {
  const { channels } = catalog;
  if (typeof contact?.channel !== "string")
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

/** Gives a cycle's origin as a rule sees it. A self chat has a contact but no person, so it gives null. */
export function describeOrigin(catalog: Catalog, contact: Contact | undefined): Origin | null {
  if (!contact || userAt(contact) === NOBODY) return null;
  return {
    user: userAt(contact),
    session: sessionAt(contact),
    contact: { ...contact },
    group: isGroup(catalog, contact),
  };
}

/**
 * Gives a user's default session, which normally has their name. `owner` owns the session of that name. If another
 * user or a channel has taken it, as `acme` can take `acme/bob`, the user gets a spare name.
 */
export function readHomeSession(agent: Agent, user: string, owner: string | undefined): string {
  if (owner === user) return user;
  const isTaken = owner !== undefined || agent.catalog.channels.has(contactNamed(user)?.channel ?? "");
  return isTaken || sessionsIn(agent.stored)?.get(spareSession(user)) ? spareSession(user) : user;
}

/** Gives the contact of a user's default session. */
export function readHomeContact(agent: Agent, user: string): Contact {
  const thread = readHomeSession(agent, user, sessionsIn(agent.store).get(user)?.state.owner);
  return { channel: CHAT_CHANNEL, recipient: user, thread };
}

/** Gives the contact of the person who wrote a message, or whose token sent a signal. */
export function readWriter(agent: Agent, { type, data, from }: Envelope): Contact | undefined {
  if (from.kind === "channel") return (data as { contact?: Contact }).contact;
  if (type !== Message.name && type !== Edited.name)
    return from.kind === "user" ? readHomeContact(agent, from.user) : undefined;
  const { user, session, contact } = data as { user: string; session: string; contact?: Contact };
  const known = contact ?? sessionsIn(agent.store).get(session)?.state.contact;
  return known && known.channel !== CHAT_CHANNEL
    ? known
    : { channel: CHAT_CHANNEL, recipient: user, thread: session };
}

/** Names the group that a contact is in. It is the same for all members. */
export const groupKey = (contact: Contact): string => sessionAt({ ...contact, recipient: "" });

/** Gives the sessions of a group's other members. Each member has a session of their own there. */
export function readOtherMembers(kv: KeyValueStore, contact: Contact): string[] {
  const sessions = kv.get<string[]>(GROUPS, groupKey(contact)) ?? [];
  return sessions.filter((session) => session !== sessionAt(contact));
}

export function joinGroup(kv: KeyValueStore, contact: Contact): void {
  const sessions = kv.get<string[]>(GROUPS, groupKey(contact)) ?? [];
  if (sessions.includes(sessionAt(contact))) return;
  kv.put(GROUPS, groupKey(contact), [...sessions, sessionAt(contact)].slice(-MAX_GROUP_SESSIONS));
}

export function leaveGroup(kv: KeyValueStore, contact: Contact): void {
  const others = readOtherMembers(kv, contact);
  kv.put(GROUPS, groupKey(contact), others.length > 0 ? others : undefined);
}

export const blankSession = (agent: Agent, contact: Contact): Session => ({
  name: sessionAt(contact),
  state: newState(userAt(contact), contact, agent.host.clock.now()),
  marks: { revision: 0, epoch: agent.store.log.head.seq, through: null, logged: {} },
});

/** Gives the session at a contact, marked as changed. If there is none, it makes one that the contact's user owns. */
export const touchAt = (agent: Agent, contact: Contact): Session =>
  touch(agent, sessionsIn(agent.store).get(sessionAt(contact)) ?? blankSession(agent, contact));

/**
 * Whether an exchange may be shown to other people: a self chat, a line to everyone, what was said in a group,
 * or an ordinary message over HTTP with its reply. What the agent says to one person by itself may not.
 */
export function isShareable(catalog: Catalog, turn: Turn): boolean {
  if (turn.private || isAnonymous(turn.user)) return false;
  const contact = contactNamed(turn.session);
  if (contact && userAt(contact) === turn.user)
    return catalog.channels.has(contact.channel) && isGroup(catalog, contact);
  return !catalog.channels.has(contact?.channel ?? "") && (turn.user === NOBODY || turn.text !== null);
}

/** Whether a session has a flow or a request that must not be repeated to other people. */
export const holdsPrivateWords = ({ runs, approvals }: SessionState): boolean =>
  approvals.length > 0 || runs.some((run) => run.private);

/** Keeps a turn out of global memory, if the agent has one. */
export function keepPrivate(agent: Agent, turn: Turn): void {
  if (personaOf(agent).globalMemory > 0) turn.private = true;
}

/** As `keepPrivate`, for the turn that is under way. */
export function keepTurnPrivate({ agent, persona, writer, turnId }: CurrentTurn): void {
  if (!agent || persona.globalMemory === 0 || turnId === undefined) return;
  const turn = turnsIn(agent.store).get(sessionAt(writer), turnId);
  if (!turn || turn.private) return;
  keepPrivate(agent, turn);
  agent.commit(() => turnsIn(agent.store).save(turn));
}

/**
 * Marks the runs that a turn leaves as private, unless the turn may be shown to others. The turns that follow then
 * stay private too.
 */
export function withPrivacy(
  agent: Agent,
  state: SessionState,
  turn: Turn | undefined,
  runs: FlowRun[],
): FlowRun[] {
  if (personaOf(agent).globalMemory === 0) return runs;
  if (turn && holdsPrivateWords(state)) turn.private = true;
  return turn && isShareable(agent.catalog, turn) ? runs : runs.map((run) => ({ ...run, private: true }));
}
