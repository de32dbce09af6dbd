import type { ChatAnswer } from "../shared/chat/state/answer.ts";
import type { Extras } from "../shared/define/message.ts";
import { note, print, write } from "./terminal.ts";

export type Shown = Extras & { text: string };

const textOf = ({ text, buttons = [], attachments = [] }: Shown): string =>
  [
    text,
    buttons.map((label) => `[${label}]`).join(" "),
    ...attachments.map(({ kind, url, name }) => `(${kind}: ${url ?? name})`),
  ]
    .filter(Boolean)
    .join("\n");

export const showMessage = (message: Shown): void => print(textOf(message));

/** Shows one answer: its text as it is streamed, and then whatever the committed answer has besides. */
export class AnswerView {
  #streamed = "";

  /** Updates the display. `text` is all that has been streamed so far. */
  grow(text: string): void {
    // A reply is committed without the white space around it, which must not count as a change.
    const shown = text.trim();
    if (!shown.startsWith(this.#streamed)) this.reset();
    write(shown.slice(this.#streamed.length));
    this.#streamed = shown;
  }

  reset(): void {
    if (this.#streamed) print(" (withdrawn)");
    this.#streamed = "";
  }

  finish({ messages, actions, executedSkills, held, result }: ChatAnswer): void {
    const text = messages.map(textOf).join("\n\n");
    this.grow(text);
    if (this.#streamed) print("");
    for (const { name, target } of actions) print(`(action: ${name}${target ? ` ${target}` : ""})`);
    for (const { name, error } of executedSkills)
      if (error) note(`The skill ${name} failed: ${error.detail}`);
    if (result !== null && result !== undefined) note(`The flow gave: ${JSON.stringify(result)}`);
    else if (held) note("The message is stored. The agent is paused, and answers when it resumes.");
    else if (!text && actions.length === 0) note("The agent said nothing.");
  }
}
