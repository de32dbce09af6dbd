// A board is a stored record of what was said. Each session has one, and so do the agent's public lines.

import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { CHAT_CHANNEL, isAnonymous, isNumbered, NOBODY, sessionAt } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { openQuestions } from "../state/identity.ts";
import { isGroup } from "../state/message.ts";
import { sessionsIn } from "../state/session-table.ts";
import type { Placing } from "../state/shown.ts";
import { nextNumber, recoverShown, TURNS_READ, withLine } from "../state/shown.ts";
import type { Line, Session, Shown } from "../state/state.ts";
import { AFTER_ALL, turnsIn } from "../state/turn-table.ts";
import { ownerIn, readPeople } from "./owner.ts";
import { homeContact, othersInGroup } from "./places.ts";
import { readPublicLines, savePublicShown } from "./public-lines.ts";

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
  return hasAsked ? recoverShown(state, turnsIn(store).before(name, AFTER_ALL, TURNS_READ)) : { last: 0 };
}

export function saveShown(agent: Agent, session: Session, shown: Shown): void {
  Object.assign(session.state, { shown, choices: undefined });
  sessionsIn(agent.store).put(session);
}

function sessionBoard(agent: Agent, name: string, shared: boolean): Board[] {
  const session = sessionsIn(agent.store).get(name);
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
