// What the routes that open a turn have in common.

import { z } from "zod";
import { quote } from "../../shared/base/errors.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { Name } from "../../shared/base/validate.ts";
import type { ChatAnswer } from "../../shared/chat/state/answer.ts";
import type { ChatMessage } from "../../shared/chat/state/message.ts";
import { forbidden } from "../../shared/core/access/grant.ts";
import type { AgentType } from "../../shared/core/catalog/agent-type.ts";
import { DEFAULT_USER } from "../../shared/define/channel.ts";
import type { Envelope } from "../../shared/define/envelope.ts";
import { checkSession, checkUser } from "../../shared/define/names.ts";
import { ChatAnswerSchema } from "./answers.ts";
import { accepted, baseOf, type Exchange, envelopeOf, typeIn } from "./endpoint.ts";

export const ChatText = z.string().describe(`At most ${LIMITS.messageCharacters} characters`);

export const Language = Name.optional().describe(
  "Which of the agent's languages the session uses from now on",
);

export const TAKES_TURN = { method: "post", answer: ChatAnswerSchema, statuses: [200, 202] } as const;

/** Who speaks, and in which session. Each stands in for the other, and a user's token fixes the user. */
export function speakerOf(
  { grant }: Exchange,
  named: { user?: string | undefined; session?: string | undefined },
): Pick<ChatMessage, "user" | "session" | "unnamed"> {
  if (grant.user !== undefined && (named.user ?? grant.user) !== grant.user)
    forbidden(`The token is for the user ${quote(grant.user)}. Leave user out.`);
  const user = grant.user ?? named.user ?? named.session ?? DEFAULT_USER;
  const unnamed = grant.user === undefined && named.user === undefined && named.session !== undefined;
  if (!unnamed) checkUser(user, "The user");
  return { user, session: checkSession(named.session ?? user), ...(unnamed && { unnamed }) };
}

/** An agent with a voice is also told where the app is served, for the link in its answer. */
export function turnSignal(
  exchange: Exchange,
  type: string,
  message: object,
  id?: string,
  to: AgentType = typeIn(exchange),
): Envelope {
  const speaks = to.definition.speech ?? exchange.catalog.options.speech;
  return envelopeOf(exchange, type, { ...message, base: speaks && baseOf(exchange) }, id);
}

export const turnAnswer = (answer: ChatAnswer): ChatAnswer | Response =>
  answer.held ? accepted(answer) : answer;
