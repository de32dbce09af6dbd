import type { Address } from "../../base/address.ts";
import type { Snapshot } from "./snapshot.ts";

/** Orders the writes of one session. */
export interface SessionStamp {
  name: string;
  incarnation: number;
  revision: number;
}

export interface SessionWrite extends SessionStamp {
  change: "archive";
  owner: string;
  flow: string | null;
  question: string | null;
  pending: boolean;
  updatedAt: number;
  head: string;
  turns: Array<{ id: number; content: unknown }>;
  /** Whether the turns that D1 has are void. */
  replace: boolean;
}

export interface ArchivedName {
  name: string;
  /** Whether it has something to do that no message will prompt. */
  pending: boolean;
}

declare module "../../core/store/directory.ts" {
  interface DirectoryChanges {
    archive: SessionWrite;
    forget: { change: "forget" } & SessionStamp;
  }
}

declare module "../../core/agent/host.ts" {
  interface Fleet {
    archivedSessions(address: Address): Promise<ArchivedName[]>;
    archivedSession(address: Address, name: string): Promise<Snapshot | undefined>;
  }
}
