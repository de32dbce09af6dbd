import { actOnChoices } from "../actions/act.ts";
import { catchUp } from "../agent/catch-up.ts";
import { Cycle } from "../agent/cycle.ts";
import { historyStart } from "../agent/history.ts";
import { bury } from "../agent/outbox.ts";
import { runCycle } from "../agent/rule-cycle.ts";
import { AgentView } from "../agent/view.ts";
import { heardIn } from "../channels/post.ts";
import { withFallbackLine } from "../characters/fallback-line.ts";
import { phrasesOf } from "../define/agent-type.ts";
import { userAt } from "../define/channel.ts";
import type { Attempt } from "../jobs/attempt.ts";
import type { ChatWork } from "../jobs/work.ts";
import { announceFailure } from "../live/announce.ts";
import { conversationAt, mindOf, sessionHistory } from "../memory/recall.ts";
import { withPrivacy } from "../memory/windows.ts";
import { addUsage, NO_USAGE } from "../models/usage.ts";
import { isGroup, ownerContact } from "../people/places.ts";
import { sayLine } from "../people/say.ts";
import { closeOffers } from "../questions/boards.ts";
import { commitProgress, stageOf } from "../runs/attempt-stage.ts";
import type { MailStore } from "../store/mail.ts";
import { repeatApproval } from "./approvals.ts";
import { endTurn } from "./control.ts";
import type { Session, SessionState, Turn } from "./state.ts";
import { touch } from "./touch.ts";
import { contactIn } from "./turn.ts";
import type { TurnChanges, Venue } from "./venue.ts";
import { setRuns } from "./waits.ts";

/** A turn in an agent: each of its commits is a cycle in the log. */
export function agentVenue(attempt: Attempt<ChatWork>, { name, state }: Session): Venue {
  const { agent, work } = attempt;
  const storedTurn = (): Turn | undefined =>
    work.turn === undefined ? undefined : agent.store.turns.get(name, work.turn);
  const stateNow = (): SessionState => touch(agent, agent.store.sessions.get(name) as Session).state;
  const oldestMail = (topic: string): ReturnType<MailStore["oldest"]> =>
    agent.store.mail.oldest(topic, historyStart(agent, agent.host.clock.now()));
  const first = storedTurn();
  const contact = first ? contactIn(state, first) : ownerContact(name, state);
  const user = userAt(contact);

  /** Without a turn that someone waits for, what is said becomes a turn of its own. */
  function enter(cycle: Cycle): Turn | undefined {
    const turn = storedTurn();
    if (turn) cycle.takeTurn(turn, contact);
    cycle.origin = contact;
    return turn;
  }

  function commit(changes: TurnChanges): void {
    const { runs, variables, lines, choices, usage, model, scope, ending, writeJournals } = withFallbackLine(
      agent,
      user,
      changes,
    );
    commitProgress(attempt, ending !== undefined, () => {
      const cycle = new Cycle(agent, work.origin);
      const turn = enter(cycle);
      const session = agent.store.sessions.get(name) as Session;
      const step = (runs.at(-1) ?? session.state.runs.at(-1))?.flow ?? ending?.flow;
      writeJournals(agent.store.steps);
      for (const report of changes.loops) {
        const { seq } = cycle.emit("chain", { session: name, user, ...report }, "private");
        if (turn) turn.chainEvent = seq;
      }
      // A question that has just been answered gives up its numbers before the next one is put.
      closeOffers(session, runs);
      for (const line of lines) sayLine(cycle, line, contact);
      const { acts, refusals } = actOnChoices(cycle, choices);
      // No caller is there to be told of the error.
      if (ending?.failure && heardIn(work.origin))
        sayLine(cycle, { text: phrasesOf(agent.type, state.language).failed }, contact);
      setRuns(cycle, session, {
        runs: withPrivacy(agent, session.state, turn, runs),
        hold: session.state.hold,
      });
      if (ending) repeatApproval(cycle, session, turn ?? { text: null, lines: [...lines] });
      Object.assign(session.state, { variables, applied: ending ? undefined : work.id });
      if (turn) {
        Object.assign(turn, changes.skills, {
          scope: scope ?? turn.scope,
          result: ending?.result,
          failure: ending?.failure,
        });
        if (usage.calls > 0) Object.assign(turn, { model, usage: addUsage(turn.usage ?? NO_USAGE, usage) });
        if (acts.length > 0) turn.acts = [...(turn.acts ?? []), ...acts];
        const failed = ending?.failure || lines.some(({ fallback }) => fallback);
        if (ending) endTurn(agent, turn, failed ? "failed" : "done");
      }
      if (ending?.failure) announceFailure(cycle, work, ending.failure);
      if (ending?.letter) bury(agent, { ...work, input: ending.letter.input }, ending.letter.failure);
      cycle.close(null, {
        step: step?.replace(/^\$/, ""),
        failed: ending?.failure?.code,
        refusedActions: refusals.length > 0 ? refusals : undefined,
      });
    });
  }

  return {
    ...stageOf(attempt, { user, session: name }),
    id: work.id,
    type: agent.type,
    session: name,
    state,
    get journals() {
      return agent.store.steps;
    },
    warm: agent.warm,
    listener: work.turn === undefined ? undefined : agent.waiters.listenerFor(work.turn),
    turn: () => storedTurn() ?? { at: work.origin.at, user, status: "waiting", text: null, lines: [] },
    group: isGroup(agent.catalog, contact),
    history: (ofUser) =>
      ofUser ? conversationAt(agent, contact, work.turn) : sessionHistory(agent, contact, work.turn),
    mind: mindOf(agent, contact, work.turn),
    view: () => new AgentView(agent),
    commit,
    commitAction(step, action, changes) {
      catchUp(agent);
      attempt.commit(() => {
        runCycle(agent, {
          signal: work.origin,
          step,
          begin(_engine, cycle, self) {
            enter(cycle);
            // What the flow has said so far comes before anything that the action or the rules say.
            for (const line of changes().lines) sayLine(cycle, line, contact);
            stateNow().applied = work.id;
            action(self);
          },
        });
        // A rule may have cancelled this very flow.
        if (stateNow().applied === work.id) commit({ ...changes(), lines: [] });
      });
    },
    mailSince: (topic) => oldestMail(topic)?.cycle,
    commitMail(topic, changes) {
      const mail = oldestMail(topic);
      if (!mail) return;
      attempt.commit(() => {
        mail.take();
        commit(changes(JSON.parse(mail.data)));
      });
    },
    report: (error) => agent.report(`a flow of the session "${name}"`, error),
  };
}
