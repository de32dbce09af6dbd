// Hands a session to a person, and back to the agent. Meanwhile the agent is silent there, and each message is an event.

import { z } from "zod";
import { clipped } from "../../base/text.ts";
import type { Duration } from "../../base/time.ts";
import { LAST_INSTANT, millisecondsOf } from "../../base/time.ts";
import { textCheckedBy, validate } from "../../base/validate.ts";
import type { Cycle } from "../../core/agent/agent.ts";
import { signalOrigin } from "../../core/agent/cycle.ts";
import { postIfHeard } from "../../core/agent/outbox.ts";
import type { HandOverOptions } from "../../define/hand-over.ts";
import type { Contact } from "../../define/message.ts";
import { HandedBack, Message } from "../../define/signal.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { BUILT_IN } from "../flows/starting.ts";
import { touch } from "../people/changed-sessions.ts";
import { touchAt } from "../people/places.ts";
import { dropExpired, enterTurn, openTurnsOf, sayAt, sayLine } from "../people/say.ts";
import { contactIn, lineOf, ownerContact, sessionLane } from "../state/message.ts";
import type { Hold, Session, Turn } from "../state/state.ts";
import { holdStatusOf } from "../state/state.ts";
import { turnsIn } from "../state/tables.ts";
import { phrasesOf } from "../state/words.ts";
import type { ChatWork } from "../state/work.ts";
import { showApproval } from "./approvals.ts";
import { inputWork, queueResume, skillsIn } from "./inputs.ts";
import { endTurn } from "./waiters.ts";
import { setRuns } from "./waits.ts";

const MAX_REASON_LENGTH = 500;

const Options = z.strictObject({
  reason: z.string().trim().min(1, "Say why a person is needed"),
  say: z.string().nullish(),
  timeout: z.union([textCheckedBy(millisecondsOf), z.number().positive()]).optional(),
});

/**
 * Stops the job that is under way in a held session. On its next try it finds the hold, and ends its turn. A flow goes
 * on after the release, but a reply would be out of date by then.
 */
export function stopForOperator(cycle: Cycle, session: Session): void {
  const { runs, hold } = session.state;
  cycle.agent.interrupt((lane) => lane === sessionLane(session.name));
  const reply = runs.find(({ flow, busy }) => busy && flow === BUILT_IN.reply);
  if (reply) journalsIn(cycle.agent.store).clear(reply.id);
  setRuns(cycle, session, { runs: runs.filter((run) => run !== reply), hold });
}

/** Takes a session from the agent. It does nothing to one that is held already. */
export function holdSession(
  cycle: Cycle,
  session: Session,
  {
    reason,
    timeout,
    isWaiting,
  }: { reason?: string | undefined; timeout?: Duration | undefined; isWaiting?: true },
): void {
  const { name, state } = session;
  if (state.hold) return;
  const since = cycle.moment.wall;
  const length = timeout === undefined ? undefined : Math.ceil(millisecondsOf(timeout));
  const hold: Hold = {
    since,
    reason: reason && clipped(reason, MAX_REASON_LENGTH),
    waitingSince: isWaiting && since,
    ...(length !== undefined && { timeout: length, until: Math.min(LAST_INSTANT, since + length) }),
    deferred: [],
  };
  setRuns(cycle, session, { runs: state.runs, hold });
  cycle.emit("session.held", { session: name, user: state.owner, ...holdStatusOf(hold) }, "private");
  // A flow that hands over its own session is stopped once that step has been saved.
  if (openTurnsOf(cycle).stepIn !== name) stopForOperator(cycle, session);
}

/** Implements `self.handOver`, once the contact is known. */
export function handOver(cycle: Cycle, contact: Contact, options: HandOverOptions): void {
  const { reason, say } = validate(Options, options, "The options of handOver()");
  const session = touchAt(cycle.agent, contact);
  if (session.state.hold) return;
  if (say !== null)
    sayLine(cycle, lineOf(say ?? phrasesOf(cycle.agent.type, session.state.language).handedOver), contact);
  const open = openTurnsOf(cycle);
  open.handedOver = [...(open.handedOver ?? []), session.name];
  holdSession(cycle, session, { reason, timeout: options.timeout, isWaiting: true });
}

/** Announces a message in a held session, which is the person's unless it has an `author`. */
export function noteHeldMessage(
  cycle: Cycle,
  session: Session,
  { id, user, text, attachments, shared }: Turn,
  author?: string,
): void {
  const { runs, hold } = session.state;
  if (!hold) return;
  const { wall } = cycle.moment;
  cycle.emit(
    "session.message",
    { session: session.name, user, turn: id, text, attachments, shared, author },
    "private",
  );
  const changes =
    author === undefined
      ? { waitingSince: hold.waitingSince ?? wall }
      : { waitingSince: undefined, until: hold.timeout && Math.min(LAST_INSTANT, wall + hold.timeout) };
  setRuns(cycle, session, { runs, hold: { ...hold, ...changes } });
}

/**
 * Gives a held session back to the agent. What it had to say meanwhile goes out, its timeouts go on from where they were
 * frozen, and the open question is asked again.
 */
export function releaseSession(cycle: Cycle, session: Session, by: "operator" | "rule" | "timeout"): void {
  const { agent, moment } = cycle;
  const { name, state } = session;
  if (!state.hold) return;
  const { since, waitingSince, deferred } = state.hold;
  const lines = dropExpired(cycle, state.hold);
  const frozenFor = moment.wall - since;
  const runs = state.runs.map((run) => ({
    ...run,
    waits: run.waits.map((wait) => (wait.due === undefined ? wait : { ...wait, due: wait.due + frozenFor })),
  }));
  setRuns(cycle, session, { runs });
  const contact = ownerContact(name, state);
  const data = { session: name, user: state.owner, by };
  cycle.emit("session.released", data, "private");
  if (by === "timeout" && waitingSince !== undefined)
    sayLine(cycle, { text: phrasesOf(agent.type, state.language).nobodyCame }, contact);
  for (const { line, to, ...details } of lines) sayAt(cycle, line, to, undefined, details);
  showApproval(cycle, state);
  // A flow whose step has failed goes on with its dead letter or the next message, since it needs something to answer.
  if (runs.at(-1)?.failures === 0 || runs.some(({ waits }) => waits.some(({ topic }) => topic)))
    queueResume(cycle, name, !deferred.some(({ kind }) => kind === "apply"));
  for (const { about, ...input } of deferred) {
    const work = inputWork(cycle, name, input);
    cycle.post({
      ...work,
      origin: { ...work.origin, ...(about && { about }) },
      id: (input.kind === "apply" && input.run) || work.id,
    });
  }
  postIfHeard(cycle, HandedBack, data, { origin: signalOrigin(agent, contact) });
}

/** Whether a job only answers a person's message. The retry of a failed answer starts the flow `reply` by its name. */
function isReplyToMessage({ input, origin }: ChatWork): boolean {
  if (input.kind !== "apply") return input.kind === "message";
  const isForced = skillsIn(input)?.some(({ forced }) => forced);
  return origin.type === Message.name && input.name === BUILT_IN.reply && !isForced;
}

/**
 * Ends a job for a held session. A message is the operator's to answer, and an input that starts or changes something
 * waits for the release.
 */
export function leaveToOperator(cycle: Cycle, session: Session, work: ChatWork): void {
  const { agent } = cycle;
  const { state } = touch(agent, session);
  const { input } = work;
  const waits = !isReplyToMessage(work) && input.kind !== "timeout" && input.kind !== "resume";
  if (waits && state.applied !== work.id)
    state.hold?.deferred.push({
      ...(input.kind === "apply" ? { ...input, run: work.id } : input),
      about: work.origin.about,
    });
  const turn = work.turn === undefined ? undefined : turnsIn(agent.store).get(work.session, work.turn);
  if (turn) {
    enterTurn(cycle, turn, contactIn(state, turn));
    endTurn(agent, turn, "done");
    if (work.origin.type === Message.name) noteHeldMessage(cycle, session, turn);
  }
  if (input.kind === "timeout" && (state.hold?.until ?? Infinity) <= cycle.moment.wall)
    releaseSession(cycle, session, "timeout");
}
