import type { Refusal } from "../../define/action.ts";
import type { AgentEvent, Envelope } from "../../define/envelope.ts";
import type { Usage } from "../../define/model.ts";
import type { DayUsage } from "../../models/spending.ts";

export interface SignalResult {
  id: string;
  /** The id was known, so nothing was applied, and this repeats the first answer. */
  duplicate: boolean;
  fired: string[];
  events: AgentEvent[];
  /** The signal is stored but not applied yet, because the agent is paused or catching up. */
  held?: true;
}

export interface AgentStatus {
  type: string;
  id: string;
  incarnation: number;
  createdAt: number;
  paused: boolean;
  /** The user whom it speaks to when a cycle has no origin. */
  owner: string | null;
  nextWake: number | null;
  counts: Record<"facts" | "cycles" | "events" | "sessions" | "jobs" | "deadLetters", number>;
  usage: Usage;
  /** What it has used of its daily budget, if it has one. */
  today?: DayUsage;
}

export interface FactItem {
  id: number;
  type: string;
  data: unknown;
}

/** One step of an explanation: a rule that fired, or a step of a run. */
export interface Link {
  agent: string;
  cycle: number;
  /** The cycle is older than the agent's history, so nothing else is known. */
  expired?: true;
  at?: number;
  rule?: string;
  step?: string;
  /** What the model chose to do in this step, and may not. */
  refusedActions?: Refusal[];
  /** What the rule matched. `data` is given where the fact has not changed since. */
  facts?: Array<{ name: string; type: string; id: number; cycle: number; data?: unknown }>;
  signal?: Omit<Envelope, "cause">;
}

export interface Explanation {
  chain: Link[];
  /** The chain goes on further than is shown. */
  truncated: boolean;
}

/** One commit in an agent's log. */
export interface CycleItem {
  seq: number;
  at: number;
  /** The cycles of a run all have the signal that started it. */
  signal: Omit<Envelope, "cause">;
  /** In the order of their first firing. */
  rules: Array<{ name: string; firings: number }>;
  /** The flow, task or step whose outcome it committed. */
  step: string | null;
  /** The first few. */
  events: AgentEvent[];
  eventCount: number;
  /** The signal was only stored, because the agent was paused or catching up. */
  held: boolean;
  /** The code of the error, if a turn failed in it. */
  failed: string | null;
}

/** The first job of a lane: a run or a delivery that is under way, or waits for its next try. */
export interface JobItem {
  lane: string;
  kind: string;
  subject: string;
  since: number;
  attempts: number;
  /** Null while it is being attempted. */
  due: number | null;
  /** How many more wait in its lane. */
  behind: number;
}
