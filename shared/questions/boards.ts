// A board is a stored record of what was said. Each session has one, and so do the agent's public lines.

import type { Agent } from "../agent/context.ts";
import type { Cycle } from "../agent/cycle.ts";
import { isNumbered } from "../channels/choices.ts";
import { CHAT_CHANNEL, isAnonymous, NOBODY, sessionAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import type { MessageWork } from "../jobs/work.ts";
import { sameValue } from "../json.ts";
import { ownerIn, readPeople } from "../people/owner.ts";
import { homeContact, isGroup, othersInGroup } from "../people/places.ts";
import { readPublicLines, savePublicShown } from "../people/public-lines.ts";
import type { FlowRun, Line, Session, Shown } from "../sessions/state.ts";
import { AFTER_ALL } from "../store/turns.ts";
import { openQuestions } from "./identity.ts";
import type { Placing } from "./shown.ts";
import { nextNumber, recoverShown, TURNS_READ, withClosed, withLine } from "./shown.ts";

export interface Board {
  readonly shown: Shown;
  /** The part of it that the person has before them, if that is not all. */
  readonly visible?: Pick<Shown, "last" | "latest" | "asked">;
  /** Whether other people see what is on it too. */
  readonly shared: boolean;
  save(shown: Shown): void;
}

export function readShown({ store }: Agent, { name, state }: Session): Shown {
  if (state.shown) return state.shown;
  const hasAsked = state.choices !== undefined || openQuestions(state).length > 0;
  return hasAsked ? recoverShown(state, store.turns.before(name, AFTER_ALL, TURNS_READ)) : { last: 0 };
}

function saveShown(agent: Agent, session: Session, shown: Shown): void {
  Object.assign(session.state, { shown, choices: undefined });
  agent.store.sessions.put(session);
}

function sessionBoard(agent: Agent, name: string, shared: boolean): Board[] {
  const session = agent.store.sessions.get(name);
  return session
    ? [{ shown: readShown(agent, session), shared, save: (shown) => saveShown(agent, session, shown) }]
    : [];
}

/** Another member's conversation in a group. What a flow asks them is not asked of anyone else. */
function asOnlooker(board: Board): Board {
  const { last, latest, askedOfAll } = board.shown;
  return { ...board, visible: { last, latest: latest?.awaited ? undefined : latest, asked: askedOfAll } };
}

/** The session that gets the lines for the owner, if this is the owner in another session on the web. */
function ownerBoard(agent: Agent, contact: Contact): Board[] {
  const owner = ownerIn(readPeople(agent));
  if (owner?.user !== contact.recipient) return [];
  const name = sessionAt(owner.contact ?? homeContact(agent, owner.user));
  const boards = name === sessionAt(contact) ? [] : sessionBoard(agent, name, false);
  return boards.map((board) => ({ ...board, visible: board.shown.toOwner ?? { last: 0 } }));
}

/**
 * All that a person sees at a contact: their session, and with it the rest of their group or of their feed.
 * The lines of a character and those to the owner cost a query each, and are left out unless `thorough`.
 */
export function boardsAt(agent: Agent, contact: Contact, thorough: boolean): Board[] {
  const inGroup = isGroup(agent.catalog, contact);
  const own = sessionBoard(agent, sessionAt(contact), inGroup);
  if (inGroup)
    return [
      ...own,
      ...othersInGroup(agent, contact).flatMap((name) => sessionBoard(agent, name, true).map(asOnlooker)),
    ];
  // Neither a channel nor a caller of the OpenAI endpoint is sent what is said to everyone.
  if (contact.channel !== CHAT_CHANNEL || isAnonymous(contact.recipient)) return own;
  const shown = readPublicLines(agent)?.shown;
  const everyone: Board[] = shown
    ? [{ shown, shared: true, save: (next) => savePublicShown(agent, next) }]
    : [];
  if (!thorough) return [...own, ...everyone];
  return [...own, ...everyone, ...sessionBoard(agent, NOBODY, true), ...ownerBoard(agent, contact)];
}

/** The first number for a line's choices, if the session's channel lists them by number. */
export function numberFor(agent: Agent, session: Session, line: Line, awaited: boolean): number | undefined {
  const channel = agent.catalog.channels.get(session.state.contact.channel);
  if (!channel || !line.buttons?.length || !isNumbered(channel, line.buttons)) return undefined;
  return nextNumber(readShown(agent, session), session.state.approvals, line, awaited);
}

/** Notes that a line was said in a session, and gives the number of its first choice. */
export function noteLine(
  { agent, moment }: Cycle,
  session: Session,
  line: Line,
  placing: Omit<Placing, "at">,
): number | undefined {
  const number = placing.number ?? numberFor(agent, session, line, placing.awaited ?? false);
  saveShown(
    agent,
    session,
    withLine(readShown(agent, session), line, { ...placing, number, at: moment.wall }),
  );
  return number;
}

/** Closes the buttons of all the questions that these runs, and the session's approvals, no longer wait on. */
export function closeOffers({ state }: Session, runs: FlowRun[] = state.runs): void {
  if (state.shown?.offers) state.shown = withClosed(state.shown, openQuestions({ ...state, runs }));
}

/** A question that never reached its person must not take the next thing that they type. */
export function noteUndelivered(agent: Agent, { message, origin }: MessageWork): void {
  const session = agent.store.sessions.get(sessionAt(message.to));
  const shown = session?.state.shown;
  if (!session || !shown) return;
  const offers = shown.offers?.map((offer) =>
    offer.seq === origin.event ? { ...offer, number: undefined } : offer,
  );
  const latest = shown.latest?.seq === origin.event ? { ...shown.latest, id: undefined } : shown.latest;
  if (!sameValue([latest, offers], [shown.latest, shown.offers]))
    saveShown(agent, session, { ...shown, latest, offers });
}

/** A dead letter's line goes out after all that has been said since, so a typed answer may be meant for it. */
export function noteRetried(cycle: Cycle, { id, message: { to, text, buttons }, origin }: MessageWork): void {
  const { agent, moment } = cycle;
  const session = agent.store.sessions.get(sessionAt(to));
  if (!session) return;
  const { seq } = cycle.emit("message.retried", { id, event: origin.event }, "private");
  // Its buttons keep their old offer, which may be spent, so it counts as a question without an id.
  const placing = { seq, at: moment.wall, asks: !!buttons?.length };
  saveShown(agent, session, withLine(readShown(agent, session), { text }, placing));
}
