import { z } from "zod";

export const CheckSchema = z.object({
  name: z.string(),
  status: z.enum(["ok", "warning", "failed"]),
  detail: z.string(),
});

/** One finding about how a Worker is set up. */
export type Check = z.infer<typeof CheckSchema>;
