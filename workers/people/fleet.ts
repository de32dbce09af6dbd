// What the export and the erasure of a person need of the platform.

import { DEFAULT_SPACE, pathOf } from "../../shared/base/address.ts";
import { entryOf, SmallCache } from "../../shared/base/collections.ts";
import type { Env } from "../../shared/base/env.ts";
import { ContactBook } from "../../shared/channels/contact-book.ts";
import { eraseIdentity } from "../../shared/channels/identity.ts";
import type { Fleet } from "../../shared/core/agent/host.ts";
import { PersonMatcher, recipientOf } from "../../shared/core/agent/person.ts";
import type { Catalog } from "../../shared/core/catalog/catalog.ts";
import { LISTING_DELAY_MS } from "../../shared/core/store/directory.ts";
import type { Channel } from "../../shared/define/channel.ts";
import type { Contact } from "../../shared/define/message.ts";
import { nameAt } from "../../shared/define/names.ts";
import type { LedgerEntry } from "../../shared/privacy/ledger.ts";
import { ledgerOf } from "../../shared/privacy/ledger.ts";
import { personKey } from "../../shared/privacy/person-hub.ts";
import { binding, surroundingsOf } from "../bindings.ts";
import { callAgent } from "../call-agent.ts";
import { listAgents } from "../directory/agents.ts";
import { inEachDatabase } from "../directory/archives.ts";
import { checkDatabases } from "../directory/known-databases.ts";
import { readNames } from "../directory/links.ts";
import { eraseArchived, eraseFromSpace, eraseLost, findArchived } from "../directory/people.ts";
import { withLink } from "./linking.ts";

/** An answer of the ledger is used for this long. It is less than the pause before an erasure's first visit. */
const LEDGER_TRUST_MS = 1000;
const MAX_SPACES = 1000;

/** Caches the ledgers by binding and then by space. All the objects of an isolate share it. */
const ledgers = new WeakMap<object, SmallCache<{ at: number; since: number; entries: LedgerEntry[] }>>();

async function readLedger(env: Env, space: string, since: number): Promise<LedgerEntry[]> {
  const spaces = entryOf(ledgers, binding(env, "SYSTOLE_AGENTS"), () => new SmallCache(MAX_SPACES));
  const [known, at] = [spaces.get(space), surroundingsOf(env).clock.now()];
  if (known && known.since <= since && at - known.at < LEDGER_TRUST_MS) return known.entries;
  const entries = await callAgent(env, ledgerOf(space), "erasuresSince", { since });
  spaces.set(space, { at, since, entries });
  return entries;
}

/**
 * Whether a message was written before its writer was erased. Their link went with them, so a redelivery would reach
 * an agent that has never seen its id.
 */
export async function isFromErased(
  env: Env,
  { leadsTo }: Channel,
  contact: Contact,
  writtenAt: number,
): Promise<boolean> {
  const isLate = writtenAt <= surroundingsOf(env).clock.now() - LISTING_DELAY_MS;
  if (!leadsTo?.link || !isLate) return false;
  const entries = await readLedger(env, leadsTo.space ?? DEFAULT_SPACE, writtenAt);
  const own = personKey(env, nameAt(contact));
  return entries.some(([key, through]) => key === own && through >= writtenAt);
}

type PeopleFleet = Pick<
  Fleet,
  | "erasuresSince"
  | "namesOf"
  | "withLink"
  | "listAgents"
  | "findArchived"
  | "eraseArchived"
  | "eraseLost"
  | "eraseFromSpace"
>;

export const peopleFleet = (env: Env, catalog: Catalog): PeopleFleet => ({
  erasuresSince: (space, since) => readLedger(env, space, since),
  namesOf: (space, user) => readNames(env, space, user),
  withLink: (contact) => withLink(env, catalog, contact),
  async listAgents(space, after, limit, withDeleted) {
    const { items, next } = await listAgents(env, space, { after, limit, withDeleted });
    return { items: items.map((agent) => pathOf({ space, ...agent })), next };
  },
  findArchived: (...range) => findArchived(env, ...range),
  async eraseArchived(space, user, first, last) {
    await checkDatabases(env);
    await inEachDatabase(env, (one) =>
      eraseArchived(one, catalog, new PersonMatcher(catalog, user), space, first, last),
    );
  },
  eraseLost: (address, user) => eraseLost(env, catalog, address, user),
  async eraseFromSpace(space, user) {
    const [channel, recipient] = [
      catalog.channels.get(user.split(":", 1)[0] as string),
      recipientOf(catalog, user),
    ];
    if (channel?.stableIds && recipient !== undefined && (channel.leadsTo?.space ?? DEFAULT_SPACE) === space)
      await eraseIdentity(new ContactBook(channel, (...call) => callAgent(env, ...call)), recipient);
    await eraseFromSpace(env, catalog, space, user);
  },
});
