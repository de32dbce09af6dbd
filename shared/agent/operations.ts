import { spend } from "../access/rate-limit.ts";
import { unknownAgent } from "../address.ts";
import { lastSpeaker, noteSpeaker } from "../channels/group-speaker.ts";
import { receiveUpdate } from "../channels/receive.ts";
import { receiveRelay } from "../channels/receive-relay.ts";
import { keepSecret, readSecret } from "../characters/kept-secrets.ts";
import { listHandlers, listMemory, readPolicy, receiveCommand } from "../characters/operations.ts";
import { refreshCharacter } from "../characters/refresh.ts";
import { pageOf } from "../collections.ts";
import { receiveCompletion, streamCompletion } from "../completions/operations.ts";
import { Heartbeat } from "../define/signal.ts";
import { dedupeKey } from "../envelope.ts";
import { quote, SystoleError } from "../errors.ts";
import { DIRECTORY_LANE, type Pending, subjectOf } from "../jobs/work.ts";
import { notifyFeed, openFeed, readFeed, touchFeed } from "../live/feed.ts";
import { forgetPerson } from "../memory/forget.ts";
import { sensesOf } from "../memory/senses.ts";
import { nameOwner, ownerIn, readPeople } from "../people/owner.ts";
import type { Operation, RequestOf, ResultOf, SignalResult } from "../protocol.ts";
import { noteRetried } from "../questions/boards.ts";
import { copyAgent } from "../rehearsal/copy.ts";
import {
  controlSession,
  directTurn,
  exportSession,
  listSessions,
  listTurns,
  readSession,
} from "../sessions/operations.ts";
import { receiveChat, streamChat } from "../sessions/receive.ts";
import { restorePending } from "../sessions/restore.ts";
import { reopenTurn } from "../sessions/turn.ts";
import { executeSkill } from "../skills/operations.ts";
import { speak } from "../skills/speech.ts";
import { withDeadline } from "../time/clock.ts";
import { listCycles, listJobs } from "./activity.ts";
import { admit, applySignal, receiveCreation, receiveSignal, repeatOf, withBirthPause } from "./admit.ts";
import { catchUp } from "./catch-up.ts";
import type { Agent } from "./context.ts";
import { Cycle, runtimeEnvelope } from "./cycle.ts";
import { explain } from "./explain.ts";
import { setBeatPaused } from "./heartbeat.ts";
import { answerQuery, explainSilence, listEvents, listFacts, statusOf } from "./inspect.ts";
import { erase, setPause } from "./lifecycle.ts";
import { unbury } from "./outbox.ts";

export type Handler<K extends Operation> = (
  agent: Agent,
  request: RequestOf<K>,
) => ResultOf<K> | Promise<ResultOf<K>>;

/** How long a delete waits for D1, so that as a rule the directory agrees when it returns. */
const DIRECTORY_PATIENCE = 2000;

async function directoryAgrees(agent: Agent): Promise<void> {
  const deadline = {
    clock: agent.host.clock,
    milliseconds: DIRECTORY_PATIENCE,
    error: () => new Error("D1 is slow."),
  };
  // If D1 does not answer in time, the outbox finishes the job.
  await withDeadline(deadline, () => agent.quiet(DIRECTORY_LANE)).catch(() => {});
}

async function deleteAgent(agent: Agent, { signal }: RequestOf<"delete">): Promise<ResultOf<"delete">> {
  if (repeatOf(agent, signal)) return { existed: true };
  if (!agent.alive) return { existed: false };
  agent.commit(() => erase(agent, signal));
  await directoryAgrees(agent);
  return { existed: true };
}

function controlHeartbeat(agent: Agent, { action, signal }: RequestOf<"heartbeat">): SignalResult {
  if (!agent.type.beats) {
    throw new SystoleError(
      "conflict",
      `${quote(agent.type.name)} has no rule on Heartbeat, so it never beats.`,
    );
  }
  const beat = {
    ...signal,
    type: action === "beat" ? Heartbeat.name : `$${action}-heartbeat`,
    data: { missed: 0 },
  };
  return (
    repeatOf(agent, beat) ??
    admit(agent, beat, agent.store.record.fleetPause, (ready) => {
      if (action === "beat") return applySignal(agent, beat, beat.data, ready);
      const cycle = new Cycle(agent, beat);
      setBeatPaused(cycle, action === "pause");
      cycle.close(null);
      return { id: signal.id, duplicate: false, fired: [], events: [] };
    })
  );
}

function settleDeadLetter(agent: Agent, { id, action }: RequestOf<"settleDeadLetter">): null {
  const work = agent.store.deadLetters.workOf(id);
  if (work === undefined)
    throw new SystoleError("not_found", `There is no dead letter ${quote(id)}. It may be settled.`);
  const pending = JSON.parse(work) as Pending;
  if (action === "retry" && "fact" in pending) {
    // Only new code mends stored facts. The agent withdraws the letter when it meets that code.
    catchUp(agent);
    if (agent.store.deadLetters.workOf(id) === undefined) return null;
    const message = `The facts ${quote(subjectOf(pending))} are as they were. Deploy the fix that the letter names, or discard it.`;
    throw new SystoleError("conflict", message);
  }
  agent.commit(() => {
    unbury(agent, id);
    if (action === "discard") return;
    if ("signal" in pending) pending.signal.hops = 0;
    if (pending.kind === "chat") reopenTurn(agent, pending);
    const cycle = new Cycle(agent, runtimeEnvelope(agent, "$retry", agent.host.clock.now()));
    if (pending.kind === "message") noteRetried(cycle, pending);
    // A task starts afresh under a new id. Its old steps are gone, and their keys must not be used again.
    cycle.post(pending.kind === "task" ? { ...pending, id: cycle.newId() } : pending);
    cycle.close(null);
  });
  catchUp(agent);
  return null;
}

/** A pause does not hold it up, since it runs no rule. */
function setOwner(agent: Agent, { signal, owner }: RequestOf<"setOwner">): Promise<ResultOf<"setOwner">> {
  if (owner === null && !agent.alive) throw unknownAgent(agent.address);
  return withBirthPause(agent, (pause) => {
    if (!repeatOf(agent, signal))
      admit(agent, signal, pause, () => {
        nameOwner(agent, owner);
        new Cycle(agent, signal).close(dedupeKey(signal));
      });
    return { owner: ownerIn(readPeople(agent))?.user ?? null };
  });
}

/** These run whether or not the agent exists. */
export const ANY_AGENT = {
  signal: (agent, request) =>
    (request.signal.from.kind === "channel" ? receiveUpdate : receiveSignal)(agent, request),
  create: receiveCreation,
  delete: deleteAgent,
  chat: (agent, request) =>
    "history" in request ? receiveCompletion(agent, request) : receiveChat(agent, request),
  chatStream: (agent, request) =>
    "history" in request ? streamCompletion(agent, request) : streamChat(agent, request),
  complete: receiveCompletion,
  completeStream: streamCompletion,
  directTurn,
  command: receiveCommand,
  setOwner,
  relay: receiveRelay,
  async forget(agent, request) {
    forgetPerson(agent, request);
    await directoryAgrees(agent);
    return null;
  },
  session: readSession,
  turns: listTurns,
  exportSession,
  controlSession,
  spend,
  openFeed,
  touchFeed,
  readFeed,
  notifyFeed,
  noteSpeaker,
  lastSpeaker,
  keepSecret,
  readSecret,
  async wake(agent, { pause }) {
    if (agent.alive) agent.commit(() => setPause(agent, { fleetPause: pause }));
    catchUp(agent);
    await restorePending(agent, pause);
    if (agent.type.registered) await refreshCharacter(agent);
    return null;
  },
} satisfies { [K in Operation]?: Handler<K> };

export const OPERATIONS: { [K in Operation]: Handler<K> } = {
  ...ANY_AGENT,
  executeSkill,
  speak,
  status: statusOf,
  facts: listFacts,
  events: listEvents,
  cycles: listCycles,
  jobs: listJobs,
  sessions: listSessions,
  query: answerQuery,
  why: explain,
  whyNot: explainSilence,
  pause(agent, { paused }) {
    agent.commit(() => setPause(agent, { paused }));
    catchUp(agent);
    return { paused: agent.paused };
  },
  heartbeat: controlHeartbeat,
  memory: listMemory,
  senses: sensesOf,
  handlers: listHandlers,
  policy: readPolicy,
  deadLetters: ({ store }, { after = "", limit }) =>
    pageOf(store.deadLetters.after(after, limit + 1), limit, ({ id }) => id),
  settleDeadLetter,
  copy: copyAgent,
};
