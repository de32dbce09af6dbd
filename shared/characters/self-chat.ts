import type { z } from "zod";
import { REPLY } from "../chat/flows/built-in.ts";
import type { ChatMessage } from "../chat/state/message.ts";
import type { SessionInput } from "../chat/state/state.ts";
import { NOBODY } from "../define/names.ts";
import type { SelfChat } from "./command-schemas.ts";

/** A self chat is a turn in a session of its own, which goes straight to the model. */
export const SELF_CHAT_INPUT: SessionInput = { kind: "apply", name: REPLY.name };

export const selfChatMessage = ({ text = "", addOn }: z.output<typeof SelfChat>): ChatMessage => ({
  text,
  user: NOBODY,
  session: NOBODY,
  addOn,
});
