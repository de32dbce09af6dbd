// What travels over a socket and in a sync request. The client imports only types from here, so it bundles no zod.

import { z } from "zod";
import type { AgentPath } from "../../shared/base/address.ts";
import { type AgentEvent, EventSchema } from "../../shared/define/envelope.ts";

/** A request to a route below an agent's path, as a socket or a sync request carries it. */
export interface RoutedCall {
  /** POST by default. */
  method?: "GET" | "POST" | "PUT" | "DELETE" | undefined;
  /** Such as `chat`, or `sessions/ana/turns?limit=5`. */
  route: string;
  body?: unknown;
}

const RoutedAnswerSchema = z.object({
  status: z.int(),
  body: z.unknown(),
  /** In seconds, as the Retry-After header would have it. */
  retryAfter: z.number().optional(),
});

/** What a route would have answered over HTTP, for a call that came by socket or in a sync request. */
export interface RoutedAnswer extends z.infer<typeof RoutedAnswerSchema> {}

/** The id that a client gives a call, by which it recognises the frames that answer it. */
export type Ref = string | number | null;

export type ServerFrame =
  | { kind: "event"; event: AgentEvent }
  /** The feed has been sent through `seq`. After `behind` the socket closes, and the next one goes on from there. */
  | { kind: "ready" | "behind"; seq: number }
  /** Some events that were asked for have expired or been erased. It comes before those that are left. */
  | { kind: "missed" }
  /** The agent has committed something, with or without events. Only a socket that asked is told. */
  | { kind: "changed" }
  | { kind: "delta"; ref: Ref; text: string; before?: string }
  | { kind: "reset"; ref: Ref }
  | ({ kind: "answer"; ref: Ref } & RoutedAnswer);

export interface SyncRequest {
  cursor?: string | null | undefined;
  calls?: ReadonlyArray<RoutedCall & { agent: AgentPath }> | undefined;
  /** How long to wait for an event, in milliseconds. */
  wait?: number | undefined;
  /** False only makes the calls. */
  poll?: boolean | undefined;
}

export const SyncAnswerSchema = z.object({
  cursor: z.string(),
  answers: z
    .array(RoutedAnswerSchema as z.ZodType<RoutedAnswer>)
    .describe("One for each call, as its route would answer"),
  events: z.array(
    EventSchema.extend({ agent: z.string<AgentPath>() }) as z.ZodType<AgentEvent & { agent: AgentPath }>,
  ),
  missed: z
    .array(z.string<AgentPath>())
    .describe("Agents whose events were erased, or that have left the feed"),
  more: z.boolean().describe("Whether more events are ready"),
});

/** The answer to `POST /v1/sync`. Pass its `cursor` to the next request. */
export interface SyncAnswer extends z.infer<typeof SyncAnswerSchema> {}
