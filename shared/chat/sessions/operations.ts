// The operations that read, export and control a session, and the turns that bypass the rules.

import { unknownAgent } from "../../base/address.ts";
import { pageOf } from "../../base/collections.ts";
import { quote, SystoleError } from "../../base/errors.ts";
import { asJson } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { searchable } from "../../base/text.ts";
import type { Agent, Cycle } from "../../core/agent/agent.ts";
import type { RequestOf, ResultOf } from "../../core/agent/protocol.ts";
import { AgentView } from "../../core/facts/view.ts";
import { admit } from "../../core/runtime/admit.ts";
import { dedupeKey } from "../../define/envelope.ts";
import { fromPlain } from "../../runs/journal.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { sayLine } from "../people/say.ts";
import type { ChatAnswer, SessionStatus, SkillRun } from "../state/answer.ts";
import { restoredIds } from "../state/imported-ids.ts";
import type { ChatMessage } from "../state/message.ts";
import { lineOf, ownerContact } from "../state/message.ts";
import { scanSessionHeads } from "../state/scans.ts";
import { contentOf, headOf, type Snapshot, shortened } from "../state/snapshot.ts";
import type { Session, SkillEntry, Turn, TurnContent } from "../state/state.ts";
import type { TurnTable } from "../state/tables.ts";
import { AFTER_ALL, BEFORE_ALL, sessionsIn, turnsIn } from "../state/tables.ts";
import { phrasesOf } from "../state/words.ts";
import { describeSession } from "../turn/describe.ts";
import { serialize, tooLongToExport } from "../turn/document.ts";
import { stopSession } from "./control.ts";
import { holdSession, noteHeldMessage, releaseSession } from "./hold.ts";
import { deleteSession, loadSession } from "./load.ts";
import { openTurn } from "./receive.ts";
import { applyLookup, restore, withArchive } from "./restore.ts";
import { beginTurn, queueTurn } from "./turn.ts";
import { endTurn } from "./waiters.ts";

const TURNS_PER_READ = 100;

function unknownSession(agent: Agent, name: string): SystoleError {
  return agent.alive
    ? new SystoleError("not_found", `There is no session ${quote(name)}. A chat message starts it.`)
    : unknownAgent(agent.address);
}

function readExistingSession(agent: Agent, name: string): Session {
  const session = agent.alive ? sessionsIn(agent.store).get(name) : undefined;
  if (!session) throw unknownSession(agent, name);
  return session;
}

/**
 * Gives D1's copy of a session if the object has no storage, since a read must not create an agent. Otherwise it
 * restores the session into the object and gives undefined.
 */
async function readArchivedCopy(agent: Agent, name: string): Promise<Snapshot | undefined> {
  if (agent.stored) {
    await restore(agent, name);
    return undefined;
  }
  return withArchive(agent, name, (lookup) => lookup?.snapshot);
}

const readStatus = (agent: Agent, { name, state }: Session): SessionStatus =>
  describeSession(name, headOf(state, journalsIn(agent.store)));

export async function readSession(
  agent: Agent,
  { session: name }: RequestOf<"session">,
): Promise<SessionStatus> {
  const archived = await readArchivedCopy(agent, name);
  return archived ? describeSession(name, archived) : readStatus(agent, readExistingSession(agent, name));
}

/** A text by which sessions sort, and which is also the list's cursor. */
function sortKey({ name, updatedAt }: { name: string; updatedAt: number }, order?: string): string {
  return order === "newest" ? `${Number.MAX_SAFE_INTEGER - Math.floor(updatedAt)} ${name}` : name;
}

function readNames({ store }: Agent, { after = "", limit, search, order }: RequestOf<"sessions">): string[] {
  if (!search && order !== "newest") return sessionsIn(store).namesAfter(after, limit + 1);
  const wanted = searchable(search ?? "");
  return scanSessionHeads(store)
    .filter(({ name, owner }) => !wanted || searchable(`${name}\n${owner}`).includes(wanted))
    .map((head) => ({ name: head.name, key: sortKey(head, order) }))
    .filter(({ key }) => key > after)
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .slice(0, limit + 1)
    .map(({ name }) => name);
}

export function listSessions(agent: Agent, request: RequestOf<"sessions">): ResultOf<"sessions"> {
  function* statuses(): Generator<SessionStatus> {
    for (const name of readNames(agent, request)) yield readStatus(agent, readExistingSession(agent, name));
  }
  return pageOf(
    statuses(),
    request.limit,
    (status) => sortKey(status, request.order),
    (status) => JSON.stringify(status).length,
  );
}

/** The id of the signal that runs a turn's manual skill. It is the same whoever asks, so the skill runs once. */
export const skillRunId = (turn: number, skill: string): string => `${turn}/${skill}`;

/** Says which of a turn's manual skills have been run, as far as the agent's history goes. */
function readSkillRuns({ stored }: Agent, { id, session, triggeredSkills = [] }: Turn): SkillRun[] {
  return triggeredSkills.flatMap(({ name }): SkillRun[] => {
    const row = stored?.log.withKey(
      dedupeKey({ from: { kind: "runtime" }, id: skillRunId(id, name) }, session),
    );
    if (!stored || !row) return [];
    const run = turnsIn(stored).get(session, row.seq);
    const result = fromPlain(run?.result) as SkillEntry | undefined;
    return [{ name, status: run?.failure || result?.error ? "failed" : result ? "done" : "started" }];
  });
}

export async function listTurns(
  agent: Agent,
  { session: name, order, after = order === "newest" ? AFTER_ALL : BEFORE_ALL, limit }: RequestOf<"turns">,
): Promise<ResultOf<"turns">> {
  const newest = order === "newest";
  const copy = await readArchivedCopy(agent, name);
  const ids = copy ? restoredIds(copy) : [];
  const archived = copy?.turns
    .map((turn, position) => ({ ...turn, session: name, id: ids[position] as number, size: 0 }))
    .filter(({ id }) => (newest ? id < after : id > after));
  const turns =
    (newest ? archived?.reverse() : archived) ??
    turnsIn(agent.store)[newest ? "backFrom" : "after"](
      readExistingSession(agent, name).name,
      after,
      limit + 1,
    );
  const { items, next } = pageOf(
    turns,
    limit,
    ({ id }) => id,
    ({ size }) => size,
  );
  const shown = (turn: Turn): ResultOf<"turns">["items"][number] => ({
    id: turn.id,
    ...contentOf(turn),
    ...(turn.triggeredSkills?.[0] && { skillRuns: readSkillRuns(agent, turn) }),
    result: turn.result === undefined ? undefined : asJson(fromPlain(turn.result)),
  });
  return { items: items.map(shown), next };
}

/** Reads a transcript from its end in pages, so that one which is too long is refused before it fills the memory. */
function readTranscript(turns: TurnTable, name: string, last = Infinity): TurnContent[] {
  const pages: TurnContent[][] = [];
  let [before, wanted, size] = [AFTER_ALL, last, 0];
  for (;;) {
    const page = turns.before(name, before, Math.min(wanted, TURNS_PER_READ));
    if (!page[0]) return pages.reverse().flat();
    const contents = page.map(contentOf);
    size += JSON.stringify(contents).length;
    if (size > LIMITS.session) throw tooLongToExport();
    pages.push(contents);
    [before, wanted] = [page[0].id, wanted - page.length];
  }
}

export async function exportSession(
  agent: Agent,
  { session: name, format, turns }: RequestOf<"exportSession">,
): Promise<string> {
  const { host, catalog, type } = agent;
  const archived = await readArchivedCopy(agent, name);
  const snapshot = archived
    ? shortened(archived, turns)
    : {
        name,
        ...headOf(readExistingSession(agent, name).state, journalsIn(agent.store)),
        turns: readTranscript(turnsIn(agent.store), name, turns),
      };
  return serialize(snapshot, format, {
    host,
    catalog,
    type,
    view: archived ? undefined : new AgentView(agent),
  });
}

function applyControl(cycle: Cycle, request: RequestOf<"controlSession">): void {
  const { agent } = cycle;
  const { session: name } = request;
  if (request.action === "load") loadSession(cycle, name, request.snapshot, request.user);
  const session = readExistingSession(agent, name);
  if (request.action === "hold") holdSession(cycle, session, request);
  if (request.action === "release") releaseSession(cycle, session, "operator");
  if (request.action === "delete") deleteSession(cycle, session);
  if (request.action === "cancel" && stopSession(cycle, session, "operator") && !session.state.hold) {
    const text = phrasesOf(agent.type, session.state.language).cancelled;
    sayLine(cycle, { text }, ownerContact(name, session.state));
  }
}

/** Loads, holds, releases, cancels or deletes a session, and gives its status afterwards. */
export function controlSession(
  agent: Agent,
  request: RequestOf<"controlSession">,
): Promise<SessionStatus | null> {
  const { session: name, signal } = request;
  const status = (): SessionStatus | null =>
    request.action === "delete" ? null : readStatus(agent, readExistingSession(agent, name));
  return withArchive(agent, name, (lookup) =>
    admit(agent, signal, {
      // A request whose answer was lost is sent again, and must not undo what has happened since.
      repeat: status,
      check() {
        if (request.action !== "load" && !lookup?.snapshot) readExistingSession(agent, name);
        return undefined;
      },
      apply(_ready, key) {
        applyLookup(agent, lookup);
        agent.cycle(signal, (cycle) => applyControl(cycle, request), { key });
        return status();
      },
    }),
  );
}

/** Opens a turn that no rule hears, to start a flow, call a function, correct an answer or add a line. */
export async function directTurn(
  agent: Agent,
  { signal, input, agentLine }: RequestOf<"directTurn">,
): Promise<ChatAnswer> {
  const opened = await openTurn(agent, signal, (addressed, id, key) => {
    const message = addressed.data as ChatMessage;
    const known = sessionsIn(agent.store).get(message.session)?.state;
    if (!known && (agentLine || input?.kind === "correct"))
      throw new SystoleError("not_found", `There is no session ${quote(message.session)}.`);
    if (known?.hold && input)
      throw new SystoleError("conflict", "A person has taken this session over. Release it first.");
    function store(cycle: Cycle): void {
      const turn = beginTurn(cycle, id);
      if (agentLine) sayLine(cycle, { ...lineOf(agentLine.text), author: agentLine.author });
      const session = sessionsIn(agent.store).get(turn.session) as Session;
      noteHeldMessage(cycle, session, { ...turn, text: agentLine?.text ?? turn.text }, agentLine?.author);
      if (input) queueTurn(cycle, turn, input);
      else endTurn(agent, turn, "done");
    }
    agent.cycle(addressed, store, { key });
  });
  return opened.answer;
}
