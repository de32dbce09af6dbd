import { CORRECTION } from "../../shared/chat/completions/history.ts";

/**
 * An agent may withdraw a streamed draft, but an OpenAI stream can only add text. This class converts the one to the
 * other. `add` and `end` return the text that can be sent now.
 */
export class GrowingText {
  #sent = "";
  /** The part of the present draft that has not been sent. That is all of it, until the draft is as long as `#sent`. */
  #held = "";
  #state: "following" | "behind" | "diverged" = "following";

  /** Starts another draft. It is streamed only if it turns out to begin with the text that was already sent. */
  restart(): void {
    this.#held = "";
    this.#state = "behind";
  }

  add(text: string): string {
    if (this.#state === "diverged") return "";
    this.#held += text;
    if (this.#state === "behind" || this.#sent === "") {
      this.#held = this.#held.trimStart();
      if (this.#held.length < this.#sent.length) return "";
      this.#state = this.#held.startsWith(this.#sent) ? "following" : "diverged";
      if (this.#state === "diverged") return "";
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
