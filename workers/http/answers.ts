// The shapes of answers, for the OpenAPI document. Each endpoint's handler is type-checked against its own.
import { z } from "zod";
import { SkillEntry } from "../../shared/chat/state/state.ts";
import { ActSchema } from "../../shared/define/action.ts";
import { AttachmentsSchema } from "../../shared/define/message.ts";

const Time = z.number().describe("Milliseconds since 1970");
const Json = z.unknown();
const Held = z.literal(true).optional().describe("Stored, and waiting for the agent to resume");

export const pageSchema = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.union([z.string(), z.number()]).nullable() });

const Issues = z.array(z.object({ path: z.string(), message: z.string() })).optional();

export const ProblemSchema = z
  .object({ title: z.string(), status: z.int(), code: z.string(), detail: z.string(), issues: Issues })
  .meta({ id: "Problem" });

const Usage = z
  .object({
    calls: z.int(),
    inputTokens: z.int(),
    outputTokens: z.int(),
    totalTokens: z.int(),
    cost: z.number(),
  })
  .meta({ id: "Usage" });

export const EventSchema = z
  .object({
    seq: z.int(),
    at: Time,
    type: z.string(),
    data: Json,
    audience: z.union([z.enum(["public", "private"]), z.object({ user: z.string() })]),
  })
  .meta({ id: "Event" });

export const SignalResultSchema = z
  .object({
    id: z.string(),
    duplicate: z.boolean(),
    fired: z.array(z.string()),
    events: z.array(EventSchema),
    held: Held,
  })
  .meta({ id: "SignalResult" });

export const ChatAnswerSchema = z
  .object({
    id: z.string(),
    session: z.string(),
    reply: z.string().nullable(),
    messages: z.array(
      z.object({
        seq: z.int().optional(),
        text: z.string(),
        data: Json.optional(),
        buttons: z.array(z.string()).readonly().optional(),
        question: z
          .string()
          .optional()
          .describe("Set with buttons. Send it with a label to press that button."),
        attachments: AttachmentsSchema.optional(),
        author: z.string().optional(),
        fallback: z.literal(true).optional(),
      }),
    ),
    data: Json,
    result: Json,
    triggeredSkills: z.array(SkillEntry.extend({ turn: z.int().optional() })),
    executedSkills: z.array(SkillEntry),
    chain: Json.optional().describe("What the chains did, with the execution log. For the admin token only."),
    duration: z.number().describe("In milliseconds"),
    actions: z.array(ActSchema),
    fallback: z.literal(true).optional().describe("The model failed, and this is the fallback line"),
    audio: z.string().nullable(),
    model: z.string().nullable(),
    usage: Usage,
    held: Held,
  })
  .meta({ id: "ChatAnswer" });

export const StatusSchema = z
  .object({
    type: z.string(),
    id: z.string(),
    incarnation: z.int(),
    createdAt: Time,
    paused: z.boolean(),
    owner: z.string().nullable(),
    nextWake: Time.nullable(),
    counts: z.record(z.string(), z.int()),
    today: z.object({ usage: Usage, resetsAt: Time }).optional(),
    usage: Usage,
  })
  .meta({ id: "AgentStatus" });

export const FactSchema = z.object({ id: z.int(), type: z.string(), data: Json }).meta({ id: "Fact" });

export const EnvelopeSchema = z.object({
  id: z.string(),
  type: z.string(),
  data: Json,
  at: Time,
  from: Json,
  trace: z.string(),
  hops: z.int(),
  origin: Json.optional().describe("The person and the place that caused it"),
});

const Link = z.object({
  agent: z.string(),
  cycle: z.int(),
  expired: z.literal(true).optional(),
  at: Time.optional(),
  rule: z.string().optional(),
  step: z.string().optional(),
  refusedActions: z
    .array(z.object({ name: z.string(), target: z.string().nullable(), reason: z.string() }))
    .optional(),
  facts: z
    .array(
      z.object({ name: z.string(), type: z.string(), id: z.int(), cycle: z.int(), data: Json.optional() }),
    )
    .optional(),
  signal: EnvelopeSchema.optional(),
});

export const ExplanationSchema = z
  .object({ chain: z.array(Link), truncated: z.boolean() })
  .meta({ id: "Explanation" });

export const WhyNotSchema = z
  .object({
    rule: z.string(),
    holds: z.boolean(),
    failing: z.object({ position: z.int(), condition: z.string(), changesAt: Time.nullable() }).nullable(),
    bindings: z.record(z.string(), Json),
  })
  .meta({ id: "WhyNot" });

export const DeadLetterSchema = z
  .object({
    id: z.string(),
    at: Time,
    agent: z.string().nullable().optional(),
    kind: z.string(),
    subject: z.string(),
    error: z.object({ code: z.string(), detail: z.string(), issues: Issues }),
  })
  .meta({ id: "DeadLetter" });

export const DeletedSchema = z.object({ deleted: z.literal(true) });
