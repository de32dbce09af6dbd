import type { Choice } from "../actions/action.ts";
import type { AgentType } from "../define/agent-type.ts";
import type { LoopReport } from "../define/chain.ts";
import type { Self } from "../define/self.ts";
import type { View } from "../define/view.ts";
import type { Failure } from "../errors.ts";
import type { FlowExecution } from "../flows/flow-stage.ts";
import type { Mind } from "../memory/recall.ts";
import type { TextListener } from "../models/generate.ts";
import type { Usage } from "../models/usage.ts";
import type { JournalStore } from "../runs/journal.ts";
import type { Stage } from "../runs/stage.ts";
import type { FlowRun, Line, SessionInput, SessionState, TurnContent, TurnSkills } from "./state.ts";

/** What one commit of a turn changes. */
export interface TurnChanges {
  runs: FlowRun[];
  variables: SessionState["variables"];
  lines: readonly Line[];
  loops: readonly LoopReport[];
  skills: TurnSkills | undefined;
  /** The actions that the model chose. */
  choices: readonly Choice[];
  usage: Usage;
  model: string | undefined;
  /** The scope of the question that the person's text answered. */
  scope: string | undefined;
  writeJournals(store: JournalStore): void;
  /** Set by the last commit. */
  ending?: Ending | undefined;
}

export interface Ending {
  result?: unknown;
  /** The flow that gave it. */
  flow?: string;
  /** Fails the turn. */
  failure?: Failure;
  /** Lists a failed run, with the input that would try it again. */
  letter?: { failure: Failure; input: SessionInput };
}

/** An execution kept in memory while its flow waits. */
export interface Warm {
  readonly revision: number;
  readonly execution: FlowExecution;
}

/** Where a turn takes place: in an agent, or on a session that is only in memory. */
export interface Venue extends Omit<Stage, "save"> {
  /** The same for each try at this turn. A run that the turn starts gets it as its id. */
  readonly id: string;
  readonly type: AgentType;
  readonly session: string;
  readonly state: SessionState;
  /** Whether other people read along. */
  readonly group: boolean;
  readonly journals: JournalStore;
  /** By run id. */
  readonly warm: Map<string, Warm>;
  readonly listener: TextListener | undefined;
  /** The present turn, as last committed. */
  turn(): TurnContent;
  /** The finished turns before it: the session's, or outside a group the writer's in all sessions. */
  history(ofUser: boolean): TurnContent[];
  /** Only an agent has one. */
  readonly mind?: Mind;
  view(): View;
  commit(changes: TurnChanges): void;
  /** Commits, with a cycle for the action first. `changes` is asked for before and after it. */
  commitAction(name: string, action: (self: Self) => void, changes: () => TurnChanges): void;
  /** The cycle that brought the oldest kept signal with this topic. Only an agent keeps any. */
  mailSince?(topic: string): number | undefined;
  /** If a signal with this topic is kept, takes it and commits. */
  commitMail(topic: string, changes: (data: unknown) => TurnChanges): void;
  report(error: unknown): void;
}
