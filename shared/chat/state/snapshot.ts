// A session as plain data, apart from any agent, and the form in which it is archived in D1.

import { z } from "zod";
import type { Address } from "../../base/address.ts";
import { FailureSchema } from "../../base/problem.ts";
import { ENTRY_KINDS, type JournalStore } from "../../runs/journal.ts";
import { SessionState, type Turn, TurnContent } from "./state.ts";

const JournalEntrySchema = z.object({
  kind: z.enum(ENTRY_KINDS),
  order: z.int(),
  value: z.unknown().optional(),
  failure: FailureSchema.optional(),
  thrown: z.string().optional(),
  received: z.literal(true).optional(),
  asked: z.string().optional(),
  used: z.object({ start: z.number(), end: z.number(), units: z.record(z.string(), z.number()) }).optional(),
});

/** All of a session but its transcript. Unlike the transcript, it cannot grow without bound. */
export const SessionHead = z.object({
  state: SessionState,
  /** The journal entries, by run id and then by step key. */
  journals: z.record(z.string(), z.record(z.string(), JournalEntrySchema)),
});
export type SessionHead = z.infer<typeof SessionHead>;

/** A session apart from any agent: what is exported, archived and loaded. */
export const Snapshot = SessionHead.extend({ name: z.string(), turns: z.array(TurnContent) });
export type Snapshot = z.infer<typeof Snapshot> & {
  /** Set if it comes from D1: the id that each turn had in its agent. */
  archivedIds?: number[];
};

/** Gathers a session's state and the journals of its runs. The fields that only make sense inside one agent are left out. */
export function headOf(
  { applied, shown, ...state }: SessionState,
  store: Pick<JournalStore, "of">,
): SessionHead {
  const journalOf = (run: string): SessionHead["journals"][string] =>
    Object.fromEntries([...store.of(run)].map(([key, entry]) => [key, JSON.parse(entry)]));
  return { state, journals: Object.fromEntries(state.runs.map(({ id }) => [id, journalOf(id)])) };
}

/** Stores the journals of a head's runs. */
export function writeJournals({ state, journals }: SessionHead, store: JournalStore): void {
  for (const { id } of state.runs) {
    for (const [key, entry] of Object.entries(journals[id] ?? {})) store.put(id, key, JSON.stringify(entry));
  }
}

/** Gives a turn without the fields that say where it is stored. */
export const contentOf = ({ session, id, size, logged, ...content }: Turn & { size?: number }): TurnContent =>
  content;

/**
 * Prepares a turn for another session. Nobody waits for its answer there, and its lines' sequence numbers belong to
 * another event feed.
 */
export const asImported = (turn: TurnContent): TurnContent => ({
  ...turn,
  status: turn.status === "waiting" ? "done" : turn.status,
  lines: turn.lines.map(({ seq, ...line }) => line),
});

/** Keeps only the latest turns of a snapshot, if a number of them is given. */
export const shortened = ({ archivedIds, ...snapshot }: Snapshot, turns = Infinity): Snapshot => ({
  ...snapshot,
  turns: snapshot.turns.slice(Math.max(0, snapshot.turns.length - turns)),
});

/** Copies a conversation under new run ids, so that the copy shares no idempotency key with the original. */
export function forked(snapshot: Snapshot, newId: () => string): Snapshot {
  const ids = new Map(snapshot.state.runs.map(({ id }) => [id, newId()]));
  const rescoped = <T extends { scope?: string | undefined }>(item: T): T =>
    item.scope === undefined
      ? item
      : { ...item, scope: item.scope.replace(/^[^/]+/, (run) => ids.get(run) ?? run) };
  const runs = snapshot.state.runs.map((run) => ({
    ...run,
    id: ids.get(run.id) as string,
    revision: 1,
    waits: run.waits.map((wait) => (wait.line ? { ...wait, line: rescoped(wait.line) } : wait)),
  }));
  const { hold } = snapshot.state;
  const deferred = hold?.deferred.map((input) => {
    if (input.kind === "apply") return { ...input, run: undefined };
    return input.kind === "resolve" ? { ...input, run: ids.get(input.run) ?? input.run } : input;
  });
  return {
    name: snapshot.name,
    state: {
      ...snapshot.state,
      runs,
      approvals: [],
      choices: undefined,
      applied: undefined,
      hold: hold && deferred && { ...hold, deferred },
    },
    journals: Object.fromEntries([...ids].map(([old, id]) => [id, snapshot.journals[old] ?? {}])),
    turns: snapshot.turns.map((turn) => rescoped({ ...turn, lines: turn.lines.map(rescoped) })),
  };
}

/** Orders the writes of one session in D1, so that a late write cannot replace a newer one. */
export interface SessionStamp {
  name: string;
  incarnation: number;
  revision: number;
}

/** One write of a session to D1: its summary, its head, and the turns that D1 lacks. */
export interface SessionWrite extends SessionStamp {
  change: "archive";
  owner: string;
  flow: string | null;
  question: string | null;
  pending: boolean;
  updatedAt: number;
  head: string;
  turns: Array<{ id: number; content: unknown }>;
  /** Whether the turns that D1 already has must be deleted first. */
  replace: boolean;
}

export interface ArchivedName {
  name: string;
  /** Whether the session has work that no message will prompt, such as a timeout. */
  pending: boolean;
  owner: string;
  updatedAt: number;
}

/** What D1 has of an agent. */
export interface ArchiveContents {
  sessions: ArchivedName[];
  /** The users whose notes, summary or cleared memory it has. */
  people: string[];
}

declare module "../../core/store/directory.ts" {
  interface DirectoryChanges {
    archive: SessionWrite;
    forget: { change: "forget" } & SessionStamp;
  }
}

declare module "../../core/agent/host.ts" {
  interface Fleet {
    archiveContents(address: Address): Promise<ArchiveContents>;
    archivedSession(address: Address, name: string): Promise<Snapshot | undefined>;
  }
}
