// Which characters know an interactor, so that removing one can reach them all.
import type { Agent } from "../core/agent/agent.ts";
import { tellDirectory } from "../core/agent/outbox.ts";
import { NOBODY } from "../define/names.ts";
import { amendPerson, readPerson } from "../memory/memory.ts";

/** The connection by which the registry finds them. */
export const MET = "$interactor";

/** Whether this is a character that has never met the person, or has forgotten them. */
export const isStranger = (agent: Agent, user: string): boolean =>
  agent.type.registered && user !== NOBODY && !readPerson(agent, user)?.met;

/** Called wherever a turn of a person's, or a note on them, is first stored. */
export function meet(agent: Agent, user: string): void {
  if (!isStranger(agent, user)) return;
  amendPerson(agent, user, { met: true });
  tellDirectory(agent, { change: "connect", name: MET, value: user });
}
