import { type Address, DEFAULT_SPACE } from "../address.ts";
import { type AgentType, phrasesOf } from "../define/agent-type.ts";
import type { Catalog } from "../define/catalog.ts";
import type { LoopReport } from "../define/chain.ts";
import { DEFAULT_USER } from "../define/channel.ts";
import type { External, Flow } from "../define/flow-parts.ts";
import type { View } from "../define/view.ts";
import { failureOf } from "../env.ts";
import { errorFrom, SystoleError } from "../errors.ts";
import type { ModelHost } from "../host.ts";
import { frozenJson } from "../json.ts";
import { generatorFor } from "../models/generator.ts";
import { addUsage, NO_USAGE } from "../models/usage.ts";
import { notify } from "../observe.ts";
import { isGroup } from "../people/places.ts";
import type { ChatAnswer, SessionStatus } from "../protocol.ts";
import { asSaid, openQuestions } from "../questions/identity.ts";
import { recoverShown, seenIn, TURNS_READ } from "../questions/shown.ts";
import { answerOf } from "./answer.ts";
import { checkApplied, checkMessage, checkText } from "./check-message.ts";
import { asksToStop } from "./control.ts";
import { describeSession } from "./describe.ts";
import { checkSerializing, deserialize, serialize } from "./document.ts";
import { MemoryJournals } from "./memory-journals.ts";
import { rehearse, type SessionChange } from "./rehearse.ts";
import { headOf, type Snapshot, settled, shortened, writeJournals } from "./snapshot.ts";
import type { Seen } from "./state.ts";
import {
  newState,
  nextTimeout,
  type SessionFormat,
  type SessionInput,
  type SessionState,
  type TurnContent,
} from "./state.ts";
import { takeTurn } from "./take-turn.ts";
import { contactOf } from "./turn.ts";
import type { TurnChanges, Venue } from "./venue.ts";

/** A flow that only ever sleeps could otherwise keep one call busy for as long as it was left alone. */
const MOST_TIMEOUTS = 100;

/** Arguments are saved with the session, so they must come back from JSON as they were. */
const savable = (args: unknown): unknown => (args === undefined ? undefined : frozenJson(args, "The args"));

function noAgent(): never {
  throw new SystoleError(
    "conflict",
    "A session that is not in an agent has no facts. Chat with an agent for that.",
  );
}

/**
 * A session in memory, with no agent around it: no rules, no facts, no alarm and nothing stored.
 * A timeout that has passed takes effect at the start of the next call.
 */
export class DetachedSession {
  readonly #host: ModelHost;
  readonly #catalog: Catalog;
  readonly #type: AgentType;
  readonly #name: string;
  readonly #state: SessionState;
  readonly #turns: TurnContent[];
  readonly #journals = new MemoryJournals();
  readonly #warm: Venue["warm"] = new Map();
  #space = DEFAULT_SPACE;
  #user: string | undefined;
  readonly #loops = new WeakMap<TurnContent, LoopReport>();
  #last: Promise<unknown> = Promise.resolve();
  /** Aborted by a cancel, which ends the turns that are under way or queued. */
  #wanted = new AbortController();

  constructor(host: ModelHost, catalog: Catalog, type: AgentType, from?: Snapshot) {
    this.#host = host;
    this.#catalog = catalog;
    this.#type = type;
    this.#name = from?.name ?? DEFAULT_USER;
    this.#state =
      from?.state ??
      newState(DEFAULT_USER, contactOf({ user: DEFAULT_USER, session: DEFAULT_USER }), host.clock.now());
    this.#turns = from?.turns.map(settled) ?? [];
    if (from) writeJournals(from, this.#journals);
  }

  static open(
    host: ModelHost,
    catalog: Catalog,
    type: AgentType,
    serialized?: unknown,
    { space = DEFAULT_SPACE, user }: { space?: string; user?: string } = {},
  ): DetachedSession {
    const session = new DetachedSession(
      host,
      catalog,
      type,
      serialized === undefined || serialized === null ? undefined : deserialize(serialized, type),
    );
    [session.#space, session.#user] = [space, user];
    return session;
  }

  get status(): SessionStatus {
    return describeSession(this.#name, headOf(this.#state, this.#journals));
  }

  /** Answers a message. With none, the agent speaks first. `args` are for the root flow, if this starts it. */
  async reply(
    text = "",
    { args, language }: { args?: unknown; language?: string | undefined } = {},
  ): Promise<ChatAnswer> {
    const state = this.#state;
    const turn = this.#blankTurn(checkMessage(this.#type, { text, args }).text);
    state.language = language ?? state.language;
    const phrases = phrasesOf(this.#type, state.language);
    const isWorking = state.runs.length > 0 || this.#turns.some(({ status }) => status === "waiting");
    if (state.hold || !isWorking || !asksToStop(state, turn.text, phrases))
      return this.#queue(turn, { kind: "message", args: savable(args) });
    this.cancel();
    return this.#queue({ ...turn, lines: [{ text: phrases.cancelled }] });
  }

  /** Starts a flow, or calls an external function. */
  async apply<Input>(
    part: Flow<Input> | External<Input> | string,
    args?: NoInfer<Input>,
    { text = "" }: { text?: string } = {},
  ): Promise<ChatAnswer> {
    const name = typeof part === "string" ? part : part.name;
    checkApplied(this.#type, name, args);
    return this.#queue(this.#blankTurn(checkText(text, true)), { kind: "apply", name, args: savable(args) });
  }

  /** Changes an earlier answer. */
  async correct(name: string, value: unknown): Promise<ChatAnswer> {
    return this.#queue(this.#blankTurn(""), { kind: "correct", name, value: savable(value) });
  }

  /** Adds a person's message to the transcript, and runs nothing. */
  add(text: string): void {
    this.#turns.push({ ...this.#blankTurn(checkText(text, false)), status: "done" });
  }

  /** Ends its flows. A turn that is under way ends with what it has said so far. */
  cancel(): void {
    this.#wanted.abort(new SystoleError("unavailable", "The turn was cancelled."));
    this.#wanted = new AbortController();
    for (const { id } of this.#state.runs.splice(0)) this.#journals.clear(id);
    this.#warm.clear();
  }

  /** The session as text, which `openSession` and an agent can load. `turns` keeps only the latest so many. */
  serialize(format: SessionFormat = "partial", { turns }: { turns?: number | undefined } = {}): string {
    checkSerializing(format, turns);
    const { prompt } = this.#type.definition;
    const snapshot = { name: this.#name, ...headOf(this.#state, this.#journals), turns: this.#turns };
    return serialize(shortened(snapshot, turns), format, {
      host: this.#host,
      catalog: this.#catalog,
      type: this.#type,
      prompt: () =>
        typeof prompt === "function"
          ? prompt(this.#view(), { user: this.#state.owner, session: this.#name, group: this.#group })
          : prompt,
    });
  }

  /** Replays the session against the app's code, without effects, and lists what would not go on as it was. */
  check(): Promise<SessionChange[]> {
    return rehearse(this.#venue(this.#blankTurn(""), this.#wanted.signal));
  }

  /** The calling program decides when a person has been shown a reply, so each earlier turn counts as seen. */
  #seenBefore(turn: TurnContent): Seen {
    const open = openQuestions(this.#state);
    const end = this.#turns.lastIndexOf(turn);
    return seenIn(recoverShown(this.#state, this.#turns.slice(Math.max(0, end - TURNS_READ), end)), open);
  }

  #blankTurn(text: string): TurnContent {
    return {
      at: this.#host.clock.now(),
      user: this.#state.owner,
      status: "waiting",
      text: text.trim() === "" ? null : text,
      lines: [],
    };
  }

  /** As in an agent, a message joins the transcript when it comes, and turns are taken one at a time. */
  #queue(turn: TurnContent, input?: SessionInput): Promise<ChatAnswer> {
    if (this.#state.hold)
      throw new SystoleError(
        "conflict",
        "A person has taken this session over. Release it, and export it again.",
      );
    const { signal } = this.#wanted;
    this.#turns.push(turn);
    const answer = this.#last.then(async () => {
      try {
        if (input) await this.#take(turn, input, signal);
      } catch (error) {
        if (!signal.aborted) turn.failure = failureOf(this.#host.env, error);
      }
      turn.status = turn.failure ? "failed" : "done";
      if (turn.failure) throw errorFrom(turn.failure);
      turn.duration = this.#host.clock.now() - turn.at;
      return { ...answerOf(this.#host.uuid(), this.#name, turn), chain: this.#loops.get(turn) };
    });
    this.#last = answer.catch(() => {});
    return answer;
  }

  async #take(turn: TurnContent, input: SessionInput, signal: AbortSignal): Promise<void> {
    for (let taken = 0; taken < MOST_TIMEOUTS; taken++) {
      if ((nextTimeout(this.#state)?.due ?? Infinity) > turn.at) break;
      await takeTurn(this.#venue(turn, signal), { kind: "timeout" });
      if (turn.failure) return;
    }
    // If a timeout has just said something, the message was written without seeing it, and answers nothing.
    if (input.kind !== "message") await takeTurn(this.#venue(turn, signal), input);
    else if (turn.lines.length === 0)
      await takeTurn(this.#venue(turn, signal), { ...input, seen: this.#seenBefore(turn) });
  }

  get #group(): boolean {
    return isGroup(this.#catalog, this.#state.contact);
  }

  get #address(): Address {
    return { space: this.#space, type: this.#type.name, id: this.#name };
  }

  #view(): View {
    const { env, clock } = this.#host;
    return {
      address: this.#address,
      env,
      now: clock.now(),
      all: () => [],
      find: () => undefined,
      query: () => [],
    };
  }

  #venue(turn: TurnContent, signal: AbortSignal): Venue {
    signal.throwIfAborted();
    const [host, type] = [this.#host, this.#type];
    const { observe } = this.#catalog.options;
    const commit = ({
      runs,
      variables,
      lines,
      usage,
      model,
      scope,
      ending,
      loops,
      skills,
      writeJournals,
    }: TurnChanges): void => {
      signal.throwIfAborted();
      writeJournals(this.#journals);
      Object.assign(this.#state, { runs, variables, updatedAt: host.clock.now() });
      for (const report of loops) this.#loops.set(turn, report);
      Object.assign(turn, skills, {
        scope: scope ?? turn.scope,
        result: ending?.result,
        failure: ending?.failure,
        lines: [...turn.lines, ...lines.map(asSaid)],
      });
      if (usage.calls > 0) Object.assign(turn, { model, usage: addUsage(turn.usage ?? NO_USAGE, usage) });
    };
    return {
      id: host.uuid(),
      address: this.#address,
      env: host.env,
      clock: host.clock,
      signal,
      generate: generatorFor(this.#catalog, type, {
        host,
        caller: {
          space: this.#space,
          type: type.name,
          agent: null,
          user: this.#user ?? turn.user,
          session: this.#name,
        },
        observe: (record) => notify(observe, { ...record, at: host.clock.now() }),
      }),
      random: host.random,
      warn: host.log,
      type,
      session: this.#name,
      state: this.#state,
      group: this.#group,
      journals: this.#journals,
      warm: this.#warm,
      listener: undefined,
      turn: () => turn,
      history: (ofUser) => {
        const end = this.#turns.lastIndexOf(turn);
        const earlier = this.#turns.slice(Math.max(0, end - type.memory), Math.max(0, end));
        return earlier.filter(({ status }) => !ofUser || status === "done");
      },
      view: () => this.#view(),
      commit,
      commitAction: noAgent,
      commitMail() {},
      report: (error) => host.log(failureOf(host.env, error).detail),
    };
  }
}
