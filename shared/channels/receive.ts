import { admit, applySignal, repeatOf, repeatOfRouted, withBirthPause } from "../agent/admit.ts";
import { catchUp } from "../agent/catch-up.ts";
import type { Agent } from "../agent/context.ts";
import { Cycle } from "../agent/cycle.ts";
import { bury, tellDirectory } from "../agent/outbox.ts";
import { decodeTrace } from "../agent/trace.ts";
import { phrasesOf } from "../define/agent-type.ts";
import { Edited, Message } from "../define/signal.ts";
import { failureOf } from "../env.ts";
import { dedupeKey, type Envelope } from "../envelope.ts";
import type { Failure } from "../errors.ts";
import { isTransient } from "../errors.ts";
import type { MessageWork } from "../jobs/work.ts";
import { isGroup } from "../people/places.ts";
import { sayLine } from "../people/say.ts";
import type { RequestOf, SignalResult } from "../protocol.ts";
import { withSeen } from "../questions/arrival.ts";
import { noteUndelivered } from "../questions/boards.ts";
import { RuleError } from "../rules/rule-error.ts";
import { endTurn } from "../sessions/control.ts";
import { hearMessage } from "../sessions/receive.ts";
import { adopt, withArchive } from "../sessions/restore.ts";
import type { Session } from "../sessions/state.ts";
import type { ChatMessage } from "../sessions/turn.ts";
import { beginTurn, workOfTurn } from "../sessions/turn.ts";
import { withInterruption } from "./group-speaker.ts";
import { postOutcome } from "./outcome.ts";
import type { Receipt } from "./receipt.ts";

/** The signal by which a platform's report reaches the agent that sent the message. */
export const RECEIPT = "$receipt";

export type ReceiptData = Receipt & { error?: Failure | undefined };

const taken = ({ id }: Envelope): SignalResult => ({ id, duplicate: false, fired: [], events: [] });

/**
 * Commits something that a channel's route has led here, with the session's archive read and the agent made
 * if need be. It gives the first answer if the signal is a repeat.
 */
export function admitRouted(
  agent: Agent,
  { signal, connection }: Pick<RequestOf<"signal">, "signal" | "connection">,
  session: string,
  apply: (ready: boolean) => void,
  options?: { holdCreated: boolean },
): Promise<SignalResult> {
  return withArchive(agent, session, (recalled) =>
    withBirthPause(agent, (pause) => {
      const repeat = repeatOfRouted(agent, signal, connection);
      if (repeat) return repeat;
      const isNew = !agent.alive;
      admit(
        agent,
        signal,
        pause,
        (ready) => {
          if (isNew && connection) tellDirectory(agent, { change: "connect", ...connection });
          adopt(agent, recalled);
          apply(ready);
        },
        options,
      );
      return taken(signal);
    }),
  );
}

/** Stores a message on which the rules have failed, tells its writer, and keeps it for a retry. */
function failMessage(agent: Agent, arrived: Envelope, failure: Failure): void {
  const signal = withSeen(agent, arrived);
  const cycle = new Cycle(agent, signal);
  const turn = beginTurn(cycle, cycle.seq);
  const { language } = (agent.store.sessions.get(turn.session) as Session).state;
  sayLine(cycle, { text: phrasesOf(agent.type, language).failed });
  turn.failure = failure;
  endTurn(agent, turn, "failed");
  bury(agent, { kind: "hear", id: workOfTurn(agent, turn.id), signal, turn: turn.id }, failure);
  cycle.close(dedupeKey(signal), { failed: failure.code });
}

/** Goes the way of every chat message, but answers at the commit and waits for no reply. */
async function receiveMessage(agent: Agent, request: RequestOf<"signal">): Promise<SignalResult> {
  const signal = await withInterruption(agent, request.signal);
  const { session } = signal.data as ChatMessage;
  try {
    return await admitRouted(agent, request, session, (ready) =>
      hearMessage(agent)(signal, agent.store.log.head.seq + 1, dedupeKey(signal), ready),
    );
  } catch (error) {
    if (!(error instanceof RuleError) || isTransient(error)) throw error;
    agent.report("a message", error);
    const failure = failureOf(agent.host.env, error);
    // The rule that failed may be one on `Created`, which would otherwise fail this commit too.
    return admitRouted(agent, request, session, () => failMessage(agent, signal, failure), {
      holdCreated: true,
    });
  }
}

/** The delivery that a receipt is about, put together again from the event feed. */
function deliveryOf(agent: Agent, signal: Envelope, { id, event, hops }: Receipt): MessageWork | undefined {
  const { store } = agent;
  const [row] = id.startsWith(store.record.stem) ? store.log.eventsAfter(event - 1, 1) : [];
  if (row?.seq !== event) return undefined;
  const { session, user, ...line } = JSON.parse(row.data) as MessageWork["message"] & ChatMessage;
  const { contact: to, shown } = store.sessions.get(session)?.state ?? {};
  const trace = store.log.at(row.cycle)?.trace;
  const cause = { cycle: row.cycle, firing: row.firing };
  const origin = {
    event,
    hops,
    trace: signal.trace,
    cause,
    origin: trace ? decodeTrace(trace).signal.origin : undefined,
  };
  const number = shown?.offers?.find((offer) => offer.id === line.question)?.number;
  const group = (to && isGroup(agent.catalog, to)) || undefined;
  return to && { kind: "message", id, message: { ...line, id, to }, origin, number, group };
}

/** The parts of one message that fail share one dead letter, and the rules hear of the first. */
function applyReceipt(agent: Agent, signal: Envelope): void {
  const { error, ...receipt } = signal.data as ReceiptData;
  const work = deliveryOf(agent, signal, receipt);
  const cycle = new Cycle(agent, {
    ...signal,
    hops: receipt.hops,
    cause: work?.origin.cause,
    origin: work?.origin.origin,
  });
  const letter = agent.store.deadLetters.workOf(receipt.id);
  if (work && error) {
    const failed = letter ? ((JSON.parse(letter) as MessageWork).progress?.left ?? []) : [];
    const left = [...new Set([...failed, receipt.part])].sort((a, b) => a - b);
    bury(agent, { ...work, progress: { left, windowOpen: receipt.windowOpen } }, error);
    noteUndelivered(agent, work);
  }
  if (work && !letter) postOutcome(cycle, work.message, error);
  cycle.close(dedupeKey(signal));
}

/** Takes what a channel's platform has sent: a message, an edit or a receipt. */
export function receiveUpdate(
  agent: Agent,
  request: RequestOf<"signal">,
): Promise<SignalResult> | SignalResult | null {
  const { signal, create } = request;
  const isMessage = signal.type === Message.name;
  if (!agent.alive && !(create && isMessage)) return null;
  if (isMessage) return receiveMessage(agent, request);
  const result =
    repeatOf(agent, signal) ??
    admit(agent, signal, agent.store.record.fleetPause, (ready) => {
      if (signal.type === Edited.name)
        return applySignal(agent, signal, Edited.schema.parse(signal.data), ready);
      applyReceipt(agent, signal);
      return taken(signal);
    });
  catchUp(agent);
  return result;
}
