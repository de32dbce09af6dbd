import { sameValue } from "../base/json.ts";
import { readShown, saveShown } from "../chat/people/boards.ts";
import { withLine } from "../chat/state/shown.ts";
import { sessionsIn } from "../chat/state/tables.ts";
import type { Agent, Cycle } from "../core/agent/agent.ts";
import { sessionAt } from "../define/names.ts";
import type { MessageWork } from "./work.ts";

/** A question that never reached its person must not take the next thing that they type. */
export function noteUndelivered(agent: Agent, { message, origin }: MessageWork): void {
  const session = sessionsIn(agent.store).get(sessionAt(message.to));
  const shown = session?.state.shown;
  if (!session || !shown) return;
  const offers = shown.offers?.map((offer) =>
    offer.seq === origin.event ? { ...offer, number: undefined } : offer,
  );
  const latest = shown.latest?.seq === origin.event ? { ...shown.latest, id: undefined } : shown.latest;
  if (!sameValue([latest, offers], [shown.latest, shown.offers]))
    saveShown(agent, session, { ...shown, latest, offers });
}

/** A dead letter's line goes out after all that has been said since, so a typed answer may be meant for it. */
export function noteRetried(cycle: Cycle, { id, message: { to, text, buttons }, origin }: MessageWork): void {
  const { agent, moment } = cycle;
  const session = sessionsIn(agent.store).get(sessionAt(to));
  if (!session) return;
  const { seq } = cycle.emit("message.retried", { id, event: origin.event }, "private");
  // Its buttons keep their old offer, which may be spent, so it counts as a question without an id.
  const placing = { seq, at: moment.wall, asks: !!buttons?.length };
  saveShown(agent, session, withLine(readShown(agent, session), { text }, placing));
}
