// The types of a request to a model and of its answer. generator.ts carries the request out.
import type { ModelMessage, ToolSet } from "ai";
import type { JsonSchema } from "../base/json-schema.ts";
import type { ModelSource, Usage } from "../define/model.ts";

/** Receives a reply's text as it streams. `reset` withdraws all of it, as when the call is tried again. */
export interface TextListener {
  /** `before` comes with the first delta, if the turn has said something already. */
  delta(text: string, before?: string): void;
  reset(): void;
}

export interface Prompt {
  instructions: string | undefined;
  messages: ModelMessage[];
}

export interface ModelRequest extends Prompt {
  /** Takes the place of the agent's model. */
  model?: ModelSource | undefined;
  /** How many models of a fallback to pass over. */
  skip?: number;
  maxOutputTokens?: number | undefined;
  /** How many exchanges at the end must not be dropped to fit the prompt. 1 by default. */
  keep?: number;
  signal: AbortSignal;
  listener?: TextListener | undefined;
  /** The JSON that the prompt asks for. */
  shape?: JsonSchema | undefined;
  /** The tools that are declared to the model. The caller runs them. */
  tools?: ToolSet;
  toolChoice?: "auto" | "none";
  /**
   * Called once for each call to a provider, however it ends. For an aborted one, that happens before `abort`
   * returns.
   */
  onUsage?: ((usage: Usage) => void) | undefined;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
  /** Set if the tool is unknown or the input does not fit. */
  problem?: string;
}

export interface Generation {
  text: string;
  toolCalls: ToolCall[];
  /** Whether the answer stopped at a limit on its length. */
  truncated: boolean;
  model: string;
  /** How many models of a fallback come before and after the one that answered. */
  place: { before: number; after: number };
  /** The usage of all tries, those that failed included. */
  usage: Usage;
}

export type Generate = (request: ModelRequest) => Promise<Generation>;
