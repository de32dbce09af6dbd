// Queues inputs for a session that come from rules, timers and other sessions, and not from a person's message.

import type { Cycle } from "../../core/agent/agent.ts";
import { BUILT_IN } from "../flows/starting.ts";
import { openTurnsOf } from "../people/say.ts";
import type { SessionInput, SkillUse } from "../state/state.ts";
import type { ChatWork } from "../state/work.ts";

/** Makes the job for an input that no person waits for, and that therefore has no turn yet. */
export function inputWork(cycle: Cycle, session: string, input: SessionInput): ChatWork {
  // The origin is dropped, since the session speaks to its own person and not to whoever caused the input.
  const { about, ...envelope } = cycle.envelope(`$${input.kind}`, {});
  // Only an input with data of the cycle's can hold anything of those who led to it.
  const hasData = input.kind === "apply" || input.kind === "correct";
  const origin = { ...envelope, origin: undefined, ...(hasData && about && { about }) };
  return { kind: "chat", id: origin.id, session, input, origin };
}

/** Gives the skills with which an input starts the flow `reply`. */
export const skillsIn = (input: SessionInput | undefined): SkillUse[] | undefined =>
  input?.kind === "apply" && input.name === BUILT_IN.reply
    ? (input.args as { skills: SkillUse[] } | undefined)?.skills
    : undefined;

/** Queues a job that lets a session's runs go on. With `repeat`, it also asks the open question again. */
export function queueResume(cycle: Cycle, session: string, repeat = false): void {
  cycle.post(inputWork(cycle, session, { kind: "resume", repeat }));
}

/**
 * Queues an input for a session. If the rules are hearing a message of that session, the input replaces the
 * message: it runs in that turn, and the message answers no question.
 */
export function sendInput(cycle: Cycle, session: string, input: SessionInput): void {
  const chat = openTurnsOf(cycle);
  const incoming = chat.incoming?.turn.session === session ? chat.incoming : undefined;
  const [earlier, later] = [incoming?.input, input].map(skillsIn);
  // The skills that rules force on one message all join its reply.
  if (earlier && later) earlier.push(...later);
  // Like any other line that a rule says, one that the model writes does not take the place of the reply.
  else if (incoming && input.kind === "apply" && input.name === BUILT_IN.write)
    chat.toWrite = [...(chat.toWrite ?? []), input];
  else if (incoming && !incoming.input) incoming.input = input;
  else cycle.post(inputWork(cycle, session, input));
}
