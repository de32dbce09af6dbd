// What an agent has said to everyone is in no person's transcript, so the latest of it is kept here.

import { clipped } from "../../base/text.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { NOBODY, sessionAt, userAt } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { isGroup } from "../state/message.ts";
import type { Shown, Turn } from "../state/state.ts";
import { AFTER_ALL, turnsIn } from "../state/turn-table.ts";

const SLOT = "public lines";
const MAX_LINES = 10;
const MAX_LINE_LENGTH = 2000;

interface PublicLines {
  /** Each has the cycle that said it as its id, which places it among the turns. */
  lines: Array<{ id: number; at: number; text: string }>;
  shown: Shown;
}

export const readPublicLines = ({ store }: Agent): PublicLines | undefined => store.kv.slot(SLOT);

export function savePublicShown(agent: Agent, shown: Shown): void {
  agent.store.kv.setSlot(SLOT, { lines: readPublicLines(agent)?.lines ?? [], shown });
}

export function addPublicLine({ agent, seq, moment }: Cycle, text: string, shown: Shown): void {
  const line = { id: seq, at: moment.wall, text: clipped(text, MAX_LINE_LENGTH) };
  const lines = [...(readPublicLines(agent)?.lines ?? []), line].slice(-MAX_LINES);
  agent.store.kv.setSlot(SLOT, { lines, shown } satisfies PublicLines);
}

/** A user's turns with the public lines among them. `turns` may be a full window, whose start is then kept. */
export function withPublicLines(
  agent: Agent,
  user: string,
  turns: readonly Turn[],
  capacity: number,
): Turn[] {
  const lines = capacity > 0 ? readPublicLines(agent)?.lines : undefined;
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

export const finishedBefore = (
  { store }: Agent,
  session: string,
  turn: number | undefined,
  limit: number,
): Turn[] =>
  turnsIn(store)
    .before(session, turn ?? AFTER_ALL, limit)
    .filter(({ status }) => status !== "waiting");

/** The finished turns of a session before this one, which is what its flows show the model. */
export function sessionHistory(
  agent: Agent,
  contact: Contact,
  turn: number | undefined,
  memory: number,
): Turn[] {
  const turns = finishedBefore(agent, sessionAt(contact), turn, memory);
  return isGroup(agent.catalog, contact) ? turns : withPublicLines(agent, userAt(contact), turns, memory);
}
