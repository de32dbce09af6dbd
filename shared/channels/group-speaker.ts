// Each member of a group may have an agent of their own, and those agents do not hear each other. So one
// small object for each group records which agent spoke there last. A typed "yes" counts only if that agent
// is the one that asked. Requests to that object can be late or lost, and sends can overtake each other. So a
// claim must name the turn that it ends, and the object stores each send before it begins. Until it has heard that
// a send has ended, or that send's time is up, no other agent counts as the last speaker.

import type { Address } from "../base/address.ts";
import { DEFAULT_SPACE } from "../base/address.ts";
import { SystoleError } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { LIMITS } from "../base/limits.ts";
import { withDeadline } from "../base/time.ts";
import { readShownAt } from "../chat/people/boards.ts";
import { groupKey } from "../chat/people/places.ts";
import type { ChatMessage } from "../chat/state/message.ts";
import { isGroup } from "../chat/state/message.ts";
import type { Agent, Hub } from "../core/agent/agent.ts";
import type { Host } from "../core/agent/host.ts";
import type { Attempt } from "../core/agent/job.ts";
import { DELIVERY_TIMEOUT_MS, withJobTimeout } from "../core/agent/job.ts";
import type { RequestOf } from "../core/agent/protocol.ts";
import { hubAddress } from "../core/runtime/hub.ts";
import type { Envelope } from "../define/envelope.ts";
import type { Contact } from "../define/message.ts";
import { CHANNEL_TIMEOUT_MS } from "./context.ts";
import type { MessageWork } from "./outgoing.ts";

const SLOT = "turn";

/** A send that has been announced, and whose end has not been reported. */
interface OpenSend {
  id: string;
  speaker: string;
  /** The time by which it is over, even if its agent has died. */
  until: number;
}

interface SpeakerTurn {
  /** It is null if two agents' lines were under way at once, since the platform may show them in either order. */
  speaker: string | null;
  number: number;
  since: number;
  /** The place in the speaker's event feed of the turn's first line. Another agent's may follow any earlier one. */
  from: number;
  /** Those of other agents were open when the turn began. They stay past their time, since they may have covered it. */
  open: OpenSend[];
}

const NO_TURN: SpeakerTurn = { speaker: null, number: 0, since: 0, from: 0, open: [] };

const readTurn = (hub: Hub): SpeakerTurn => ({ ...NO_TURN, ...hub.stored?.kv.slot<SpeakerTurn>(SLOT) });

/** Whether it is certain that no other agent's line has come after the first line of the turn. */
const isAlone = (turn: SpeakerTurn, speaker: string): boolean =>
  turn.speaker === speaker && turn.open.every((send) => send.speaker === speaker);

/** The longest that a send takes: the answer to its claim, one try, and another without markup. */
const LONGEST_SEND_MS = DELIVERY_TIMEOUT_MS + 2 * CHANNEL_TIMEOUT_MS;
/**
 * After this long without a speaker the group's object is erased, and a typed "yes" makes the agent ask
 * again.
 */
const SPEAKER_TTL_MS = LIMITS.history;
/** The lookup has to be quick, since Slack and Discord wait only three seconds for an answer. */
const LOOKUP_TIMEOUT_MS = 1500;
const REPORT_TIMEOUT_MS = 10_000;
/** A report is tried after each of these pauses, until one arrives. */
const REPORT_PAUSES_MS = [0, 500, 2000, 8000];

const noAnswer = (): Error => new Error("The group's object did not answer.");

function groupAddress({ catalog }: Agent, contact: Contact): Address {
  const space = catalog.channels.get(contact.channel)?.leadsTo?.space ?? DEFAULT_SPACE;
  return hubAddress(space, "group", fingerprint(groupKey(contact)));
}

/**
 * Records a send that is about to begin, and its agent as the last speaker. Unless that agent already speaks alone, a
 * new turn begins. It then refuses a claim that does not name the present turn, and gives that turn's number for
 * another try.
 */
export function noteSpeaker(
  hub: Hub,
  { speaker, send, after, from }: RequestOf<"noteSpeaker">,
): number | null {
  const [turn, now] = [readTurn(hub), hub.host.clock.now()];
  const isNew = !isAlone(turn, speaker);
  if (isNew && after !== turn.number) return turn.number;
  const others = turn.open.filter(({ id, until }) => id !== send && until >= now);
  const open = [...others, { id: send, speaker, until: now + LONGEST_SEND_MS }];
  const next: SpeakerTurn = isNew
    ? { speaker, number: turn.number + 1, since: now, from, open }
    : { ...turn, open };
  const expiresAt = now + SPEAKER_TTL_MS;
  hub.commit((store) => {
    store.kv.setSlot(SLOT, next);
    if ((store.record.expiresAt ?? 0) < expiresAt - SPEAKER_TTL_MS / 2) store.updateRecord({ expiresAt });
  });
  return null;
}

/** Closes a send. If another agent claimed the group before it had ended, the group is left without a last speaker. */
export function noteSpoken(hub: Hub, { speaker, send, at }: RequestOf<"noteSpoken">): null {
  const turn = readTurn(hub);
  const open = turn.open.filter(({ id }) => id !== send);
  if (open.length === turn.open.length) return null;
  const overlaps = turn.speaker !== speaker && turn.since <= at;
  const next: SpeakerTurn = { ...turn, open, ...(overlaps && { speaker: null }) };
  hub.commit((store) => store.kv.setSlot(SLOT, next));
  return null;
}

/** Gives the place in an agent's feed from which no other agent has spoken in the group, if it surely spoke there last. */
export function speaksAloneFrom(hub: Hub, { speaker }: RequestOf<"speaksAloneFrom">): number | null {
  const turn = readTurn(hub);
  return isAlone(turn, speaker) ? turn.from : null;
}

/** Tells the group's object that a send has ended. If no try gets through, the send stays open until its time is up. */
async function reportEnd(
  { clock, fleet }: Host,
  group: Address,
  report: RequestOf<"noteSpoken">,
): Promise<void> {
  const deadline = { clock, milliseconds: REPORT_TIMEOUT_MS, error: noAnswer };
  for (const pause of REPORT_PAUSES_MS) {
    if (pause > 0) await clock.sleep(pause);
    const call = withDeadline(deadline, (ended) => fleet.call(group, "noteSpoken", report, ended));
    if (
      await call.then(
        () => true,
        () => false,
      )
    )
      return;
  }
}

/** Whether a send that failed may yet be shown. That is so unless the platform has said clearly that it will not be. */
const mayStillArrive = (error: unknown): boolean =>
  !(error instanceof SystoleError) || error.code === "unavailable";

/**
 * Sends a part of a message. In a group it first announces the send, and afterwards reports when it ended. A channel
 * that only sends needs no record.
 */
export async function asSpeaker<T>(attempt: Attempt<MessageWork>, deliver: () => Promise<T>): Promise<T> {
  const { agent, work } = attempt;
  const [contact, from] = [work.message.to, work.retriedAs ?? work.origin.event];
  if (!isGroup(agent.catalog, contact) || !agent.catalog.channelRoutes.has(contact.channel)) return deliver();
  const { host } = agent;
  const [group, speaker, send] = [groupAddress(agent, contact), agent.store.record.stem, host.uuid()];
  // The time is 0 if nothing was sent. A report must neither hold the job up nor have its line sent again.
  const report = (at: number): void => host.background(reportEnd(host, group, { speaker, send, at }));
  try {
    await withJobTimeout(attempt, async (ended) => {
      for (let after: number | null = 0; after !== null && !ended.aborted; )
        after = await host.fleet.call(group, "noteSpeaker", { speaker, send, after, from }, ended);
    });
  } catch (error) {
    // The claim may have been stored, and only its answer lost.
    report(0);
    throw error;
  }
  try {
    const result = await deliver();
    report(host.clock.now());
    return result;
  } catch (error) {
    if (!mayStillArrive(error)) report(host.clock.now());
    throw error;
  }
}

/** Tells a typed message in a group from which of this agent's lines on no other agent has spoken there. */
export async function withInterruption(agent: Agent, signal: Envelope): Promise<Envelope> {
  const message = signal.data as ChatMessage & { contact: Contact };
  if (
    !agent.alive ||
    message.pressed?.question ||
    message.aloneFrom ||
    !isGroup(agent.catalog, message.contact)
  )
    return signal;
  const isAsked = readShownAt(agent, message.contact, false).some(
    ({ shown, visible = shown }) =>
      visible.latest?.id !== undefined || shown.offers?.some(({ number }) => number),
  );
  if (!isAsked) return signal;
  const { clock, fleet } = agent.host;
  const { stem } = agent.store.record;
  const deadline = { clock, milliseconds: LOOKUP_TIMEOUT_MS, error: noAnswer };
  // Without an answer the question is merely put again, which is better than holding the message up.
  const from = await withDeadline(deadline, (ended) =>
    fleet.call(groupAddress(agent, message.contact), "speaksAloneFrom", { speaker: stem }, ended),
  ).catch(() => null);
  return { ...signal, data: { ...message, aloneFrom: from ?? Number.MAX_SAFE_INTEGER } };
}

declare module "../core/agent/protocol.ts" {
  interface Operations {
    /** These run on a group's object. A speaker is the `stem` of an agent's record, which is unique to it. */
    noteSpeaker(request: { speaker: string; send: string; after: number; from: number }): number | null;
    noteSpoken(request: { speaker: string; send: string; at: number }): null;
    speaksAloneFrom(request: { speaker: string }): number | null;
  }
}
