import type { Cycle } from "../agent/cycle.ts";
import { type Source, sessionAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { Message } from "../define/signal.ts";
import type { Envelope } from "../envelope.ts";
import type { MessageWork } from "../jobs/work.ts";
import { signalOrigin } from "../people/origin.ts";
import { isGroup } from "../people/places.ts";
import { checkContact } from "./open.ts";

interface Heard {
  contact: Contact;
  source: Source;
}

/** The person and the platform's message behind a signal, if a channel brought it. */
export const heardIn = ({ from, type, data }: Envelope): Heard | undefined =>
  from.kind === "channel" && type === Message.name ? (data as Heard) : undefined;

/** The delivery of what a cycle says. `event` is its place in the feed, and `first` whether it opens its turn's answer. */
export function messageWork(
  { agent, signal, cause, origin: place }: Cycle,
  message: MessageWork["message"],
  { event, first }: { event: number; first: boolean },
): MessageWork {
  const { id, to } = message;
  checkContact(agent.catalog, to);
  const heard = heardIn(signal);
  const answers =
    heard && sessionAt(heard.contact) === sessionAt(to) ? { ...heard.source, first } : undefined;
  const origin = { event, trace: signal.trace, hops: signal.hops, cause, origin: signalOrigin(agent, place) };
  const group = isGroup(agent.catalog, to) || undefined;
  return { kind: "message", id, message: { ...message, answers }, origin, group };
}
