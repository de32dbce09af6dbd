import { buttonIds } from "../chat/state/shown.ts";
import type { Channel, OutgoingMessage } from "../define/channel.ts";
import { canShow, isNumbered } from "../define/channel.ts";
import type { MessageWork } from "./outgoing.ts";

/** Escapes a text, so that Markdown shows it as it is, on one line. */
const escapeMarkdown = (text: string): string => text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");

/** Lists a message's buttons below its text, numbered from `number` if there is one. */
export function withListedButtons(
  { buttons = [], buttonIds, ...message }: OutgoingMessage,
  number?: number,
): OutgoingMessage {
  const lines = buttons.map(
    (label, position) => `${number ? `${number + position}.` : "-"} ${escapeMarkdown(label)}`,
  );
  return lines.length > 0 ? { ...message, text: `${message.text}\n\n${lines.join("\n")}` } : message;
}

/** Gives a message real buttons if the channel can show them, and otherwise lists them in its text. */
export function withChoices(
  channel: Channel,
  { message: { question, ...message }, number = 1 }: MessageWork,
): OutgoingMessage {
  // A message that version 0.1.0 queued has no id for its buttons, and may repeat a label.
  const buttons = message.buttons && [...new Set(message.buttons)];
  if (!buttons) return message;
  if (!canShow(channel, buttons))
    return withListedButtons({ ...message, buttons }, isNumbered(channel, buttons) ? number : undefined);
  const ids =
    question === undefined ? buttons.map((_, position) => String(position)) : buttonIds(question, buttons);
  return { ...message, buttons, buttonIds: ids };
}
