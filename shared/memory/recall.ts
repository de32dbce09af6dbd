import type { Action } from "../actions/action.ts";
import type { Agent } from "../agent/context.ts";
import { personaOf } from "../characters/persona.ts";
import { NOBODY, sessionAt, userAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { isGroup, othersInGroup } from "../people/places.ts";
import { withPublicLines } from "../people/public-lines.ts";
import type { Turn, TurnContent } from "../sessions/state.ts";
import { AFTER_ALL } from "../store/turns.ts";
import { sensesOf } from "./senses.ts";
import type { Senses } from "./senses-schema.ts";
import type { Note } from "./windows.ts";
import { type Entry, globalMemory, isNote, localMemory, personOf } from "./windows.ts";

/** What an agent brings to a reply, besides its prompts. */
export interface Recollection {
  /** The writer's own exchanges. */
  conversation: TurnContent[];
  /** Notes on the writer, and what global memory holds beyond that conversation. Oldest first. */
  background: Entry[];
  senses: Senses;
}

/** An agent's prompts, memories and actions, as one turn sees them. */
export interface Mind {
  actions(): readonly Action[];
  /** The hidden prompts that apply to this turn. */
  prompts(turn: TurnContent): string[];
  recall(): Recollection;
}

/** So many of each other member's turns in a group are looked at. */
const TURNS_OF_OTHERS = 10;

const finishedBefore = ({ store }: Agent, session: string, turn: number | undefined, limit: number): Turn[] =>
  store.turns.before(session, turn ?? AFTER_ALL, limit).filter(({ status }) => status !== "waiting");

/** The finished turns of a session before this one, which is what its flows show the model. */
export function sessionHistory(agent: Agent, contact: Contact, turn: number | undefined): Turn[] {
  const { memory } = agent.type;
  const turns = finishedBefore(agent, sessionAt(contact), turn, memory);
  return isGroup(agent.catalog, contact) ? turns : withPublicLines(agent, userAt(contact), turns, memory);
}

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
  const cleared = personOf(agent, user)?.cleared ?? -Infinity;
  return { turns: turns.filter(({ id }) => id > cleared), notes: local.filter(isNote) };
}

export const conversationAt = (agent: Agent, contact: Contact, turn: number | undefined): Turn[] =>
  memoryAt(agent, contact, turn).turns;

/** What the other members of a group have said there, and the notes that are for everyone. */
function groupBackground(agent: Agent, contact: Contact): Entry[] {
  const capacity = personaOf(agent).localMemory;
  const turns = othersInGroup(agent, contact)
    .flatMap((session) => finishedBefore(agent, session, undefined, TURNS_OF_OTHERS))
    .filter(
      (turn) =>
        turn.status === "done" &&
        !turn.private &&
        turn.id > (personOf(agent, turn.user)?.cleared ?? -Infinity),
    )
    .sort((a, b) => a.id - b.id);
  return [...turns.slice(Math.max(0, turns.length - capacity)), ...globalMemory(agent).filter(isNote)];
}

export function mindOf(agent: Agent, contact: Contact, turn: number | undefined): Mind {
  return {
    actions: () => personaOf(agent).actions,
    prompts({ user, addOn }) {
      const { prompt, firstPrompt, addOnPrompt } = personaOf(agent);
      const first = firstPrompt && user !== NOBODY && !personOf(agent, user)?.greeted;
      return [prompt, first && firstPrompt, addOn && addOnPrompt].flatMap((text) => text || []);
    },
    recall() {
      const { turns: conversation, notes: own } = memoryAt(agent, contact, turn);
      const shown = new Set(conversation.map(({ id, session }) => `${id} ${session}`));
      const elsewhere = isGroup(agent.catalog, contact)
        ? groupBackground(agent, contact)
        : globalMemory(agent).filter((entry) => isNote(entry) || !shown.has(`${entry.id} ${entry.session}`));
      const notes = own.map((note) => ({ ...note, user: userAt(contact) }));
      return {
        conversation,
        background: [...elsewhere, ...notes].sort((a, b) => a.id - b.id),
        senses: sensesOf(agent),
      };
    },
  };
}
