import type { Contact } from "../../define/message.ts";

export interface Owner {
  user: string;
  /** The private place on a channel where they last wrote, or at which code named them. */
  contact?: Contact | undefined;
  wroteInPrivate?: true | undefined;
  /** Where they last wrote, for as long as they have written only in groups. */
  group?: Contact | undefined;
}

/** Who has written to an agent, as far as that decides where a line with no origin goes. */
export interface People {
  /** The owner that code or a request has named. */
  named?: Owner | undefined;
  /** The owner that the agent's id or connection shows. */
  found?: Owner | undefined;
  /** The one who has written, until there are `several`. */
  writer?: string | undefined;
  several?: true | undefined;
  /** Whether anyone has written on a channel. */
  channel?: true | undefined;
}

declare module "../../core/store/store.ts" {
  interface AgentRecord {
    /** An agent that version 0.1.0 stored has none, until they are worked out from its sessions. */
    people?: People;
    /** Whether it has asked D1 for sessions from before a loss of its storage. */
    knowsArchive?: true;
  }
}
