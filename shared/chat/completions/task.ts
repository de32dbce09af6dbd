// A front end's own work, such as writing a chat's title. It is no message, so nothing but its cost is stored.

import type { Agent } from "../../core/agent/agent.ts";
import type { Envelope } from "../../define/envelope.ts";
import { isAnonymous } from "../../define/names.ts";
import { runContextOf } from "../../runs/job-context.ts";
import type { ChatAnswer } from "../state/answer.ts";
import { answerOf } from "../state/answer.ts";
import type { ChatMessage } from "../state/message.ts";
import type { TurnContent } from "../state/state.ts";

/** Titles, tags and queries are short, and the endpoint is not meant as a way around the agent's prompt. */
const MAX_OUTPUT_TOKENS = 1024;

/** The agent's model answers from the task's text alone. A paused agent, or one that does not exist, says nothing. */
export async function answerTask(agent: Agent, { id, at, data }: Envelope): Promise<ChatAnswer> {
  const { text, user, session } = data as ChatMessage;
  const unanswered: TurnContent = { at, user, status: "done", text, lines: [] };
  if (!agent.alive || agent.paused) return answerOf(id, session, unanswered);

  const { signal } = new AbortController();
  const { generate } = runContextOf({ agent, signal }, isAnonymous(user) ? undefined : { user, session });
  const generation = generate({
    instructions: undefined,
    messages: [{ role: "user", content: text }],
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    signal,
  }).finally(() => {
    // No turn follows whose commit would take the totals along.
    if (agent.alive && agent.spending.unsaved) agent.commit(() => {});
  });
  // The host is told of work outside any job, or a virtual clock would run on without it.
  agent.host.background(generation.catch(() => {}));
  const { text: reply, model, usage } = await generation;
  const duration = Math.max(0, agent.host.clock.now() - at);
  return answerOf(id, session, { ...unanswered, lines: [{ text: reply }], model, usage, duration });
}
