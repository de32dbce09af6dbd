// The cycle in which a chat message arrives. `messageHandler` stores it as a turn, the rules hear it, and
// `passTurnOn` either answers it at once or queues a job for it.

import { quote, SystoleError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { Hooks, SignalHandler } from "../../core/agent/extension.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import { postIfHeard } from "../../core/agent/outbox.ts";
import { CHAT_CHANNEL, userAt } from "../../define/names.ts";
import { Linked, Message } from "../../define/signal.ts";
import { isOutdatedPress, notePress, withPress } from "../people/arrival.ts";
import { leaveToTurn, touch } from "../people/changed-sessions.ts";
import { placesOf } from "../people/logged.ts";
import { noteWriter } from "../people/owner.ts";
import { holdsPrivateWords, keepPrivate, touchAt } from "../people/places.ts";
import { enterTurn, openTurnsOf, sayLine } from "../people/say.ts";
import { saveTimeZone } from "../state/extension.ts";
import type { ChatMessage } from "../state/message.ts";
import { channelMessageIn, contactIn, contactOf } from "../state/message.ts";
import { askedLine } from "../state/shown.ts";
import type { Session, SessionInput, SessionState, Turn } from "../state/state.ts";
import { asksToStop, questionOf } from "../state/state.ts";
import { AFTER_ALL, sessionsIn, turnsIn } from "../state/tables.ts";
import { looksLikeConsent, phrasesOf } from "../state/words.ts";
import type { ChatWork } from "../state/work.ts";
import { repeatApproval, showApproval, takeDecision } from "./approvals.ts";
import { cancelSession, isWorking } from "./control.ts";
import { noteHeldMessage } from "./hold.ts";
import { inputWork } from "./inputs.ts";
import { endTurn } from "./waiters.ts";
import { keepMail } from "./waits.ts";

/** How many turns `isClaimable` reads to see whether a session's owner has ever written in it. */
const MAX_TURNS_READ = 100;

/** The id of the job that answers a turn, of a run that it starts, and of its dead letter if it fails. */
export const turnWorkId = (agent: Agent, turn: number): string => `${agent.store.record.stem}-${turn}-turn`;

/** Stores a chat message as a turn before the rules hear it. A retry for one rule has no turn, and only the rule hears it. */
export const messageHandler: SignalHandler = {
  prepare: (agent, { signal, turn }) => (turn === undefined ? signal : withPress(agent, signal)),
  begin(cycle, { turn }) {
    if (turn === undefined) return Message;
    const message = cycle.signal.data as ChatMessage;
    // A message whose rules failed is heard again in a later cycle, and D1 may have its turn as finished by then.
    if (turn !== cycle.seq) reopenTurn(cycle.agent, { session: message.session, turn });
    openTurnsOf(cycle).incoming = { turn: beginTurn(cycle, turn) };
    for (const onMessage of hooksOf(cycle.agent, "onMessage")) onMessage(cycle);
    if (message.linking) return undefined;
    notePress(cycle);
    // An outdated press is kept from the rules, so that it cannot make one act a second time.
    return isOutdatedPress(message) ? undefined : Message;
  },
};

/** Stores a person's message, before the rules see it. */
export function beginTurn(cycle: Cycle, id: number): Turn {
  const { agent } = cycle;
  const message = cycle.signal.data as ChatMessage;
  const { text, user, session, language, attachments, quoted, forwarded, shared, addOn, unnamed, press } =
    message;
  const turn: Turn = {
    session,
    id,
    at: cycle.signal.at,
    user,
    status: "waiting",
    text: text.trim() === "" ? null : text,
    ...(message.private && { private: true }),
    ...(addOn && { addOn }),
    attachments,
    quoted,
    forwarded,
    shared,
    lines: [],
  };
  // A message that was held, or whose rules failed, has had a turn and cycles before.
  const earlier = id === cycle.seq ? undefined : turnsIn(agent.store).get(session, id);
  if (earlier) turn.logged = placesOf(earlier);
  const fromChannel = channelMessageIn(cycle.signal);
  const known = sessionsIn(agent.store).get(session);
  const contact = fromChannel?.contact ?? contactIn(known?.state, turn);
  noteWriter(agent, fromChannel?.contact ?? contactOf(turn));

  const { state } = touchAt(agent, contact);
  if (!known && unnamed) state.unclaimed = true;
  else if (!unnamed && contact.channel === CHAT_CHANNEL && isClaimable(agent, session, state, user))
    Object.assign(state, { owner: user, contact, unclaimed: undefined });
  // The reply may repeat what a button, an approval or a flow has said in private.
  if (press || holdsPrivateWords(state)) keepPrivate(agent, turn);
  if (fromChannel) {
    const heardAt = Math.max(state.heardAt ?? 0, fromChannel.source.at);
    Object.assign(state, { owner: user, contact, heardAt, unclaimed: undefined });
  }
  state.language = language ?? state.language;
  state.sendsHistory = message.sendsHistory;
  if (message.timeZone) saveTimeZone(agent, user, message.timeZone);
  enterTurn(cycle, turn, contact);
  return turn;
}

/** Whether a session becomes this user's, because they are the first whom a request names in it. */
export function isClaimable({ stored }: Agent, name: string, state: SessionState, user: string): boolean {
  if (state.unclaimed) return true;
  // Version 0.1.0 kept no such mark, but noted the last writer as the contact.
  const hasPlaceholderOwner = state.owner === name && state.owner !== user && userAt(state.contact) === user;
  if (!hasPlaceholderOwner) return false;
  const turns = stored ? turnsIn(stored).before(name, AFTER_ALL, MAX_TURNS_READ) : [];
  return !turns.some((turn) => turn.user === name && turn.text);
}

/** Runs after the rules have heard any signal. It is kept if a flow may wait for it, and a message goes on to its session. */
export const passSignalOn: Hooks["afterSignal"] = (cycle, { signal, turn }, { data, consumed }) => {
  const awaited = cycle.agent.type.awaited.get(signal.type);
  if (awaited && !consumed) keepMail(cycle, awaited, data);
  if (turn !== undefined) passTurnOn(cycle, consumed);
};

/**
 * Runs after the rules have heard a message. Unless the message has been dealt with, it queues a job in the
 * session's lane.
 */
function passTurnOn(cycle: Cycle, consumed: boolean): void {
  const { agent } = cycle;
  const chat = openTurnsOf(cycle);
  if (!chat.incoming) return;
  const { turn } = chat.incoming;
  const toWrite = chat.toWrite?.splice(0) ?? [];
  const input = chat.incoming.input ?? (consumed ? toWrite.shift() : undefined);
  const { linking } = cycle.signal.data as ChatMessage;
  chat.incoming = undefined;
  const session = sessionsIn(agent.store).get(turn.session) as Session;

  if ((cycle.signal.data as ChatMessage).optsOut) {
    cancelSession(cycle, session, "opt-out");
    endTurn(agent, turn, "done");
  } else if (linking) answerLinking(cycle, session, turn, linking);
  else if (input) queueTurn(cycle, turn, input);
  else if (session.state.hold) {
    noteHeldMessage(cycle, session, turn);
    endTurn(agent, turn, "done");
  } else if (
    (!consumed && refusesWhole(cycle, session, turn)) ||
    answerAtOnce(cycle, session, turn, consumed)
  )
    endTurn(agent, turn, "done");
  else {
    const { args, skills, seen } = cycle.signal.data as ChatMessage;
    queueTurn(cycle, turn, { kind: "message", args, skills, seen });
  }
  for (const later of toWrite) cycle.post(inputWork(cycle, turn.session, later));
}

/** Tells the person of each file that was not taken, and gives whether that leaves nothing to answer. */
function refusesWhole(cycle: Cycle, session: Session, turn: Turn): boolean {
  const { refusals = [] } = cycle.signal.data as ChatMessage;
  // A sticker has a file too, but is understood without it.
  if (refusals.length === 0 || turn.shared) return false;
  const phrases = phrasesOf(cycle.agent.type, session.state.language);
  const megabytes = Math.floor(LIMITS.file / 1_000_000);
  for (const refusal of refusals)
    sayLine(cycle, { text: refusal === "fileTooLarge" ? phrases.fileTooLarge(megabytes) : phrases[refusal] });
  if (turn.text || turn.attachments?.some(({ file, kind }) => file && kind !== "audio")) return false;
  repeatQuestion(cycle, session, true);
  repeatApproval(cycle, session, turn);
  return true;
}

/** Tells a person what came of their code, and tells the rules of a new link. */
function answerLinking(
  cycle: Cycle,
  { name, state }: Session,
  turn: Turn,
  outcome: ChatMessage["linking"],
): void {
  const { agent } = cycle;
  const { linked, unlinked, linkRefused } = phrasesOf(agent.type, state.language);
  sayLine(cycle, {
    text: outcome === "linked" ? linked(turn.user) : outcome === "unlinked" ? unlinked : linkRefused,
  });
  endTurn(agent, turn, "done");
  if (outcome === "linked")
    postIfHeard(cycle, Linked, { user: turn.user, session: name, contact: state.contact });
}

/**
 * Deals with a message that needs no job: an outdated press, one that a rule has consumed, a decision on an
 * approval, or "stop". It gives whether it has.
 */
function answerAtOnce(cycle: Cycle, session: Session, turn: Turn, consumed: boolean): boolean {
  const message = cycle.signal.data as ChatMessage;
  const { seen = {}, text } = message;
  const phrases = phrasesOf(cycle.agent.type, session.state.language);
  const isPress = seen.button !== undefined;
  const isAwaitedPress = isPress && seen.open?.includes(seen.question as string) === true;
  if (isOutdatedPress(message)) sayLine(cycle, { text: phrases.outdatedButton });
  else if (consumed) {
    repeatQuestion(cycle, session, isPress ? isAwaitedPress : looksLikeConsent(text, phrases));
    repeatApproval(cycle, session, turn);
  } else if (session.state.approvals.length > 0 && takeDecision(cycle, session)) {
    if (!showApproval(cycle, session.state)) repeatQuestion(cycle, session, true);
  }
  // A button that says "Cancel" is about its own message, so a press never stops the session.
  else return !isPress && !message.press && !message.forwarded && stops(cycle, session, turn);
  return true;
}

/**
 * Cancels the session's work if the message says "stop". This happens in the cycle, since a job would wait behind
 * the turn that it is meant to stop.
 */
function stops(cycle: Cycle, session: Session, { text }: Turn): boolean {
  const phrases = phrasesOf(cycle.agent.type, session.state.language);
  if (!asksToStop(session.state, text, phrases) || !cancelSession(cycle, session, "person")) return false;
  sayLine(cycle, { text: phrases.cancelled });
  return true;
}

/**
 * Asks the open question again after a message that did not answer it. A skill's approval is asked again only with
 * `insist`.
 */
function repeatQuestion(cycle: Cycle, { name, state }: Session, insist: boolean): void {
  const run = state.runs.at(-1);
  const question = questionOf(run);
  if (!run || !question?.line || (question.consent === "approval" && !insist)) return;
  if (!isWorking(cycle.agent, name)) sayLine(cycle, askedLine(run.id, question));
}

/** Queues the job that answers a turn. */
export function queueTurn(cycle: Cycle, { session, id: turn }: Turn, input: SessionInput): void {
  const data = { ...(cycle.signal.data as object), args: undefined, seen: undefined, press: undefined };
  const origin = { ...cycle.signal, data };
  cycle.post({ kind: "chat", id: turnWorkId(cycle.agent, turn), session, turn, input, origin });
  leaveToTurn(cycle.agent, session);
}

/** Refuses to retry a turn while an operator has its session, since the turn would then end with no answer. */
export function checkNotHeld(agent: Agent, session: string): void {
  if (sessionsIn(agent.store).get(session)?.state.hold)
    throw new SystoleError(
      "conflict",
      `A person has taken over the session ${quote(session)}. Answer it there, or hand it back and retry.`,
    );
}

/** Makes a failed turn wait for its answer again. */
export function reopenTurn(agent: Agent, work: Pick<ChatWork, "session" | "turn">): void {
  const turns = turnsIn(agent.store);
  const sessions = sessionsIn(agent.store);
  const turn = work.turn === undefined ? undefined : turns.get(work.session, work.turn);
  const session = sessions.get(work.session);
  if (!turn || turn.status === "waiting" || !session) return;
  turns.save({ ...turn, status: "waiting", failure: undefined });
  const { marks } = touch(agent, session);
  marks.epoch++;
  if (marks.through !== null) marks.through = Math.min(marks.through, turn.id - 1);
}
