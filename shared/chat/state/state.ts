// What a session stores. These shapes are also what is exported and archived, so they only ever gain fields.

import { z } from "zod";
import type { Failure } from "../../base/errors.ts";
import { FailureSchema } from "../../base/problem.ts";
import { folded } from "../../base/text.ts";
import { Name } from "../../base/validate.ts";
import { ActSchema } from "../../define/action.ts";
import { AttachmentsSchema, CarriedSchema, ContactSchema, TemplateSchema } from "../../define/message.ts";
import { FinishReasonSchema, UsageSchema } from "../../define/model.ts";
import type { Phrases } from "../../define/phrases.ts";
import { ToolCallSchema } from "../../define/run.ts";
import { meansStop } from "./words.ts";

const Time = z.int();
/** A provider's count is stored unchecked, so a session must still load if one was not a whole number. */
const Tokens = z.number();
const Scope = z.string().optional().describe("The sub-flow outside which the model does not see it");

/** Something that the agent said or thought. */
export const Line = z.object({
  text: z.string(),
  /** The line's sequence number in the event feed, if it was sent. */
  seq: z.int().optional(),
  data: z.unknown().optional(),
  buttons: z.array(z.string()).readonly().optional(),
  /** The value of each button, if any has one. Values never leave the agent. */
  values: z.array(z.unknown()).readonly().optional(),
  question: z.string().optional().describe("Set with buttons. Send it with a label to press that button."),
  attachments: AttachmentsSchema.optional(),
  template: TemplateSchema.optional(),
  expiresAt: z.number().optional(),
  /** The operator who wrote the line on the agent's behalf. */
  author: z.string().optional(),
  /** This is the fallback line, which was said because the model failed. */
  fallback: z.literal(true).optional(),
  cutOff: FinishReasonSchema.exclude(["stop"]).optional().describe("Why the model did not finish it"),
  thought: z.literal(true).optional(),
  scope: Scope,
});
export type Line = z.infer<typeof Line>;

/** A skill that a message has triggered, with the input that it gave. */
export const SkillUse = z.object({
  name: z.string(),
  input: z.unknown().optional(),
  /** A rule or a caller asked for the skill, so it runs whatever the message says. */
  forced: z.literal(true).optional(),
});
export type SkillUse = z.infer<typeof SkillUse>;

/** A triggered skill and, once it has run, its output or its error. */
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
  ...CarriedSchema.shape,
  scope: Scope,
  /** The turn stays out of global memory. */
  private: z.literal(true).optional(),
  /** The request asked for the add-on prompt. */
  addOn: z.literal(true).optional(),
  lines: z.array(Line),
  toolCalls: z.array(ToolCallSchema.extend({ scope: Scope })).optional(),
  /** Set if the turn also answers the messages that had piled up before it. It is the id of the first one's turn. */
  answersSince: z.int().optional(),
  /** By the mark of another person, the positions of the lines that they led to. Erasing them removes those. */
  about: z.record(z.string(), z.array(z.int())).optional(),
  /** The actions that the model took in it. */
  acts: z.array(ActSchema).optional(),
  triggeredSkills: z.array(SkillEntry).optional(),
  executedSkills: z.array(SkillEntry).optional(),
  /** The `seq` of the event that holds the execution log of the turn's chains. */
  chainEvent: z.int().optional(),
  /** From the message to the end of the turn, in milliseconds. */
  duration: z.number().optional(),
  result: z.unknown().optional(),
  model: z.string().optional(),
  usage: UsageSchema.extend({ inputTokens: Tokens, outputTokens: Tokens, totalTokens: Tokens }).optional(),
  failure: FailureSchema.optional(),
});
export type TurnContent = z.infer<typeof TurnContent>;

export type TurnToolCall = NonNullable<TurnContent["toolCalls"]>[number];
export type TurnSkills = Pick<TurnContent, "triggeredSkills" | "executedSkills">;

export type Range = [first: number, last: number];

/** Where in the agent's log and event feed some of a session's words are. It is never exported. */
export interface Logged {
  cycles?: Range[] | undefined;
  events?: Range[] | undefined;
}

/** A turn in an agent. Its id is the number of the cycle that stored it, or negative if it was loaded or restored. */
export type Turn = TurnContent & { session: string; id: number; logged?: Logged | undefined };

/** Something that a run waits for. `key` is the key of the step in the run's journal. */
const Wait = z.object({
  key: z.string(),
  kind: z.enum(["question", "sleep", "signal", "approval"]),
  due: Time.optional(),
  /** What was asked. */
  line: Line.optional(),
  /** Set on a question that takes a yes or a no. An `approval` is a skill's, and lets other messages pass. */
  consent: z.enum(["confirm", "approval"]).optional(),
  /** For a form's read-back, a fingerprint of the values that a yes agrees to. */
  subject: z.string().optional(),
  /** Set when something else has been said after the question, until the question has been asked again. */
  again: z.literal(true).optional(),
  /** The type and key of the signal waited for. */
  topic: z.string().optional(),
  approver: ContactSchema.optional(),
});
export type Wait = z.infer<typeof Wait>;

/** One run of a flow in a session. The results of its steps are in the journal that has its id. */
export const FlowRun = z.object({
  id: z.string(),
  flow: z.string(),
  args: z.unknown().optional(),
  message: z.string().nullable(),
  location: z.string().optional(),
  /** The list is empty while the run is in the middle of a turn, or has failed there. */
  waits: z.array(Wait),
  /** Set from when an input reaches the run until it next waits. */
  busy: z.boolean(),
  /** The run has said or heard something in private, which its later lines may repeat. */
  private: z.literal(true).optional(),
  /** How many turns in a row have ended with a failed step. */
  failures: z.int().min(0),
  /** Rises with each commit. An execution in memory that knows another is out of date. */
  revision: z.int().min(0),
});
export type FlowRun = z.infer<typeof FlowRun>;

/** What a person had been shown when their message arrived. */
export const Seen = z.object({
  /** The question whose button they pressed, or else the latest that they had been shown. */
  question: z.string().optional(),
  /** The index of the button that they pressed. */
  button: z.int().optional(),
  /** Nothing had been said after that question. */
  last: z.literal(true).optional(),
  /** That question's choices were numbered on from earlier ones, so a typed number is not an index into them. */
  runOn: z.literal(true).optional(),
  /** The sequence number in the event feed up to which lines had reached them. */
  through: z.int().optional(),
  /** All the open questions that they had been shown. */
  open: z.array(z.string()).optional(),
});
export type Seen = z.infer<typeof Seen>;

/** A message whose buttons may yet be pressed. */
export interface Offer {
  id: string;
  /** The message's sequence number in the event feed. */
  seq: number;
  text: string;
  data?: unknown;
  buttons: readonly string[];
  values?: readonly unknown[] | undefined;
  /** The number of its first choice, on a channel that lists them. */
  number?: number | undefined;
  /** When its numbers went out. A number that was written before then was meant for an earlier message. */
  at?: number | undefined;
  /** Set if a flow waits for the answer. It is then open only for as long as the flow does. */
  awaited?: true | undefined;
  /** The awaited question has been answered or withdrawn. */
  closed?: true | undefined;
  /** A typed number may be meant for a later line, so this offer's numbers pick nothing until it is asked again. */
  spoilt?: true | undefined;
  /** If several people see the buttons, this has a fingerprint of each who has pressed one. */
  pressedBy?: string[] | undefined;
}

/** What has been said in one conversation, as far as that decides what an answer answers. */
export interface Shown {
  /** The last line's sequence number in the event feed. */
  last: number;
  /** The latest line that asked something. One that has no buttons, and that no flow waits on, has no id. */
  latest?: { id?: string | undefined; seq: number; at: number; awaited?: true; recovered?: true } | undefined;
  /** The sequence number of that line. It stays when `latest` is cleared, so that no older question becomes the latest. */
  asked?: number | undefined;
  /** As `asked`, but only of the questions that no flow waits on. In a group, every member may answer those. */
  askedOfAll?: number | undefined;
  /** `last` and `latest` of the lines to the owner alone, which their other sessions on the web see in the feed. */
  toOwner?: Pick<Shown, "last" | "latest"> | undefined;
  /** The messages whose buttons may still be pressed, oldest first. */
  offers?: Offer[] | undefined;
}

/** A request that waits in the approver's session. `session`, `run` and `key` name the wait that the decision will end. */
export const ApprovalRequest = z.object({
  /** The agent that asks, if it is another. */
  agent: z.object({ space: z.string(), type: z.string(), id: z.string() }).optional(),
  session: z.string(),
  run: z.string(),
  key: z.string(),
  line: Line,
  approver: ContactSchema,
  /** The marks of the people who led to it. */
  about: z.array(z.string()).optional(),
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
    /** Set when a hold defers the input. The run keeps this id, since its first step may have begun under it. */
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
  /** Puts back a run that the deployed code could not resume, and that was kept in a dead letter. */
  z.object({ kind: z.literal("revive"), run: FlowRun, journal: z.record(z.string(), z.string()) }),
  z.object({ kind: z.literal("timeout") }),
  z.object({ kind: z.literal("resume"), repeat: z.boolean() }),
]);
export type SessionInput = z.infer<typeof SessionInput>;

/** The marks of the people who have led to something, by which their erasure finds it. */
const About = z.array(z.string()).optional();

const Hold = z.object({
  since: Time,
  reason: z.string().optional(),
  /** Since when the person has been waiting for an operator to write. */
  waitingSince: Time.optional(),
  /** The hold ends at `until`, which each line of an operator's moves to `timeout` later. */
  timeout: z.number().optional(),
  until: Time.optional(),
  /** The inputs other than messages, and the agent's lines, that wait for the release. */
  deferred: z.array(z.intersection(SessionInput, z.object({ about: About }))),
  lines: z.array(z.object({ line: Line, to: ContactSchema, toOwner: z.boolean(), about: About })).optional(),
});
export type Hold = z.infer<typeof Hold>;

export const HoldStatusSchema = z.object({
  since: z.number(),
  reason: z.string().nullable(),
  waitingSince: z.number().nullable().describe("Null if an operator has written last"),
  until: z.number().nullable().describe("When it times out"),
});

/** What operators see of a hold. */
export interface HoldStatus extends z.infer<typeof HoldStatusSchema> {}

export const holdStatusOf = ({ since, reason, waitingSince, until }: Hold): HoldStatus => ({
  since,
  reason: reason ?? null,
  waitingSince: waitingSince ?? null,
  until: until ?? null,
});

export const SessionState = z.object({
  owner: Name,
  /** No request has named a user yet, so the session's own name stands in as its owner. */
  unclaimed: z.literal(true).optional(),
  contact: ContactSchema,
  /** When the person last wrote through a channel, by the platform's clock. */
  heardAt: Time.optional(),
  /** Its last writer on the OpenAI endpoint sends history, so a message without any begins a new chat. */
  sendsHistory: z.literal(true).optional(),
  /** Only version 0.1.0 wrote this: the labels that a bare number in the next message picks from. */
  choices: z.array(z.string()).readonly().optional(),
  language: z.string().optional(),
  createdAt: Time,
  updatedAt: Time,
  /** The stack of runs. The last is the one that runs, or whose question is open. */
  runs: z.array(FlowRun),
  variables: z.record(z.string(), z.unknown()),
  /** Set while an operator has taken the session over, or is waited for. */
  hold: Hold.optional(),
  /** What other sessions want this one's owner to approve. Only the first has been shown. */
  approvals: z.array(ApprovalRequest),
  /** The job whose input has been applied, so that a retry does not apply it again. */
  applied: z.string().optional(),
});
/** `shown` refers to the agent's own feed, so it is not exported. Without it, the transcript is read. */
export type SessionState = z.infer<typeof SessionState> & { shown?: Shown | undefined };

/** How much of a session D1 and its platform have. This is the object's own bookkeeping, and is never exported. */
interface ArchiveMarks {
  /** Rises with each change. */
  revision: number;
  /** Changes whenever turns that D1 may already have are changed or replaced. */
  epoch: number;
  /** Turns up to this id are in D1, or a job that writes them has started. Null if D1's transcript has to be replaced. */
  through: number | null;
  /** When the write that is queued was due. */
  queued?: number;
  /** When it was last written. */
  written?: number;
  /** D1 has this session from before the object lost its storage, and it has not been read back yet. */
  unrestored?: boolean;
  /** The latest messages sent to a platform: a hash of its id for each, and the line's place in the event feed. */
  sent?: Array<[string, number]>;
  /** The places that no turn of it records. A session from version 0.1.0 has none, and its words may be anywhere. */
  logged?: Logged | undefined;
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

/** Whether a session was saved in the middle of a turn. A run whose step failed is busy too, but waits for a message. */
export function isMidTurn({ runs }: Pick<SessionState, "runs">): boolean {
  const top = runs.at(-1);
  return top?.busy === true && top.failures === 0;
}

/**
 * Marks a run's question to be asked again. A skill's approval is not repeated after every other message, so it is
 * marked only with `insist`.
 */
export function askAgain(run: FlowRun | undefined, { insist = false } = {}): void {
  const question = questionOf(run);
  if (question && (insist || question.consent !== "approval")) question.again = true;
}

/** Gives the wait that times out first. While an operator holds the session, its timeouts are frozen and there is none. */
export function nextTimeout({ runs, hold }: Pick<SessionState, "runs" | "hold">): Wait | undefined {
  const timed = hold ? [] : runs.flatMap(({ waits }) => waits).filter(({ due }) => due !== undefined);
  return timed.sort((a, b) => (a.due as number) - (b.due as number))[0];
}

export const SESSION_FORMATS = ["partial", "full", "json"] as const;

/** `partial`: the state. `full`: also the settings that it ran under. `json`: the state, laid out for reading. */
export type SessionFormat = (typeof SESSION_FORMATS)[number];

/** The name of the built-in flow that writes a reply. */
export const REPLY_FLOW = "$reply";

/**
 * Gives the status of a turn that has ended. One that ends in the fallback line counts as failed, which keeps it
 * out of the model's memory.
 */
export const statusAfter = (failure: Failure | undefined, lines: readonly Line[]): "done" | "failed" =>
  failure || lines.some(({ fallback }) => fallback) ? "failed" : "done";

/** Names what a flow's `waitFor` waits for: a type of signal, with one key. */
export const topicOf = (type: string, key: string): string => JSON.stringify([type, key]);

/**
 * Whether a message asks to cancel the session's flows. A word for "stop" does not if the open question offers it
 * as a button.
 */
export function asksToStop({ runs }: SessionState, text: string | null, phrases: Phrases): boolean {
  if (text === null || !meansStop(text, phrases)) return false;
  return !questionOf(runs.at(-1))?.line?.buttons?.some((label) => folded(label) === folded(text));
}
