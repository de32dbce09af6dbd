import { entryOf } from "../base/collections.ts";
import { canonicalJson, type Data, isPlainObject } from "../base/json.ts";
import { type Member, onTime, type StoredFact } from "../define/conditions.ts";
import type { FactType } from "../define/fact.ts";
import type { Match } from "./agenda.ts";
import type { Delta } from "./delta.ts";
import { read, type Scene } from "./evaluate.ts";
import { ruleLoop } from "./rule-error.ts";
import { searchAll } from "./search.ts";
import { matchKey, type Situation } from "./situation.ts";
import type { Stratum } from "./strata.ts";
import { distinctHits } from "./watchers.ts";

/** A derived fact, by its type and its value as canonical JSON. */
export interface Supported {
  readonly type: string;
  readonly value: string;
}

/** Which match supports which derived fact. */
export interface Supports {
  of(match: string): Supported | undefined;
  add(match: string, supported: Supported): void;
  remove(match: string): void;
  upholds(supported: Supported): boolean;
}

/** A stored support whose rule a deploy has removed or changed. */
export interface Disowned {
  readonly matchKey: string;
  readonly type: FactType;
}

interface Conclusion extends Supported {
  readonly match: Match;
  readonly key: string;
  readonly factType: FactType;
  readonly data: Data;
  readonly members: readonly Member[];
}

/** A circle of derivations may add this many facts for each firing that a cycle is allowed. */
const DERIVATIONS_PER_FIRING = 10;

const byValue = (a: Supported, b: Supported): number =>
  a.type === b.type ? (a.value < b.value ? -1 : +(a.value > b.value)) : a.type < b.type ? -1 : 1;

/** Whether two values are equal in every field that both have. */
function agree(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => agree(item, b[at]));
  if (!isPlainObject(a) || !isPlainObject(b)) return a === b;
  return Object.keys(a).every((field) => !Object.hasOwn(b, field) || agree(a[field], b[field]));
}

/**
 * Brings one stratum's derived facts up to date after a change, by deleting and deriving again. A fact that
 * loses any support is removed, with all that follows from it, and comes back under its old id if another
 * support survives. So facts that only support each other cannot stay.
 */
export class Derivation {
  readonly #situation: Situation;
  readonly #stratum: Stratum;
  readonly #supports: Supports;
  readonly #touch: (match: Match) => void;
  readonly #removed = new Map<string, StoredFact>();
  /** Only in a deploy's cycle: the removed facts, by the ids of the facts that they were derived from. */
  readonly #bySource = new Map<string, StoredFact[]>();

  constructor(situation: Situation, stratum: Stratum, supports: Supports, touch: (match: Match) => void) {
    this.#situation = situation;
    this.#stratum = stratum;
    this.#supports = supports;
    this.#touch = touch;
  }

  settle(delta: Delta, also: readonly Match[], disowned: readonly Disowned[]): void {
    const { facts, settings } = this.#situation;
    const affected = this.#affectedBy(delta);
    for (const match of also)
      if (this.#stratum.rules.includes(match.rule)) affected.set(matchKey(match), match);
    const orphans = disowned.filter(({ type }) =>
      this.#stratum.rules.some((rule) => rule.definition.derivation?.type === type),
    );
    if (affected.size === 0 && orphans.length === 0) return;

    let suspects = this.#round(() =>
      this.#withdraw([...orphans.map(({ matchKey }) => matchKey), ...this.#lapsed(affected)]),
    );
    while (suspects.size > 0) {
      const lapsed = this.#lapsed(suspects);
      suspects = this.#round(() => this.#withdraw(lapsed));
    }
    const survivors = [...this.#removed.values()].filter(({ type, key }) =>
      this.#supports.upholds({ type: type.name, value: key as string }),
    );

    const rules: string[] = [];
    let open = this.#round(() => {
      for (const fact of survivors) facts.replace(undefined, fact);
      this.#conclude(affected);
    });
    while (open.size > 0) {
      const current = open;
      for (const { rule } of current.values()) rules.push(rule.name);
      if (rules.length > settings.maxFirings * DERIVATIONS_PER_FIRING)
        throw ruleLoop(rules, settings.maxFirings);
      open = this.#round(() => this.#conclude(current));
    }
  }

  /** Makes changes, and gives the matches of this stratum that they in turn affect. */
  #round(change: () => void): Map<string, Match> {
    const delta = this.#situation.facts.track();
    change();
    this.#situation.facts.stopTracking();
    return this.#affectedBy(delta);
  }

  /** The matches that held before the change or hold after it, and have a changed fact in reach. */
  #affectedBy(delta: Delta): Map<string, Match> {
    const situation = this.#situation;
    const before: Scene = { facts: delta, moment: situation.moment, signal: undefined };
    const affected = new Map<string, Match>();
    for (const { watcher, fact, leaving } of distinctHits(this.#stratum.watchers.hits(delta))) {
      const { rule, condition, plan } = watcher;
      for (const scene of condition.kind === "group" ? [before, situation] : [leaving ? before : situation]) {
        for (const ids of situation.judge(rule, () => searchAll(plan, scene, { pinned: fact })) ?? []) {
          affected.set(matchKey({ rule, ids }), { rule, ids });
        }
      }
    }
    return affected;
  }

  /** The keys of those matches that support a fact and no longer should. */
  #lapsed(matches: ReadonlyMap<string, Match>): string[] {
    const { facts, moment, settings } = this.#situation;
    const scene = { facts, moment: settings.hindsight ? onTime(moment) : moment, signal: undefined };
    const lapsed: string[] = [];
    for (const [key, match] of matches) {
      if (match.rule.timed) this.#touch(match);
      const supported = this.#supports.of(key);
      const conclusion = supported && this.#conclusionOf(key, match, scene);
      if (supported && (!conclusion || byValue(conclusion, supported) !== 0)) lapsed.push(key);
    }
    return lapsed;
  }

  #withdraw(keys: readonly string[]): void {
    const { facts, program, settings } = this.#situation;
    for (const key of keys) {
      const supported = this.#supports.of(key);
      if (!supported) continue;
      this.#supports.remove(key);
      const type = [...program.derived].find(({ name }) => name === supported.type);
      const fact = type && facts.withKey(type, supported.value);
      if (!fact) continue;
      facts.replace(fact, undefined);
      this.#removed.set(supported.type + supported.value, fact);
      if (!settings.hindsight) continue;
      const [, ...ids] = JSON.parse(key) as unknown[];
      entryOf(this.#bySource, ids.join(), () => []).push(fact);
    }
  }

  #conclude(matches: ReadonlyMap<string, Match>): void {
    const { facts } = this.#situation;
    const conclusions: Conclusion[] = [];
    for (const [key, match] of matches) {
      if (match.rule.timed) this.#touch(match);
      const conclusion = this.#supports.of(key) ? undefined : this.#conclusionOf(key, match);
      if (conclusion) conclusions.push(conclusion);
    }
    // The conclusions are sorted, so that the ids of new facts, and with them the firing order, do not depend
    // on the search.
    for (const conclusion of conclusions.sort(byValue)) {
      const { key, match, factType, type, value, data, members } = conclusion;
      this.#supports.add(key, conclusion);
      if (facts.withKey(factType, value)) continue;
      const removed = this.#removed.get(type + value);
      if (removed && !facts.get(factType, removed.id)) facts.replace(undefined, removed);
      else {
        this.#situation.begin(match.rule, members);
        facts.add(factType, data, value, this.#formerId(conclusion));
      }
    }
  }

  /** A fact keeps its identity when a deploy only adds or removes fields, so that no rule fires for it again. */
  #formerId({ match, factType, value, data }: Conclusion): number | undefined {
    const { facts, settings } = this.#situation;
    const reshaped = this.#bySource
      .get(match.ids.join())
      ?.find((old) => old.type === factType && agree(old.data, data) && !facts.get(factType, old.id));
    return reshaped?.id ?? settings.withdrawals?.takeId(match, value);
  }

  #conclusionOf(key: string, match: Match, scene: Scene = this.#situation): Conclusion | undefined {
    const situation = this.#situation;
    const { derivation } = match.rule.definition;
    if (!derivation || situation.settings.without?.has(match.rule.name)) {
      situation.skipped.push(match);
      return undefined;
    }
    return situation.judge(match.rule, () => {
      const { holds, bindings, members } = read(match.rule, match.ids, scene);
      if (!holds) return undefined;
      const factType = derivation.type;
      const data = situation.facts.parse(factType, derivation.compute(bindings));
      return { match, key, factType, type: factType.name, value: canonicalJson(data), data, members };
    });
  }
}
