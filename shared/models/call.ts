import { failureOf } from "../base/env.ts";
import { messageOf, quote, SystoleError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { withDeadline } from "../base/time.ts";
import { FREE, NO_USAGE, type Usage, usageOfCall } from "../define/model.ts";
import type {
  ModelCaller,
  ModelCallInfo,
  ModelMiddleware,
  ModelOutcome,
} from "../define/model-middleware.ts";
import type { ObservedEvent } from "../define/observe.ts";
import type { ChosenModel } from "./choose.ts";
import { failureOfModel, ModelFailure, statusIn } from "./failure.ts";
import { estimateTokens, type FullPrompt, likelyTokens, mostTokens } from "./fit.ts";
import type { ModelRequest } from "./generate.ts";
import type { ModelHost } from "./host.ts";
import { askProvider, type ModelAnswer, type Received } from "./provider.ts";
import type { Hold, Spending } from "./spending.ts";

/** One call's way through the app's middleware: inwards in the order listed, and outwards in reverse. */
export class Passage {
  readonly #host: ModelHost;
  readonly #call: ModelCallInfo;
  readonly #entered: ModelMiddleware[] = [];

  constructor(host: ModelHost, call: ModelCallInfo) {
    this.#host = host;
    this.#call = call;
  }

  async enter(list: readonly ModelMiddleware[]): Promise<void> {
    for (const middleware of list) {
      await this.#run(() => middleware.before?.(this.#call));
      this.#entered.unshift(middleware);
    }
  }

  /** Every hook runs, even after one has refused the answer, so that none misses what the call cost. */
  async leave(outcome: ModelOutcome): Promise<void> {
    let refusal: unknown;
    for (const middleware of this.#entered.splice(0)) {
      await this.#run(() => middleware.after?.(this.#call, outcome)).catch((error) => {
        if (outcome.error || refusal)
          this.#host.log(`A model middleware failed: ${failureOf(this.#host.env, error).detail}`);
        else refusal = error;
      });
    }
    if (refusal) throw refusal;
  }

  async #run(hook: () => unknown): Promise<void> {
    const milliseconds = LIMITS.modelMiddleware;
    const error = (): Error => new Error(`it took more than ${milliseconds / 1000} s.`);
    try {
      await withDeadline({ clock: this.#host.clock, milliseconds, error }, hook);
    } catch (cause) {
      if (cause instanceof SystoleError) throw cause;
      throw new SystoleError("model_refused", `Middleware refused the model call: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

/** Where model calls are made from. */
export interface CallSite {
  readonly host: ModelHost;
  readonly caller: ModelCaller;
  readonly middleware: readonly ModelMiddleware[];
  /** Undefined where there is no agent. */
  readonly spending?: Spending;
  /** Adds a call to the agent's totals. */
  charge?(usage: Usage): void;
  observe(record: ObservedEvent): void;
}

export type FittedRequest = ModelRequest & FullPrompt & { onUsage(usage: Usage): void };

/** A budget can only be kept if every answer has a limit. */
const OUTPUT_UNDER_BUDGET = 2048;

async function holdBudget(
  { spending }: CallSite,
  model: ChosenModel,
  request: FittedRequest,
): Promise<Hold | undefined> {
  const budget = spending?.budget;
  if (!budget) return undefined;
  if (budget.cost !== undefined && !model.price) {
    throw new SystoleError(
      "not_configured",
      `The daily budget limits cost, so the model ${quote(model.name)} needs a price. State it with model(), or in SYSTOLE_MODEL_PRICE.`,
    );
  }
  const usual = Math.min(OUTPUT_UNDER_BUDGET, Math.ceil((model.contextTokens ?? Infinity) / 4));
  const open = budget.tokens === undefined && budget.cost === undefined;
  const claim = open
    ? { inputTokens: 0, outputTokens: 0, price: FREE }
    : {
        inputTokens: mostTokens(request),
        outputTokens: request.maxOutputTokens ?? usual,
        price: model.price ?? FREE,
      };
  return spending.hold(budget, claim, request.signal);
}

/** The provider's count, else an estimate. A request that it turned away, or never got, took no tokens. */
function usageOf(
  model: ChosenModel,
  request: FittedRequest,
  { text, unseen, usage }: Received,
  taken: boolean,
): Usage {
  const count = (reported: number | undefined, estimate: () => number): number =>
    reported && reported > 0 ? Math.ceil(reported) : estimate();
  if (!taken && !usage && text + unseen === "") return usageOfCall(0, 0);
  return usageOfCall(
    count(usage?.inputTokens, () => likelyTokens(request)),
    count(usage?.outputTokens, () =>
      Math.min(estimateTokens(text + unseen), request.maxOutputTokens ?? Infinity),
    ),
    model.price,
  );
}

/** Asks the provider, and counts the call exactly once. */
async function metered(site: CallSite, model: ChosenModel, request: FittedRequest): Promise<ModelAnswer> {
  const { clock } = site.host;
  const started = clock.now();
  const received: Received = { text: "", unseen: "" };
  const count = (code: Extract<ObservedEvent, { type: "model" }>["code"], taken: boolean): void => {
    const usage = usageOf(model, request, received, taken);
    site.observe({ type: "model", model: model.name, duration: clock.now() - started, usage, code });
    request.onUsage(usage);
  };
  // Counted at once, since the run that aborts a call may commit before the call has unwound.
  const onAbort = (): void => count("aborted", true);
  request.signal.throwIfAborted();
  request.signal.addEventListener("abort", onAbort, { once: true });
  const [result] = await Promise.allSettled([askProvider(clock, model, request, received)]);
  request.signal.removeEventListener("abort", onAbort);
  request.signal.throwIfAborted();
  if (result.status === "fulfilled") {
    count(null, true);
    return result.value;
  }
  const failure = failureOfModel(model.name, result.reason, clock.now());
  count(failure.code, result.reason instanceof ModelFailure || statusIn(result.reason) === 200);
  throw failure;
}

/** One request to one model: within the budget, through the middleware, and counted. */
export async function callModel(
  site: CallSite,
  model: ChosenModel,
  request: FittedRequest,
): Promise<ModelAnswer> {
  const { host, caller, middleware } = site;
  const { instructions, messages, signal } = request;
  const hold = await holdBudget(site, model, request);
  const maxOutputTokens = hold?.outputTokens || request.maxOutputTokens;
  const passage = new Passage(host, {
    ...caller,
    env: host.env,
    model: model.name,
    instructions,
    messages,
    get estimate() {
      return usageOfCall(likelyTokens(request), maxOutputTokens ?? 0, model.price);
    },
  });
  let usage = NO_USAGE;
  const onUsage = (used: Usage): void => {
    usage = used;
    request.onUsage(used);
    hold?.release();
  };
  let answer: ModelAnswer;
  try {
    await passage.enter(middleware);
    answer = await metered(site, model, { ...request, maxOutputTokens, onUsage });
    if (answer.truncated && hold?.exceeded) throw hold.exceeded();
  } catch (failure) {
    hold?.release();
    const error = signal.aborted ? "aborted" : failureOf(host.env, failure).code;
    await passage.leave({ text: null, toolCalls: [], usage, error });
    throw failure;
  }
  await passage.leave({ text: answer.text, toolCalls: answer.toolCalls, usage, error: null });
  return answer;
}
