import type { LanguageModel, SpeechModel } from "ai";
import { z } from "zod";
import type { Env } from "../base/env.ts";
import { badDefinition } from "../base/errors.ts";
import { type Duration, millisecondsOf } from "../base/time.ts";
import { namedObject, Timestamp, textCheckedBy } from "../base/validate.ts";
import { wallTime } from "../base/zone.ts";

/** A model's name, any AI SDK model, or a function that makes one from the Worker's bindings. */
export type PlainModel = LanguageModel | ((env: Env) => LanguageModel);

/** Money for a million tokens, in any one currency. */
export interface Price {
  input: number;
  output: number;
}

/** What Systole cannot find out about a model by itself. */
export interface ModelSettings {
  /** The tokens that prompt and answer may have together. Prompts are fitted to it before they are sent. */
  contextTokens?: number | undefined;
  /** Where an answer must stop. A call may ask for less. */
  maxOutputTokens?: number | undefined;
  price?: Price | undefined;
  /** How long the model may be silent. `SYSTOLE_MODEL_TIMEOUT` by default. */
  timeout?: Duration | undefined;
  /** Whether the provider is asked to hold typed answers to their JSON Schema. True by default. */
  jsonSchema?: boolean | undefined;
}

export interface DescribedModel {
  readonly kind: "model";
  readonly source: PlainModel;
  readonly settings: ModelSettings;
}

/** Two models, of which the second answers when the first has failed. */
export interface FallbackModel {
  readonly kind: "fallback";
  readonly primary: ModelSource;
  readonly fallback: ModelSource;
}

/** A model as it is, or what `model` or `fallback` gives. */
export type ModelSource = PlainModel | DescribedModel | FallbackModel;

/** What one agent may spend on models in a day. A limit that is left out does not apply. */
export interface DailyBudget {
  calls?: number;
  tokens?: number;
  /** Money. Each model that the agent calls then needs a price. */
  cost?: number;
  /** Where the day starts at midnight. UTC by default. */
  timeZone?: string;
}

/** Any AI SDK speech model, or a function that makes one from the Worker's bindings. */
export interface SpeechOptions {
  model: SpeechModel | ((env: Env) => SpeechModel);
  voice?: string;
}

export const isFallback = (source: ModelSource): source is FallbackModel =>
  typeof source === "object" && "kind" in source && source.kind === "fallback";

export const isDescribed = (source: ModelSource): source is DescribedModel =>
  typeof source === "object" && "kind" in source && source.kind === "model";

export const isLanguageModel = (value: unknown): value is LanguageModel =>
  typeof value === "string" ? value.trim() !== "" : typeof Object(value).doGenerate === "function";

export function checkModel(owner: string, source: ModelSource): void {
  if (
    source &&
    (typeof source === "function" || isLanguageModel(source) || isFallback(source) || isDescribed(source))
  )
    return;
  badDefinition(
    `${owner} must be a model's name, an AI SDK model, a function of env, model() or fallback().`,
  );
}

const Amount = z.number().nonnegative();
const Tokens = z.int().positive();

export const ModelSettingsSchema = z
  .strictObject({
    contextTokens: Tokens,
    maxOutputTokens: Tokens,
    price: z.strictObject({ input: Amount, output: Amount }),
    timeout: z.union([textCheckedBy(millisecondsOf), z.number().positive()]),
    jsonSchema: z.boolean(),
  })
  .partial();

const Budget = z
  .strictObject({
    calls: Amount.int(),
    tokens: Amount.int(),
    cost: Amount,
    timeZone: textCheckedBy((zone) => wallTime(0, zone)),
  })
  .partial();

function check(owner: string, schema: z.ZodType, value: unknown): void {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) badDefinition(`${[owner, ...issue.path].join(".")}: ${issue.message}`);
}

/** The options about models that an app and an agent have in common. */
export function checkModelOptions(
  owner: string,
  options: { model?: ModelSource; dailyBudget?: DailyBudget },
): void {
  if (options.model !== undefined) checkModel(`${owner}: its model`, options.model);
  check(`${owner}: dailyBudget`, Budget.optional(), options.dailyBudget);
}

/**
 * States a model's limits and price, so that prompts are fitted to its context and a budget can count its
 * cost.
 *
 * @example
 * const small = model("small", { contextTokens: 8192, price: { input: 0.1, output: 0.4 } });
 * const cook = agent("cook", { model: small, dailyBudget: { cost: 0.5 } });
 */
export function model(source: PlainModel, settings: ModelSettings): DescribedModel {
  if (typeof source !== "function" && !isLanguageModel(source))
    badDefinition(
      "model() takes one model: a name, an AI SDK model or a function of env. fallback() goes around it.",
    );
  check("model(): settings", ModelSettingsSchema, settings);
  return { kind: "model", source, settings };
}

/**
 * Asks `second` when `primary` has failed, after its retries. Nest it for more than two models.
 *
 * @example
 * const cook = agent("cook", { model: fallback("large", "small") });
 */
export function fallback(primary: ModelSource, second: ModelSource): FallbackModel {
  checkModel("The first argument of fallback()", primary);
  checkModel("The second argument of fallback()", second);
  return { kind: "fallback", primary, fallback: second };
}

export const UsageSchema = namedObject("Usage", {
  calls: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  totalTokens: z.int(),
  /** Money, in the currency of the prices stated for the models. 0 if there are none. */
  cost: z.number(),
});

/** What model calls have used. */
export interface Usage extends z.infer<typeof UsageSchema> {}

export const DayUsageSchema = z.object({ usage: UsageSchema as z.ZodType<Usage>, resetsAt: Timestamp });

/** What an agent with a daily budget has used of it. */
export interface DayUsage extends z.infer<typeof DayUsageSchema> {}

export const NO_USAGE: Usage = Object.freeze({
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cost: 0,
});

export const FREE: Price = { input: 0, output: 0 };
export const TOKENS_PER_PRICE = 1_000_000;

/** Rounds away floating-point error, so that 0.1 and 0.2 make 0.3 and fit a budget of 0.3. */
export const asMoney = (amount: number): number => Number(amount.toPrecision(14));

export const addUsage = (a: Usage, b: Usage): Usage => ({
  calls: a.calls + b.calls,
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  totalTokens: a.totalTokens + b.totalTokens,
  cost: asMoney(a.cost + b.cost),
});

export const usageOfCall = (inputTokens: number, outputTokens: number, price: Price = FREE): Usage => ({
  calls: 1,
  inputTokens,
  outputTokens,
  totalTokens: inputTokens + outputTokens,
  cost: asMoney((inputTokens * price.input + outputTokens * price.output) / TOKENS_PER_PRICE),
});

/** Amounts by their unit, such as `{ tokens: 120, searches: 1 }`. */
export type Units = Readonly<Record<string, number>>;
