import type { Failure } from "../../base/errors.ts";
import type { Cycle } from "../../core/agent/agent.ts";
import { historyStart } from "../../core/agent/history.ts";
import type { Attempt } from "../../core/agent/job.ts";
import { addDeadLetter } from "../../core/agent/outbox.ts";
import { phrasesOf } from "../../core/catalog/agent-type.ts";
import { runCycle } from "../../core/cycles/rule-cycle.ts";
import { AgentView } from "../../core/facts/view.ts";
import { catchUp } from "../../core/runtime/catch-up.ts";
import { userAt } from "../../define/channel.ts";
import type { Contact } from "../../define/message.ts";
import { commitProgress, runContextOf } from "../../runs/job-context.ts";
import { journalsIn } from "../../runs/step-table.ts";
import { withPrivacy } from "../people/privacy.ts";
import { sessionHistory } from "../people/public-lines.ts";
import { sayLine } from "../people/say.ts";
import { touch } from "../people/touch.ts";
import { mailIn } from "../state/mail-table.ts";
import { contactIn, heardIn, ownerContact } from "../state/message.ts";
import { enterTurn } from "../state/open-turns.ts";
import { sessionsIn } from "../state/session-table.ts";
import type { Session, SessionState, Turn } from "../state/state.ts";
import { statusAfter } from "../state/state.ts";
import { turnsIn } from "../state/turn-table.ts";
import type { ChatWork } from "../state/work.ts";
import type { SessionStore, SessionWriter } from "../steps/session-store.ts";
import type { TurnSetup } from "../steps/turn-context.ts";
import { repeatApproval } from "./approvals.ts";
import { endTurn } from "./control.ts";
import { waitersOf, warmRunsOf } from "./waiters.ts";
import { setRuns } from "./waits.ts";

/** A caller who did not wait for a turn has no other way to learn that it failed. */
export function announceFailure(
  cycle: Cycle,
  { origin: { id, feed }, session, turn }: ChatWork,
  error: Failure,
): void {
  if (feed !== undefined && turn !== undefined) cycle.emit("chat.failed", { id, session, error }, "private");
}

function writerFor(cycle: Cycle, work: ChatWork, turn: Turn | undefined, contact: Contact): SessionWriter {
  const { agent } = cycle;
  const session = sessionsIn(agent.store).get(work.session) as Session;
  const { state } = session;
  return {
    state,
    turn,
    cycle,
    say: (line) => sayLine(cycle, line, contact),
    setRuns: (runs) =>
      setRuns(cycle, session, { runs: withPrivacy(agent, state, turn, runs), hold: state.hold }),
    logLoop(report) {
      const { seq } = cycle.emit(
        "chain",
        { session: work.session, user: userAt(contact), ...report },
        "private",
      );
      if (turn) turn.chainEvent = seq;
    },
    end({ failure, letter }, lines) {
      // On a channel, no caller is there to be told of the error.
      if (failure && heardIn(work.origin))
        sayLine(cycle, { text: phrasesOf(agent.type, state.language).failed }, contact);
      repeatApproval(cycle, session, turn ?? { text: null, lines: [...lines] });
      if (turn) endTurn(agent, turn, statusAfter(failure, lines));
      if (failure) announceFailure(cycle, work, failure);
      if (letter) addDeadLetter(agent, { ...work, input: letter.input }, letter.failure);
      cycle.details.failed = failure?.code;
    },
  };
}

/** Sets up a turn in an agent, where each of its commits is a cycle in the log. */
export function setUpTurn(attempt: Attempt<ChatWork>, { name, state }: Session): TurnSetup {
  const { agent, work } = attempt;
  const storedTurn = (): Turn | undefined =>
    work.turn === undefined ? undefined : turnsIn(agent.store).get(name, work.turn);
  const stateNow = (): SessionState => touch(agent, sessionsIn(agent.store).get(name) as Session).state;
  const first = storedTurn();
  const contact = first ? contactIn(state, first) : ownerContact(name, state);
  const user = userAt(contact);

  function enter(cycle: Cycle): Turn | undefined {
    const turn = storedTurn();
    if (turn) enterTurn(cycle, turn, contact);
    cycle.origin = contact;
    return turn;
  }

  const store: SessionStore = {
    get journals() {
      return journalsIn(agent.store);
    },
    turn: () => storedTurn() ?? { at: work.origin.at, user, status: "waiting", text: null, lines: [] },
    earlierTurns: (limit) => sessionHistory(agent, contact, work.turn, limit),
    view: () => new AgentView(agent),
    write: (isLast, write) =>
      commitProgress(attempt, isLast, () =>
        agent.cycle(work.origin, (cycle) => write(writerFor(cycle, work, enter(cycle), contact))),
      ),
    act(step, action, lines, save) {
      catchUp(agent);
      attempt.commit(() => {
        runCycle(agent, {
          signal: work.origin,
          step,
          begin(_engine, cycle, self) {
            enter(cycle);
            // What the flow has said so far comes before anything that the action or the rules say.
            for (const line of lines()) sayLine(cycle, line, contact);
            stateNow().applied = work.id;
            action(self);
          },
        });
        // A rule may have cancelled this very flow.
        if (stateNow().applied === work.id) save();
      });
    },
    mail(topic) {
      const mail = mailIn(agent.store).oldest(topic, historyStart(agent, agent.host.clock.now()));
      const take = (save: () => void): void =>
        attempt.commit(() => {
          mail?.take();
          save();
        });
      return mail && { ...mail, take };
    },
  };

  return {
    ...runContextOf(attempt, { user, session: name }),
    id: work.id,
    catalog: agent.catalog,
    type: agent.type,
    agent,
    turnId: work.turn,
    writer: contact,
    session: name,
    state,
    store,
    warm: warmRunsOf(agent),
    listener: work.turn === undefined ? undefined : waitersOf(agent).listenerFor(work.turn),
    report: (error) => agent.report(`a flow of the session "${name}"`, error),
  };
}
