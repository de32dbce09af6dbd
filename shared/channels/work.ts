import { isGroup } from "../chat/state/message.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { OutgoingMessage } from "../define/channel.ts";
import type { Envelope } from "../define/envelope.ts";
import type { Contact } from "../define/message.ts";
import { sessionAt } from "../define/names.ts";

export interface MessageWork {
  kind: "message";
  id: string;
  /** The ids of its buttons are made from `question` when it is sent. */
  message: OutgoingMessage & { question?: string | undefined };
  /** What said it, and its place in the event feed. */
  origin: Pick<Envelope, "trace" | "hops" | "cause" | "origin"> & { event: number };
  /** Set if it goes to a group. */
  group?: true | undefined;
  /** The number of its first choice, if they are listed. */
  number?: number | undefined;
  /** Set if the person's answer may go to another agent, which then has to hear of this line first. */
  notice?: Envelope | undefined;
  /** Set once a part has gone: the parts that have not, and how the message was cut. */
  progress?: { left: number[]; windowOpen: boolean };
}

/** All the members of a group read the same lines, so they share a lane. Otherwise a late line could follow a question. */
export const contactLane = (contact: Contact, inGroup: boolean): string =>
  `contact:${sessionAt(inGroup ? { ...contact, recipient: "" } : contact)}`;

declare module "../core/agent/work.ts" {
  interface JobWork {
    message: MessageWork;
  }
}

/** The place in the event feed from which lines to a contact have not gone out yet. */
export function firstUnsent({ store, catalog }: Agent, contact: Contact): number {
  const job = store.jobs.firstIn(contactLane(contact, isGroup(catalog, contact)));
  // A line that is being sent counts too, since the platform may yet hang or refuse it.
  return job ? (JSON.parse(job.payload) as MessageWork).origin.event : Infinity;
}
