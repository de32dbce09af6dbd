// A memory is a window over transcripts and notes. Of an exchange it stores at most where to find it.

import type { Agent } from "../agent/context.ts";
import type { Cycle } from "../agent/cycle.ts";
import { personaOf } from "../characters/persona.ts";
import { firstOf } from "../collections.ts";
import { contactNamed, isAnonymous, NOBODY, userAt } from "../define/channel.ts";
import { SystoleError } from "../errors.ts";
import { isGroup } from "../people/places.ts";
import type { FlowRun, SessionState, Turn } from "../sessions/state.ts";
import { weightOf } from "../weight.ts";

const GLOBAL = "global memory";
const PEOPLE = "people";
const notesOn = (user: string): string => `notes:${user}`;

export interface Note {
  /** The cycle that added it, which places it among the turns. */
  id: number;
  /** Its place among that cycle's notes. */
  rank: number;
  at: number;
  note: string;
}

export type Entry = Turn | Note;
type Shelved = Note | { id: number; session: string };

/** What an agent keeps of a person besides the transcripts. */
export interface Person {
  /** The registry has been told that a character knows them. */
  met?: true;
  /** The model has answered them. */
  greeted?: true;
  /** Turns up to this one have been cleared from their memory. */
  cleared?: number;
}

export const isNote = (entry: Entry | Shelved): entry is Note => "note" in entry;

const sizeOf = (entry: Entry): number => weightOf(entry) / 2;

const padded = (number: number): string => String(number).padStart(12, "0");

export const personOf = ({ store }: Agent, user: string): Person | undefined =>
  store.shelves.get(PEOPLE, user);

export function amendPerson(agent: Agent, user: string, changes: Person): void {
  agent.store.shelves.put(PEOPLE, user, { ...personOf(agent, user), ...changes });
}

export function localMemory(agent: Agent, user: string): Entry[] {
  const { shelves, turns } = agent.store;
  const capacity = personaOf(agent).localMemory;
  const cleared = personOf(agent, user)?.cleared ?? -Infinity;
  const entries: Entry[] = [
    ...turns.memoryOf(user, capacity).filter(({ id }) => id > cleared),
    ...firstOf(shelves.backwards<Note>(notesOn(user), capacity), sizeOf).reverse(),
  ];
  return entries.sort((a, b) => a.id - b.id).slice(Math.max(0, entries.length - capacity));
}

/**
 * Whether an exchange may be shown to other people: a self chat, a line to everyone, what was said in a group,
 * or an ordinary message over HTTP with its reply. What the agent says to one person by itself may not.
 */
function isShareable({ catalog }: Agent, turn: Turn): boolean {
  if (turn.private || isAnonymous(turn.user)) return false;
  const contact = contactNamed(turn.session);
  if (contact && userAt(contact) === turn.user)
    return catalog.channels.has(contact.channel) && isGroup(catalog, contact);
  return !catalog.channels.has(contact?.channel ?? "") && (turn.user === NOBODY || turn.text !== null);
}

export function globalMemory(agent: Agent): Entry[] {
  const { shelves, turns } = agent.store;
  const capacity = personaOf(agent).globalMemory;
  if (capacity === 0) return [];
  const entries = shelves
    .backwards<Shelved>(GLOBAL, capacity)
    .map((value) => (isNote(value) ? value : turns.get(value.session, value.id)))
    .filter((entry) => entry !== undefined)
    // Version 0.1.0 let direct messages in.
    .filter((entry) => isNote(entry) || isShareable(agent, entry));
  return firstOf(entries, sizeOf).reverse();
}

/** Called for each turn that a cycle saves. */
export function noteTurn(agent: Agent, turn: Turn): void {
  if (turn.status !== "done") return;
  const { globalMemory: capacity, firstPrompt } = personaOf(agent);
  const { id, session, user } = turn;
  const greets = agent.type.registered || firstPrompt !== undefined;
  if (greets && turn.model !== undefined && turn.text !== null && !personOf(agent, user)?.greeted)
    amendPerson(agent, user, { greeted: true });
  if (capacity === 0 || !isShareable(agent, turn)) return;
  agent.store.shelves.put(GLOBAL, `${padded(id)} ${session}`, { id, session } satisfies Shelved);
  agent.store.shelves.trim(GLOBAL, capacity);
}

/** Adds to one person's memory, or with none to the global one. */
export function addNote(cycle: Cycle, note: string, user: string | undefined): void {
  const { agent, seq: id } = cycle;
  const { shelves } = agent.store;
  const persona = personaOf(agent);
  const [shelf, capacity] =
    user === undefined ? [GLOBAL, persona.globalMemory] : [notesOn(user), persona.localMemory];
  if (capacity === 0) {
    const memory = user === undefined ? "global" : "local";
    throw new SystoleError("conflict", `This agent's ${memory} memory is off. Turn it on in its definition.`);
  }
  const newest = shelves.last<Shelved>(shelf, 1)[0]?.value;
  const rank = newest && isNote(newest) && newest.id === id ? newest.rank + 1 : 0;
  shelves.put(shelf, `${padded(id)}:${padded(rank)}`, {
    id,
    rank,
    at: cycle.moment.wall,
    note,
  } satisfies Note);
  shelves.trim(shelf, capacity);
  cycle.acted = true;
}

/** Empties a memory. The transcripts stay. */
export function clearMemory({ agent, seq }: Cycle, user: string | undefined): void {
  agent.store.shelves.trim(user === undefined ? GLOBAL : notesOn(user), 0);
  if (user !== undefined) amendPerson(agent, user, { cleared: seq });
}

/** Removes what is shelved of a person. Call it before their turns go. */
export function unshelvePerson({ store: { shelves, turns } }: Agent, user: string): void {
  shelves.trim(notesOn(user), 0);
  shelves.put(PEOPLE, user, undefined);
  for (const { key, value } of shelves.last<Shelved>(GLOBAL, -1))
    if (!isNote(value) && turns.get(value.session, value.id)?.user === user)
      shelves.put(GLOBAL, key, undefined);
}

/** Whether a session has a flow or a request that must not be repeated to other people. */
export const holdsPrivateWords = ({ runs, approvals }: SessionState): boolean =>
  approvals.length > 0 || runs.some((run) => run.private);

/** Keeps a turn out of global memory, if the agent has one. */
export function keepPrivate(agent: Agent, turn: Turn): void {
  if (personaOf(agent).globalMemory > 0) turn.private = true;
}

/** The runs that a turn leaves, marked if it was not in the open. The turns that follow then stay private too. */
export function withPrivacy(
  agent: Agent,
  state: SessionState,
  turn: Turn | undefined,
  runs: FlowRun[],
): FlowRun[] {
  if (personaOf(agent).globalMemory === 0) return runs;
  if (turn && holdsPrivateWords(state)) turn.private = true;
  return turn && isShareable(agent, turn) ? runs : runs.map((run) => ({ ...run, private: true }));
}
