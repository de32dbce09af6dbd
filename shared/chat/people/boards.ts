// A board is a stored record of what was said. Each session has one, and so do the agent's public lines.

import { clipped } from "../../base/text.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { KeyValueStore } from "../../core/store/kv.ts";
import { isNumbered } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { CHAT_CHANNEL, isAnonymous, NOBODY, sessionAt, userAt } from "../../define/names.ts";
import { isGroup } from "../state/message.ts";
import type { LineDetails } from "../state/shown.ts";
import { nextNumber, openQuestions, RECOVERY_TURNS, recoverShown, withLine } from "../state/shown.ts";
import type { Line, Session, Shown, Turn } from "../state/state.ts";
import type { TurnTable } from "../state/tables.ts";
import { AFTER_ALL, sessionsIn, turnsIn } from "../state/tables.ts";
import { ownerIn, readPeople } from "./owner.ts";
import { readHomeContact, readOtherMembers } from "./places.ts";

export interface ShownRecord {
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
  return hasAsked ? recoverShown(state, turnsIn(store).before(name, AFTER_ALL, RECOVERY_TURNS)) : { last: 0 };
}

export function saveShown(agent: Agent, session: Session, shown: Shown): void {
  Object.assign(session.state, { shown, choices: undefined });
  sessionsIn(agent.store).put(session);
}

function readSessionRecord(agent: Agent, name: string, shared: boolean): ShownRecord[] {
  const session = sessionsIn(agent.store).get(name);
  return session
    ? [{ shown: readShown(agent, session), shared, save: (shown) => saveShown(agent, session, shown) }]
    : [];
}

/** Another member's conversation in a group. What a flow asks them is not asked of anyone else. */
function asSeenByOthers(record: ShownRecord): ShownRecord {
  const { last, latest, askedOfAll } = record.shown;
  return { ...record, visible: { last, latest: latest?.awaited ? undefined : latest, asked: askedOfAll } };
}

/** The session that gets the lines for the owner, if this is the owner in another session on the web. */
function readOwnerRecord(agent: Agent, contact: Contact): ShownRecord[] {
  const owner = ownerIn(readPeople(agent));
  if (owner?.user !== contact.recipient) return [];
  const name = sessionAt(owner.contact ?? readHomeContact(agent, owner.user));
  const records = name === sessionAt(contact) ? [] : readSessionRecord(agent, name, false);
  return records.map((record) => ({ ...record, visible: record.shown.toOwner ?? { last: 0 } }));
}

/**
 * All that a person sees at a contact: their session, and with it the rest of their group or of their feed.
 * The lines of a character and those to the owner cost a query each, and are left out unless `thorough`.
 */
export function readShownAt(agent: Agent, contact: Contact, thorough: boolean): ShownRecord[] {
  const inGroup = isGroup(agent.catalog, contact);
  const own = readSessionRecord(agent, sessionAt(contact), inGroup);
  if (inGroup)
    return [
      ...own,
      ...readOtherMembers(agent.store.kv, contact).flatMap((name) =>
        readSessionRecord(agent, name, true).map(asSeenByOthers),
      ),
    ];
  // Neither a channel nor a caller of the OpenAI endpoint is sent what is said to everyone.
  if (contact.channel !== CHAT_CHANNEL || isAnonymous(contact.recipient)) return own;
  const everyone = readPublicRecord(agent.store.kv);
  if (!thorough) return [...own, ...everyone];
  return [...own, ...everyone, ...readSessionRecord(agent, NOBODY, true), ...readOwnerRecord(agent, contact)];
}

/** The first number for a line's choices, if the session's channel lists them by number. */
export function readFirstNumber(
  agent: Agent,
  session: Session,
  line: Line,
  awaited: boolean,
): number | undefined {
  const channel = agent.catalog.channels.get(session.state.contact.channel);
  if (!channel || !line.buttons?.length || !isNumbered(channel, line.buttons)) return undefined;
  return nextNumber(readShown(agent, session), session.state.approvals, line, awaited);
}

/** Notes that a line was said in a session, and gives the number of its first choice. */
export function noteLine(
  { agent, moment }: Cycle,
  session: Session,
  line: Line,
  details: Omit<LineDetails, "at">,
): number | undefined {
  const number = details.number ?? readFirstNumber(agent, session, line, details.awaited ?? false);
  const shown = withLine(readShown(agent, session), line, { ...details, number, at: moment.wall });
  saveShown(agent, session, shown);
  return number;
}

// What an agent has said to everyone is in no person's transcript, so the latest of it is kept here.

const SLOT = "public lines";
const MAX_LINES = 10;
const MAX_LINE_LENGTH = 2000;

interface PublicLines {
  /** Each has the cycle that said it as its id, which places it among the turns. */
  lines: Array<{ id: number; at: number; text: string }>;
  shown: Shown;
}

const readPublicLines = (kv: KeyValueStore): PublicLines | undefined => kv.slot(SLOT);

function readPublicRecord(kv: KeyValueStore): ShownRecord[] {
  const stored = readPublicLines(kv);
  if (!stored) return [];
  const save = (shown: Shown): void => kv.setSlot(SLOT, { lines: readPublicLines(kv)?.lines ?? [], shown });
  return [{ shown: stored.shown, shared: true, save }];
}

/** Records a line that was said to everyone. `seq` is its place in the event feed. */
export function addPublicLine(cycle: Cycle, line: Line, seq: number): void {
  const { kv } = cycle.agent.store;
  const at = cycle.moment.wall;
  const { lines = [], shown } = readPublicLines(kv) ?? {};
  kv.setSlot(SLOT, {
    lines: [...lines, { id: cycle.seq, at, text: clipped(line.text, MAX_LINE_LENGTH) }].slice(-MAX_LINES),
    shown: withLine(shown, line, { seq, at }),
  } satisfies PublicLines);
}

/** A user's turns with the public lines among them. `turns` may be a full window, whose start is then kept. */
export function withPublicLines(
  agent: Agent,
  user: string,
  turns: readonly Turn[],
  capacity: number,
): Turn[] {
  const lines = capacity > 0 ? readPublicLines(agent.store.kv)?.lines : undefined;
  if (!lines) return [...turns];
  const start = turns.length >= capacity ? (turns[0] as Turn).id : -Infinity;
  const said = lines
    .filter(({ id }) => id > start)
    .slice(-capacity)
    .map(
      ({ id, at, text }): Turn => ({
        session: NOBODY,
        id,
        at,
        user,
        status: "done",
        text: null,
        lines: [{ text }],
      }),
    );
  return [...turns, ...said].sort((a, b) => a.id - b.id);
}

export const readFinishedTurns = (
  turns: TurnTable,
  session: string,
  turn: number | undefined,
  limit: number,
): Turn[] => turns.before(session, turn ?? AFTER_ALL, limit).filter(({ status }) => status !== "waiting");

/** The finished turns of a session before this one, which is what its flows show the model. */
export function readSessionHistory(
  agent: Agent,
  contact: Contact,
  turn: number | undefined,
  memory: number,
): Turn[] {
  const turns = readFinishedTurns(turnsIn(agent.store), sessionAt(contact), turn, memory);
  return isGroup(agent.catalog, contact) ? turns : withPublicLines(agent, userAt(contact), turns, memory);
}
