import type { Action, Choice } from "../actions/action.ts";
import type { Address } from "../address.ts";
import { type AgentType, phrasesOf } from "../define/agent-type.ts";
import type { LoopReport } from "../define/chain.ts";
import type { Variable } from "../define/flow-parts.ts";
import type { Contact } from "../define/message.ts";
import type { Phrases } from "../define/phrases.ts";
import type { Self } from "../define/self.ts";
import { parseStored, replacing } from "../define/stored.ts";
import type { View } from "../define/view.ts";
import type { Env } from "../env.ts";
import { quote } from "../errors.ts";
import type { FlowExecution, FlowStage } from "../flows/flow-stage.ts";
import { checkSize } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { replyPrompt } from "../memory/prompt.ts";
import type { Generate, Prompt, TextListener } from "../models/generate.ts";
import { addUsage, NO_USAGE } from "../models/usage.ts";
import { ownerContact } from "../people/places.ts";
import { Journal, type JournalStore } from "../runs/journal.ts";
import { fromPlain, toPlain } from "../runs/plain.ts";
import type { Clock } from "../time/clock.ts";
import { validate } from "../validate.ts";
import { replyOf } from "./answer.ts";
import {
  askAgain,
  type FlowRun,
  type Line,
  questionOf,
  type SessionState,
  type TurnContent,
  type TurnSkills,
} from "./state.ts";
import type { Ending, TurnChanges, Venue } from "./venue.ts";

const UNSENDABLE: readonly string[] = ["too_large", "model_refused"];

/** One turn's changes to a session, gathered in memory so that few commits carry them all. */
export class TurnStage implements FlowStage {
  readonly address: Address;
  readonly env: Env;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  readonly session: string;
  readonly user: string;
  readonly group: boolean;
  readonly phrases: Phrases;
  readonly wouldRun: Venue["wouldRun"];
  readonly runs: FlowRun[];
  /** Of the runs that rest in memory, by their ids. */
  readonly executions = new Map<string, FlowExecution>();
  /** The scope of the question that this turn's message answered. */
  scope: string | undefined;
  /** Whether a correction has yet to be checked. Until then nothing is committed. */
  tentative: (() => boolean) | undefined;
  spoken = 0;
  /** Whether the last line that this turn added is a question. */
  endsInQuestion = false;
  /** Whether it has committed anything. */
  saved = false;
  readonly #venue: Venue;
  readonly #journals = new Map<string, Journal>();
  #variables: SessionState["variables"];
  #lines: Line[] = [];
  #choices: Choice[] = [];
  #loops: LoopReport[] = [];
  #skills: TurnSkills | undefined;
  #ended: string[] = [];
  #usage = NO_USAGE;
  #model: string | undefined;

  constructor(venue: Venue) {
    const { state } = venue;
    this.#venue = venue;
    this.address = venue.address;
    this.env = venue.env;
    this.clock = venue.clock;
    this.signal = venue.signal;
    this.session = venue.session;
    this.wouldRun = venue.wouldRun;
    this.user = state.owner;
    this.group = venue.group;
    this.phrases = phrasesOf(venue.type, state.language);
    this.runs = structuredClone(state.runs);
    this.#variables = state.variables;
  }

  /** For one text. Its first delta comes with what the turn has said before it. */
  get listener(): TextListener | undefined {
    const { listener } = this.#venue;
    if (!listener) return undefined;
    const before = replyOf({ lines: [...this.#venue.turn().lines, ...this.#lines] }) ?? undefined;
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
    const generation = await this.#venue.generate({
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
      new Journal(run.id, run.revision > 0 ? this.#venue.journals.of(run.id) : new Map());
    this.#journals.set(run.id, journal);
    return journal;
  }

  get correcting(): boolean {
    return this.tentative !== undefined;
  }

  get top(): FlowRun | undefined {
    return this.runs.at(-1);
  }

  /** Puts a run on top of the stack. */
  lift(run: FlowRun): void {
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
    return this.#venue.random();
  }

  warn(message: string): void {
    this.#venue.warn(message);
  }

  instructions(): string | undefined {
    const { type, mind } = this.#venue;
    const { prompt } = type.definition;
    const turn = this.#venue.turn();
    const own =
      typeof prompt === "function"
        ? prompt(this.view(), { user: turn.user, session: this.session, group: this.group })
        : prompt;
    return [own, ...(mind?.prompts(turn) ?? [])].filter(Boolean).join("\n\n") || undefined;
  }

  get actions(): readonly Action[] {
    return this.#venue.mind?.actions() ?? [];
  }

  replyPrompt(): Prompt {
    const venue = this.#venue;
    const turn = venue.turn();
    const recalled = venue.mind?.recall() ?? {
      conversation: venue.history(true),
      background: [],
      senses: {},
    };
    return replyPrompt(this.instructions(), turn, recalled, this.actions);
  }

  act(choices: readonly Choice[]): void {
    this.#choices.push(...choices);
  }

  history(ofUser = false): TurnContent[] {
    const turn = this.#venue.turn();
    // What rules said to the message is no part of what the model replies to.
    const lines = ofUser ? [] : [...turn.lines, ...this.#lines];
    // A message that was too long, or refused, would make each later call fail in the same way.
    const past = this.#venue
      .history(ofUser)
      .map((turn) =>
        turn.failure && UNSENDABLE.includes(turn.failure.code) ? { ...turn, text: null } : turn,
      );
    return [...past, { ...turn, scope: this.scope ?? turn.scope, lines }];
  }

  get type(): AgentType {
    return this.#venue.type;
  }

  get contact(): Contact {
    return ownerContact(this.session, this.#venue.state);
  }

  get isAside(): boolean {
    return this.type.definition.root !== undefined || questionOf(this.runs.at(-2)) !== undefined;
  }

  repeatApproval(text: string): boolean {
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
    this.spoken++;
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
    const variables = { ...this.#variables, [name]: toPlain(replacing(variable, this.#stored(name), value)) };
    checkSize(JSON.stringify(variables), "The session's variables", LIMITS.stepValue);
    this.#variables = variables;
  }

  view(): View {
    return this.#venue.view();
  }

  expects(signal: string): boolean {
    return this.#venue.type.awaited.has(signal);
  }

  change(name: string, action: (self: Self) => unknown, record: (value: unknown) => void): void {
    this.#venue.commitAction(
      name,
      (self) => record(action(self)),
      () => this.#changes(),
    );
    this.#markSaved();
  }

  mailSince(topic: string): number | undefined {
    return this.#venue.mailSince?.(topic);
  }

  hasMail({ waits }: FlowRun): boolean {
    return waits.some(({ topic }) => topic !== undefined && this.mailSince(topic) !== undefined);
  }

  takeMail(topic: string, record: (data: unknown) => void): void {
    let taken = false;
    this.#venue.commitMail(topic, (data) => {
      taken = true;
      record(data);
      return this.#changes();
    });
    if (taken) this.#markSaved();
  }

  save(ending?: Ending): void {
    if (!ending && this.tentative?.()) return;
    this.#venue.commit(this.#changes(ending));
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
      writeJournals: (store: JournalStore) => {
        for (const run of this.#ended) store.clear(run);
        for (const journal of this.#journals.values()) journal.writeTo(store);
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
