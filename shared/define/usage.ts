import type { Price } from "./model.ts";

/** What model calls have used. */
export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
  /** Money, in the currency of the prices stated for the models. 0 if there are none. */
  cost: number;
}

export const NO_USAGE: Usage = Object.freeze({
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cost: 0,
});

export const FREE: Price = { input: 0, output: 0 };
export const TOKENS_PER_PRICE = 1_000_000;

/** Drops the error of binary fractions, so that 0.1 and 0.2 make 0.3 and fit a budget of that. */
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
