// Erases a person from the chat: their sessions, their turns in those of others, and what they led the agent to say.

import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { hooksOf, isWorkOf } from "../../core/agent/extension.ts";
import type { PersonMatcher } from "../../core/agent/person.ts";
import type { Work } from "../../core/agent/work.ts";
import { userAt } from "../../define/names.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { erasePublicLines } from "../people/boards.ts";
import { touch } from "../people/changed-sessions.ts";
import { noteRemovedTurns } from "../people/logged.ts";
import { forgetWriter } from "../people/owner.ts";
import { readHomeContact, touchAt } from "../people/places.ts";
import { resultsWithout } from "../state/erased-results.ts";
import { readSentTimeZone, saveTimeZone } from "../state/extension.ts";
import { mailIn } from "../state/mail-table.ts";
import { contactOf, ownerContact } from "../state/message.ts";
import { findTurns, sessionsWithClue, sessionsWithTurnsOf } from "../state/scans.ts";
import { withoutLines } from "../state/shown.ts";
import { contentOf, headOf } from "../state/snapshot.ts";
import type { Hold, Session, Turn } from "../state/state.ts";
import { type ApprovalRequest, type Line, newState } from "../state/state.ts";
import { AFTER_ALL, sessionsIn, turnsIn } from "../state/tables.ts";
import { dropApproval } from "./approvals.ts";
import { cancelRuns, cancelSession, dropHeld } from "./control.ts";
import { eraseApprover } from "./erase-approver.ts";
import { deleteSession } from "./load.ts";
import { setRuns } from "./waits.ts";

/** Has the whole transcript written to D1 again. */
function markRewritten(cycle: Cycle, session: Session): void {
  Object.assign(touch(cycle.agent, session).marks, { epoch: session.marks.epoch + 1, through: null });
}

function notifyRewrite(agent: Agent, users: Iterable<string>): void {
  for (const user of new Set(users))
    for (const onRewrite of hooksOf(agent, "onRewrite")) onRewrite(agent, user);
}

/** Stops the sessions that are working on something of the person's, and the flows that were started about them. */
function stopWorkFor(cycle: Cycle, person: PersonMatcher): void {
  const { agent } = cycle;
  const sessions = sessionsIn(agent.store);
  dropHeld(agent, (heard) => heard.turn !== undefined && isWorkOf(agent, person, heard));
  for (const { payload } of agent.store.jobs.withClue(person.clues)) {
    const work = JSON.parse(payload) as Work;
    const session = work.kind === "chat" && isWorkOf(agent, person, work) && sessions.get(work.session);
    if (session) cancelSession(cycle, session);
  }
  for (const name of sessionsWithClue(agent.store, person.clues)) {
    const session = sessions.get(name) as Session;
    const { runs, approvals, owner } = session.state;
    if (owner === person.user) continue;
    const aboutThem = runs.filter(({ args }) => person.isNamedIn(args, "sure"));
    if (aboutThem.length > 0) cancelRuns(cycle, session, aboutThem);
    const isTheirs = ({ about, session }: ApprovalRequest): boolean =>
      about ? about.includes(person.mark) : person.namesSession(session);
    // The last goes first, so that none of the others is shown in its place.
    for (const request of approvals.filter(isTheirs).reverse()) dropApproval(cycle, request);
  }
}

/** Moves the turns of a session's guests to their own sessions, since the session's name has to go. */
function rehomeGuests(cycle: Cycle, name: string): void {
  const { agent } = cycle;
  const turns = turnsIn(agent.store);
  const guests = turns.usersIn(name);
  for (const turn of turns.allIn(name)) {
    const home = touchAt(agent, readHomeContact(agent, turn.user));
    turns.save({ ...turn, session: home.name });
    markRewritten(cycle, home);
  }
  turns.removeSession(name);
  notifyRewrite(agent, guests);
}

/**
 * Gives what stays of another person's hold: nothing that this one has led to, or that names them. If they have written
 * in the session, the reason may be their words.
 */
function holdWithout(hold: Hold, person: PersonMatcher, hasWritten: boolean): Hold {
  const isOthers = (waiting: { about?: readonly string[] | undefined }): boolean =>
    !waiting.about?.includes(person.mark) &&
    !person.isNamedIn(waiting, "sure") &&
    !person.isMentionedIn(JSON.stringify(waiting));
  const reason = hasWritten || person.isMentionedIn(hold.reason ?? "") ? undefined : hold.reason;
  return { ...hold, lines: hold.lines?.filter(isOthers), deferred: hold.deferred.filter(isOthers), reason };
}

/** Removes a person's turns, and the sessions that are theirs. One that they shared passes to whoever writes next. */
function eraseSessions(cycle: Cycle, person: PersonMatcher): void {
  const { agent } = cycle;
  const { user } = person;
  const turns = turnsIn(agent.store);
  const sessions = sessionsIn(agent.store);
  const written = new Map(
    sessionsWithTurnsOf(agent.store, user).map(({ session, waiting }) => [session, waiting]),
  );
  for (const name of new Set([...written.keys(), ...sessionsWithClue(agent.store, person.clues)])) {
    const session = sessions.get(name);
    const isOwn = session?.state.owner === user;
    if (session && (isOwn || written.get(name))) cancelSession(cycle, session);
    if (written.has(name)) turns.removeUser(name, user);
    if (!session) continue;
    if (written.has(name) || isOwn) noteRemovedTurns(cycle, session);
    const { state } = session;
    if (state.hold)
      setRuns(cycle, session, {
        runs: state.runs,
        hold: isOwn ? undefined : holdWithout(state.hold, person, written.has(name)),
      });
    if (isOwn && person.namesSession(name)) rehomeGuests(cycle, name);
    const isUnused = state.owner === name && (written.has(name) || person.namesSession(name));
    if (turns.before(name, AFTER_ALL, 1).length === 0 && (isOwn || (isUnused && state.runs.length === 0))) {
      deleteSession(cycle, session);
      continue;
    }
    if (isOwn)
      session.state = {
        ...newState(name, contactOf({ user: name, session: name }), state.createdAt),
        unclaimed: true,
      };
    // Version 0.1.0 kept the last writer as the contact.
    else if (userAt(state.contact) === user) state.contact = ownerContact(name, state);
    else if (!written.has(name)) continue;
    markRewritten(cycle, session);
  }
}

/** Gives the positions of the lines in another person's turn that this person led to. */
function linesAbout(person: PersonMatcher, { id, text, lines, about }: Turn): number[] {
  const marked = about?.[person.mark] ?? [];
  // The reply to another person's message is part of their conversation, whoever it mentions.
  if (text !== null) return marked;
  return [...lines.keys()].filter(
    (at) => marked.includes(at) || person.cycles.has(id) || person.isMentionedIn(JSON.stringify(lines[at])),
  );
}

/** Gives a turn without some of its lines, and with the marks of the others at their new positions. */
function withoutPositions(turn: Turn, gone: readonly number[]): Turn {
  const kept = [...turn.lines.keys()].filter((at) => !gone.includes(at));
  const about = Object.entries(turn.about ?? {})
    .map(
      ([mark, positions]) => [mark, positions.map((at) => kept.indexOf(at)).filter((at) => at >= 0)] as const,
    )
    .filter(([, positions]) => positions.length > 0);
  const lines = kept.map((at) => turn.lines[at] as Line);
  return { ...turn, lines, about: about.length > 0 ? Object.fromEntries(about) : undefined };
}

/** Removes from other people's transcripts the lines that a person led to, and stops a flow that asks one of them. */
function eraseLinesAbout(cycle: Cycle, person: PersonMatcher): void {
  const { agent } = cycle;
  const turns = turnsIn(agent.store);
  const changed: string[] = [];
  for (const turn of findTurns(agent.store, person.clues, person.cycles)) {
    const positions = linesAbout(person, turn);
    const session = sessionsIn(agent.store).get(turn.session);
    if (positions.length === 0 || !session) continue;
    const gone = turn.lines.filter((_, at) => positions.includes(at));
    const rest = withoutPositions(turn, positions);
    if (rest.text === null && rest.lines.length === 0 && !rest.attachments) {
      turns.remove(turn);
      noteRemovedTurns(cycle, session);
    } else turns.save(rest);
    for (const { seq } of gone) if (seq !== undefined) agent.store.log.eraseEvents(seq);
    const { state } = session;
    const waits = state.runs.flatMap(({ waits }) => waits);
    if (waits.some(({ line }) => gone.some(({ text }) => text === line?.text))) cancelSession(cycle, session);
    state.shown &&= withoutLines(
      state.shown,
      gone.map(({ seq }) => seq),
    );
    markRewritten(cycle, session);
    changed.push(turn.user);
  }
  notifyRewrite(agent, changed);
}

/** Takes a person's id out of what flows, tools and skills have given in other people's turns. */
function eraseResults(cycle: Cycle, person: PersonMatcher): void {
  const { agent } = cycle;
  const turns = turnsIn(agent.store);
  const changed: string[] = [];
  for (const turn of findTurns(agent.store, person.clues, [])) {
    const erased = resultsWithout(turn, person);
    const session = erased && sessionsIn(agent.store).get(turn.session);
    if (!session) continue;
    turns.save(erased);
    markRewritten(cycle, session);
    changed.push(turn.user);
  }
  notifyRewrite(agent, changed);
}

export function erasePersonFromChat(cycle: Cycle, person: PersonMatcher): void {
  const { agent } = cycle;
  // In an agent from version 0.1.0 this reads the sessions, so it comes before they change.
  forgetWriter(agent, person.user);
  eraseApprover(cycle, person);
  stopWorkFor(cycle, person);
  eraseSessions(cycle, person);
  eraseLinesAbout(cycle, person);
  eraseResults(cycle, person);
  erasePublicLines(agent.store.kv, person);
  mailIn(agent.store).removeFrom(person.cycles);
  saveTimeZone(agent, person.user, undefined);
}

/** Gives a person's sessions and turns, or in an agent that is theirs all of them. */
export function exportChat(agent: Agent, user: string, whole: boolean): Record<string, Iterable<unknown>> {
  const { store } = agent;
  const names = whole
    ? sessionsIn(store).namesAfter("", -1)
    : [
        ...new Set([
          ...sessionsIn(store).namesOf(user),
          ...sessionsWithTurnsOf(store, user).map(({ session }) => session),
        ]),
      ];
  function* sessions(): Generator<unknown> {
    for (const name of names) {
      const { state } = sessionsIn(agent.store).get(name) ?? {};
      // The requests that wait for their approval are other people's.
      if (state && (whole || state.owner === user))
        yield { name, ...headOf({ ...state, approvals: [] }, journalsIn(agent.store)) };
    }
  }
  function* turns(): Generator<unknown> {
    for (const name of names)
      for (const turn of turnsIn(agent.store).allIn(name))
        if (whole || turn.user === user) yield { session: name, ...contentOf(turn), about: undefined };
  }
  return { sessions: sessions(), turns: turns(), timeZones: [readSentTimeZone(agent, user) ?? []].flat() };
}
