import { quote, SystoleError } from "../base/errors.ts";
import type { ModelSource } from "../define/model.ts";
import { addUsage, NO_USAGE, type Usage } from "../define/model.ts";
import type { ModelMiddleware } from "../define/model-middleware.ts";
import { type CallSite, callModel, type FittedRequest } from "./call.ts";
import { type ChosenModel, chooseModels } from "./choose.ts";
import { ModelFailure } from "./failure.ts";
import { declarationsOf, fitPrompt, likelyTokens } from "./fit.ts";
import type { Generate, TextListener } from "./generate.ts";
import type { ModelAnswer } from "./provider.ts";

const RETRY_PAUSES = [500, 2000];
/** A longer wait would keep the object awake and the person waiting, so the error is passed on. */
const MAX_WAIT_MS = 30_000;
const MAX_WAIT_WITH_FALLBACK_MS = 2000;
/** Of a context, when no limit on output says how much the answer needs. */
const ANSWER_SHARE = 1 / 4;
const ANSWER_ROOM = 4096;
/** Counts of tokens are estimates. */
const SAFETY = 0.9;

/** Passes on a reset only if there is text to withdraw. */
function sparing(listener: TextListener): TextListener {
  let shown = false;
  return {
    delta(text) {
      shown = true;
      listener.delta(text);
    },
    reset() {
      if (shown) listener.reset();
      shown = false;
    },
  };
}

function limitsOf(
  model: ChosenModel,
  asked: number | undefined,
): { prompt: number; output: number | undefined } {
  const { contextTokens = Infinity } = model;
  const stated = Math.min(asked ?? Infinity, model.maxOutputTokens ?? Infinity);
  const output = stated === Infinity ? undefined : Math.min(stated, Math.ceil(contextTokens / 2));
  const answer = output ?? Math.min(ANSWER_ROOM, contextTokens * ANSWER_SHARE);
  return { prompt: Math.floor((contextTokens - answer) * SAFETY), output };
}

function tooLong(model: ChosenModel, cause?: ModelFailure): ModelFailure {
  const context = model.contextTokens ? `, of ${model.contextTokens} tokens` : "";
  const message = `Even without earlier exchanges, the prompt does not fit the context of the model ${quote(model.name)}${context}. Shorten the message or the system prompt.`;
  return new ModelFailure("too_large", cause ? `${message} ${cause.message}` : message, { cause });
}

/** Calls one model until it answers, or until no remedy is left. */
async function persist(
  site: CallSite,
  model: ChosenModel,
  request: FittedRequest,
  longestWait: number,
): Promise<ModelAnswer> {
  const limits = limitsOf(model, request.maxOutputTokens);
  const pauses = [...RETRY_PAUSES];
  let shape = model.jsonSchema === false && !site.host.model ? undefined : request.shape;
  let prompt = fitPrompt(request, limits.prompt, request.keep);
  // The margins are for estimates. A prompt that only breaks those is left for the provider to judge.
  if (model.contextTokens && likelyTokens(prompt) > model.contextTokens) throw tooLong(model);
  for (;;) {
    try {
      return await callModel(site, model, {
        ...request,
        messages: prompt.messages,
        shape,
        maxOutputTokens: limits.output,
      });
    } catch (failure) {
      request.listener?.reset();
      if (!(failure instanceof ModelFailure)) throw failure;
      if (failure.remedy === "shorten") {
        const sent = likelyTokens(prompt);
        prompt = fitPrompt(prompt, sent / 2, request.keep);
        if (likelyTokens(prompt) >= sent) throw tooLong(model, failure);
      } else if (failure.remedy === "plain" && shape) shape = undefined;
      else {
        const pause = pauses.shift();
        const wait = failure.retryAfter ?? pause ?? 0;
        if (failure.remedy !== "retry" || pause === undefined || wait > longestWait) throw failure;
        await site.host.clock.sleep(wait, request.signal);
      }
    }
  }
}

/** The last failure, with what happened to the models before it. */
function allFailed(failures: readonly ModelFailure[]): SystoleError {
  const last = failures.at(-1) as ModelFailure;
  const waits = failures.flatMap(({ retryAfter }) => retryAfter ?? []);
  const message = failures
    .map(({ message }) => (failures.length > 1 ? message.slice(0, 500) : message))
    .join(" | Fallback: ");
  return new SystoleError(last.code, message, {
    cause: last.cause,
    retryAfter: waits.length > 0 ? Math.min(...waits) : undefined,
  });
}

/** The one way to a model, for an agent of this type. */
export function generatorFor(
  { options }: { options: { model?: ModelSource; modelMiddleware?: readonly ModelMiddleware[] } },
  type: { definition: { model?: ModelSource } },
  from: Omit<CallSite, "middleware">,
): Generate {
  const site = { ...from, middleware: options.modelMiddleware ?? [] };
  return async (request) => {
    const { maxOutputTokens = 1, skip = 0 } = request;
    if (!Number.isSafeInteger(maxOutputTokens) || maxOutputTokens < 1)
      throw new SystoleError(
        "invalid",
        `maxOutputTokens is ${maxOutputTokens}. Give a whole number of at least 1.`,
      );
    const models = chooseModels(site.host, request.model ?? type.definition.model ?? options.model);
    const streams = request.listener && !site.middleware.some(({ holdsText }) => holdsText);
    const listener = streams ? sparing(request.listener as TextListener) : undefined;
    let usage = NO_USAGE;
    const onUsage = (used: Usage): void => {
      usage = addUsage(usage, used);
      site.charge?.(used);
      request.onUsage?.(used);
    };
    const full = { ...request, declarations: await declarationsOf(request), listener, onUsage };
    const failures: ModelFailure[] = [];
    for (const [before, model] of [...models.entries()].slice(skip)) {
      const after = models.length - before - 1;
      try {
        const answer = await persist(site, model, full, after > 0 ? MAX_WAIT_WITH_FALLBACK_MS : MAX_WAIT_MS);
        // Words that go with a call of a tool are not the answer.
        if (answer.toolCalls.length > 0) listener?.reset();
        return { ...answer, model: model.name, place: { before, after }, usage };
      } catch (failure) {
        if (!(failure instanceof ModelFailure)) throw failure;
        failures.push(failure);
      }
    }
    throw allFailed(failures);
  };
}
