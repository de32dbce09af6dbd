import type { Address } from "../../base/address.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact } from "../../define/message.ts";
import type { Line, SessionInput } from "./state.ts";

export interface ChatWork {
  kind: "chat";
  id: string;
  session: string;
  input: SessionInput;
  /** Set if a caller waits for the answer. */
  turn?: number;
  /** What caused it. */
  origin: Envelope;
}

/** Something about an approval, for the agent that a contact's messages go to or for the one that asked. */
export interface RelayWork {
  kind: "relay";
  id: string;
  to: Contact | Address;
  signal: Envelope;
}

/** What a rule meant for the agent's owner: a line, an input for their session, or with neither a cancel. */
export interface ForOwner {
  kind: "owner";
  id: string;
  rule: string;
  line?: Line;
  input?: SessionInput;
}

declare module "../../core/agent/work.ts" {
  interface JobWork {
    chat: ChatWork;
    relay: RelayWork;
  }
  interface CycleWork {
    owner: ForOwner;
  }
  interface PendingSignal {
    /** Set for a chat message, which is answered in this turn. */
    turn?: number;
  }
}
