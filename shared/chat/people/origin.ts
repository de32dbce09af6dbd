import type { Agent } from "../../core/agent/agent.ts";
import { CHAT_CHANNEL, NOBODY, sessionAt, userAt } from "../../define/channel.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact, Origin } from "../../define/message.ts";
import { Edited, Message } from "../../define/signal.ts";
import { isGroup } from "../state/message.ts";
import { sessionsIn } from "../state/session-table.ts";
import { homeContact } from "./places.ts";
/** Where the person is who wrote a message, or whose token sent a signal. */
export function writerOf(agent: Agent, { type, data, from }: Envelope): Contact | undefined {
  if (type !== Message.name && type !== Edited.name)
    return from.kind === "user" ? homeContact(agent, from.user) : undefined;
  const { user, session, contact } = data as { user: string; session: string; contact?: Contact };
  const known = contact ?? sessionsIn(agent.store).get(session)?.state.contact;
  return known && known.channel !== CHAT_CHANNEL
    ? known
    : { channel: CHAT_CHANNEL, recipient: user, thread: session };
}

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
