import { failureFor, turnFor, userIn } from "../access/user-view.ts";
import { admit, withBirthPause } from "../agent/admit.ts";
import type { Agent } from "../agent/context.ts";
import { Cycle } from "../agent/cycle.ts";
import { hearing } from "../agent/hearing.ts";
import { enqueue, unbury } from "../agent/outbox.ts";
import { runCycle } from "../agent/rule-cycle.ts";
import type { LoopReport } from "../define/chain.ts";
import { failureOf } from "../env.ts";
import { dedupeKey, type Envelope } from "../envelope.ts";
import { errorFrom, SystoleError } from "../errors.ts";
import type { ChatWork, Hearing } from "../jobs/work.ts";
import type { TextListener } from "../models/generate.ts";
import { problemOf } from "../problem.ts";
import type { ChatAnswer, RequestOf } from "../protocol.ts";
import { withSeen } from "../questions/arrival.ts";
import { audioPathOf } from "../skills/speech.ts";
import { addressed } from "./addressing.ts";
import { answerOf } from "./answer.ts";
import { adopt, stateOfSession, withArchive } from "./restore.ts";
import type { Turn } from "./state.ts";
import { beginTurn, type ChatMessage, reopenTurn, workOfTurn } from "./turn.ts";

const sessionOf = (signal: Envelope): string => (signal.data as ChatMessage).session;

export function sessionGone(): SystoleError {
  return new SystoleError("deleted", "The session that had this message has been deleted or replaced.");
}

/** A failed turn has no answer to repeat, so its id asks for another try. The rules do not hear it again. */
export function retryIfFailed(agent: Agent, session: string, turn: number): void {
  const { turns, deadLetters } = agent.store;
  const kept = turns.get(session, turn)?.status === "failed" && deadLetters.workOf(workOfTurn(agent, turn));
  if (!kept) return;
  const work = JSON.parse(kept) as ChatWork;
  agent.commit(() => {
    unbury(agent, work.id);
    reopenTurn(agent, work);
    enqueue(agent, work);
  });
}

/** Opens a turn, inside the commit that admits its request. `ready` is false if rules cannot run yet. */
export type TurnOpener = (signal: Envelope, turn: number, key: string, ready: boolean) => void;

/** The answer is wrapped, so that waiting for the commit is not waiting for the turn to end. */
export interface OpenedTurn {
  answer: Promise<ChatAnswer>;
}

export interface TurnOptions {
  listener?: TextListener | undefined;
  /** Asked just before a new request is committed. If it gives an answer, no turn is opened. */
  withoutTurn?(signal: Envelope): Promise<ChatAnswer> | undefined;
}

function admitTurn(
  agent: Agent,
  request: Envelope,
  open: TurnOpener,
  options: TurnOptions,
): Promise<OpenedTurn> {
  const session = sessionOf(request);
  return withArchive<OpenedTurn | { redirected: Envelope }>(agent, session, (recalled) => {
    const signal = addressed(agent, request, stateOfSession(agent, session, recalled));
    if (sessionOf(signal) !== session) return { redirected: signal };
    const key = dedupeKey(signal, session);
    return withBirthPause(agent, (pause) => {
      const known = agent.stored?.log.withKey(key);
      if (known?.trace === null) throw sessionGone();
      if (known) retryIfFailed(agent, session, known.seq);
      const answer = known ? undefined : options.withoutTurn?.(signal);
      if (answer) return { answer };
      const turn =
        known?.seq ??
        admit(agent, signal, pause, (ready) => {
          adopt(agent, recalled);
          const turn = agent.store.log.head.seq + 1;
          open(signal, turn, key, ready);
          return turn;
        });
      return { answer: awaitAnswer(agent, signal, turn, options.listener) };
    });
  }).then((opened) => ("redirected" in opened ? admitTurn(agent, opened.redirected, open, options) : opened));
}

/** Counts a request and the data that it holds against the agent's limits, until it has its answer. */
export function whileWaiting(
  agent: Agent,
  data: unknown,
  open: () => Promise<OpenedTurn>,
): Promise<OpenedTurn> {
  const leave = agent.waiters.enter(data);
  const opened = open();
  opened.then(({ answer }) => answer).then(leave, leave);
  return opened;
}

/** Commits the request unless it is known. */
export const openTurn = (
  agent: Agent,
  signal: Envelope,
  open: TurnOpener,
  options: TurnOptions = {},
): Promise<OpenedTurn> => whileWaiting(agent, signal.data, () => admitTurn(agent, signal, open, options));

export async function awaitAnswer(
  agent: Agent,
  signal: Envelope,
  id: number,
  listener?: TextListener,
): Promise<ChatAnswer> {
  const session = sessionOf(signal);
  let turn = agent.store.turns.get(session, id);
  if (turn?.status === "waiting" && !agent.paused && signal.feed === undefined) {
    await agent.waiters.wait(id, signal.trace, listener);
    turn = agent.store.turns.get(session, id);
  }
  if (!turn) throw sessionGone();
  if (turn.failure) throw errorFrom(turn.failure);
  const chain = signal.from.kind === "admin" ? reportOf(agent, turn) : undefined;
  const audio = await audioPathOf(agent, turn);
  return {
    ...answerOf(signal.id, session, turnFor(userIn(signal.from), turn)),
    audio: audio && ((signal.data as ChatMessage).base ?? "") + audio,
    ...(chain && { chain }),
  };
}

function reportOf({ store }: Agent, { chainEvent }: Turn): LoopReport | undefined {
  const [event] = chainEvent === undefined ? [] : store.log.eventsAfter(chainEvent - 1, 1);
  return event && event.seq === chainEvent && event.type === "chain" ? JSON.parse(event.data) : undefined;
}

export const hearMessage =
  (agent: Agent): TurnOpener =>
  (arrived, turn, key, ready) => {
    const signal = withSeen(agent, arrived);
    const heard: Hearing = { kind: "hear", id: workOfTurn(agent, turn), signal, turn };
    if (ready) {
      runCycle(agent, { ...hearing(agent, heard), key });
      return;
    }
    const cycle = new Cycle(agent, signal);
    beginTurn(cycle, turn);
    cycle.post(heard);
    cycle.close(key, { held: true });
  };

export async function receiveChat(agent: Agent, { signal }: RequestOf<"chat">): Promise<ChatAnswer> {
  return (await openTurn(agent, signal, hearMessage(agent))).answer;
}

/** Server-sent events: `delta` and `reset` are provisional, and `done` or `error` ends the stream. */
export async function streamTurn(
  agent: Agent,
  signal: Envelope,
  start: (listener: TextListener) => Promise<OpenedTurn>,
): Promise<ReadableStream<Uint8Array>> {
  const encoder = new TextEncoder();
  let open: ReadableStreamDefaultController<Uint8Array> | undefined;
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      open = controller;
    },
    cancel() {
      open = undefined;
    },
  });
  const send = (event: string, data: unknown): void =>
    open?.enqueue(encoder.encode(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`));
  const listener = {
    delta: (text: string, before?: string) => send("delta", { text, before }),
    reset: () => send("reset", {}),
  };
  const { answer } = await start(listener);
  const user = userIn(signal.from);
  void answer
    .then(
      (whole) => send("done", whole),
      (error) => send("error", problemOf(failureFor(user, failureOf(agent.host.env, error)))),
    )
    .then(() => open?.close());
  return stream;
}

export const streamChat = (
  agent: Agent,
  { signal }: RequestOf<"chatStream">,
): Promise<ReadableStream<Uint8Array>> =>
  streamTurn(agent, signal, (listener) => openTurn(agent, signal, hearMessage(agent), { listener }));
