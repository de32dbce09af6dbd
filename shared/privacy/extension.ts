import type { Extension } from "../core/agent/extension.ts";
import type { Performer } from "../core/agent/job.ts";
import { withJobTimeout } from "../core/agent/job.ts";
import { addDeadLetter } from "../core/agent/outbox.ts";
import type { Envelope } from "../define/envelope.ts";
import { checkKnownUser } from "../define/names.ts";
import { erasePerson, forget } from "./erase-in-agent.ts";
import { continueErasure, orderErasure, readErasure } from "./erasure.ts";
import { exportPerson, findHolders, holdsPerson } from "./export.ts";
import { eraseSessionHistory } from "./history.ts";
import { erasuresSince, isSignalErased, joinMissedErasures, noteErasure } from "./ledger.ts";
import { personHub, personKey } from "./person-hub.ts";
import { checkToken, closeEndedSockets, endTokens, revokeToken } from "./tokens.ts";

/** A rule's order to erase a person, on its way to their hub. */
interface EraseWork {
  kind: "erase";
  id: string;
  user: string;
  signal: Envelope;
}

declare module "../core/agent/work.ts" {
  interface JobWork {
    erase: EraseWork;
  }
}

const erasePerformer: Performer<EraseWork> = {
  laneOf: () => "erase",
  subjectOf: () => "a person",
  outlivesAgent: true,
  retryFor: Infinity,
  maxCutOffs: Infinity,
  async perform(attempt) {
    const { host, address } = attempt.agent;
    const { user, signal } = attempt.work;
    const hub = personHub(address.space, personKey(host.env, user));
    await withJobTimeout(attempt, (ended) => host.fleet.call(hub, "orderErasure", { signal, user }, ended));
    attempt.finish();
  },
  giveUp: (agent, work, failure) => addDeadLetter(agent, work, failure),
};

/** The export and the erasure of a person, and the end of their tokens. */
export const privacyExtension: Extension = {
  openOperations: {
    erasePerson,
    forget,
    holdsPerson,
    exportPerson,
    closeSockets({ host }, { token }) {
      host.closeSockets(token);
      return null;
    },
  },
  hubOperations: {
    orderErasure,
    readErasure,
    noteErasure,
    erasuresSince,
    findHolders,
    checkToken,
    revokeToken,
    endTokens(hub, { through }) {
      hub.commit((store) => endTokens(store, hub.host.clock.now(), through));
      return null;
    },
  },
  jobs: { erase: erasePerformer },
  self: {
    erasePerson(cycle, user) {
      const signal = { ...cycle.envelope("$erase", {}), origin: undefined, about: undefined };
      cycle.post({ kind: "erase", id: signal.id, user: checkKnownUser(user, "The person to erase"), signal });
    },
  },
  erase(cycle, scope) {
    if ("session" in scope && !scope.isReplaced && !scope.isExpired)
      eraseSessionHistory(cycle, scope.session);
  },
  isErased: isSignalErased,
  onListedLate: joinMissedErasures,
  async onHubDue(hub) {
    await closeEndedSockets(hub);
    await continueErasure(hub);
  },
};
