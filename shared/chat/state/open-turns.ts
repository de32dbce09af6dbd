// What a cycle gathers of chats. The transcripts are saved when it closes.

import type { Cycle } from "../../core/agent/agent.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import type { Contact } from "../../define/message.ts";
import type { SessionInput, Turn } from "./state.ts";
import { turnsIn } from "./turn-table.ts";

/** A turn that a cycle adds to, and where its lines go. */
export interface OpenTurn {
  turn: Turn;
  contact: Contact;
}

export interface OpenTurns {
  /** By session, the turns that the cycle has added to. */
  readonly turns: Map<string, OpenTurn>;
  /** Set while rules hear a chat message. They may put another input in its place. */
  incoming?: { turn: Turn; input?: SessionInput } | undefined;
}

const noTurns = (): OpenTurns => ({ turns: new Map() });

export const chatIn = (cycle: Cycle): OpenTurns => cycle.parts.get(noTurns);

/** From now on, what the cycle says in this turn's session joins the turn, and its words go to this contact. */
export function enterTurn(cycle: Cycle, turn: Turn, contact: Contact): void {
  chatIn(cycle).turns.set(turn.session, { turn, contact });
  cycle.origin = contact;
}

export function saveOpenTurns({ agent, parts }: Cycle): void {
  for (const { turn } of parts.find(noTurns)?.turns.values() ?? []) {
    turnsIn(agent.store).save(turn);
    for (const onPerson of hooksOf(agent, "onPerson")) onPerson(agent, turn.user);
    if (turn.status === "done") for (const onTurnEnd of hooksOf(agent, "onTurnEnd")) onTurnEnd(agent, turn);
  }
}
