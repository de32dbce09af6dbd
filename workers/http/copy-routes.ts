import { z } from "zod";
import { AGENT, ask, type Endpoint, endpoint } from "./endpoint.ts";

export const COPY_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "get",
    path: `${AGENT}/copy`,
    access: "admin",
    summary:
      "An agent's state and what this code has planned for it, for `systole check`. It changes nothing.",
    answer: z.object({
      now: z.number(),
      tables: z.array(z.object({ name: z.string(), rows: z.array(z.array(z.unknown())) })),
      survey: z.unknown(),
    }),
    handle: (exchange) => ask(exchange, "copy", {}),
  }),
];
