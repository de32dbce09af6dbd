// Each member of a group may have an agent of their own, and those agents do not hear each other. So one
// small object for each group records which agent spoke there last. A typed "yes" counts only if that agent
// is the one that asked.

import type { Address } from "../base/address.ts";
import { DEFAULT_SPACE } from "../base/address.ts";
import { fingerprint } from "../base/hash.ts";
import { LIMITS } from "../base/limits.ts";
import { withDeadline } from "../base/time.ts";
import { readShown } from "../chat/people/boards.ts";
import { groupKey } from "../chat/people/places.ts";
import type { ChatMessage } from "../chat/state/message.ts";
import { isGroup } from "../chat/state/message.ts";
import { sessionsIn } from "../chat/state/tables.ts";
import type { Agent, Hub } from "../core/agent/agent.ts";
import type { RequestOf } from "../core/agent/protocol.ts";
import { hubAddress } from "../core/runtime/hub.ts";
import type { Envelope } from "../define/envelope.ts";
import type { Contact } from "../define/message.ts";

const SLOT = "speaker";
/**
 * After this long without a speaker the group's object is erased, and a typed "yes" makes the agent ask
 * again.
 */
const SPEAKER_TTL_MS = LIMITS.history;
/** The lookup has to be quick, since Slack and Discord wait only three seconds for an answer. */
const LOOKUP_TIMEOUT_MS = 1500;

function groupAddress({ catalog }: Agent, contact: Contact): Address {
  const space = catalog.channels.get(contact.channel)?.leadsTo?.space ?? DEFAULT_SPACE;
  return hubAddress(space, "group", fingerprint(groupKey(contact)));
}

/**
 * Records a group's last speaker. It writes only when the speaker changes, or when half the time to live has
 * passed.
 */
export function noteSpeaker(hub: Hub, { speaker }: RequestOf<"noteSpeaker">): null {
  const expiresAt = hub.host.clock.now() + SPEAKER_TTL_MS;
  if (lastSpeaker(hub) !== speaker || (hub.stored?.record.expiresAt ?? 0) < expiresAt - SPEAKER_TTL_MS / 2)
    hub.commit((store) => {
      store.kv.setSlot(SLOT, speaker);
      store.updateRecord({ expiresAt });
    });
  return null;
}

export const lastSpeaker = (hub: Hub): string | null => hub.stored?.kv.slot<string>(SLOT) ?? null;

/**
 * Records this agent as the group's last speaker, before it sends a line there. A channel that only sends
 * needs no record.
 */
export async function claimGroup(agent: Agent, contact: Contact, ended: AbortSignal): Promise<void> {
  if (!agent.catalog.channelRoutes.has(contact.channel)) return;
  await agent.host.fleet.call(
    groupAddress(agent, contact),
    "noteSpeaker",
    { speaker: agent.store.record.stem },
    ended,
  );
}

/** Marks a typed message in a group if another agent has spoken there since this one asked something. */
export async function withInterruption(agent: Agent, signal: Envelope): Promise<Envelope> {
  const message = signal.data as ChatMessage & { contact: Contact };
  if (!agent.alive || message.pressed?.question || !isGroup(agent.catalog, message.contact)) return signal;
  const session = sessionsIn(agent.store).get(message.session);
  if (!session || readShown(agent, session).latest?.id === undefined) return signal;
  const { clock, fleet } = agent.host;
  const { stem } = agent.store.record;
  const deadline = { clock, milliseconds: LOOKUP_TIMEOUT_MS, error: () => new Error("It did not answer.") };
  // Without an answer the question is merely put again, which is better than holding the message up.
  const speaker = await withDeadline(deadline, (ended) =>
    fleet.call(groupAddress(agent, message.contact), "lastSpeaker", {}, ended),
  ).catch(() => null);
  return speaker === stem ? signal : { ...signal, data: { ...message, interrupted: true } };
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    /** These two run on a group's object. A speaker is the `stem` of an agent's record, which is unique to it. */
    noteSpeaker(request: { speaker: string }): null;
    lastSpeaker(request: object): string | null;
  }
}
