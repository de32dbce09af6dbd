import type { OutgoingMessage } from "../../shared/define/channel.ts";
import { cut } from "./markup/cut.ts";
import type { Dialect } from "./markup/dialect.ts";

export interface PartLimits {
  readonly text: number;
  /** The limit for a text that carries buttons, if that is lower. */
  readonly withButtons?: number;
}

/**
 * Splits a message into what is sent separately: one part for each file, then the text. The last part gets the buttons.
 */
export function partsOf(
  { id, to, answers, text, buttons, buttonIds, attachments = [] }: OutgoingMessage,
  dialect: Dialect,
  limits: PartLimits,
): OutgoingMessage[] {
  const labels = buttons?.length ? buttons : undefined;
  const parts = [
    ...attachments.map((attachment) => ({ text: "", attachments: [attachment] })),
    ...cut(text, dialect, limits.text, labels && limits.withButtons),
  ];
  return parts.map((part, position) => ({
    ...part,
    id: `${id}.${position}`,
    to,
    answers: answers && { ...answers, first: answers.first && position === 0 },
    ...(position === parts.length - 1 && labels && { buttons: labels, buttonIds }),
  }));
}

/** Replaces a message's attachments with links to them, before its text. */
export function withLinkedFiles({ attachments = [], ...message }: OutgoingMessage): OutgoingMessage {
  const links = attachments.map(({ url }) => `<${new URL(url as string).href}>\n\n`);
  return { ...message, text: links.join("") + message.text };
}
