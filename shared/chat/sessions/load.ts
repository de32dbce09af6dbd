// Replaces and removes what sessions hold: loading a snapshot, and deleting a session.

import { quote, SystoleError } from "../../base/errors.ts";
import { isDots } from "../../base/text.ts";
import { isName } from "../../base/validate.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import { queueChange, removeDeadLetter } from "../../core/agent/outbox.ts";
import type { Pending } from "../../core/agent/work.ts";
import { eraseScope } from "../../core/runtime/lifecycle.ts";
import { checkUser, contactNamed, NOBODY, spareSession, userAt } from "../../define/names.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { handOnShown, readShown } from "../people/boards.ts";
import { noteRemovedTurns } from "../people/logged.ts";
import { noteWriter, persistPeople } from "../people/owner.ts";
import { blankSession, leaveGroup } from "../people/places.ts";
import { restoredIds, takeImportedIds, useImportedId } from "../state/imported-ids.ts";
import { contactOf, isGroup } from "../state/message.ts";
import { sessionsWithTurnsOf } from "../state/scans.ts";
import { openQuestions } from "../state/shown.ts";
import { asImported, forked, type Snapshot, writeJournals } from "../state/snapshot.ts";
import { isMidTurn, type Session } from "../state/state.ts";
import { sessionsIn, turnsIn } from "../state/tables.ts";
import { keepApprovalsAsDeadLetters } from "./approvals.ts";
import { isWrittenIn, stopSession } from "./control.ts";
import { queueResume } from "./inputs.ts";
import { setRuns } from "./waits.ts";

/**
 * Puts a snapshot into a session that has no runs, before the turns that it has, and arms its waits. The approvers of a
 * restored one already have their requests.
 */
export function installSnapshot(
  cycle: Cycle,
  session: Session,
  snapshot: Snapshot,
  how: "loaded" | "restored",
): void {
  const { agent } = cycle;
  const { name } = session;
  const { state, turns } = snapshot;
  const ids = how === "loaded" ? takeImportedIds(cycle, turns.length) : restoredIds(snapshot);
  const imported = turns.map((turn, position) => ({
    ...asImported(turn),
    session: name,
    id: ids[position] as number,
  }));
  for (const turn of imported) turnsIn(agent.store).save(turn);
  if (ids.length > 0) useImportedId(agent, ids.at(-1) as number);
  for (const onImport of hooksOf(agent, "onImport")) onImport(agent, imported);
  for (const user of new Set(turns.map(({ user }) => user)))
    for (const onPerson of hooksOf(agent, "onPerson")) onPerson(agent, user);
  for (const user of new Set(turns.flatMap(({ user, text }) => (text === null ? [] : user))))
    noteWriter(agent, user === userAt(state.contact) ? state.contact : contactOf({ user, session: name }));
  writeJournals(snapshot, journalsIn(agent.store));
  session.state = {
    ...state,
    runs: [],
    hold: undefined,
    shown: session.state.shown,
    approvals: [...state.approvals, ...session.state.approvals],
  };
  setRuns(cycle, session, state, how === "restored");
  // The snapshot was taken in the middle of a turn, which nothing else would finish.
  if (isMidTurn(state)) queueResume(cycle, name);
}

/** Stops a session, and removes its transcript, its dead letters and what features hold of it. */
function clearSession(
  cycle: Cycle,
  session: Session,
  how: { isReplaced?: boolean; isExpired?: boolean },
): void {
  persistPeople(cycle.agent);
  stopSession(cycle, session);
  if (session.state.hold) setRuns(cycle, session, { runs: [] });
  const { agent } = cycle;
  eraseScope(cycle, { session: session.name, ...how });
  turnsIn(agent.store).removeSession(session.name);
  // A retry of one of these dead letters would act on whatever conversation next has this name.
  for (const id of agent.store.deadLetters.readIds("chat", session.name)) removeDeadLetter(agent, id);
  for (const id of ["rule", "hear"].flatMap((kind) => agent.store.deadLetters.readIds(kind))) {
    const work = JSON.parse(agent.store.deadLetters.readWork(id) as string) as Pending;
    if (work.kind === "hear" && isWrittenIn(session.name, work.signal)) removeDeadLetter(agent, id);
  }
}

/**
 * Whether a loaded session stays its former owner's though nobody has asked for that: it takes the place of a session
 * of theirs, or it keeps a name that says whose it is.
 */
function keepsOwner(name: string, { name: saved, state }: Snapshot, known: Session | undefined): boolean {
  if (name !== saved) return name === state.owner;
  if (known) return known.state.owner === state.owner;
  const isNamedAfterOwner = name.startsWith(`${state.owner}/`) || name === spareSession(state.owner);
  return isNamedAfterOwner || contactNamed(name) !== undefined;
}

/** Gives the owner of a fork that names no user. That is the user of its own name, who must not be someone else. */
function ownerOfFork({ store }: Agent, name: string, snapshot: Snapshot): string {
  if (
    name === snapshot.state.owner ||
    sessionsWithTurnsOf(store, name).every(({ session }) => session === name)
  )
    return name;
  throw new SystoleError(
    "conflict",
    `${quote(name)} is a user with other sessions here, and the load would enter their memory. Choose another name, or ask for that by naming them as the user.`,
  );
}

/** Replaces a session with a fork of the snapshot. */
export function loadSession(cycle: Cycle, name: string, snapshot: Snapshot, user: string | undefined): void {
  const { agent } = cycle;
  const fork = forked(snapshot, () => cycle.newId());
  const former = fork.state.owner;
  if (name !== snapshot.name || isDots(name)) checkUser(name, "The session");
  const known = sessionsIn(agent.store).get(name);
  const owner = user ?? (keepsOwner(name, snapshot, known) ? former : ownerOfFork(agent, name, snapshot));
  // A fork never writes to the original's contact. A session that is only put back keeps its own.
  const contact =
    known?.state.owner === owner ? known.state.contact : contactOf({ user: owner, session: name });
  const session = known ?? blankSession(agent, contact);
  const before = known && readShown(agent, known);
  const wasAsked = openQuestions(session.state).at(-1)?.text;
  clearSession(cycle, session, { isReplaced: true });
  noteRemovedTurns(cycle, session);
  session.state.shown = undefined;
  session.marks = { ...session.marks, epoch: session.marks.epoch + 1, through: null, unrestored: undefined };
  const hold = fork.state.hold && {
    ...fork.state.hold,
    lines: fork.state.hold.lines?.map((kept) => ({ ...kept, to: contact })),
  };
  // The other writers of a fork get stand-ins too, or its copy of their words would enter their memories.
  const writerFor = (writer: string): string => {
    if (writer === former) return owner;
    if (owner === former || writer === owner || writer === NOBODY) return writer;
    return isName(`${name}/${writer}`) ? `${name}/${writer}` : owner;
  };
  const turns = fork.turns.map((turn) => ({ ...turn, user: writerFor(turn.user) }));
  // A session that has lost its owner goes to the first user who is named in it, as a new session does.
  const hasLostOwner = user === undefined && owner !== former && former !== snapshot.name;
  const state = { ...fork.state, owner, contact, hold, unclaimed: hasLostOwner || undefined };
  // A fork has another client, which might never send a history and could then not answer.
  if (name !== snapshot.name || owner !== former) state.sendsHistory = undefined;
  installSnapshot(cycle, session, { ...fork, state, turns }, "loaded");
  // The person was last shown something else, so a yes that they type now must not count for the loaded question.
  if (before?.last && wasAsked !== openQuestions(session.state).at(-1)?.text)
    session.state.shown = { ...readShown(agent, session), last: before.last };
}

/** Deletes a session from the agent and from D1. */
export function deleteSession(cycle: Cycle, session: Session, how: { isExpired?: boolean } = {}): void {
  const { agent } = cycle;
  const { name } = session;
  clearSession(cycle, session, how);
  keepApprovalsAsDeadLetters(cycle, session.state);
  if (isGroup(agent.catalog, session.state.contact)) {
    handOnShown(agent, session);
    leaveGroup(agent.store.kv, session.state.contact);
  }
  sessionsIn(agent.store).remove(name);
  // D1 may have the session even if the type no longer archives.
  if (agent.type.archives || session.marks.through !== null)
    queueChange(agent, {
      change: "forget",
      name,
      incarnation: agent.store.record.incarnation,
      revision: cycle.seq,
    });
}
