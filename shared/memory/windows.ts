// A memory is a window over transcripts and notes. Of an exchange it stores at most where to find it.

import { firstOf } from "../base/collections.ts";
import { SystoleError } from "../base/errors.ts";
import { weightOf } from "../base/weight.ts";
import { isShareable } from "../chat/people/privacy.ts";
import { personaOf } from "../chat/state/extension.ts";
import type { Turn } from "../chat/state/state.ts";
import { turnsIn } from "../chat/state/turn-table.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";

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

export type MemoryEntry = Turn | Note;
type StoredMemory = Note | { id: number; session: string };

/** What an agent keeps of a person besides the transcripts. */
export interface Person {
  /** The registry has been told that a character knows them. */
  met?: true;
  /** The model has answered them. */
  greeted?: true;
  /** Turns up to this one have been cleared from their memory. */
  cleared?: number;
}

export const isNote = (entry: MemoryEntry | StoredMemory): entry is Note => "note" in entry;

const sizeOf = (entry: MemoryEntry): number => weightOf(entry) / 2;

const padded = (number: number): string => String(number).padStart(12, "0");

export const readPerson = ({ store }: Agent, user: string): Person | undefined => store.kv.get(PEOPLE, user);

export function amendPerson(agent: Agent, user: string, changes: Person): void {
  agent.store.kv.put(PEOPLE, user, { ...readPerson(agent, user), ...changes });
}

export function localMemory(agent: Agent, user: string): MemoryEntry[] {
  const { kv } = agent.store;
  const turns = turnsIn(agent.store);
  const capacity = personaOf(agent).localMemory;
  const cleared = readPerson(agent, user)?.cleared ?? -Infinity;
  const entries: MemoryEntry[] = [
    ...turns.memoryOf(user, capacity).filter(({ id }) => id > cleared),
    ...firstOf(kv.backwards<Note>(notesOn(user), capacity), sizeOf).reverse(),
  ];
  return entries.sort((a, b) => a.id - b.id).slice(Math.max(0, entries.length - capacity));
}

export function globalMemory(agent: Agent): MemoryEntry[] {
  const { kv } = agent.store;
  const turns = turnsIn(agent.store);
  const capacity = personaOf(agent).globalMemory;
  if (capacity === 0) return [];
  const entries = kv
    .backwards<StoredMemory>(GLOBAL, capacity)
    .map((value) => (isNote(value) ? value : turns.get(value.session, value.id)))
    .filter((entry) => entry !== undefined)
    // Version 0.1.0 let direct messages in.
    .filter((entry) => isNote(entry) || isShareable(agent, entry));
  return firstOf(entries, sizeOf).reverse();
}

/** Called for each finished turn that a cycle saves. */
export function noteTurn(agent: Agent, turn: Turn): void {
  const { globalMemory: capacity, firstPrompt } = personaOf(agent);
  const { id, session, user } = turn;
  const greets = agent.type.registered || firstPrompt !== undefined;
  if (greets && turn.model !== undefined && turn.text !== null && !readPerson(agent, user)?.greeted)
    amendPerson(agent, user, { greeted: true });
  if (capacity === 0 || !isShareable(agent, turn)) return;
  agent.store.kv.put(GLOBAL, `${padded(id)} ${session}`, { id, session } satisfies StoredMemory);
  agent.store.kv.trim(GLOBAL, capacity);
}

/** Adds to one person's memory, or with none to the global one. */
export function addNote(cycle: Cycle, note: string, user: string | undefined): void {
  const { agent, seq: id } = cycle;
  const { kv } = agent.store;
  const persona = personaOf(agent);
  const [namespace, capacity] =
    user === undefined ? [GLOBAL, persona.globalMemory] : [notesOn(user), persona.localMemory];
  if (capacity === 0) {
    const memory = user === undefined ? "global" : "local";
    throw new SystoleError("conflict", `This agent's ${memory} memory is off. Turn it on in its definition.`);
  }
  const newest = kv.last<StoredMemory>(namespace, 1)[0]?.value;
  const rank = newest && isNote(newest) && newest.id === id ? newest.rank + 1 : 0;
  kv.put(namespace, `${padded(id)}:${padded(rank)}`, {
    id,
    rank,
    at: cycle.moment.wall,
    note,
  } satisfies Note);
  kv.trim(namespace, capacity);
  cycle.acted = true;
}

/** Empties a memory. The transcripts stay. */
export function clearMemory({ agent, seq }: Cycle, user: string | undefined): void {
  agent.store.kv.trim(user === undefined ? GLOBAL : notesOn(user), 0);
  if (user !== undefined) amendPerson(agent, user, { cleared: seq });
}

/** Removes what is shelved of a person. Call it before their turns go. */
export function forgetNotes({ store }: Agent, user: string): void {
  const { kv } = store;
  const turns = turnsIn(store);
  kv.trim(notesOn(user), 0);
  kv.put(PEOPLE, user, undefined);
  for (const { key, value } of kv.last<StoredMemory>(GLOBAL, -1))
    if (!isNote(value) && turns.get(value.session, value.id)?.user === user) kv.put(GLOBAL, key, undefined);
}
