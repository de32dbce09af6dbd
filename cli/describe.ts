import type { AgentEvent } from "../shared/define/envelope.ts";
import { oneLine } from "./terminal.ts";

/** In local time, to the second. */
export const timeOf = (at: number): string => new Date(at).toLocaleString("sv-SE");

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** An event on one line, without its time. */
export function describeEvent({ type, data, audience }: AgentEvent): string {
  const to = typeof audience === "object" ? ` to ${audience.user}` : "";
  const content = type === "message" ? (data as { text: string }).text : JSON.stringify(data ?? null);
  return oneLine(`${type}${to}: ${content}`);
}
