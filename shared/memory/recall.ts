import { othersInGroup } from "../chat/people/places.ts";
import { finishedBefore, withPublicLines } from "../chat/people/public-lines.ts";
import type { CurrentTurn, PromptPart } from "../chat/state/extension.ts";
import { personaOf } from "../chat/state/extension.ts";
import { isGroup } from "../chat/state/message.ts";
import type { Turn } from "../chat/state/state.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { Extension } from "../core/agent/extension.ts";
import { sessionAt, userAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { backgroundPrompt } from "./prompt.ts";
import type { Note } from "./windows.ts";
import {
  forgetNotes,
  globalMemory,
  isNote,
  localMemory,
  type MemoryEntry,
  noteTurn,
  readPerson,
} from "./windows.ts";

/** So many of each other member's turns in a group are looked at. */
const TURNS_OF_OTHERS = 10;

/** The exchanges and the notes that a reply at this contact may draw on. In a group, that is what was said there. */
function memoryAt(
  agent: Agent,
  contact: Contact,
  turn: number | undefined,
): { turns: Turn[]; notes: Note[] } {
  const user = userAt(contact);
  const capacity = personaOf(agent).localMemory;
  const inGroup = isGroup(agent.catalog, contact);
  const local = inGroup ? [] : localMemory(agent, user);
  const turns = inGroup
    ? finishedBefore(agent, sessionAt(contact), turn, capacity).filter(({ status }) => status === "done")
    : withPublicLines(
        agent,
        user,
        local.flatMap((entry) => (isNote(entry) ? [] : entry)),
        capacity,
      );
  const cleared = readPerson(agent, user)?.cleared ?? -Infinity;
  return { turns: turns.filter(({ id }) => id > cleared), notes: local.filter(isNote) };
}

/** What the other members of a group have said there, and the notes that are for everyone. */
function groupBackground(agent: Agent, contact: Contact): MemoryEntry[] {
  const capacity = personaOf(agent).localMemory;
  const turns = othersInGroup(agent, contact)
    .flatMap((session) => finishedBefore(agent, session, undefined, TURNS_OF_OTHERS))
    .filter(
      (turn) =>
        turn.status === "done" &&
        !turn.private &&
        turn.id > (readPerson(agent, turn.user)?.cleared ?? -Infinity),
    )
    .sort((a, b) => a.id - b.id);
  return [...turns.slice(Math.max(0, turns.length - capacity)), ...globalMemory(agent).filter(isNote)];
}

/** The writer's own exchanges in all sessions, the notes on them, and what global memory holds besides. */
function recall(current: CurrentTurn): PromptPart {
  const { agent, writer: contact, turnId } = current;
  if (!agent) return {};
  const { turns: conversation, notes: own } = memoryAt(agent, contact, turnId);
  const shown = new Set(conversation.map(({ id, session }) => `${id} ${session}`));
  const elsewhere = isGroup(agent.catalog, contact)
    ? groupBackground(agent, contact)
    : globalMemory(agent).filter((entry) => isNote(entry) || !shown.has(`${entry.id} ${entry.session}`));
  const notes = own.map((note) => ({ ...note, user: userAt(contact) }));
  const background = [...elsewhere, ...notes].sort((a, b) => a.id - b.id);
  return {
    conversation,
    ...(background.length > 0 && backgroundPrompt(current.persona, current.turn().user, background)),
  };
}

/** Local and global memory: what a reply may draw on beyond its own session. */
export const memoryExtension: Extension = {
  recall,
  onTurnEnd: noteTurn,
  erase({ agent }, scope) {
    if ("user" in scope) forgetNotes(agent, scope.user);
  },
};
