// Recognises a yes, a no, a "stop" or a choice in what a person typed, by the word lists of their language.

import { entryOf, SmallCache } from "../../base/collections.ts";
import { folded, wordsOf } from "../../base/text.ts";
import type { AgentType } from "../../core/catalog/agent-type.ts";
import type { Phrases } from "../../define/phrases.ts";
import { english } from "../../define/phrases.ts";

export const isQuestion = (text: string): boolean => /[?¿؟]/.test(folded(text));

/** A longer message is not taken for a plain yes, no or choice. The limit also bounds the work of matching. */
const MAX_WORDS = 12;

/** Caches each expression as its words, since every message is compared with the expressions for "stop". */
const splitExpressions = new SmallCache<string[]>(1000);

/**
 * Reads a text that is made only of the given expressions and of fillers, and gives the one meaning
 * that they share. The longest expression wins, so "of course not" is no yes.
 */
export function meaningOf<T>(
  text: string,
  expressions: ReadonlyArray<readonly [string, T]>,
  { fillers }: Phrases,
): T | undefined {
  const words = wordsOf(text);
  if (words.length > MAX_WORDS || isQuestion(text)) return undefined;
  const known = [...expressions, ...fillers.map((filler) => [filler, undefined] as const)]
    .map(([expression, meaning]) => ({
      words: entryOf(splitExpressions, expression, () => wordsOf(expression)),
      meaning,
    }))
    .filter((expression) => expression.words.length > 0);
  const meanings = new Set<T>();
  for (let position = 0; position < words.length; ) {
    const fitting = known.filter((expression) =>
      expression.words.every((word, offset) => words[position + offset] === word),
    );
    if (fitting.length === 0) return undefined;
    const length = Math.max(...fitting.map((expression) => expression.words.length));
    for (const { words, meaning } of fitting)
      if (words.length === length && meaning !== undefined) meanings.add(meaning);
    position += length;
  }
  return meanings.size === 1 ? [...meanings][0] : undefined;
}

export const yesOrNo = (text: string, phrases: Phrases): boolean | undefined =>
  meaningOf(
    text,
    [
      ...phrases.yes.map((word) => [word, true] as const),
      ...phrases.no.map((word) => [word, false] as const),
    ],
    phrases,
  );

export const meansStop = (text: string, phrases: Phrases): boolean =>
  meaningOf(
    text,
    phrases.stop.map((word) => [word, true] as const),
    phrases,
  ) === true;

/** Gives the number that a text consists of, as a person types it to pick from a list: "2", "2." or "２". */
export function bareNumber(text: string): number | undefined {
  const digits = text.length < 20 ? /^(\d{1,3})[.)]?$/.exec(folded(text))?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

/** Whether a text could be meant as the answer to a yes-or-no question: a yes, a no or a choice's number. */
export const looksLikeConsent = (text: string, phrases: Phrases): boolean =>
  yesOrNo(text, phrases) !== undefined || bareNumber(text) !== undefined;

/** Gives the index of the button that a typed text stands for, by its label or as the yes or the no. It gives -1 for none. */
export function buttonMeant(text: string, buttons: readonly string[], phrases: Phrases): number {
  const exact = buttons.findIndex((label) => folded(label) === folded(text));
  const meaning = exact < 0 ? yesOrNo(text, phrases) : undefined;
  return meaning === undefined ? exact : buttons.findIndex((label) => yesOrNo(label, phrases) === meaning);
}

/** Gives the phrases for a language such as "pt-BR", or else those for "pt", or else the agent's first. */
export function phrasesOf({ languages }: AgentType, language = ""): Phrases {
  const tag = language.trim().toLowerCase();
  return (
    languages.get(tag) ??
    languages.get(tag.split(/[-_]/)[0] as string) ??
    [...languages.values()][0] ??
    english
  );
}
