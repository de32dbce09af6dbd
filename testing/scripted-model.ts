import type { JsonSchema } from "../shared/base/json-schema.ts";
import type { Clock } from "../shared/base/time.ts";
import { type Duration, millisecondsOf } from "../shared/base/time.ts";
import {
  offlineAnswer,
  type ProviderModel,
  type TextMessage,
  textModel,
} from "../shared/models/text-model.ts";

/** What a model was asked. */
export interface ModelCall {
  at: number;
  messages: TextMessage[];
  /** All the messages as one text, for simple assertions. */
  prompt: string;
  /** The JSON Schema of the answer, if a typed one is wanted. Give it as `{"answer": ...}`. */
  shape: JsonSchema | undefined;
  /** Whether the caller gave up on it. */
  aborted: boolean;
}

/** Text, a failure, text that takes virtual time, a call of a tool, no answer at all, or a function that gives one of those. */
export type ScriptedAnswer =
  | string
  | Error
  | { text: string; after: Duration }
  | { tool: string; input: unknown }
  | { hang: true }
  | ((call: ModelCall) => ScriptedAnswer);

/** Stands in for every model of a simulated app. */
export class ScriptedModel {
  readonly calls: ModelCall[] = [];
  /** The answer when none is queued. By default, what the offline model would say. */
  otherwise: ScriptedAnswer = offlineAnswer;
  readonly #queued: ScriptedAnswer[] = [];

  /** Queues answers, one for each call. */
  script(...answers: ScriptedAnswer[]): void {
    this.#queued.push(...answers);
  }

  /** Returns the model for one object, which waits on that object's clock and reports each call. */
  on(clock: Clock, onCall: () => void): ProviderModel {
    return textModel("scripted", async ({ messages, signal, shape }) => {
      onCall();
      const call = {
        at: clock.now(),
        messages,
        shape,
        prompt: messages.map(({ text }) => text).join("\n"),
        aborted: false,
      };
      this.calls.push(call);
      let answer = this.#queued.shift() ?? this.otherwise;
      while (typeof answer === "function") answer = answer(call);
      if (answer instanceof Error) throw answer;
      if (typeof answer === "string" || "tool" in answer) return answer;
      const { text, after } = "hang" in answer ? { text: "", after: undefined } : answer;
      await clock.sleep(after === undefined ? Infinity : millisecondsOf(after), signal).catch((error) => {
        call.aborted = true;
        throw error;
      });
      return text;
    });
  }
}
