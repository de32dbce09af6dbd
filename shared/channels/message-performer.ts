import { pathOf } from "../base/address.ts";
import { type Failure, messageOf, SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { postOutcome } from "../chat/people/say.ts";
import { announceLine } from "../chat/sessions/relay-delivery.ts";
import { isGroup } from "../chat/state/message.ts";
import { sessionsIn } from "../chat/state/tables.ts";
import type { Agent } from "../core/agent/agent.ts";
import { runtimeEnvelope } from "../core/agent/cycle.ts";
import type { Attempt, Performer } from "../core/agent/job.ts";
import { withJobTimeout } from "../core/agent/job.ts";
import { withLane } from "../core/agent/last-deliveries.ts";
import { addDeadLetter } from "../core/agent/outbox.ts";
import { catchUp } from "../core/runtime/catch-up.ts";
import type { Channel, OutgoingMessage } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { sessionAt, userAt } from "../define/names.ts";
import { Delivered, Undelivered } from "../define/signal.ts";
import { withChoices } from "./choices.ts";
import { openChannel, withChannelContext } from "./context.ts";
import { claimGroup } from "./group-speaker.ts";
import type { MessageWork } from "./outgoing.ts";
import { contactLane, noteRetried, noteSent, noteUndelivered } from "./outgoing.ts";
import { encodeReceipt } from "./receipt.ts";

/** Whether the person wrote recently enough for the platform to take free text, as WhatsApp does for 24 hours. */
function isWindowOpen({ store, host }: Agent, { window }: Channel, to: Contact): boolean {
  if (window === undefined) return true;
  return host.clock.now() < (sessionsIn(store).get(sessionAt(to))?.state.heardAt ?? -Infinity) + window;
}

/** When a message expires. Once its first part has been sent it never does, so that nobody gets half of it. */
const deadlineOf = ({ message, progress }: MessageWork): number =>
  progress ? Infinity : (message.expiresAt ?? Infinity);

/** Sends one part of a message, and returns whether the platform will send a receipt for it. */
async function sendPart(
  attempt: Attempt,
  channel: Channel,
  part: OutgoingMessage,
  receipt: string,
): Promise<boolean> {
  let expected = false;
  const expectReceipt = (longest = Infinity): string | undefined => {
    expected = receipt.length <= longest;
    return expected ? receipt : undefined;
  };
  try {
    const { agent, signal } = attempt;
    await withChannelContext(
      agent.host,
      (context) => channel.send(part, { ...context, expectReceipt }),
      signal,
    );
    return expected;
  } catch (cause) {
    const verdict = channel.classify?.(cause);
    if (verdict === undefined) throw cause;
    if (verdict === "plain" && part.markup !== undefined)
      return sendPart(attempt, channel, { ...part, markup: undefined }, receipt);
    if (typeof verdict === "object")
      throw new SystoleError("overloaded", messageOf(cause), { cause, ...verdict });
    throw new SystoleError(verdict === "retry" ? "unavailable" : "refused", messageOf(cause), { cause });
  }
}

/**
 * Tells the rules whether a message was delivered. If no rule listens, nothing is written unless the message
 * expired.
 */
function reportOutcome(agent: Agent, work: MessageWork, error?: Failure): void {
  const expired = error?.code === "expired";
  if (!agent.alive || !(expired || agent.type.program.listeners.has(error ? Undelivered : Delivered))) return;
  // The cycle goes on counting hops, so a rule that answers each failure cannot loop.
  const { event, ...sender } = work.origin;
  agent.cycle({ ...runtimeEnvelope(agent, "$sent", agent.host.clock.now()), ...sender }, (cycle) => {
    if (expired) cycle.emit("message.expired", { id: work.id, event }, "private");
    postOutcome(cycle, work.message, error);
  });
}

/** Sends a message part by part. Each part that has gone is committed, so no retry sends it again. */
export const messagePerformer: Performer<MessageWork> = {
  laneOf: ({ message, group }) => contactLane(message.to, group === true),
  subjectOf: ({ message }) => sessionAt(message.to),
  personOf: ({ message }) => userAt(message.to),
  onRetry(cycle, work) {
    noteRetried(cycle, work);
    return work;
  },
  retryFor: LIMITS.retrying,
  maxCutOffs: Infinity,
  deadlineOf,
  async perform(attempt) {
    const { agent, job, work } = attempt;
    const { env, clock } = agent.host;
    const { id, message, origin } = work;
    if (clock.now() >= deadlineOf(work))
      throw new SystoleError("expired", "It expired before it could be sent.");
    const channel = openChannel(agent.catalog, env, message.to.channel);
    const windowOpen = work.progress?.windowOpen ?? isWindowOpen(agent, channel, message.to);
    if (work.notice && !work.progress)
      work.number = (await announceLine(attempt, withLane(work.notice, job))) ?? work.number;
    if (isGroup(agent.catalog, message.to))
      await withJobTimeout(attempt, (ended) => claimGroup(agent, message.to, ended));
    const shown = withChoices(channel, work);
    const parts = channel.render?.(shown, { env, windowOpen }) ?? [shown];
    const left = (work.progress?.left ?? [...parts.keys()]).filter((part) => part < parts.length);
    const receipt = { space: agent.address.space, agent: pathOf(agent.address), id, windowOpen, ...origin };
    let receiptFollows = false;
    for (const [sent, part] of left.entries()) {
      const last = sent === left.length - 1;
      const token = encodeReceipt({ ...receipt, part, last });
      receiptFollows = await sendPart(attempt, channel, parts[part] as OutgoingMessage, token);
      if (last) break;
      // `work` is updated in place, since it becomes the dead letter if a later part fails. Each part has its
      // own count of attempts.
      work.progress = { left: left.slice(sent + 1), windowOpen };
      job.attempts = 1;
      attempt.commit(() => agent.store.jobs.setProgress({ ...job, payload: JSON.stringify(work) }));
    }
    attempt.finish(() => {
      noteSent(agent, work);
      if (!receiptFollows) reportOutcome(agent, work);
    });
  },
  giveUp(agent, work, failure) {
    if (agent.alive && failure.code !== "expired") addDeadLetter(agent, work, failure);
    if (agent.alive) noteUndelivered(agent, work);
    reportOutcome(agent, work, failure);
  },
  afterwards: catchUp,
};
