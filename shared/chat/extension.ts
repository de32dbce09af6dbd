// The chat's plug into the core. It lists every operation, job and hook of the chat, so start reading here.

import { unknownAgent } from "../base/address.ts";
import { SystoleError } from "../base/errors.ts";
import type { Agent } from "../core/agent/agent.ts";
import { readOrigin } from "../core/agent/cycle.ts";
import type { Extension } from "../core/agent/extension.ts";
import type { RequestOf, ResultOf } from "../core/agent/protocol.ts";
import { admitChange } from "../core/runtime/admit.ts";
import type { Envelope } from "../define/envelope.ts";
import type { Contact } from "../define/message.ts";
import { DEFAULT_USER } from "../define/names.ts";
import { Message } from "../define/signal.ts";
import { unindexSession } from "./completions/conversation-index.ts";
import { EXPIRE, expiryHandler } from "./completions/expiry.ts";
import { receiveCompletion, streamCompletion } from "./completions/operations.ts";
import { nameOwner, noteCreator, ownerIn, readHolder, readPeople } from "./people/owner.ts";
import { readWriter } from "./people/places.ts";
import { relayedIn, routedBy } from "./people/relay.ts";
import { saveOpenTurns } from "./people/say.ts";
import { prepareWrite } from "./sessions/archive.ts";
import { erasePersonFromChat, exportChat } from "./sessions/erase.ts";
import { eraseFromFlows } from "./sessions/erase-from-flows.ts";
import { executeSkill } from "./sessions/execute-skill.ts";
import { intakePerformer } from "./sessions/intake-performer.ts";
import { lastRelays } from "./sessions/last-relays.ts";
import {
  controlSession,
  directTurn,
  exportSession,
  listSessions,
  listTurns,
  readSession,
} from "./sessions/operations.ts";
import { checkOwner } from "./sessions/ownership.ts";
import { chatPerformer } from "./sessions/performer.ts";
import { receiveChat, streamChat } from "./sessions/receive.ts";
import { receiveRelay, relayPerformer } from "./sessions/relay-delivery.ts";
import { restore, restoreNamed, restorePending } from "./sessions/restore.ts";
import { chatSelf } from "./sessions/self.ts";
import { retryForOwner } from "./sessions/steer.ts";
import { messageHandler, passSignalOn } from "./sessions/turn.ts";
import { waitersOf } from "./sessions/waiters.ts";
import { readTimeZone } from "./state/extension.ts";
import type { ChatMessage } from "./state/message.ts";
import { countSessions } from "./state/tables.ts";

/**
 * Notes the person whose message or relay creates the agent. Rules on `Created` run before that message is stored,
 * and must already be able to reach the owner.
 */
function noteFirstWriter(agent: Agent, reason: Envelope): void {
  if (reason.type === Message.name)
    noteCreator(agent, readOrigin(agent, reason) as Contact, (reason.data as ChatMessage).text);
  const relayed = relayedIn(reason);
  const routed = relayed && routedBy(relayed);
  if (routed) noteCreator(agent, routed.contact, routed.text);
}

/** Names or removes the agent's owner. It runs no rule, so it also works while the agent is paused. */
async function setOwner(
  agent: Agent,
  { signal, owner }: RequestOf<"setOwner">,
): Promise<ResultOf<"setOwner">> {
  if (owner === null && !agent.alive) throw unknownAgent(agent.address);
  await admitChange(agent, signal, () => nameOwner(agent, owner));
  return { owner: ownerIn(readPeople(agent))?.user ?? null };
}

/** Sessions, flows, skills and chains, and the people who take part in them. */
export const chatExtension: Extension = {
  openOperations: {
    chat: receiveChat,
    chatStream: streamChat,
    complete: receiveCompletion,
    completeStream: streamCompletion,
    directTurn,
    setOwner,
    relay: receiveRelay,
    session: readSession,
    turns: listTurns,
    exportSession,
    controlSession,
  },
  operations: { executeSkill, sessions: listSessions },
  jobs: { chat: chatPerformer, intake: intakePerformer, relay: relayPerformer },
  cycleWork: {
    owner: { subjectOf: ({ rule }) => rule, contentOf: ({ input }) => input, run: retryForOwner },
  },
  signals: { [Message.name]: messageHandler, [EXPIRE]: expiryHandler },
  self: chatSelf,
  // A session is read back from D1 before it is written there, so that a blank one never overwrites a stored one.
  deferredChanges: { session: { load: restore, prepare: prepareWrite } },

  authorize: checkOwner,
  originOf: readWriter,
  timeZoneOf: (agent, user) => readTimeZone(agent, user ?? ownerIn(readPeople(agent))?.user ?? DEFAULT_USER),
  onCreate(agent, signal) {
    agent.store.updateRecord({ people: {} });
    noteFirstWriter(agent, signal);
  },
  afterSignal: passSignalOn,
  onClose: saveOpenTurns,
  lastDeliveries: lastRelays,
  onStop(agent, reason) {
    const error = new SystoleError("deleted", "The agent was deleted before it answered.");
    waitersOf(agent).dismissAll(reason === "deleted" ? error : undefined);
  },
  onWake: restorePending,
  onStatus(agent, status) {
    status.owner = ownerIn(readPeople(agent))?.user ?? null;
    status.counts.sessions = countSessions(agent.store.tables);
  },
  holder: readHolder,
  beforeErase: restoreNamed,
  afterErase: eraseFromFlows,
  export: exportChat,
  erase(cycle, scope) {
    if ("user" in scope) erasePersonFromChat(cycle, scope.person);
    else unindexSession(cycle.agent.store.kv, scope.session);
  },
};
