import type { Cycle } from "../../core/agent/agent.ts";
import { REPLY } from "../flows/built-in.ts";
import { openTurnsOf } from "../people/say.ts";
import type { SessionInput, SkillUse } from "../state/state.ts";
import type { ChatWork } from "../state/work.ts";

/** Work for a session that no person waits for, and that therefore has no turn yet. */
export function inputWork(cycle: Cycle, session: string, input: SessionInput): ChatWork {
  // What the session then does is for its own person, whoever gave it cause.
  const origin = { ...cycle.envelope(`$${input.kind}`, {}), origin: undefined };
  return { kind: "chat", id: origin.id, session, input, origin };
}

/**
 * Queues an input for a session. If the cycle is hearing a message of that session, the input takes
 * the message's place: it is answered in that turn, and the message is no answer to any question.
 */
export function sendInput(cycle: Cycle, session: string, input: SessionInput): void {
  const chat = openTurnsOf(cycle);
  const incoming = chat.incoming?.turn.session === session ? chat.incoming : undefined;
  const [earlier, later] = [incoming?.input, input].map(forcedSkillsIn);
  // The skills that rules force on one message all join its reply.
  if (earlier && later) earlier.push(...later);
  else if (incoming && !incoming.input) incoming.input = input;
  else cycle.post(inputWork(cycle, session, input));
}

const forcedSkillsIn = (input: SessionInput | undefined): SkillUse[] | undefined =>
  input?.kind === "apply" && input.name === REPLY.name
    ? (input.args as { skills: SkillUse[] }).skills
    : undefined;

/** Queues a job that lets a session's runs go on. With `repeat`, it also asks the open question again. */
export function queueResume(cycle: Cycle, session: string, repeat = false): void {
  cycle.post(inputWork(cycle, session, { kind: "resume", repeat }));
}
