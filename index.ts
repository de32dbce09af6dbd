export type { Act, Action } from "./shared/actions/action.ts";
export {
  type Decision,
  type Handler,
  type HandlerCall,
  type HandlerContext,
  handler,
  type Speech,
} from "./shared/actions/handler.ts";
export type { Address, AgentPath } from "./shared/address.ts";
export type { CycleItem, JobItem } from "./shared/agent/activity.ts";
export { basicController, basicEvaluator, basicFilter } from "./shared/chains/basic-parts.ts";
export type { GraphNode } from "./shared/chains/graph.ts";
export { llmController, llmEvaluator, llmFilter, llmSkill } from "./shared/chains/model-parts.ts";
export { type GraphFormat, renderGraph } from "./shared/chains/render-graph.ts";
export {
  agentChain,
  type ChainCondition,
  type ChainState,
  chain,
  doWhile,
  ifElse,
  mockSkill,
  parallel,
  parallelFor,
  sequential,
  whileDo,
} from "./shared/chains/runners.ts";
export { ActionEnded, type HandlerOutcome, Sensed } from "./shared/characters/command-schemas.ts";
export type { MemoryItem } from "./shared/characters/operations.ts";
export type { FreeWillOptions } from "./shared/characters/options.ts";
export type { Experience, Policy } from "./shared/characters/policy.ts";
export { type CharacterOptions, characters } from "./shared/characters/registration.ts";
export { type TdOptions, tdPolicy } from "./shared/characters/td-policy.ts";
export type { Page } from "./shared/collections.ts";
export { type AgentDefinition, type AgentOptions, agent } from "./shared/define/agent.ts";
export type { AppOptions } from "./shared/define/catalog.ts";
export type {
  Budget,
  Chain,
  ChainAnswer,
  Controller,
  Evaluator,
  Filter,
  LogNode,
  LoopReport,
  LoopResult,
  PartContext,
  PartError,
  Planned,
  Runner,
  RunnerContext,
  Scored,
} from "./shared/define/chain.ts";
export type {
  Channel,
  ChannelContext,
  ChannelRequest,
  Destination,
  OutgoingMessage,
  SendContext,
  Update,
  Verdict,
} from "./shared/define/channel.ts";
export type {
  Approval,
  AskOptions,
  CallOptions,
  Chat,
  SessionEditor,
  Text,
  TranscriptLine,
} from "./shared/define/chat.ts";
export { type Fact, type FactOptions, type FactType, fact, type Immutable } from "./shared/define/fact.ts";
export { external, type FlowOptions, flow, variable } from "./shared/define/flow.ts";
export type { External, Flow, Variable } from "./shared/define/flow-parts.ts";
export {
  type BeatContext,
  backoff,
  cron,
  every,
  type HeartbeatFunction,
  type HeartbeatStrategy,
} from "./shared/define/heartbeat.ts";
export type {
  Attachment,
  Button,
  Contact,
  Extras,
  Origin,
  Press,
  Template,
} from "./shared/define/message.ts";
export {
  type DailyBudget,
  type DescribedModel,
  type FallbackModel,
  fallback,
  type ModelSettings,
  type ModelSource,
  model,
  type Price,
} from "./shared/define/model.ts";
export type { ModelCallInfo, ModelMiddleware, ModelOutcome } from "./shared/define/model-middleware.ts";
export { english, type Phrases } from "./shared/define/phrases.ts";
export { type Route, type RouteBuilder, type RouteContext, route } from "./shared/define/route.ts";
export type {
  ModelOptions,
  Renamed,
  Run,
  StepContext,
  StepOptions,
  ToolOptions,
} from "./shared/define/run.ts";
export type { Delay, SayOptions, Self, SendOptions } from "./shared/define/self.ts";
export {
  Created,
  Delivered,
  Edited,
  Heartbeat,
  Message,
  type Sendable,
  type SignalOptions,
  type SignalType,
  signal,
  Undelivered,
} from "./shared/define/signal.ts";
export {
  type ChainMessage,
  type SessionRun,
  type Skill,
  type SkillAction,
  type SkillApproval,
  type SkillCall,
  type SkillOptions,
  type SkillOutput,
  skill,
} from "./shared/define/skill.ts";
export { type Task, task } from "./shared/define/task.ts";
export type { View } from "./shared/define/view.ts";
export type { DeadLetter } from "./shared/directory.ts";
export type { Env } from "./shared/env.ts";
export type { AgentEvent, Audience, Sender } from "./shared/envelope.ts";
export { type ErrorCode, type Failure, type FieldIssue, SystoleError } from "./shared/errors.ts";
export type { Senses } from "./shared/memory/senses-schema.ts";
export { offlineModel } from "./shared/models/offline.ts";
export type { Usage } from "./shared/models/usage.ts";
export type { Observation } from "./shared/observe.ts";
export type { Problem } from "./shared/problem.ts";
export type {
  AgentStatus,
  ChatAnswer,
  Explanation,
  FactItem,
  Link,
  Said,
  SessionStatus,
  SignalResult,
} from "./shared/protocol.ts";
export { query, rule } from "./shared/rules/builder.ts";
export type { Builder as RuleBuilder, RuleStart } from "./shared/rules/builder-types.ts";
export type { WhyNot } from "./shared/rules/inspect.ts";
export type { Query, Rule, RuleOptions } from "./shared/rules/rule.ts";
export type { Units } from "./shared/runs/meter.ts";
export type { DetachedSession } from "./shared/sessions/detached.ts";
export type { SessionChange } from "./shared/sessions/rehearse.ts";
export type { SessionFormat, SkillEntry, TurnContent } from "./shared/sessions/state.ts";
export type { SpeechOptions } from "./shared/skills/speech.ts";
export type { Duration } from "./shared/time/duration.ts";
export { type Weekday, type WeeklyWindow, weeklyWindowSchema } from "./shared/time/weekly-window.ts";
export { type App, createApp, openSession, reply } from "./workers/app.ts";
export type { OpenOptions, ReplyOptions, StatelessAnswer } from "./workers/stateless.ts";
