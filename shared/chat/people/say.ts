// Every line that an agent says goes through `sayLine`, which decides who gets it. The cycle gathers the turns that
// the lines join, and saves them when it closes.

import { entryOf } from "../../base/collections.ts";
import type { Failure } from "../../base/errors.ts";
import { quote, SystoleError } from "../../base/errors.ts";
import { fingerprint } from "../../base/hash.ts";
import { sameValue } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Cycle } from "../../core/agent/agent.ts";
import { signalOrigin } from "../../core/agent/cycle.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import { addDeadLetter, postIfHeard } from "../../core/agent/outbox.ts";
import type { OutgoingMessage } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { CHAT_CHANNEL, NOBODY, NOBODY_CONTACT, sessionAt, spareSession, userAt } from "../../define/names.ts";
import { Delivered, Undelivered } from "../../define/signal.ts";
import { shareFiles } from "../../files/file-store.ts";
import { isGroup } from "../state/message.ts";
import { asSaid } from "../state/shown.ts";
import type { Hold, Line, SessionInput, Turn } from "../state/state.ts";
import { sessionsIn, turnsIn } from "../state/tables.ts";
import { phrasesOf } from "../state/words.ts";
import type { ForOwner } from "../state/work.ts";
import { addPublicLine, noteLine } from "./boards.ts";
import { noteLogged } from "./logged.ts";
import { ownerIn, persistPeople, readPeople } from "./owner.ts";
import { joinGroup, readHomeContact, touchAt } from "./places.ts";

/** A turn that a cycle adds to, and where its lines go. */
interface OpenTurn {
  turn: Turn;
  contact: Contact;
}

interface OpenTurns {
  /** The turns that the cycle has added to, by session. */
  readonly turns: Map<string, OpenTurn>;
  /** Set while the rules hear a chat message. A rule may set `input` to have that answered in the message's place. */
  incoming?: { turn: Turn; input?: SessionInput } | undefined;
  /** The messages that those rules want the model to write in the same session. */
  toWrite?: SessionInput[];
  /** The session whose flow makes this cycle as one of its steps. */
  stepIn?: string;
  /** The sessions that the cycle has handed to a person. It may still speak there. */
  handedOver?: string[];
}

/**
 * Marks a line as being about a request for approval. Such a request has been routed to this agent, and got its
 * choices' numbers when it was queued.
 */
interface ApprovalDetails {
  /** The marks of those who led to the request, which may be shown in a cycle that they did not cause. */
  about?: readonly string[] | undefined;
  number: number | undefined;
}

/** An urgent line does not wait for the release of a held session. */
type LineToSay = Line & { urgent?: boolean | undefined };

const noTurns = (): OpenTurns => ({ turns: new Map() });

export const openTurnsOf = (cycle: Cycle): OpenTurns => cycle.parts.get(noTurns);

/** From now on, what the cycle says in this turn's session joins the turn, and its words go to this contact. */
export function enterTurn(cycle: Cycle, turn: Turn, contact: Contact): void {
  openTurnsOf(cycle).turns.set(turn.session, { turn, contact });
  cycle.origin = contact;
}

/** Saves the turns that a cycle has added to. It runs when the cycle closes. */
export function saveOpenTurns(cycle: Cycle): void {
  const { agent } = cycle;
  const open = cycle.parts.find(noTurns)?.turns;
  noteLogged(cycle, open);
  for (const { turn } of open?.values() ?? []) {
    turnsIn(agent.store).save(turn);
    for (const onPerson of hooksOf(agent, "onPerson")) onPerson(agent, turn.user);
    if (turn.status === "done") for (const onTurnEnd of hooksOf(agent, "onTurnEnd")) onTurnEnd(agent, turn);
  }
}

/** Gives the contact itself, unless its session is another person's. In that case it gives the recipient's own session. */
function reachable(cycle: Cycle, contact: Contact, isNamed: boolean): Contact {
  const { agent } = cycle;
  if (contact.channel !== CHAT_CHANNEL) {
    // The app's code may name a contact without knowing that it is linked.
    const { user } = sessionsIn(agent.store).get(sessionAt(contact))?.state.contact ?? {};
    return user === undefined ? contact : { user, ...contact };
  }
  const { turns } = openTurnsOf(cycle);
  const { recipient } = contact;
  const session = sessionAt(contact);
  const speaker = turns.get(session)?.contact;
  if (speaker && userAt(speaker) === recipient) return contact;
  const owner = sessionsIn(agent.store).get(session)?.state.owner ?? recipient;
  if (!speaker && session !== recipient && (isNamed || owner === recipient)) return contact;
  const home = readHomeContact(agent, recipient);
  const other = turns.get(sessionAt(home))?.contact;
  return other && userAt(other) !== recipient ? { ...home, thread: spareSession(recipient) } : home;
}

/** Gives where the cycle's lines go: to the contact that the code names, or else to its origin, or else to the owner. */
export function targetOf(cycle: Cycle, to: Contact | undefined): Contact | undefined {
  const contact = to ?? cycle.origin;
  if (contact) return reachable(cycle, contact, to !== undefined);
  const owner = ownerIn(persistPeople(cycle.agent));
  if (!owner || owner.group) return undefined;
  return reachable(cycle, owner.contact ?? { channel: CHAT_CHANNEL, recipient: owner.user }, false);
}

type HeldLine = NonNullable<Hold["lines"]>[number];

/** Tells the feed that a line to this contact has expired before it was said, and gives an id for that line. */
export function announceExpired(cycle: Cycle, to: Contact): string {
  const id = cycle.newId();
  cycle.emit("message.expired", { id, session: sessionAt(to), user: userAt(to) }, "private");
  return id;
}

/** Gives the lines of a hold that have not expired, and reports the others as a channel would. */
export function dropExpired(cycle: Cycle, { lines = [] }: Hold): HeldLine[] {
  const hasExpired = ({ line }: HeldLine): boolean => (line.expiresAt ?? Infinity) <= cycle.moment.wall;
  const error: Failure = { code: "expired", detail: "It expired while an operator held the session." };
  for (const {
    line: { text, data },
    to,
    about = [],
  } of lines.filter(hasExpired)) {
    const undelivered = { id: announceExpired(cycle, to), to, text, data, error };
    postIfHeard(cycle, Undelivered, undelivered, { origin: signalOrigin(cycle.agent, to), about });
  }
  return lines.filter((held) => !hasExpired(held));
}

/** Keeps a line until an operator hands its session back. It is refused if there is no room, and so becomes a dead letter. */
function keepForRelease(cycle: Cycle, hold: Hold, kept: HeldLine): void {
  const lines = dropExpired(cycle, hold);
  // The person would otherwise get the same reminder once for each day of the hold.
  const others = lines.filter((earlier) => !sameValue(earlier, kept));
  if (others.length >= LIMITS.heldLines)
    throw new SystoleError(
      "conflict",
      `${LIMITS.heldLines} lines wait for the session ${quote(sessionAt(kept.to))} already. Hand it back to the agent.`,
    );
  hold.lines = [...others, kept];
  cycle.acted = true;
}

/** Adds a line to the transcript at a contact and, unless it is a thought, sends it there. */
export function sayAt(
  cycle: Cycle,
  { urgent, ...line }: LineToSay,
  contact: Contact,
  approval?: ApprovalDetails,
  { toOwner = false, about: marked = [] }: { toOwner?: boolean; about?: readonly string[] | undefined } = {},
): void {
  const { agent } = cycle;
  const [session, user] = [sessionAt(contact), userAt(contact)];
  const stored = touchAt(agent, contact);
  const about = [...new Set([...cycle.about(user), ...(approval?.about ?? []), ...marked])];
  const { hold } = stored.state;
  const mayWait = !line.author && !line.thought && !urgent;
  if (hold && mayWait && !openTurnsOf(cycle).handedOver?.includes(session)) {
    keepForRelease(cycle, hold, { line, to: contact, toOwner, about });
    return;
  }
  const { turn } = entryOf(openTurnsOf(cycle).turns, session, (): OpenTurn => {
    const at = cycle.moment.wall;
    return { contact, turn: { session, id: cycle.seq, at, user, status: "done", text: null, lines: [] } };
  });
  for (const mark of about)
    turn.about = { ...turn.about, [mark]: [...(turn.about?.[mark] ?? []), turn.lines.length] };
  if (line.thought) {
    turn.lines.push(line);
    return;
  }
  if (line.attachments) shareFiles(agent.store, line.attachments, user === NOBODY ? null : user);
  const id = cycle.newId();
  const identified = { ...line, question: line.question ?? (line.buttons && id) };
  const { scope, ...message } = asSaid(identified);
  const { seq } =
    user === NOBODY
      ? cycle.emit("message", message, "public")
      : cycle.emit("message", { ...message, session, user }, { user });
  const first = turn.lines.every((earlier) => earlier.thought);
  turn.lines.push({ seq, ...asSaid(identified) });
  const awaited = line.question !== undefined;
  const number = noteLine(cycle, stored, identified, { seq, awaited, toOwner, number: approval?.number });
  for (const onLine of hooksOf(agent, "onLine"))
    onLine(cycle, { seq, text: line.text, user: user === NOBODY ? null : user });
  if (contact.channel === CHAT_CHANNEL) return;
  if (isGroup(agent.catalog, contact)) joinGroup(agent.store.kv, contact);
  const isAnsweredHere = approval !== undefined || stored.state.heardAt !== undefined;
  // A channel has no field in which to say that a line was cut off, so the text says it.
  const notice = line.cutOff && phrasesOf(agent.type, stored.state.language).cutOff;
  const sent = notice ? { ...identified, text: `${line.text.trimEnd()} …\n\n${notice}` } : identified;
  for (const send of hooksOf(agent, "send"))
    send(cycle, { id, seq, to: contact, line: sent, first, number, isAnsweredHere, about });
}

function sayToEveryone(cycle: Cycle, line: Line): void {
  const { agent } = cycle;
  if (agent.type.registered) {
    sayAt(cycle, line, NOBODY_CONTACT);
    return;
  }
  const identified = { ...line, question: line.buttons && cycle.newId() };
  const { seq } = cycle.emit("message", asSaid(identified), "public");
  addPublicLine(cycle, identified, seq);
  if (line.attachments) shareFiles(agent.store, line.attachments, null);
  for (const onLine of hooksOf(agent, "onLine")) onLine(cycle, { seq, text: line.text, user: null });
}

/**
 * Reports that a rule has nobody to speak to. It raises one dead letter for the rule, however often that fires, and
 * a retry does what the rule first meant to.
 */
export function reportNoOwner(cycle: Cycle, meant: Pick<ForOwner, "line" | "input">): Failure {
  const { agent } = cycle;
  const rule = cycle.rule();
  const detail = ownerIn(readPeople(agent))
    ? `The rule ${quote(rule)} has no private place to reach the owner, who has written only in groups. ` +
      "Have them write directly, give self.setOwner() their contact, or name a target with { to }."
    : `The rule ${quote(rule)} has nobody to reach: no person caused its cycle, and the agent has no owner. ` +
      'Name one with self.setOwner() or PUT /v1/agents/{type}/{id}/owner, or name a target with { to }. self.say() also takes { to: "everyone" }.';
  const failure: Failure = { code: "no_owner", detail };
  const id = `${agent.store.record.stem}-owner-${fingerprint(rule)}`;
  if (agent.store.deadLetters.readWork(id) === undefined) {
    addDeadLetter(agent, { kind: "owner", id, rule, about: cycle.about(), ...meant }, failure, rule);
    cycle.acted = true;
  }
  return failure;
}

/**
 * Handles a line that has no target, no origin and no owner who can be reached in private. It is public only for a
 * character, or if at most one person has written.
 */
function sayWithoutTarget(cycle: Cycle, line: Line): void {
  const { agent } = cycle;
  const people = readPeople(agent);
  const owner = ownerIn(people);
  if (owner?.group) {
    sayAt(cycle, line, reachable(cycle, { channel: CHAT_CHANNEL, recipient: owner.user }, false));
    const error = reportNoOwner(cycle, { line });
    const { thread, ...to } = owner.group;
    // A rule that answers each failure with another line would otherwise go round until the hop limit.
    if (cycle.signal.type !== Undelivered.name)
      postOutcome(cycle, { id: cycle.newId(), to, text: line.text, data: line.data }, error);
    return;
  }
  if (people.several && !agent.type.registered) cycle.emit("message", asSaid(line), "private");
  else sayToEveryone(cycle, line);
  if (!agent.type.registered && (people.several || people.channel)) reportNoOwner(cycle, { line });
}

/** Adds a line to the transcript where it belongs and, unless it is a thought, sends it there. */
export function sayLine(
  cycle: Cycle,
  { urgent, ...line }: LineToSay,
  to?: Contact | "everyone",
  approval?: ApprovalDetails,
): void {
  const contact = to === "everyone" ? undefined : targetOf(cycle, to);
  if (contact) sayAt(cycle, { ...line, urgent }, contact, approval, { toOwner: !to && !cycle.origin });
  else if (to === "everyone") sayToEveryone(cycle, line);
  else sayWithoutTarget(cycle, line);
}

/** Sends the rules `Delivered` or `Undelivered` for a message after this cycle, if any rule listens for it. */
export function postOutcome(
  cycle: Cycle,
  { id, to, text, data }: Pick<OutgoingMessage, "id" | "to" | "text" | "data">,
  error?: Failure,
): void {
  postIfHeard(cycle, error ? Undelivered : Delivered, { id, to, text, data, error });
}
