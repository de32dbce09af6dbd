// The context that all steps of one turn share.

import type { Failure } from "../../base/errors.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import { storedFlow } from "../../core/catalog/agent-type.ts";
import type { Store } from "../../core/store/store.ts";
import type { Choice } from "../../define/action.ts";
import type { LoopReport } from "../../define/chain.ts";
import type { Variable } from "../../define/flow-parts.ts";
import type { Contact } from "../../define/message.ts";
import { addUsage, NO_USAGE } from "../../define/model.ts";
import { userAt } from "../../define/names.ts";
import type { Persona } from "../../define/persona.ts";
import type { Phrases } from "../../define/phrases.ts";
import type { Self } from "../../define/self.ts";
import type { View } from "../../define/view.ts";
import type { Generate, TextListener } from "../../models/generate.ts";
import type { Execution } from "../../runs/execution.ts";
import { Journal } from "../../runs/journal.ts";
import type { RunContext } from "../../runs/run-context.ts";
import { withToolCalls } from "../../runs/tools.ts";
import type { ReadingContext } from "../reading/context.ts";
import { replyOf } from "../state/answer.ts";
import type { CurrentTurn, PromptPart } from "../state/extension.ts";
import { personaOf, readTimeZone, timeZoneOf } from "../state/extension.ts";
import { isGroup, ownerContact } from "../state/message.ts";
import type {
  FlowRun,
  Line,
  SessionState,
  TurnContent,
  TurnSkills,
  TurnToolCall,
  Wait,
} from "../state/state.ts";
import { askAgain, questionOf } from "../state/state.ts";
import { phrasesOf } from "../state/words.ts";
import { commitChanges } from "./commit.ts";
import type { CutReason } from "./cuts.ts";
import { addCut, CUTS_KEY, findCut } from "./cuts.ts";
import type { Ending, PendingChanges, SessionStore, TurnChanges } from "./session-store.ts";
import { readVariable, withVariable } from "./variables.ts";

/** The failures which show that a message cannot be sent to the model. */
const UNSENDABLE_CODES: readonly string[] = ["too_large", "model_refused"];

/** A wait as the flow's code declares it. Its due time is fixed when it first takes effect. */
export interface DeclaredWait extends Omit<Wait, "due"> {
  timeout?: number | undefined;
  /** Why the last answer was refused. */
  reason?: string | undefined;
}

export type FlowExecution = Execution<DeclaredWait, TurnContext>;

/** An execution that is kept in memory while its flow waits. It is out of date once its run has another revision. */
export interface WarmRun {
  readonly revision: number;
  readonly execution: FlowExecution;
}

const noChanges = (variables: SessionState["variables"]): PendingChanges => ({
  variables,
  lines: [],
  loops: [],
  toolCalls: [],
  choices: [],
  endedRuns: [],
  flowEnds: [],
  usage: NO_USAGE,
});

/** What a turn starts from. `setUpTurn` makes it for a session in an agent, and `DetachedSession` for one in memory. */
export interface TurnSetup
  extends Omit<RunContext, "save" | "onToolCall">,
    Pick<CurrentTurn, "catalog" | "type" | "agent" | "turnId" | "writer"> {
  /** The id is the same for each try at this turn. A run that the turn starts gets it as its own id. */
  readonly id: string;
  readonly session: string;
  readonly state: SessionState;
  readonly store: SessionStore;
  /** The executions that earlier turns have left in memory, by run id. */
  readonly warm: Map<string, WarmRun>;
  /** Set if a caller wants the text as it comes. */
  readonly listener: TextListener | undefined;
  /** Reports an error that no caller will be told of. */
  report(error: unknown): void;
}

export interface TurnContext extends Omit<TurnSetup, "generate" | "listener"> {}

/**
 * All that the code of one turn works with: the fields of its setup, a working copy of the session's runs, and the
 * changes that it has gathered. They stay in memory until `save`, so that few commits carry them all.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: The constructor assigns all fields of the interface above.
export class TurnContext implements RunContext, CurrentTurn {
  readonly setup: TurnSetup;
  /** Whether the turn takes place in a group, where other people read along. */
  readonly group: boolean;
  readonly phrases: Phrases;
  /** The stack of flows. The last is the one that runs. */
  readonly runs: FlowRun[];
  /** The executions of the waiting runs that are still in memory, by run id. */
  readonly executions = new Map<string, FlowExecution>();
  /** The scope of the question that this turn's message answered. */
  scope: string | undefined;
  /** Set in a turn that corrects an answer. While it gives true, `save` commits nothing but the turn's end. */
  hasUncheckedCorrection: (() => boolean) | undefined;
  /** How many lines this turn has added, not counting thoughts. */
  linesSaid = 0;
  /** Whether the last line that this turn added is a question. */
  endsInQuestion = false;
  /** Whether this turn has committed anything. */
  saved = false;
  readonly #journals = new Map<string, Journal>();
  #pending: PendingChanges;
  #timeZone: string | undefined;

  constructor(setup: TurnSetup) {
    // The class wraps these two in members of its own.
    const { generate, listener, ...fields } = setup;
    Object.assign(this, fields);
    this.setup = setup;
    this.group = isGroup(setup.catalog, setup.writer);
    this.phrases = phrasesOf(setup.type, setup.state.language);
    this.runs = structuredClone(setup.state.runs);
    this.#pending = noChanges(setup.state.variables);
  }

  get stored(): Store | undefined {
    return this.agent?.stored;
  }

  get persona(): Persona {
    return this.agent ? personaOf(this.agent) : this.type.persona;
  }

  get timeZone(): string {
    const user = userAt(this.writer);
    this.#timeZone ??= this.agent
      ? readTimeZone(this.agent, user)
      : timeZoneOf(this.type, user, () => this.view());
    return this.#timeZone;
  }

  /** Gives what the reader needs to know of a text that was written at this time. By default that is the turn's message. */
  readingContext(at: number = this.turn().at): ReadingContext {
    const { phrases, timeZone } = this;
    return { phrases, language: this.state.language, timeZone, at };
  }

  turn(): TurnContent {
    return this.store.turn();
  }

  earlierTurns(limit: number = this.type.memory): TurnContent[] {
    return this.store.earlierTurns(limit);
  }

  /** Gives a new listener for one streamed text. Its first delta also carries what the turn has said before that text. */
  get listener(): TextListener | undefined {
    const { listener } = this.setup;
    if (!listener) return undefined;
    const before = replyOf({ lines: [...this.turn().lines, ...this.#pending.lines] }) ?? undefined;
    let first = true;
    return {
      delta(text) {
        listener.delta(text, first ? before : undefined);
        first = false;
      },
      reset(aside) {
        listener.reset(aside);
        first = true;
      },
    };
  }

  /** Calls the model, and counts the call's usage for the turn. */
  readonly generate: Generate = async (request) => {
    const generation = await this.setup.generate({
      ...request,
      onUsage: (usage) => {
        this.#pending.usage = addUsage(this.#pending.usage, usage);
        request.onUsage?.(usage);
      },
    });
    this.#pending.model = generation.model;
    const { text, finishReason, toolCalls } = generation;
    if (finishReason !== "stop" && toolCalls.length === 0) this.noteCut(text, finishReason);
    return generation;
  };

  onToolCall(call: TurnToolCall, isNew: boolean): void {
    if (!isNew) return;
    this.#pending.toolCalls.push(call);
    this.setup.listener?.toolCalls?.(withToolCalls(this.turn().toolCalls ?? [], this.#pending.toolCalls));
  }

  /** Notes that a text was cut off, so that the line which carries it says so. */
  noteCut(text: string, reason: CutReason): void {
    if (this.top) addCut(this.journalOf(this.top), text, reason);
  }

  /** Gives why a text was cut off, if it holds the end of one that was. */
  cutIn(text: string): CutReason | undefined {
    const cuts = this.top && this.#journals.get(this.top.id)?.get(CUTS_KEY);
    return cuts && findCut(cuts, text);
  }

  /** Gives a run's journal. It is read from the store only if no execution in memory holds it. */
  journalOf(run: FlowRun): Journal {
    const journal =
      this.#journals.get(run.id) ??
      this.executions.get(run.id)?.journal ??
      new Journal(run.id, run.revision > 0 ? this.store.journals.of(run.id) : new Map());
    this.#journals.set(run.id, journal);
    return journal;
  }

  get top(): FlowRun | undefined {
    return this.runs.at(-1);
  }

  /** Puts a run on top of the stack. */
  moveToTop(run: FlowRun): void {
    this.runs.push(...this.runs.splice(this.runs.indexOf(run), 1));
  }

  /** Puts a run that was taken off the stack back on top, with its journal. */
  revive(run: FlowRun, entries: Record<string, string>): void {
    const journal = new Journal(run.id, new Map(Object.entries(entries)));
    journal.markUnsaved();
    this.#journals.set(run.id, journal);
    this.runs.push({ ...run, waits: [], busy: true, failures: 0, revision: 0 });
  }

  /** Takes the top run off the stack, for good. */
  dropRun(outcome: { result: unknown } | { error: Failure }): void {
    const { id, revision, flow, args } = this.runs.pop() as FlowRun;
    const end =
      "error" in outcome
        ? { ending: "failed" as const, ...outcome }
        : { ending: "done" as const, ...outcome };
    if (storedFlow(this.type, flow)) this.#pending.flowEnds.push({ flow, args, ...end });
    this.#journals.delete(id);
    if (revision > 0) this.#pending.endedRuns.push(id);
  }

  /** Gives the system prompt: the agent's own, and what features add to it. */
  instructions(): string | undefined {
    const { prompt } = this.type.definition;
    const own =
      typeof prompt === "function"
        ? prompt(this.view(), { user: this.turn().user, session: this.session, group: this.group })
        : prompt;
    const added = hooksOf(this, "prompts").flatMap((prompts) => prompts(this));
    return [own, ...added].filter(Boolean).join("\n\n") || undefined;
  }

  /** Has the next commit perform the actions that the model chose. */
  act(choices: readonly Choice[]): void {
    this.#pending.choices.push(...choices);
  }

  /** Gives the session's latest turns, ending with the present one and what it has said so far. */
  history(): TurnContent[] {
    const turn = this.turn();
    // A message that was too long, or was refused, is left out, since it would make each later call fail in the
    // same way.
    const past = this.earlierTurns().map((turn) =>
      turn.failure && UNSENDABLE_CODES.includes(turn.failure.code)
        ? { ...turn, text: null, attachments: undefined }
        : turn,
    );
    const lines = [...turn.lines, ...this.#pending.lines];
    return [...past, { ...turn, scope: this.scope ?? turn.scope, lines }];
  }

  /** The contact at which the session's flows speak. */
  get contact(): Contact {
    return ownerContact(this.session, this.state);
  }

  /** Whether the running flow interrupts another, which takes the conversation back afterwards. */
  get isAside(): boolean {
    return this.type.definition.root !== undefined || questionOf(this.runs.at(-2)) !== undefined;
  }

  /** If another run already waits for an approval with this text, marks that one to be asked again and gives true. */
  reaskApproval(text: string): boolean {
    const run = this.runs
      .slice(0, -1)
      .find((run) => questionOf(run)?.consent === "approval" && questionOf(run)?.line?.text === text);
    askAgain(run, { insist: true });
    return run !== undefined;
  }

  listSkills(skills: TurnSkills): void {
    this.#pending.skills = skills;
  }

  noteRecalled(parts: readonly PromptPart[]): void {
    this.#pending.recalled = parts.flatMap(({ recalled = [] }) => recalled);
  }

  logLoop(report: LoopReport): void {
    this.#pending.loops.push(report);
  }

  /**
   * Adds a line for the next commit to say. It comes after the open questions of the other runs, so those will be
   * asked again.
   */
  add(line: Line): void {
    const cutOff = this.cutIn(line.text);
    this.#pending.lines.push(cutOff ? { ...line, cutOff } : line);
    if (line.thought) return;
    this.linesSaid++;
    this.endsInQuestion = line.question !== undefined;
    for (const run of this.runs.slice(0, -1)) askAgain(run);
  }

  get<Value>(variable: Variable<Value>): Value {
    return readVariable(this.#pending.variables, variable);
  }

  set<Value>(variable: Variable<Value>, value: Value): void {
    this.#pending.variables = withVariable(this.#pending.variables, variable, value);
  }

  view(): View {
    return this.store.view();
  }

  /** Runs a flow's `change` in a cycle of rules. `record` journals its result, in the same commit. */
  change(name: string, action: (self: Self) => unknown, record: (value: unknown) => void): void {
    this.store.act(
      name,
      (self) => record(action(self)),
      () => this.#pending.lines,
      () => this.#commit({ lines: [] }),
    );
    this.#markSaved();
  }

  /** Gives the number of the cycle that brought the oldest kept signal with this topic, if there is one. */
  mailSince(topic: string): number | undefined {
    return this.store.mail(topic)?.cycle;
  }

  /** Whether a signal that the run waits for has come. */
  hasMail({ waits }: FlowRun): boolean {
    return waits.some(({ topic }) => topic !== undefined && this.mailSince(topic) !== undefined);
  }

  /** Takes the oldest kept signal with this topic, if there is one. `record` journals it, in the commit that removes it. */
  takeMail(topic: string, record: (data: unknown) => void): void {
    const mail = this.store.mail(topic);
    if (!mail) return;
    mail.take(() => {
      record(JSON.parse(mail.data));
      this.#commit();
    });
    this.#markSaved();
  }

  /** Commits what has been gathered. With an `ending`, that is the turn's last commit. A rehearsal commits nothing. */
  save(ending?: Ending): void {
    if (!ending && this.hasUncheckedCorrection?.()) return;
    if (!this.wouldRun) this.#commit({ ending });
    this.#markSaved();
  }

  #commit(overrides?: Partial<TurnChanges>): void {
    const runs = structuredClone(this.runs).map((run) => ({ ...run, revision: run.revision + 1 }));
    const journals = [...this.#journals.values()];
    commitChanges(this, { ...this.#pending, runs, journals, scope: this.scope, ...overrides });
  }

  #markSaved(): void {
    this.saved = true;
    for (const run of this.runs) run.revision++;
    for (const journal of this.#journals.values()) journal.markSaved();
    this.#pending = { ...this.#pending, ...noChanges(this.#pending.variables) };
  }
}
