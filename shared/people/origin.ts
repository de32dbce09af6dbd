import { pathOf } from "../address.ts";
import type { Agent } from "../agent/context.ts";
import { CHAT_CHANNEL, NOBODY, sessionAt, userAt } from "../define/channel.ts";
import type { Contact, Origin } from "../define/message.ts";
import { Edited, Message } from "../define/signal.ts";
import type { Envelope, SignalOrigin } from "../envelope.ts";
import { homeContact, isGroup } from "./places.ts";
/** Where the person is whom a signal came from, or follows from. */
export function readOrigin(agent: Agent, signal: Envelope): Contact | undefined {
  const { type, data, from, origin } = signal;
  if (type !== Message.name && type !== Edited.name) {
    if (from.kind === "user") return homeContact(agent, from.user);
    return origin?.agent === pathOf(agent.address) ? origin.contact : undefined;
  }
  const { user, session, contact } = data as { user: string; session: string; contact?: Contact };
  const known = contact ?? agent.store.sessions.get(session)?.state.contact;
  return known && known.channel !== CHAT_CHANNEL
    ? known
    : { channel: CHAT_CHANNEL, recipient: user, thread: session };
}

/** An origin as it travels in an envelope. */
export const signalOrigin = ({ address }: Agent, contact: Contact | undefined): SignalOrigin | undefined =>
  contact && { agent: pathOf(address), user: userAt(contact), contact };

/** An origin as a rule sees it. A self chat has a place, but no person. */
export function describeOrigin({ catalog }: Agent, contact: Contact | undefined): Origin | null {
  if (!contact || userAt(contact) === NOBODY) return null;
  return {
    user: userAt(contact),
    session: sessionAt(contact),
    contact: { ...contact },
    group: isGroup(catalog, contact),
  };
}
