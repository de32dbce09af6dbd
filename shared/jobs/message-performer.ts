import { pathOf } from "../address.ts";
import { catchUp } from "../agent/catch-up.ts";
import type { Agent } from "../agent/context.ts";
import { inLane } from "../agent/last-deliveries.ts";
import { bury } from "../agent/outbox.ts";
import { withChoices } from "../channels/choices.ts";
import { withChannelContext } from "../channels/context.ts";
import { claimGroup } from "../channels/group-speaker.ts";
import { openChannel } from "../channels/open.ts";
import { outcomeCycle, postOutcome } from "../channels/outcome.ts";
import { encodeReceipt } from "../channels/receipt.ts";
import { type Channel, type OutgoingMessage, sessionAt } from "../define/channel.ts";
import type { Contact } from "../define/message.ts";
import { Delivered, Undelivered } from "../define/signal.ts";
import { type Failure, messageOf, SystoleError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { isGroup } from "../people/places.ts";
import { noteUndelivered } from "../questions/boards.ts";
import type { Attempt, Performer } from "./attempt.ts";
import { inTime } from "./attempt.ts";
import { giveNotice } from "./relay-performer.ts";
import type { MessageWork } from "./work.ts";

function isWindowOpen({ store, host }: Agent, { window }: Channel, to: Contact): boolean {
  if (window === undefined) return true;
  return host.clock.now() < (store.sessions.get(sessionAt(to))?.state.heardAt ?? -Infinity) + window;
}

/** A message that has begun to go out is finished. */
const deadlineOf = ({ message, progress }: MessageWork): number =>
  progress ? Infinity : (message.expiresAt ?? Infinity);

/** Says whether a receipt will follow. */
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

/** An agent without a rule on the outcome writes nothing for it. */
function tellRules(agent: Agent, work: MessageWork, error?: Failure): void {
  const expired = error?.code === "expired";
  if (!agent.alive || !(expired || agent.type.program.listeners.has(error ? Undelivered : Delivered))) return;
  const cycle = outcomeCycle(agent, work);
  if (expired) cycle.emit("message.expired", { id: work.id, event: work.origin.event }, "private");
  postOutcome(cycle, work.message, error);
  cycle.close(null);
}

/** Sends a message part by part. Each part that has gone is committed, so no retry sends it again. */
export const messagePerformer: Performer<MessageWork> = {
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
      work.number = (await giveNotice(attempt, inLane(work.notice, job))) ?? work.number;
    if (isGroup(agent.catalog, message.to))
      await inTime(attempt, (ended) => claimGroup(agent, message.to, ended));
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
      // The work in hand becomes the dead letter, if it comes to that. The next part starts its pauses afresh.
      work.progress = { left: left.slice(sent + 1), windowOpen };
      job.attempts = 1;
      attempt.commit(() => agent.store.jobs.setProgress({ ...job, payload: JSON.stringify(work) }));
    }
    attempt.finish(() => receiptFollows || tellRules(agent, work));
  },
  giveUp(agent, work, failure) {
    if (agent.alive && failure.code !== "expired") bury(agent, work, failure);
    if (agent.alive) noteUndelivered(agent, work);
    tellRules(agent, work, failure);
  },
  afterwards: catchUp,
};
