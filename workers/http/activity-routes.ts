import { CycleItemSchema, JobItemSchema } from "../../shared/core/agent/answers.ts";
import { pageSchema } from "./answers.ts";
import { AGENT, ask, type Endpoint, endpoint, Paged, PagedBySeq } from "./endpoint.ts";

export const ACTIVITY_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "get",
    path: `${AGENT}/cycles`,
    access: "manage",
    summary: "An agent's log, newest first: each commit with its signal, rules and events",
    query: PagedBySeq,
    answer: pageSchema(CycleItemSchema),
    handle: (exchange) => ask(exchange, "cycles", exchange.query),
  }),
  endpoint({
    method: "get",
    path: `${AGENT}/jobs`,
    access: "manage",
    summary: "The runs and deliveries that are under way or wait for a retry, one for each lane",
    query: Paged,
    answer: pageSchema(JobItemSchema),
    handle: (exchange) => ask(exchange, "jobs", exchange.query),
  }),
];
