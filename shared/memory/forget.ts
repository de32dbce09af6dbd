import { reviewCalls } from "../actions/bindings.ts";
import { repeatOf } from "../agent/admit.ts";
import type { Agent } from "../agent/context.ts";
import { Cycle } from "../agent/cycle.ts";
import { tellDirectory, unbury } from "../agent/outbox.ts";
import type { Relayed } from "../channels/relay.ts";
import { routedBy } from "../channels/relay.ts";
import { MET } from "../characters/acquaintance.ts";
import { userAt } from "../define/channel.ts";
import { dedupeKey, RUNTIME_EVENTS } from "../envelope.ts";
import type { Pending } from "../jobs/work.ts";
import { forgetWriter } from "../people/owner.ts";
import type { RequestOf } from "../protocol.ts";
import { cancelSession } from "../sessions/control.ts";
import { dropHeld } from "../sessions/held.ts";
import { deleteSession } from "../sessions/load.ts";
import { touch } from "../sessions/touch.ts";
import { AFTER_ALL } from "../store/turns.ts";
import { replaceSenses, sensesOf } from "./senses.ts";
import { unshelvePerson } from "./windows.ts";

/** A session that others have written in stays, without this person's turns. */
function eraseTurns(cycle: Cycle, user: string): void {
  const { agent } = cycle;
  const { turns, sessions } = agent.store;
  for (const { session: name, waiting } of turns.sessionsOf(user)) {
    const session = sessions.get(name);
    if (session && waiting) cancelSession(cycle, session);
    turns.removeUser(name, user);
    if (!session) continue;
    if (turns.before(name, AFTER_ALL, 1).length === 0) deleteSession(cycle, session);
    else Object.assign(touch(agent, session).marks, { epoch: cycle.seq, through: null });
  }
}

/** The person whose words, or whose reply, a dead letter holds. */
function personIn(work: Pending): string | null | undefined {
  if (work.kind === "call") return work.speech?.user;
  if (work.kind === "message") return userAt(work.message.to);
  if (work.kind === "relay") {
    const routed = routedBy(work.signal.data as Relayed);
    return routed && userAt(routed.contact);
  }
  if (work.kind === "chat") return Object(work.origin.data).user;
  if (work.kind === "webhook" && RUNTIME_EVENTS.includes(work.payload.type)) {
    const { user, speech } = Object(work.payload.data);
    return speech?.user ?? user;
  }
  if (work.kind === "hear" && work.signal.from.kind === "user") return work.signal.from.user;
  // The data of a signal that the app defined is the app's own, whatever its fields are called.
  return work.kind === "hear" && work.signal.type.startsWith("$") ? Object(work.signal.data).user : undefined;
}

function eraseDeadLetters(agent: Agent, user: string): void {
  const { deadLetters } = agent.store;
  for (const id of ["chat", "call", "message", "webhook", "hear", "rule", "relay"].flatMap((kind) =>
    deadLetters.idsOf(kind),
  ))
    if (personIn(JSON.parse(deadLetters.workOf(id) as string)) === user) unbury(agent, id);
}

/** Erases a person's exchanges and the notes on them, from the feed and the traces too. A pause does not hold it up. */
export function forgetPerson(agent: Agent, { signal, user }: RequestOf<"forget">): void {
  if (!agent.alive || repeatOf(agent, signal)) return;
  agent.commit(() => {
    const cycle = new Cycle(agent, signal);
    unshelvePerson(agent, user);
    dropHeld(agent, (heard) => personIn(heard) === user);
    eraseTurns(cycle, user);
    forgetWriter(agent, user);
    eraseDeadLetters(agent, user);
    reviewCalls(agent);
    agent.store.log.eraseWordsOf(user);
    const senses = sensesOf(agent);
    if (senses.present?.includes(user))
      replaceSenses(
        agent,
        { ...senses, present: senses.present.filter((other) => other !== user) },
        cycle.moment.wall,
      );
    tellDirectory(agent, { change: "disconnect", name: MET, value: user });
    cycle.close(dedupeKey(signal));
  });
}
