import type { Agent } from "../agent/context.ts";
import type { Cycle } from "../agent/cycle.ts";
import { heardIn } from "../channels/post.ts";
import { phrasesOf } from "../define/agent-type.ts";
import { CHAT_CHANNEL } from "../define/channel.ts";
import type { Attachment, Contact, Press } from "../define/message.ts";
import { looksLikeConsent } from "../flows/words.ts";
import type { ChatWork } from "../jobs/work.ts";
import { holdsPrivateWords, keepPrivate } from "../memory/windows.ts";
import { noteWriter } from "../people/owner.ts";
import { sayLine } from "../people/say.ts";
import type { Pressed } from "../questions/identity.ts";
import { askedLine } from "../questions/identity.ts";
import { isOutdatedPress } from "../questions/press.ts";
import { isClaimable } from "./addressing.ts";
import { repeatApproval, showApproval, takeDecision } from "./approvals.ts";
import { asksToStop, cancelSession, endTurn, isWorking } from "./control.ts";
import type { Seen } from "./state.ts";
import {
  questionOf,
  type Session,
  type SessionInput,
  type SessionState,
  type SkillUse,
  type Turn,
} from "./state.ts";
import { touch, touchAt } from "./touch.ts";

/** The data of a chat message's envelope. Rules see the fields of `Message`. */
export interface ChatMessage {
  text: string;
  user: string;
  session: string;
  /** For the root flow, if this message starts it. */
  args?: unknown;
  language?: string | undefined;
  /** Forced by the caller. */
  skills?: SkillUse[] | undefined;
  /** Where the app is served, for links in the answer. */
  base?: string | undefined;
  private?: boolean | undefined;
  addOn?: boolean | undefined;
  attachments?: readonly Attachment[] | undefined;
  /** The request named only the session. If that exists, its owner is the user. */
  unnamed?: boolean | undefined;
  /** Set by a door if a button was pressed. On arrival it becomes part of `seen`. */
  pressed?: Pressed | undefined;
  /** Set in a group where another agent spoke last. On arrival it becomes part of `seen`. */
  interrupted?: true | undefined;
  seen?: Seen | undefined;
  /** Set when the rules hear it, if it presses a button that is still open. */
  press?: Press | undefined;
}

export const contactOf = ({ user, session }: Pick<Turn, "user" | "session">): Contact => ({
  channel: CHAT_CHANNEL,
  recipient: user,
  thread: session,
});

/** A session at a channel stays there, whichever door a turn comes through. */
export const contactIn = (state: SessionState | undefined, turn: Turn): Contact =>
  state && state.contact.channel !== CHAT_CHANNEL ? state.contact : contactOf(turn);

/** The id of the job that answers a turn, of a run that it starts, and of its dead letter if it fails. */
export const workOfTurn = (agent: Agent, turn: number): string => `${agent.store.record.stem}-${turn}-turn`;

/** Stores a person's message, before the rules see it. */
export function beginTurn(cycle: Cycle, id: number): Turn {
  const { agent } = cycle;
  const {
    text,
    user,
    session,
    language,
    attachments,
    addOn,
    unnamed,
    press,
    private: isPrivate,
  } = cycle.signal.data as ChatMessage;
  const turn: Turn = {
    session,
    id,
    at: cycle.signal.at,
    user,
    status: "waiting",
    text: text.trim() === "" ? null : text,
    ...(isPrivate && { private: true }),
    ...(addOn && { addOn }),
    ...(attachments && { attachments }),
    lines: [],
  };
  const heard = heardIn(cycle.signal);
  const contact = heard?.contact ?? contactIn(agent.store.sessions.get(session)?.state, turn);
  noteWriter(agent, heard?.contact ?? contactOf(turn));
  const isNew = !agent.store.sessions.get(session);
  const { state } = touchAt(agent, contact);
  if (isNew && unnamed) state.unclaimed = true;
  else if (!unnamed && contact.channel === CHAT_CHANNEL && isClaimable(agent, session, state, user))
    Object.assign(state, { owner: user, contact, unclaimed: undefined });
  // Its reply may repeat what a button, a request or a flow has said in private.
  if (press || holdsPrivateWords(state)) keepPrivate(agent, turn);
  if (heard) {
    const heardAt = Math.max(state.heardAt ?? 0, heard.source.at);
    Object.assign(state, { owner: user, contact, heardAt, unclaimed: undefined });
  }
  state.language = language ?? state.language;
  cycle.takeTurn(turn, contact);
  cycle.incoming = { session };
  return turn;
}

export function queueTurn(cycle: Cycle, { session, id: turn }: Turn, input: SessionInput): void {
  const data = { ...(cycle.signal.data as object), args: undefined, seen: undefined, press: undefined };
  const origin = { ...cycle.signal, data };
  cycle.post({ kind: "chat", id: workOfTurn(cycle.agent, turn), session, turn, input, origin });
}

/** "Stop" is heard in the cycle, so that it does not wait behind the turn that it is meant to stop. */
function stops(cycle: Cycle, session: Session, { text }: Turn): boolean {
  const phrases = phrasesOf(cycle.agent.type, session.state.language);
  if (!asksToStop(session.state, text, phrases) || !cancelSession(cycle, session)) return false;
  sayLine(cycle, { text: phrases.cancelled });
  return true;
}

/** After an aside, the open question is put again. A skill's approval waits quietly, unless one `insist`s. */
function repeatQuestion(cycle: Cycle, { name, state }: Session, insist: boolean): void {
  const run = state.runs.at(-1);
  const question = questionOf(run);
  if (!run || !question?.line || (question.consent === "approval" && !insist)) return;
  if (!isWorking(cycle.agent, name)) sayLine(cycle, askedLine(run.id, question));
}

/** Deals with a message in the cycle that hears it, if it needs no run. It says whether it has. */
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
  } else if (takeDecision(cycle, session)) {
    if (!showApproval(cycle, session.state)) repeatQuestion(cycle, session, true);
  }
  // A button that says "Cancel" is about its own message.
  else return !isPress && !message.press && stops(cycle, session, turn);
  return true;
}

/** After the rules: a message that nothing has dealt with waits in its session's lane for a run. */
export function passTurnOn(cycle: Cycle, turn: Turn, consumed: boolean): void {
  const { agent } = cycle;
  const session = agent.store.sessions.get(turn.session) as Session;
  const input = cycle.incoming?.input;
  cycle.incoming = undefined;
  if (input) queueTurn(cycle, turn, input);
  else if (session.state.hold || answerAtOnce(cycle, session, turn, consumed)) endTurn(agent, turn, "done");
  else {
    const { args, skills, seen } = cycle.signal.data as ChatMessage;
    queueTurn(cycle, turn, { kind: "message", args, skills, seen });
  }
}

/** Makes a failed turn wait for its answer again. */
export function reopenTurn(agent: Agent, work: Pick<ChatWork, "session" | "turn">): void {
  const { turns, sessions } = agent.store;
  const turn = work.turn === undefined ? undefined : turns.get(work.session, work.turn);
  const session = sessions.get(work.session);
  if (!turn || turn.status === "waiting" || !session) return;
  turns.save({ ...turn, status: "waiting", failure: undefined });
  const { marks } = touch(agent, session);
  marks.epoch++;
  if (marks.through !== null) marks.through = Math.min(marks.through, turn.id - 1);
}
