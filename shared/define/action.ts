import { z } from "zod";
import { entryOf } from "../base/collections.ts";
import { listOf, quote, SystoleError } from "../base/errors.ts";
import { wordsOf } from "../base/text.ts";
import { namedObject } from "../base/validate.ts";

/** Something that an agent may do: a name, and other words for it. */
export interface Action {
  readonly name: string;
  readonly synonyms?: readonly string[] | undefined;
  /** Tells the model what it does. */
  readonly description?: string | undefined;
}

export const ActSchema = namedObject("Act", {
  id: z.string(),
  name: z.string(),
  target: z.string().nullable(),
  source: z.enum(["model", "request", "rule", "policy", "handler"]).describe("What chose it"),
});

/** An action that an agent has taken. It is the data of an `action` event. */
export type Act = z.output<typeof ActSchema>;

/** An action as someone named it, before it is looked up. */
export interface Choice {
  name: string;
  target: string | null;
}

export const RefusalSchema = ActSchema.pick({ name: true, target: true }).extend({
  reason: z.string<"not_allowed" | "queue_full" | "too_many">(),
});

/** A choice of the model's that was not carried out. It is the data of an `action.refused` event. */
export interface Refusal extends z.infer<typeof RefusalSchema> {}

/** Gives a name without case or punctuation, so that "Pick_Up!" is "pick up". */
export const spellingOf = (name: string): string => wordsOf(name).join(" ");

const spellings = new WeakMap<readonly Action[], ReadonlyMap<string, Action>>();

/**
 * Indexes actions by their spellings. In a clash, a name wins over a synonym, and an earlier action over a
 * later one.
 */
function bySpelling(actions: readonly Action[]): ReadonlyMap<string, Action> {
  const words = [
    ...actions.map((action) => [action.name, action] as const),
    ...actions.flatMap((action) => (action.synonyms ?? []).map((word) => [word, action] as const)),
  ];
  return new Map(words.map(([word, action]) => [spellingOf(word), action] as const).reverse());
}

export function findAction(actions: readonly Action[], word: string): Action | undefined {
  const named = actions.find(({ name }) => name === word);
  if (named) return named;
  const spelling = spellingOf(word);
  return spelling === "" ? undefined : entryOf(spellings, actions, () => bySpelling(actions)).get(spelling);
}

/** Like `findAction`, but an unknown word throws an error that blames the field at `path`. */
export function actionNamed(actions: readonly Action[], word: string, path: string): Action {
  const action = findAction(actions, word);
  if (action) return action;
  const message = `This agent may not do ${quote(word)}. Its actions are ${listOf(actions.map(({ name }) => name))}.`;
  throw new SystoleError("invalid", message, { issues: [{ path, message }] });
}

/** Breaks up each `[[` in a text, so that a model which repeats the text does not thereby take an action. */
export const escapeMarks = (text: string): string => text.replace(/\[(?=\[)/g, "[ ");

/** Writes a choice as a model would: `[[name]]` or `[[name: target]]`. */
export const markOf = ({ name, target }: Choice): string =>
  `[[${name}${target === null ? "" : `: ${escapeMarks(target)}`}]]`;
