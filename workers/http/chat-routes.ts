import { z } from "zod";
import { Name } from "../../shared/base/validate.ts";
import { forcedUse } from "../../shared/chat/flows/force.ts";
import type { SkillUse } from "../../shared/chat/state/state.ts";
import { checkMessage } from "../../shared/chat/turn/check-message.ts";
import { forbidden } from "../../shared/core/access/grant.ts";
import { DEFAULT_USER } from "../../shared/define/channel.ts";
import { Message } from "../../shared/define/signal.ts";
import { AGENT, ask, type Endpoint, type Exchange, endpoint, typeIn } from "./endpoint.ts";
import { eventStream } from "./server-sent.ts";
import { ChatText, Language, speakerOf, TAKES_TURN, turnAnswer, turnSignal } from "./turns.ts";

const Forced = z
  .array(z.strictObject({ name: Name, input: z.unknown().optional() }))
  .max(16)
  .optional()
  .describe("Skills to trigger, whatever the text says");

function forcedSkills(exchange: Exchange, forced: z.infer<typeof Forced>): SkillUse[] | undefined {
  if (forced && exchange.grant.user !== undefined) forbidden("A user's token may not force a skill.");
  return forced?.map(({ name, input }) => forcedUse(typeIn(exchange), name, input));
}

const ChatBody = z.strictObject({
  text: ChatText,
  args: z.unknown().optional().describe("For the root flow, if this message starts it"),
  language: Language,
  skills: Forced,
  user: Name.optional().describe(
    `Whose memory is used. By default the session's owner or its name, else "${DEFAULT_USER}".`,
  ),
  session: Name.optional().describe("By default the user's name"),
  id: Name.optional(),
  question: Name.optional().describe(
    "Presses a button of the message that has this `question`. The text is its label.",
  ),
  addOn: z.boolean().optional().describe("Whether the model gets the add-on prompt"),
  private: z.boolean().optional().describe("Keeps the exchange out of global memory"),
});

export const CHAT_ENDPOINTS: Endpoint[] = [
  endpoint({
    ...TAKES_TURN,
    path: `${AGENT}/chat`,
    access: "user",
    summary: "Send a chat message and get the turn's answer",
    body: ChatBody,
    streams: true,
    async handle(exchange) {
      const { body } = exchange;
      const speaker = speakerOf(exchange, body);
      const message = {
        ...checkMessage(typeIn(exchange), body),
        ...speaker,
        args: body.args,
        language: body.language,
        skills: forcedSkills(exchange, body.skills),
        pressed: body.question === undefined ? undefined : { question: body.question },
        addOn: body.addOn,
        private: body.private,
      };
      const signal = turnSignal(exchange, Message.name, message, body.id);
      if (/text\/event-stream/i.test(exchange.headers.get("accept") ?? ""))
        return eventStream(await ask(exchange, "chatStream", { signal }));
      return turnAnswer(await ask(exchange, "chat", { signal }));
    },
  }),
];
