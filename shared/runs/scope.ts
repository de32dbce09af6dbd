import { invalid, quote, SystoleError } from "../base/errors.ts";
import { checkName } from "../base/validate.ts";
import type { Renamed } from "../define/run.ts";
import { FlushLevel, type Journal, type JournalEntry } from "./journal.ts";
import type { Meter } from "./meter.ts";

/**
 * A part of a run that numbers its own steps: a flow since its last checkpoint, or one branch. The key of a step is
 * the scope's path, the step's name, and how often that name has been used in the scope.
 */
export class Scope {
  readonly path: string;
  readonly meter: Meter | undefined;
  /** The position of each branch that it lies in, outermost first. */
  readonly branches: readonly number[];
  /** The name of the `first` that is under way in it. */
  racing: string | undefined;
  readonly #parent: Scope | undefined;
  readonly #journal: Journal;
  readonly #occurrences = new Map<string, number>();
  #closed = false;

  /** The scope of a whole run has the run's journal in place of a parent. */
  constructor(path: string, outer: Scope | Journal, meter?: Meter, branch?: number) {
    const parent = outer instanceof Scope ? outer : undefined;
    this.meter = meter ?? parent?.meter;
    this.path = path;
    this.branches = [...(parent?.branches ?? []), ...(branch === undefined ? [] : [branch])];
    this.#parent = parent;
    this.#journal = outer instanceof Scope ? outer.#journal : outer;
  }

  get closed(): boolean {
    return this.#closed || (this.#parent?.closed ?? false);
  }

  close(): void {
    this.#closed = true;
  }

  /** Gives the key of the next step of this name. Its position in the code plays no part, so steps can be reordered. */
  nextKey(name: string, options: Renamed = {}): string {
    // Such a step would outlive the branch that made it, and be missing from a replay.
    if (this.racing !== undefined) {
      throw new SystoleError(
        "invalid",
        `Step ${quote(name)} was made outside the branches of first(${quote(this.racing)}). Use the argument that each branch is given.`,
      );
    }
    const former = [options.formerly ?? []].flat().filter((other) => other !== name);
    const own = this.#count(name);
    const formerKeys = former.map((other) => this.#count(other));
    return resolveKey(this.#journal, own, formerKeys);
  }

  /** Whether the journal has an entry under the key that this name would get next. */
  hasNext(name: string): boolean {
    return this.#journal.get(this.#keyOf(name, (this.#occurrences.get(name) ?? 0) + 1)) !== undefined;
  }

  #keyOf(name: string, occurrence: number): string {
    return `${this.path}${encodeURIComponent(name)}:${occurrence}`;
  }

  #count(name: string): string {
    const occurrence = (this.#occurrences.get(checkName(name, "A step's name")) ?? 0) + 1;
    this.#occurrences.set(name, occurrence);
    return this.#keyOf(name, occurrence);
  }
}

/** Orders scopes as the code lists their branches, which is the same in a first run and in a replay. */
export function compareScopes({ branches: a }: Scope, { branches: b }: Scope): number {
  const fork = a.findIndex((branch, depth) => branch !== b[depth]);
  return fork < 0 ? a.length - b.length : (a[fork] as number) - (b[fork] ?? -1);
}

/** The name of the step that a key belongs to. */
export const stepNameIn = (key: string): string =>
  decodeURIComponent(/([^/:]*):\d+[^/]*$/.exec(key)?.[1] ?? key);

// A renamed step keeps the key of its oldest name. So a rollback finds its entry, and one that a deploy cuts off
// runs again under the same idempotency key. A further entry leads from the new name to that key, which lets
// the run go on after `formerly` has been taken out of the code.

const ALIAS = "=";

/** The key under which a step is journaled, given the keys that its name and its former names would have. */
function resolveKey(journal: Journal, own: string, former: readonly string[]): string {
  const aliasOf = (key: string): string | undefined => journal.get(key + ALIAS)?.value as string | undefined;
  const known = aliasOf(own);
  if (known !== undefined || former.length === 0) return known ?? own;
  const earlier = former.map((key) => aliasOf(key) ?? key);
  const key = [own, ...earlier].find((candidate) => journal.hasStep(candidate)) ?? (earlier[0] as string);
  if (key !== own) journal.put(own + ALIAS, { kind: "value", value: key }, FlushLevel.nothing);
  return key;
}

/** Gives the name that the code last used for the step with a key. `entries` must be in the order made. */
export function stepNamer(entries: ReadonlyArray<JournalEntry & { key: string }>): (key: string) => string {
  const aliases = new Map(
    entries.flatMap(({ key, value }) => (key.endsWith(ALIAS) ? [[value, key] as const] : [])),
  );
  return (key) => stepNameIn(aliases.get(key) ?? key);
}

/** The names of a step that runs a flow or a skill: those that the call gives, or else the part's own. */
export const stepNameFor = (
  { name, formerly }: Renamed & { name?: string | undefined },
  part: Renamed & { name: string },
): [string, Renamed] => [
  name ?? part.name,
  { formerly: formerly ?? (name === undefined ? part.formerly : undefined) },
];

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
  checkUsage(typeof prompt === "string" || Array.isArray(prompt), name, "its prompt");

export const checkStepText = (name: string, text: string | { write: string }): void =>
  checkUsage(typeof text === "string" || typeof text?.write === "string", name, "its text");

export const checkWork = (name: string, work: unknown): void =>
  checkUsage(typeof work === "function", name, "its function");
