// The directory is the list of agents in D1, with their connections and dead letters. These are the changes that an
// agent sends to it. The stored names `bury` and `unbury` mean adding and removing a dead letter.

import { z } from "zod";
import { FailureSchema } from "../../base/problem.ts";
import { Timestamp } from "../../base/validate.ts";

/** Whether an agent's type or space is paused. Of two answers, the one with the higher revision is the newer. */
export interface FleetPause {
  paused: boolean;
  revision: number;
}

export const NEVER_PAUSED: FleetPause = Object.freeze({ paused: false, revision: 0 });

/** A name and a value, such as a phone number, by which a route finds the agent that has claimed them. */
export interface Connection {
  name: string;
  value: string;
}

export const DeadLetterSchema = z.object({
  id: z.string(),
  at: Timestamp,
  kind: z.string(),
  /** The destination, rule, task or session concerned. */
  subject: z.string(),
  error: FailureSchema,
});

/** What is listed of work that was given up. The work itself stays in the agent. */
export interface DeadLetter extends z.infer<typeof DeadLetterSchema> {}

/** Orders an agent's changes to its listing, its connections and its dead letters. */
export interface ListingVersion {
  incarnation: number;
  revision: number;
}

/** What is listed of a session that a person has taken over. */
export interface ListedHold {
  owner: string;
  since: number;
  reason: string | null;
  waitingSince: number | null;
  until: number | null;
}

export type ListingChange =
  | {
      change: "list";
      createdAt: number;
      paused: boolean;
      pausedByFleet?: boolean;
      indexed?: string | undefined;
    }
  /** With `isFindable`, the directory keeps the id for erasures alone, until the next such change. */
  | { change: "erase"; isFindable?: true | undefined }
  | ({ change: "connect" | "disconnect" } & Connection)
  | { change: "hold"; name: string; hold: ListedHold | null }
  | { change: "bury"; letter: DeadLetter }
  | { change: "unbury"; id: string };

/** Features add their kinds of change to this interface. */
export interface DirectoryChanges {
  listing: ListingChange & ListingVersion;
}

/** A change to what the directory knows about one agent. Each can safely be applied twice, or late. */
export type DirectoryChange = DirectoryChanges[keyof DirectoryChanges];

/** How long a new agent waits before it writes to the directory, to keep that off its first requests. */
export const DIRECTORY_DELAY_MS = 1000;

/** A sweep waits this long, so that every agent that was created before it began has reached the directory in D1. */
export const LISTING_DELAY_MS = 2 * DIRECTORY_DELAY_MS;
