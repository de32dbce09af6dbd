// Runs a session in memory, for stateless replies and for checking an archived session.

import { type Address, DEFAULT_SPACE } from "../../base/address.ts";
import { failureOf } from "../../base/env.ts";
import { errorFrom, SystoleError } from "../../base/errors.ts";
import { frozenJson } from "../../base/json.ts";
import type { AgentType } from "../../core/catalog/agent-type.ts";
import { typeNamed } from "../../core/catalog/agent-type.ts";
import type { Catalog } from "../../core/catalog/catalog.ts";
import type { LoopReport } from "../../define/chain.ts";
import type { External, Flow } from "../../define/flow-parts.ts";
import { DEFAULT_USER } from "../../define/names.ts";
import type { View } from "../../define/view.ts";
import type { CallSite } from "../../models/call.ts";
import { generatorFor } from "../../models/generator.ts";
import type { ModelHost } from "../../models/host.ts";
import { callSiteOutside, emptyView } from "../../runs/call-site.ts";
import type { ChatAnswer, SessionStatus } from "../state/answer.ts";
import { answerOf } from "../state/answer.ts";
import { timeZoneOf } from "../state/extension.ts";
import { checkApplied, checkMessage, checkText, contactOf } from "../state/message.ts";
import { asSaid, openQuestions, RECOVERY_TURNS, recoverShown, seenIn } from "../state/shown.ts";
import { asImported, headOf, type Snapshot, shortened, writeJournals } from "../state/snapshot.ts";
import type { Seen, SessionFormat, SessionInput, SessionState, TurnContent } from "../state/state.ts";
import { asksToStop, newState, nextTimeout, statusAfter } from "../state/state.ts";
import { phrasesOf } from "../state/words.ts";
import type { SessionStore, SessionWriter } from "../steps/session-store.ts";
import type { TurnSetup } from "../steps/turn-context.ts";
import { describeSession } from "./describe.ts";
import { checkSerializing, serialize } from "./document.ts";
import { MemoryJournals } from "./memory-journals.ts";
import { rehearse, type SessionChange } from "./rehearse.ts";
import { runTurn } from "./run-turn.ts";

/**
 * How many overdue timeouts one call handles. A flow that sleeps in a loop would otherwise have to catch up on all
 * the time since the last call.
 */
const MAX_TIMEOUTS = 100;

/** Checks that args survive JSON, since they are saved with the session. */
const savable = (args: unknown): unknown => (args === undefined ? undefined : frozenJson(args, "The args"));

interface DetachedOptions {
  /** The session to go on with. Without one, it is a new session. */
  from?: Snapshot | undefined;
  /** The space and the user that model middleware is told of. */
  space?: string | undefined;
  user?: string | undefined;
}

function noAgent(): never {
  throw new SystoleError(
    "conflict",
    "A session that is not in an agent has no facts and no files. Chat with an agent for that.",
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
  readonly #warm: TurnSetup["warm"] = new Map();
  readonly #options: DetachedOptions;
  readonly #loops = new WeakMap<TurnContent, LoopReport>();
  #last: Promise<unknown> = Promise.resolve();
  /** A cancel aborts this, which ends the turns that are under way or queued. */
  #cancellation = new AbortController();

  constructor(host: ModelHost, catalog: Catalog, type: AgentType, options: DetachedOptions) {
    const { from } = options;
    this.#options = options;
    this.#host = host;
    this.#catalog = catalog;
    this.#type = type;
    this.#name = from?.name ?? DEFAULT_USER;
    this.#state =
      from?.state ??
      newState(DEFAULT_USER, contactOf({ user: DEFAULT_USER, session: DEFAULT_USER }), host.clock.now());
    this.#turns = from?.turns.map(asImported) ?? [];
    if (from) writeJournals(from, this.#journals);
  }

  /** @internal Gives what replays the flows of an archived session, as if in the agent at this address. */
  static setUpReplay(host: ModelHost, catalog: Catalog, address: Address, from: Snapshot): TurnSetup {
    const session = new DetachedSession(host, catalog, typeNamed(catalog, address.type), {
      from,
      space: address.space,
    });
    return { ...session.#setupFor(session.#blankTurn(""), session.#cancellation.signal), address };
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
    this.#cancellation.abort(new SystoleError("unavailable", "The turn was cancelled."));
    this.#cancellation = new AbortController();
    for (const { id } of this.#state.runs.splice(0)) this.#journals.clear(id);
    this.#warm.clear();
  }

  /** The session as text, which `openSession` and an agent can load. `turns` keeps only the latest so many. */
  serialize(format: SessionFormat = "partial", { turns }: { turns?: number | undefined } = {}): string {
    checkSerializing(format, turns);

    const snapshot = { name: this.#name, ...headOf(this.#state, this.#journals), turns: this.#turns };
    const exporter = { host: this.#host, catalog: this.#catalog, type: this.#type, view: this.#view() };
    return serialize(shortened(snapshot, turns), format, exporter);
  }

  /** Replays the session against the app's code, without effects, and lists what would not go on as it was. */
  check(): Promise<SessionChange[]> {
    return rehearse(this.#setupFor(this.#blankTurn(""), this.#cancellation.signal));
  }

  /**
   * Gives what a message answers. Only the calling program knows when a person saw a reply, so each earlier turn
   * counts as seen.
   */
  #seenBefore(turn: TurnContent): Seen {
    return seenIn(
      recoverShown(this.#state, this.#turnsBefore(turn, RECOVERY_TURNS)),
      openQuestions(this.#state),
    );
  }

  #turnsBefore(turn: TurnContent, limit: number): TurnContent[] {
    const end = this.#turns.lastIndexOf(turn);
    return this.#turns.slice(Math.max(0, end - limit), Math.max(0, end));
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
    const { signal } = this.#cancellation;
    this.#turns.push(turn);
    const answer = this.#last.then(async () => {
      try {
        if (input) await this.#take(turn, input, signal);
      } catch (error) {
        if (!signal.aborted) turn.failure = failureOf(this.#host.env, error);
      }
      turn.status = statusAfter(turn.failure, turn.lines);
      if (turn.failure) throw errorFrom(turn.failure);
      turn.duration = this.#host.clock.now() - turn.at;
      return { ...answerOf(this.#host.uuid(), this.#name, turn), chain: this.#loops.get(turn) };
    });
    this.#last = answer.catch(() => {});
    return answer;
  }

  /** Handles the timeouts that are overdue, and then the call's own input. */
  async #take(turn: TurnContent, input: SessionInput, signal: AbortSignal): Promise<void> {
    for (let taken = 0; taken < MAX_TIMEOUTS; taken++) {
      if ((nextTimeout(this.#state)?.due ?? Infinity) > turn.at) break;
      await runTurn(this.#setupFor(turn, signal), { kind: "timeout" });
      if (turn.failure) return;
    }
    // If a timeout has just said something, the message was written without seeing it, and answers nothing.
    if (input.kind !== "message") await runTurn(this.#setupFor(turn, signal), input);
    else if (turn.lines.length === 0)
      await runTurn(this.#setupFor(turn, signal), { ...input, seen: this.#seenBefore(turn) });
  }

  get #address(): Address {
    return { space: this.#options.space ?? DEFAULT_SPACE, type: this.#type.name, id: this.#name };
  }

  #view(): View {
    return emptyView(this.#host, this.#address);
  }

  #storeFor(turn: TurnContent, signal: AbortSignal): SessionStore {
    const state = this.#state;
    const writer: SessionWriter = {
      state,
      turn,
      cycle: undefined,
      say: (line) => turn.lines.push(asSaid(line)),
      setRuns: (runs) => Object.assign(state, { runs, updatedAt: this.#host.clock.now() }),
      logLoop: (report) => this.#loops.set(turn, report),
      // A call may handle overdue timeouts before its own input, so `#queue` ends the turn after all of them.
      end() {},
    };
    return {
      journals: this.#journals,
      turn: () => turn,
      earlierTurns: (limit) => this.#turnsBefore(turn, limit),
      view: () => this.#view(),
      write(_isLast, work) {
        signal.throwIfAborted();
        work(writer);
      },
      act: noAgent,
      mail: () => undefined,
    };
  }

  #setupFor(turn: TurnContent, signal: AbortSignal): TurnSetup {
    signal.throwIfAborted();
    const [host, catalog, type] = [this.#host, this.#catalog, this.#type];
    const { space = DEFAULT_SPACE, user = turn.user } = this.#options;
    const site: CallSite = {
      ...callSiteOutside(host, catalog, type, { space, user, session: this.#name }),
      timeZone: () => timeZoneOf(type, user, () => this.#view()),
    };
    return {
      id: host.uuid(),
      address: this.#address,
      env: host.env,
      clock: host.clock,
      signal,
      site,
      generate: generatorFor(site, type.definition.model ?? catalog.options.model),
      observe: site.observe,
      readFile: () => undefined,
      saveFile: noAgent,
      random: host.random,
      warn: host.log,
      catalog,
      type,
      agent: undefined,
      turnId: undefined,
      writer: this.#state.contact,
      session: this.#name,
      state: this.#state,
      store: this.#storeFor(turn, signal),
      warm: this.#warm,
      listener: undefined,
      report: (error) => host.log(failureOf(host.env, error).detail),
    };
  }
}
