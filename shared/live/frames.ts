import type { AgentPath } from "../base/address.ts";
import type { AgentEvent } from "../define/envelope.ts";

/** The subprotocol that the server picks. A browser offers its token and space as further ones. */
export const SOCKET_PROTOCOL = "systole";

/** The codes with which the server closes a socket. */
export const CLOSE = { behind: 4206, expired: 4401, replaced: 4429 } as const;

/** A request to a route below an agent's path, as a socket or a sync request carries it. */
export interface RoutedCall {
  /** POST by default. */
  method?: "GET" | "POST" | "PUT" | "DELETE" | undefined;
  /** Such as `chat`, or `sessions/ana/turns?limit=5`. */
  route: string;
  body?: unknown;
}

/** What the route would have answered over HTTP. */
export interface RoutedAnswer {
  status: number;
  body: unknown;
  /** In seconds, as the header would have it. */
  retryAfter?: number | undefined;
}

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

export interface SyncAnswer {
  cursor: string;
  answers: RoutedAnswer[];
  events: Array<AgentEvent & { agent: AgentPath }>;
  /** Agents whose events were erased before they were read, or that have left the feed. */
  missed: AgentPath[];
  more: boolean;
}
