import type { Cycle } from "../../core/agent/agent.ts";
import { personBehind } from "../../core/agent/extension.ts";
import { forgetWriter } from "../people/owner.ts";
import { touch } from "../people/places.ts";
import { AFTER_ALL, sessionsIn, turnsIn } from "../state/tables.ts";
import { cancelSession } from "./control.ts";
import { dropHeld } from "./held.ts";
import { deleteSession } from "./load.ts";

/** A session that others have written in stays, without this person's turns. */
function eraseTurns(cycle: Cycle, user: string): void {
  const { agent } = cycle;
  const turns = turnsIn(agent.store);
  const sessions = sessionsIn(agent.store);
  for (const { session: name, waiting } of turns.sessionsOf(user)) {
    const session = sessions.get(name);
    if (session && waiting) cancelSession(cycle, session);
    turns.removeUser(name, user);
    if (!session) continue;
    if (turns.before(name, AFTER_ALL, 1).length === 0) deleteSession(cycle, session);
    else Object.assign(touch(agent, session).marks, { epoch: cycle.seq, through: null });
  }
}

/** Erases a person's held messages, their exchanges and their name. */
export function forgetPerson(cycle: Cycle, user: string): void {
  const { agent } = cycle;
  dropHeld(agent, (heard) => personBehind(agent, heard) === user);
  eraseTurns(cycle, user);
  forgetWriter(agent, user);
}
