import { z } from "zod";
import { LIMITS } from "../base/limits.ts";
import { Name } from "../base/validate.ts";
import type { Action } from "./action.ts";
import { DurationText } from "./text-schemas.ts";

const YEAR = 365 * 86_400_000;

export const FreeWill = z.strictObject({
  every: DurationText(100, YEAR).default("10s").describe("The time between its beats"),
  cooldown: DurationText(0, YEAR).default("30s").describe("Its rest after a decision or a message"),
  dailyBudget: z.int().min(0).max(LIMITS.dailyBudget).default(100).describe("Model calls in a UTC day"),
  whenIdle: z
    .boolean()
    .default(false)
    .describe("Whether it decides though nothing has changed and nobody is there"),
  addOn: z.boolean().default(false).describe("Whether its self chats get the add-on prompt"),
  policy: Name.nullable().default(null).describe("Picks actions in the model's place"),
});
export type FreeWill = z.output<typeof FreeWill>;

/** An agent's prompts, memories, actions and free will. It is data, whether code or the registry gave it. */
export interface Persona {
  /** A character's. That of an agent defined in code is in its definition, since it may be a function. */
  prompt?: string | undefined;
  addOnPrompt?: string | undefined;
  firstPrompt?: string | undefined;
  fallbackLine?: string | undefined;
  /** Capacities. 0 is off. */
  localMemory: number;
  globalMemory: number;
  senseMemory: boolean;
  actions: readonly Action[];
  freeWill?: FreeWill | undefined;
}
