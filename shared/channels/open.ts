import type { Catalog } from "../define/catalog.ts";
import { CHAT_CHANNEL, type Channel, isAnonymous, sessionAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { type Env, setting } from "../env.ts";
import { invalid, listOf, quote, SystoleError } from "../errors.ts";
import { checkUser, spareSession } from "../people/names.ts";
import { checkName } from "../validate.ts";

/** The channel of a name, if it has its secrets. */
export function openChannel({ channels }: Catalog, env: Env, name: string): Channel {
  const channel = channels.get(name);
  if (!channel) throw new SystoleError("not_found", `The app has no channel ${quote(name)}.`);
  const missing = channel.secrets?.filter((secret) => !setting(env, secret)) ?? [];
  if (missing.length === 0) return channel;
  const message = `The channel ${quote(name)} is closed until these are set: ${missing.join(", ")}.`;
  throw new SystoleError("not_configured", message);
}

/** A contact that the app's code has written, as its channel would write it. */
export function canonicalContact({ channels }: Catalog, contact: Contact): Contact {
  const recipient = channels.get(contact.channel)?.canonical?.(contact.recipient);
  return recipient === undefined ? contact : { ...contact, recipient };
}

export function checkContact(catalog: Catalog, contact: Contact): Contact {
  const { channels } = catalog;
  if (typeof contact !== "object" || contact === null)
    invalid('A contact is an object, such as { channel: "chat", recipient: "ana" }.');
  const recipient = checkName(contact.recipient, "A contact's recipient");
  // A reserved name is fine in a contact that the runtime has given out as an origin.
  if (contact.channel === CHAT_CHANNEL && !(isAnonymous(recipient) && contact.thread === recipient)) {
    checkUser(recipient, "A contact's recipient");
    if (contact.thread !== spareSession(recipient)) checkUser(sessionAt(contact), "A chat contact's thread");
  }
  if (contact.channel === CHAT_CHANNEL || channels.has(contact.channel))
    return canonicalContact(catalog, contact);
  const known = listOf([CHAT_CHANNEL, ...channels.keys()]);
  throw new SystoleError("invalid", `There is no channel ${quote(contact.channel)}. The app has ${known}.`);
}
