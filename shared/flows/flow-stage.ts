import type { Action, Choice } from "../actions/action.ts";
import type { AgentType } from "../define/agent-type.ts";
import type { LoopReport } from "../define/chain.ts";
import type { Variable } from "../define/flow-parts.ts";
import type { Contact } from "../define/message.ts";
import type { Phrases } from "../define/phrases.ts";
import type { Self } from "../define/self.ts";
import type { View } from "../define/view.ts";
import type { Prompt, TextListener } from "../models/generate.ts";
import type { Execution } from "../runs/execution.ts";
import type { Stage } from "../runs/stage.ts";
import type { Line, TurnContent, TurnSkills, Wait } from "../sessions/state.ts";

/** A wait as the flow's code declares it. Its due time is fixed when it first takes effect. */
export interface Waiting extends Omit<Wait, "due"> {
  timeout?: number | undefined;
  /** Why the last answer would not do. */
  reason?: string | undefined;
}

/** What a flow needs of its session, beyond what every run needs. */
export interface FlowStage extends Stage {
  readonly type: AgentType;
  /** Whether another flow has the conversation, and takes it back when the running one ends. */
  readonly isAside: boolean;
  readonly session: string;
  readonly user: string;
  readonly contact: Contact;
  readonly group: boolean;
  readonly phrases: Phrases;
  readonly listener: TextListener | undefined;
  /** How many lines this turn has added. */
  readonly spoken: number;
  /** Whether this turn is checking a correction. */
  readonly correcting: boolean;
  /** The agent's system prompt. */
  instructions(): string | undefined;
  /** The latest turns, ending with the present one. With `ofUser`, the writer's in all sessions. */
  history(ofUser?: boolean): TurnContent[];
  /** What a reply is drafted from: the prompts, the memories, the senses and the offer of actions. */
  replyPrompt(): Prompt;
  /** What the model may choose in a reply. */
  readonly actions: readonly Action[];
  /** Has the next commit take the actions that the model chose. */
  act(choices: readonly Choice[]): void;
  add(line: Line): void;
  /** If another run already waits for an approval with this text, has that one put again and says so. */
  repeatApproval(text: string): boolean;
  listSkills(skills: TurnSkills): void;
  logLoop(report: LoopReport): void;
  get<Value>(variable: Variable<Value>): Value;
  set<Value>(variable: Variable<Value>, value: Value): void;
  view(): View;
  /** Runs the action in a cycle. `record` journals its result, in the same commit. */
  change(name: string, action: (self: Self) => unknown, record: (value: unknown) => void): void;
  /** The cycle that brought the oldest kept signal with this topic, if there is one. */
  mailSince(topic: string): number | undefined;
  /** If a signal with this topic is kept, `record` journals it, in the commit that takes it. */
  takeMail(topic: string, record: (data: unknown) => void): void;
  expects(signal: string): boolean;
}

export type FlowExecution = Execution<Waiting, FlowStage>;

export const topicOf = (type: string, key: string): string => JSON.stringify([type, key]);
