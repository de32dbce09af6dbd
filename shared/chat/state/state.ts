// What a session stores. These shapes are also what is exported and archived, so they only ever gain fields.

import { z } from "zod";
import type { Failure } from "../../base/errors.ts";
import { FailureSchema } from "../../base/problem.ts";
import { folded } from "../../base/text.ts";
import { Name } from "../../base/validate.ts";
import { ActSchema } from "../../define/action.ts";
import { AttachmentsSchema, ContactSchema, TemplateSchema } from "../../define/message.ts";
import { UsageSchema } from "../../define/model.ts";
import type { Phrases } from "../../define/phrases.ts";
import { meansStop } from "./words.ts";

const Time = z.int();
/** A provider's count is stored unchecked, so a session must still load if one was not a whole number. */
const Tokens = z.number();
const Scope = z.string().optional().describe("The sub-flow outside which the model does not see it");

/** Something that the agent said or thought. */
export const Line = z.object({
  text: z.string(),
  /** Its place in the event feed, if it went out. */
  seq: z.int().optional(),
  data: z.unknown().optional(),
  buttons: z.array(z.string()).readonly().optional(),
  /** One for each button, if any has a value. They never leave the agent. */
  values: z.array(z.unknown()).readonly().optional(),
  question: z.string().optional().describe("Set with buttons. Send it with a label to press that button."),
  attachments: AttachmentsSchema.optional(),
  template: TemplateSchema.optional(),
  expiresAt: z.number().optional(),
  /** The person who wrote it in the agent's place. */
  author: z.string().optional(),
  /** It was said because the model failed. */
  fallback: z.literal(true).optional(),
  thought: z.literal(true).optional(),
  scope: Scope,
});
export type Line = z.infer<typeof Line>;

/** A skill that a message has triggered, with the input that it gave. */
export const SkillUse = z.object({
  name: z.string(),
  input: z.unknown().optional(),
  /** A rule or a caller asked for it. */
  forced: z.literal(true).optional(),
});
export type SkillUse = z.infer<typeof SkillUse>;

/** A triggered skill and, once it has run, what it came to. */
export const SkillEntry = z.object({
  name: z.string(),
  input: z.unknown().optional(),
  output: z.string().optional(),
  skillData: z.unknown().optional(),
  error: FailureSchema.optional(),
});
export type SkillEntry = z.infer<typeof SkillEntry>;

/** One exchange: what a person wrote, if anything, and what the agent said to it. */
export const TurnContent = z.object({
  at: Time,
  user: z.string(),
  status: z.enum(["waiting", "done", "failed"]),
  text: z.string().nullable(),
  attachments: AttachmentsSchema.optional(),
  scope: Scope,
  /** It stays out of global memory. */
  private: z.literal(true).optional(),
  /** It asked for the add-on prompt. */
  addOn: z.literal(true).optional(),
  lines: z.array(Line),
  /** The actions that the model took in it. */
  acts: z.array(ActSchema).optional(),
  triggeredSkills: z.array(SkillEntry).optional(),
  executedSkills: z.array(SkillEntry).optional(),
  /** The `seq` of the event that has its execution log. */
  chainEvent: z.int().optional(),
  /** From the message to the end of the turn, in milliseconds. */
  duration: z.number().optional(),
  result: z.unknown().optional(),
  model: z.string().optional(),
  usage: UsageSchema.extend({ inputTokens: Tokens, outputTokens: Tokens, totalTokens: Tokens }).optional(),
  failure: FailureSchema.optional(),
});
export type TurnContent = z.infer<typeof TurnContent>;

export type TurnSkills = Pick<TurnContent, "triggeredSkills" | "executedSkills">;

export type Turn = TurnContent & { session: string; id: number };

const Wait = z.object({
  key: z.string(),
  kind: z.enum(["question", "sleep", "signal", "approval"]),
  due: Time.optional(),
  /** What was asked. */
  line: Line.optional(),
  /** Set on a question that takes a yes or a no. An `approval` is a skill's, and lets other messages pass. */
  consent: z.enum(["confirm", "approval"]).optional(),
  /** Set on a question that something else has come after, until it has been put again. */
  again: z.literal(true).optional(),
  /** The type and key of the signal waited for. */
  topic: z.string().optional(),
  approver: ContactSchema.optional(),
});
export type Wait = z.infer<typeof Wait>;

export const FlowRun = z.object({
  id: z.string(),
  flow: z.string(),
  args: z.unknown().optional(),
  message: z.string().nullable(),
  location: z.string().optional(),
  /** Empty while it is in the middle of a turn, or has failed there. */
  waits: z.array(Wait),
  /** Set from when an input reaches it until it next rests. */
  busy: z.boolean(),
  /** It has said or heard something in private, which its later lines may repeat. */
  private: z.literal(true).optional(),
  /** The turns in a row that a failed step has ended. */
  failures: z.int().min(0),
  /** Rises with each commit. An execution in memory that knows another is out of date. */
  revision: z.int().min(0),
});
export type FlowRun = z.infer<typeof FlowRun>;

/** What a person had before them when their message arrived. */
export const Seen = z.object({
  /** The question whose button they pressed, or else the latest that they had been shown. */
  question: z.string().optional(),
  /** The place of that button among the others. */
  button: z.int().optional(),
  /** Nothing had been said after that question. */
  last: z.literal(true).optional(),
  /** Its choices were numbered on from earlier ones, so a number is not a place among them. */
  runOn: z.literal(true).optional(),
  /** The place in the event feed up to which lines had reached them. */
  through: z.int().optional(),
  /** All the open questions that they had been shown. */
  open: z.array(z.string()).optional(),
});
export type Seen = z.infer<typeof Seen>;

/** A message whose buttons may yet be pressed. */
export interface Offer {
  id: string;
  /** Its place in the event feed. */
  seq: number;
  text: string;
  data?: unknown;
  buttons: readonly string[];
  values?: readonly unknown[] | undefined;
  /** The number of its first choice, on a channel that lists them. */
  number?: number | undefined;
  /** Set if a flow waits for the answer. It is then open only for as long as the flow does. */
  awaited?: true | undefined;
  /** Such a question has been answered or withdrawn. */
  closed?: true | undefined;
  /** A later line may be what a number answers, so its own numbers pick nothing until it is put again. */
  spoilt?: true | undefined;
  /** Where several people see it: a fingerprint of each who has pressed. */
  pressedBy?: string[] | undefined;
}

/** What has been said in one place, as far as that decides what an answer answers. */
export interface Shown {
  /** The last line's place in the event feed. */
  last: number;
  /** The latest line that asked something. One that has no buttons, and that no flow waits on, has no id. */
  latest?: { id?: string | undefined; seq: number; at: number; awaited?: true; recovered?: true } | undefined;
  /** The place of that line, which stays when `latest` is over, so that no older question takes its turn. */
  asked?: number | undefined;
  /** The same of the questions that no flow waits on, which in a group are put to every member. */
  askedOfAll?: number | undefined;
  /** `last` and `latest` of the lines to the owner alone, which their other sessions on the web see in the feed. */
  toOwner?: Pick<Shown, "last" | "latest"> | undefined;
  /** Oldest first. */
  offers?: Offer[] | undefined;
}

export const ApprovalRequest = z.object({
  /** The agent that asks, if it is another. */
  agent: z.object({ space: z.string(), type: z.string(), id: z.string() }).optional(),
  session: z.string(),
  run: z.string(),
  key: z.string(),
  line: Line,
  approver: ContactSchema,
  /** The number of its first choice, on a channel that lists them. */
  number: z.int().optional(),
});
export type ApprovalRequest = z.infer<typeof ApprovalRequest>;

/** What can move a session on. Inputs wait in its lane, and are taken one at a time. */
export const SessionInput = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("message"),
    args: z.unknown().optional(),
    skills: z.array(SkillUse).optional(),
    seen: Seen.optional(),
  }),
  z.object({
    kind: z.literal("apply"),
    name: z.string(),
    args: z.unknown().optional(),
    /** Set when a hold puts it off: the id that its run had, whose first step may have begun. */
    run: z.string().optional(),
  }),
  z.object({ kind: z.literal("correct"), name: z.string(), value: z.unknown() }),
  z.object({
    kind: z.literal("resolve"),
    run: z.string(),
    key: z.string(),
    value: z.unknown(),
    /** The wording that the approver was shown. */
    asked: z.string().optional(),
  }),
  /** Puts back a run that a deploy had no place for. Its dead letter has kept it. */
  z.object({ kind: z.literal("revive"), run: FlowRun, journal: z.record(z.string(), z.string()) }),
  z.object({ kind: z.literal("timeout") }),
  z.object({ kind: z.literal("resume"), repeat: z.boolean() }),
]);
export type SessionInput = z.infer<typeof SessionInput>;

export const SessionState = z.object({
  owner: Name,
  /** No request has named a user yet, so the session's own name stands in as its owner. */
  unclaimed: z.literal(true).optional(),
  contact: ContactSchema,
  /** When the person last wrote through a channel, by the platform's clock. */
  heardAt: Time.optional(),
  /** Only version 0.1.0 wrote this: the labels that a bare number in the next message picks from. */
  choices: z.array(z.string()).readonly().optional(),
  language: z.string().optional(),
  createdAt: Time,
  updatedAt: Time,
  /** The last is the one that runs, or whose question is open. */
  runs: z.array(FlowRun),
  variables: z.record(z.string(), z.unknown()),
  /** Set while a person has taken over. */
  hold: z.object({ since: Time, deferred: z.array(SessionInput) }).optional(),
  /** What other sessions want this one's owner to approve. Only the first has been shown. */
  approvals: z.array(ApprovalRequest),
  /** The job whose input has been applied, so that a retry does not apply it again. */
  applied: z.string().optional(),
});
/** `shown` refers to the agent's own feed, so it is not exported. Without it, the transcript is read. */
export type SessionState = z.infer<typeof SessionState> & { shown?: Shown | undefined };

/** How far D1 has a session. It is the object's own bookkeeping, and is never exported. */
interface ArchiveMarks {
  /** Rises with each change. */
  revision: number;
  /** Differs once turns that D1 may have were changed or replaced. */
  epoch: number;
  /** Turns up to this id are in D1. Null if D1's transcript has to be replaced. */
  through: number | null;
  /** When the write that is queued was due. */
  queued?: number;
  /** D1 has this session from before the object lost its storage, and it has not been read back yet. */
  unrestored?: boolean;
}

export interface Session {
  readonly name: string;
  state: SessionState;
  marks: ArchiveMarks;
}

export function newState(owner: string, contact: SessionState["contact"], now: number): SessionState {
  return { owner, contact, createdAt: now, updatedAt: now, runs: [], variables: {}, approvals: [] };
}

export const questionOf = (run: FlowRun | undefined): Wait | undefined =>
  run?.waits.find(({ kind }) => kind === "question");

/** Whether a turn was under way. A run whose step failed is busy too, but waits for a message. */
export function isMidTurn({ runs }: Pick<SessionState, "runs">): boolean {
  const top = runs.at(-1);
  return top?.busy === true && top.failures === 0;
}

/** Has a run's question put again. A skill's approval is not repeated after each aside, only if one `insist`s. */
export function askAgain(run: FlowRun | undefined, { insist = false } = {}): void {
  const question = questionOf(run);
  if (question && (insist || question.consent !== "approval")) question.again = true;
}

/** The next timeout. Those of a held session are frozen. */
export function nextTimeout({ runs, hold }: Pick<SessionState, "runs" | "hold">): Wait | undefined {
  const timed = hold ? [] : runs.flatMap(({ waits }) => waits).filter(({ due }) => due !== undefined);
  return timed.sort((a, b) => (a.due as number) - (b.due as number))[0];
}

export const SESSION_FORMATS = ["partial", "full", "json"] as const;

/** `partial`: the state. `full`: also the settings that it ran under. `json`: the state, laid out for reading. */
export type SessionFormat = (typeof SESSION_FORMATS)[number];

/** The name of the built-in flow that writes a reply. */
export const REPLY_FLOW = "$reply";

/** A turn that ends in the fallback line counts as failed too, which keeps it out of the model's memory. */
export const statusAfter = (failure: Failure | undefined, lines: readonly Line[]): "done" | "failed" =>
  failure || lines.some(({ fallback }) => fallback) ? "failed" : "done";

export const topicOf = (type: string, key: string): string => JSON.stringify([type, key]);

/** A word for "stop" is an answer like any other where the question offers it as a button. */
export function asksToStop({ runs }: SessionState, text: string | null, phrases: Phrases): boolean {
  if (text === null || !meansStop(text, phrases)) return false;
  return !questionOf(runs.at(-1))?.line?.buttons?.some((label) => folded(label) === folded(text));
}
