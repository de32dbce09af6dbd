// What an agent has said to everyone is in no person's transcript, so the latest of it is kept here.

import type { Agent } from "../agent/context.ts";
import type { Cycle } from "../agent/cycle.ts";
import { NOBODY } from "../define/channel.ts";
import type { Shown, Turn } from "../sessions/state.ts";
import { clipped } from "../text.ts";

const SLOT = "public lines";
const MAX_LINES = 10;
const MAX_LINE_LENGTH = 2000;

interface PublicLines {
  /** Each has the cycle that said it as its id, which places it among the turns. */
  lines: Array<{ id: number; at: number; text: string }>;
  shown: Shown;
}

export const readPublicLines = ({ store }: Agent): PublicLines | undefined => store.shelves.slot(SLOT);

export function savePublicShown(agent: Agent, shown: Shown): void {
  agent.store.shelves.setSlot(SLOT, { lines: readPublicLines(agent)?.lines ?? [], shown });
}

export function addPublicLine({ agent, seq, moment }: Cycle, text: string, shown: Shown): void {
  const line = { id: seq, at: moment.wall, text: clipped(text, MAX_LINE_LENGTH) };
  const lines = [...(readPublicLines(agent)?.lines ?? []), line].slice(-MAX_LINES);
  agent.store.shelves.setSlot(SLOT, { lines, shown } satisfies PublicLines);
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
