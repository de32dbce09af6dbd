import type { Address } from "../../base/address.ts";
import type { Env } from "../../base/env.ts";
import { quote } from "../../base/errors.ts";
import { checkSize } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Clock } from "../../base/time.ts";
import { validate } from "../../base/validate.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { hooksOf } from "../../core/agent/extension.ts";
import type { AgentType } from "../../core/catalog/agent-type.ts";
import type { Catalog } from "../../core/catalog/catalog.ts";
import type { Store } from "../../core/store/store.ts";
import type { Choice } from "../../define/action.ts";
import type { LoopReport } from "../../define/chain.ts";
import type { Variable } from "../../define/flow-parts.ts";
import type { Contact } from "../../define/message.ts";
import { addUsage, NO_USAGE } from "../../define/model.ts";
import type { Persona } from "../../define/persona.ts";
import type { Phrases } from "../../define/phrases.ts";
import type { Self } from "../../define/self.ts";
import { parseStored, replaceStored } from "../../define/stored.ts";
import type { View } from "../../define/view.ts";
import type { Generate, TextListener } from "../../models/generate.ts";
import type { Execution } from "../../runs/execution.ts";
import { fromPlain, Journal, toPlain } from "../../runs/journal.ts";
import type { RunContext } from "../../runs/run-context.ts";
import { replyOf } from "../state/answer.ts";
import type { CurrentTurn } from "../state/extension.ts";
import { personaOf } from "../state/extension.ts";
import { isGroup, ownerContact } from "../state/message.ts";
import type { Wait } from "../state/state.ts";
import {
  askAgain,
  type FlowRun,
  type Line,
  questionOf,
  type SessionState,
  type TurnContent,
  type TurnSkills,
} from "../state/state.ts";
import { phrasesOf } from "../state/words.ts";
import { commitChanges } from "./commit.ts";
import type { Ending, SessionStore, TurnChanges } from "./session-store.ts";

const UNSENDABLE_CODES: readonly string[] = ["too_large", "model_refused"];

/** A wait as the flow's code declares it. Its due time is fixed when it first takes effect. */
export interface DeclaredWait extends Omit<Wait, "due"> {
  timeout?: number | undefined;
  /** Why the last answer would not do. */
  reason?: string | undefined;
}

export type FlowExecution = Execution<DeclaredWait, TurnContext>;

/** An execution that is kept in memory while its flow waits. It is out of date once its run has another revision. */
export interface WarmRun {
  readonly revision: number;
  readonly execution: FlowExecution;
}

/** What a turn starts from. */
export interface TurnSetup
  extends Omit<RunContext, "save">,
    Pick<CurrentTurn, "catalog" | "type" | "agent" | "turnId" | "writer"> {
  /** The same for each try at this turn. A run that the turn starts gets it as its id. */
  readonly id: string;
  readonly session: string;
  readonly state: SessionState;
  readonly store: SessionStore;
  /** By run id. */
  readonly warm: Map<string, WarmRun>;
  /** Set if a caller wants the text as it comes. */
  readonly listener: TextListener | undefined;
  report(error: unknown): void;
}

/** All that the code of one turn works with. It gathers the turn's changes in memory, so that few commits carry them all. */
export class TurnContext implements RunContext, CurrentTurn {
  readonly setup: TurnSetup;
  readonly id: string;
  readonly catalog: Catalog;
  readonly type: AgentType;
  readonly agent: Agent | undefined;
  readonly turnId: number | undefined;
  readonly address: Address;
  readonly env: Env;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  readonly session: string;
  /** The session's owner, who need not be the `writer`. */
  readonly user: string;
  readonly writer: Contact;
  /** Whether other people read along. */
  readonly group: boolean;
  readonly phrases: Phrases;
  readonly wouldRun: RunContext["wouldRun"];
  /** The stack of flows. The last is the one that runs. */
  readonly runs: FlowRun[];
  /** Of the runs that rest in memory, by their ids. */
  readonly executions = new Map<string, FlowExecution>();
  /** The scope of the question that this turn's message answered. */
  scope: string | undefined;
  /** Whether a correction has yet to be checked. Until then nothing is committed. */
  hasUncheckedCorrection: (() => boolean) | undefined;
  /** How many lines this turn has added. */
  linesSaid = 0;
  /** Whether the last line that this turn added is a question. */
  endsInQuestion = false;
  /** Whether it has committed anything. */
  saved = false;
  readonly #store: SessionStore;
  readonly #journals = new Map<string, Journal>();
  #variables: SessionState["variables"];
  #lines: Line[] = [];
  #choices: Choice[] = [];
  #loops: LoopReport[] = [];
  #skills: TurnSkills | undefined;
  #ended: string[] = [];
  #usage = NO_USAGE;
  #model: string | undefined;

  constructor(setup: TurnSetup) {
    const { state } = setup;
    this.setup = setup;
    this.#store = setup.store;
    this.id = setup.id;
    this.catalog = setup.catalog;
    this.type = setup.type;
    this.agent = setup.agent;
    this.turnId = setup.turnId;
    this.address = setup.address;
    this.env = setup.env;
    this.clock = setup.clock;
    this.signal = setup.signal;
    this.session = setup.session;
    this.wouldRun = setup.wouldRun;
    this.user = state.owner;
    this.writer = setup.writer;
    this.group = isGroup(setup.catalog, setup.writer);
    this.phrases = phrasesOf(setup.type, state.language);
    this.runs = structuredClone(state.runs);
    this.#variables = state.variables;
  }

  get stored(): Store | undefined {
    return this.agent?.stored;
  }

  get persona(): Persona {
    return this.agent ? personaOf(this.agent) : this.type.persona;
  }

  turn(): TurnContent {
    return this.#store.turn();
  }

  earlierTurns(limit: number = this.type.memory): TurnContent[] {
    return this.#store.earlierTurns(limit);
  }

  /** For one text. Its first delta comes with what the turn has said before it. */
  get listener(): TextListener | undefined {
    const { listener } = this.setup;
    if (!listener) return undefined;
    const before = replyOf({ lines: [...this.turn().lines, ...this.#lines] }) ?? undefined;
    let first = true;
    return {
      delta(text) {
        listener.delta(text, first ? before : undefined);
        first = false;
      },
      reset() {
        listener.reset();
        first = true;
      },
    };
  }

  readonly generate: Generate = async (request) => {
    const generation = await this.setup.generate({
      ...request,
      onUsage: (usage) => {
        this.#usage = addUsage(this.#usage, usage);
        request.onUsage?.(usage);
      },
    });
    this.#model = generation.model;
    return generation;
  };

  /** The run's journal: the one that its execution holds if that is still in memory, else as stored. */
  journalOf(run: FlowRun): Journal {
    const journal =
      this.#journals.get(run.id) ??
      this.executions.get(run.id)?.journal ??
      new Journal(run.id, run.revision > 0 ? this.#store.journals.of(run.id) : new Map());
    this.#journals.set(run.id, journal);
    return journal;
  }

  get correcting(): boolean {
    return this.hasUncheckedCorrection !== undefined;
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
  dropRun(): void {
    const { id, revision } = this.runs.pop() as FlowRun;
    this.#journals.delete(id);
    if (revision > 0) this.#ended.push(id);
  }

  random(): number {
    return this.setup.random();
  }

  warn(message: string): void {
    this.setup.warn(message);
  }

  /** The agent's system prompt. */
  instructions(): string | undefined {
    const { prompt } = this.type.definition;
    const own =
      typeof prompt === "function"
        ? prompt(this.view(), { user: this.turn().user, session: this.session, group: this.group })
        : prompt;
    const added = hooksOf(this, "prompts").flatMap((prompts) => prompts(this));
    return [own, ...added].filter(Boolean).join("\n\n") || undefined;
  }

  /** Has the next commit take the actions that the model chose. */
  act(choices: readonly Choice[]): void {
    this.#choices.push(...choices);
  }

  /** The session's latest turns, ending with the present one and what it has said so far. */
  history(): TurnContent[] {
    const turn = this.turn();
    // A message that was too long, or refused, would make each later call fail in the same way.
    const past = this.earlierTurns().map((turn) =>
      turn.failure && UNSENDABLE_CODES.includes(turn.failure.code) ? { ...turn, text: null } : turn,
    );
    return [...past, { ...turn, scope: this.scope ?? turn.scope, lines: [...turn.lines, ...this.#lines] }];
  }

  /** Where the session's flows speak. */
  get contact(): Contact {
    return ownerContact(this.session, this.setup.state);
  }

  /** Whether another flow has the conversation, and takes it back when the running one ends. */
  get isAside(): boolean {
    return this.type.definition.root !== undefined || questionOf(this.runs.at(-2)) !== undefined;
  }

  /** If another run already waits for an approval with this text, has that one put again and says so. */
  reaskApproval(text: string): boolean {
    const run = this.runs
      .slice(0, -1)
      .find((run) => questionOf(run)?.consent === "approval" && questionOf(run)?.line?.text === text);
    askAgain(run, { insist: true });
    return run !== undefined;
  }

  listSkills(skills: TurnSkills): void {
    this.#skills = skills;
  }

  logLoop(report: LoopReport): void {
    this.#loops.push(report);
  }

  add(line: Line): void {
    this.#lines.push(line);
    if (line.thought) return;
    this.linesSaid++;
    this.endsInQuestion = line.question !== undefined;
    for (const run of this.runs.slice(0, -1)) askAgain(run);
  }

  get<Value>(variable: Variable<Value>): Value {
    return parseStored(variable, this.#stored(variable.name)) as Value;
  }

  #stored(name: string): unknown {
    return fromPlain(Object.hasOwn(this.#variables, name) ? this.#variables[name] : undefined);
  }

  set<Value>(variable: Variable<Value>, value: Value): void {
    const { name, schema } = variable;
    validate(schema, value, `Variable ${quote(name)}`);
    const variables = {
      ...this.#variables,
      [name]: toPlain(replaceStored(variable, this.#stored(name), value)),
    };
    checkSize(JSON.stringify(variables), "The session's variables", LIMITS.stepValue);
    this.#variables = variables;
  }

  view(): View {
    return this.#store.view();
  }

  /** Runs the action in a cycle of rules. `record` journals its result, in the same commit. */
  change(name: string, action: (self: Self) => unknown, record: (value: unknown) => void): void {
    this.#store.act(
      name,
      (self) => record(action(self)),
      () => this.#lines,
      () => commitChanges(this, this.#store, { ...this.#changes(), lines: [] }),
    );
    this.#markSaved();
  }

  /** The cycle that brought the oldest kept signal with this topic, if there is one. */
  mailSince(topic: string): number | undefined {
    return this.#store.mail(topic)?.cycle;
  }

  hasMail({ waits }: FlowRun): boolean {
    return waits.some(({ topic }) => topic !== undefined && this.mailSince(topic) !== undefined);
  }

  /** If a signal with this topic is kept, `record` journals it, in the commit that takes it. */
  takeMail(topic: string, record: (data: unknown) => void): void {
    const mail = this.#store.mail(topic);
    if (!mail) return;
    mail.take(() => {
      record(JSON.parse(mail.data));
      commitChanges(this, this.#store, this.#changes());
    });
    this.#markSaved();
  }

  /** Commits what has been gathered. With an `ending`, that is the turn's last commit. A rehearsal commits nothing. */
  save(ending?: Ending): void {
    if (!ending && this.hasUncheckedCorrection?.()) return;
    if (!this.wouldRun) commitChanges(this, this.#store, this.#changes(ending));
    this.#markSaved();
  }

  #changes(ending?: Ending): TurnChanges {
    return {
      runs: structuredClone(this.runs).map((run) => ({ ...run, revision: run.revision + 1 })),
      variables: this.#variables,
      lines: this.#lines,
      loops: this.#loops,
      skills: this.#skills,
      choices: this.#choices,
      usage: this.#usage,
      model: this.#model,
      scope: this.scope,
      ending,
      writeJournals: (store) => {
        for (const run of this.#ended) store.journals.clear(run);
        for (const journal of this.#journals.values()) journal.writeTo(store.journals);
      },
    };
  }

  #markSaved(): void {
    this.saved = true;
    for (const run of this.runs) run.revision++;
    for (const journal of this.#journals.values()) journal.markSaved();
    this.#loops = [];
    [this.#lines, this.#choices, this.#ended, this.#usage] = [[], [], [], NO_USAGE];
  }
}
