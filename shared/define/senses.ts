import { z } from "zod";
import { LIMITS } from "../base/limits.ts";
import { Name } from "../base/validate.ts";
import { builtInSignal } from "./signal.ts";
import { BoundedText } from "./text-schemas.ts";

export const SensesSchema = z.strictObject({
  text: BoundedText.optional().describe("What it perceives, for the model"),
  state: z
    .array(z.number())
    .max(LIMITS.stateNumbers)
    .optional()
    .describe("The same as numbers, for a policy"),
  present: z.array(Name).max(LIMITS.present).optional().describe("Who is there"),
});

/** What an agent perceives now: `text` for its model, `state` for its policy, and who is `present`. */
export type Senses = z.output<typeof SensesSchema>;

/** The agent has been told what it perceives. */
export const Sensed = builtInSignal("sensed", SensesSchema);
