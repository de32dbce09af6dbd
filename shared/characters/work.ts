import type { Act } from "../define/action.ts";
import type { Envelope } from "../define/envelope.ts";
import type { Binding, Speech } from "../define/handler.ts";

/** One call of a handler, in code or remote. */
export interface CallWork extends Pick<Binding, "on" | "mode"> {
  kind: "call";
  id: string;
  handler: string;
  action?: Act | undefined;
  speech?: Speech | undefined;
  origin: Envelope;
}

/** The decision that ends a beat of free will. */
export interface WillWork {
  kind: "will";
  id: string;
  origin: Envelope;
}

export const WILL_LANE = "will:";

export const isCallLane = (lane: string): boolean => /^(action|speech|will):/.test(lane);

/**
 * Whether a job in this lane keeps free will waiting. An agent decides only when it is not acting, talking or
 * deciding already.
 */
export const blocksFreeWill = (lane: string): boolean => /^(action|session|will):/.test(lane);

export function callLane({ handler, mode, action, speech }: CallWork): string {
  if (action) return `action:${JSON.stringify(mode === "parallel" ? [handler, action.name] : [handler])}`;
  return speech ? `speech:${handler}` : WILL_LANE;
}

declare module "../core/agent/work.ts" {
  interface JobWork {
    call: CallWork;
    will: WillWork;
  }
}
