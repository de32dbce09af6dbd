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
import { estimatePromptTokens, estimateTokens, type FullPrompt, maxPromptTokens } from "./fit.ts";
import type { ModelRequest } from "./generate.ts";
import type { ModelHost } from "./host.ts";
import { askProvider, type ModelAnswer, type Received } from "./provider.ts";
import type { Reservation, Spending } from "./spending.ts";

/** Who makes model calls, and where they are counted. */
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

/** Runs the app's middleware around one call: `before` in the order listed, and `after` in reverse. */
class MiddlewareStack {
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

/** The default limit on output tokens under a budget, which can only be kept if every answer has a limit. */
const OUTPUT_UNDER_BUDGET = 2048;

/** Sets aside the most that the call could use, if the agent has a daily budget. */
async function reserveBudget(
  { spending }: CallSite,
  model: ChosenModel,
  request: FittedRequest,
): Promise<Reservation | undefined> {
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
  const bounds = open
    ? { inputTokens: 0, outputTokens: 0, price: FREE }
    : {
        inputTokens: maxPromptTokens(request),
        outputTokens: request.maxOutputTokens ?? usual,
        price: model.price ?? FREE,
      };
  return spending.reserve(budget, bounds, request.signal);
}

/**
 * Gives the provider's count of tokens, or else an estimate. A request that it refused or never got has used
 * none.
 */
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
    count(usage?.inputTokens, () => estimatePromptTokens(request)),
    count(usage?.outputTokens, () =>
      Math.min(estimateTokens(text + unseen), request.maxOutputTokens ?? Infinity),
    ),
    model.price,
  );
}

/** Asks the provider, and counts the call exactly once. */
async function callAndCount(
  site: CallSite,
  model: ChosenModel,
  request: FittedRequest,
): Promise<ModelAnswer> {
  const { clock } = site.host;
  const started = clock.now();
  const received: Received = { text: "", unseen: "" };
  const count = (code: Extract<ObservedEvent, { type: "model" }>["code"], taken: boolean): void => {
    const usage = usageOf(model, request, received, taken);
    site.observe({ type: "model", model: model.name, duration: clock.now() - started, usage, code });
    request.onUsage(usage);
  };
  // An aborted call is counted at once, since the run that aborts it may commit before the call has unwound.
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

/** Sends one request to one model. It keeps to the budget, runs the middleware, and counts the usage. */
export async function callModel(
  site: CallSite,
  model: ChosenModel,
  request: FittedRequest,
): Promise<ModelAnswer> {
  const { host, caller, middleware } = site;
  const { instructions, messages, signal } = request;
  const reservation = await reserveBudget(site, model, request);
  const maxOutputTokens = reservation?.outputTokens || request.maxOutputTokens;
  const stack = new MiddlewareStack(host, {
    ...caller,
    env: host.env,
    model: model.name,
    instructions,
    messages,
    get estimate() {
      return usageOfCall(estimatePromptTokens(request), maxOutputTokens ?? 0, model.price);
    },
  });
  let usage = NO_USAGE;
  const onUsage = (used: Usage): void => {
    usage = used;
    request.onUsage(used);
    reservation?.release();
  };
  let answer: ModelAnswer;
  try {
    await stack.enter(middleware);
    answer = await callAndCount(site, model, { ...request, maxOutputTokens, onUsage });
    if (answer.truncated && reservation?.exceeded) throw reservation.exceeded();
  } catch (failure) {
    reservation?.release();
    const error = signal.aborted ? "aborted" : failureOf(host.env, failure).code;
    await stack.leave({ text: null, toolCalls: [], usage, error });
    throw failure;
  }
  await stack.leave({ text: answer.text, toolCalls: answer.toolCalls, usage, error: null });
  return answer;
}
