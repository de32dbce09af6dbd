import { CORRECTION } from "../../shared/chat/completions/history.ts";

/**
 * Turns drafts, which may be withdrawn, into text that only ever grows, as a completion's does.
 * Each method gives what can be added now.
 */
export class GrowingText {
  #sent = "";
  /** Of the present draft, what has not gone out: all of it until it has caught up with `#sent`. */
  #held = "";
  #state: "following" | "behind" | "astray" = "following";

  /** Starts another draft. It is shown only if it turns out to go on from what was sent. */
  restart(): void {
    this.#held = "";
    this.#state = "behind";
  }

  add(text: string): string {
    if (this.#state === "astray") return "";
    this.#held += text;
    if (this.#state === "behind" || this.#sent === "") {
      this.#held = this.#held.trimStart();
      if (this.#held.length < this.#sent.length) return "";
      this.#state = this.#held.startsWith(this.#sent) ? "following" : "astray";
      if (this.#state === "astray") return "";
      this.#held = this.#held.slice(this.#sent.length);
    }
    // White space waits for more text, since the reply may end without it.
    const ready = this.#held.trimEnd();
    this.#held = this.#held.slice(ready.length);
    this.#sent += ready;
    return ready;
  }

  end(reply: string): string {
    if (this.#sent === "") return reply;
    const whole = reply.trimStart();
    return whole.startsWith(this.#sent) ? whole.slice(this.#sent.length) : CORRECTION + reply;
  }
}
