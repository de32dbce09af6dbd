import type { z } from "zod";
import type { Duration } from "../../base/time.ts";
import type { Chat } from "../../define/chat.ts";
import type { Scope } from "../../runs/scope.ts";
import type { FlowExecution } from "./turn-context.ts";

/** A point in a flow, as the steps that are made of other steps need it. */
export interface FlowPosition {
  readonly execution: FlowExecution;
  readonly scope: Scope;
  readonly chat: Chat;
  within(scope: Scope): FlowPosition;
  /** Asks the session's own person to approve a skill. It gives null on a timeout. */
  askApproval(text: string, timeout: Duration): Promise<boolean | null>;
  /** As `extract`, but it gives what the schema takes in, and not what its transforms make of that. */
  extractInput(name: string, prompt: string, schema: z.ZodType): Promise<unknown>;
}
