import { InvalidArgumentError } from "commander";

export const wholeNumber =
  (most: number = Number.MAX_SAFE_INTEGER, least = 0) =>
  (text: string): number => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export const oneOf =
  (...choices: string[]) =>
  (text: string): string => {
    const choice = text.trim().toLowerCase();
    if (choices.includes(choice)) return choice;
    throw new InvalidArgumentError(`Choose one of: ${choices.join(", ")}.`);
  };

export function agentPath(text: string): string {
  if (/^[^/]+\/./s.test(text)) return text;
  throw new InvalidArgumentError('Write it as "type/id", with any id that you like.');
}
