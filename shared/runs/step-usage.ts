import { invalid, quote } from "../base/errors.ts";

/**
 * Refuses a step whose second argument is of the wrong kind. Its name has then most likely been left out,
 * and nothing else would say so: the dev server does not check types.
 */
export function checkUsage(fits: boolean, name: unknown, rest: string): void {
  if (fits) return;
  const step = typeof name === "string" ? `The step ${quote(name)}` : "A step";
  invalid(`${step} lacks an argument. Every step takes a name of your choice first, and then ${rest}.`);
}

export const checkPrompt = (name: string, prompt: unknown): void =>
  checkUsage(typeof prompt === "string", name, "its prompt");

export const checkWork = (name: string, work: unknown): void =>
  checkUsage(typeof work === "function", name, "its function");
