import { asJson } from "../../base/json.ts";
import { failureFor } from "../../core/access/grant.ts";
import type { Act } from "../../define/action.ts";
import type { LoopReport } from "../../define/chain.ts";
import type { Attachment } from "../../define/message.ts";
import type { Usage } from "../../define/model.ts";
import { NO_USAGE } from "../../define/model.ts";
import { fromPlain } from "../../runs/journal.ts";
import type { Line, SkillEntry, TurnContent } from "./state.ts";

const spokenIn = ({ lines }: Pick<TurnContent, "lines">): Line[] => lines.filter(({ thought }) => !thought);

/** All that the agent said in a turn. */
export const replyOf = (turn: Pick<TurnContent, "lines">): string | null =>
  spokenIn(turn)
    .map(({ text }) => text)
    .join("\n\n") || null;

export function answerOf(id: string, session: string, turn: TurnContent & { id?: number }): ChatAnswer {
  const { status, lines, acts = [], result, model, usage } = turn;
  const messages = spokenIn(turn).map(({ scope, thought, ...message }) => message);
  return {
    id,
    session,
    reply: replyOf(turn),
    messages,
    data: messages.findLast(({ data }) => data !== undefined)?.data ?? null,
    result: asJson(fromPlain(result)),
    triggeredSkills: (turn.triggeredSkills ?? []).map((entry) => ({ ...entry, turn: turn.id })),
    executedSkills: turn.executedSkills ?? [],
    actions: acts,
    ...(lines.some(({ fallback }) => fallback) && { fallback: true }),
    audio: null,
    model: model ?? null,
    usage: usage ?? NO_USAGE,
    duration: turn.duration ?? 0,
    ...(status === "waiting" && { held: true }),
  };
}

export interface Said {
  /** Its place in the event feed. */
  seq?: number | undefined;
  text: string;
  data?: unknown;
  buttons?: readonly string[] | undefined;
  /** Set with `buttons`. A chat message presses one by sending this along with the label. */
  question?: string | undefined;
  attachments?: readonly Attachment[] | undefined;
  /** The person who wrote it in the agent's place. */
  author?: string | undefined;
  /** It is the fallback line. */
  fallback?: true | undefined;
}

export interface ChatAnswer {
  id: string;
  session: string;
  /** All that the agent said in this turn, or null. */
  reply: string | null;
  messages: Said[];
  data: unknown;
  result: unknown;
  /** Manual skills. `turn` and `name` say which one to execute. */
  triggeredSkills: Array<SkillEntry & { turn?: number | undefined }>;
  executedSkills: SkillEntry[];
  /** What the chains did, if any ran. Only the admin token gets it. */
  chain?: LoopReport | undefined;
  /** From the message to the end of the turn, in milliseconds. */
  duration: number;
  actions: Act[];
  /** The model failed, and the reply is the agent's fallback line. */
  fallback?: true;
  audio: string | null;
  model: string | null;
  usage: Usage;
  /** The message is stored, and will be answered when the agent resumes. */
  held?: true;
}

export interface SessionStatus {
  name: string;
  owner: string;
  language: string | null;
  createdAt: number;
  updatedAt: number;
  /** Whether a person has taken it over. */
  held: boolean;
  /** The last is the one that takes the next message. */
  flows: Array<{
    flow: string;
    location: string | null;
    waits: Array<{ name: string; kind: string; text: string | null; due: number | null }>;
    answers: Record<string, unknown>;
  }>;
  variables: Record<string, unknown>;
  /** What its owner has been asked to approve. */
  approvals: string[];
}

/** A turn as it was said. */
export function turnFor<Turn extends TurnContent>(user: string | undefined, turn: Turn): Turn {
  if (user === undefined) return turn;
  return {
    ...turn,
    lines: turn.lines.filter(({ thought }) => !thought),
    executedSkills: turn.executedSkills?.map((entry) => ({
      ...entry,
      error: entry.error && failureFor(user, entry.error),
    })),
    failure: turn.failure && failureFor(user, turn.failure),
  };
}

/** A user's own part of a transcript. */
export function turnsFor<Turn extends TurnContent>(user: string | undefined, turns: Turn[]): Turn[] {
  return turns.filter((turn) => user === undefined || turn.user === user).map((turn) => turnFor(user, turn));
}
