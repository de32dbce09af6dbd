// The reference for the engine. It imports nothing from it: it lists every match after each firing,
// derives every fact from scratch, remembers what was true, and visits every tick of the clock.
import {
  byValue,
  concluded,
  DERIVED_TYPES,
  type Effect,
  evaluate,
  type Firing,
  inserted,
  KEYS,
  LIFE,
  MAX_FIRINGS,
  type Outcome,
  patchOf,
  RECURSIVE,
  type Row,
  type RuleSpec,
  rulesOf,
  type Scenario,
  type Signal,
  STRATA,
  type Step,
  startOf,
  WAKE_UP,
} from "./language.ts";
import { type Held, type Match, matchesOf, type Scene } from "./matches.ts";

/** Past this, brute force is too slow to be of use. */
const MAX_FACTS = 36;

/** A failed cycle. */
class Failure extends Error {
  readonly rule: string | undefined;

  constructor(code: "rule_loop" | "rule_failed", rule?: string) {
    super(code);
    this.rule = rule;
  }
}

/** The documented behaviour does not fix the outcome, or it is too costly to work out. */
class Undecided extends Error {}

interface State {
  born: boolean;
  facts: Held[];
  lastId: number;
  /** The matches that held when last compared, each with its watched value. */
  held: Map<string, string>;
  firings: Firing[];
  /** What has been exercised, so that the test can tell that its programs are not idle. */
  notes: string[];
}

const keyOf = ({ rule, ids }: Match) => `${rule.name} ${Object.values(ids)}`;
const same = (x: Row, y: Row) => byValue(x, y) === 0;

class Interpreter {
  state: State = { born: false, facts: [], lastId: 0, held: new Map(), firings: [], notes: [] };
  readonly #scenario: Scenario;
  #rules: RuleSpec[];
  #now: number;
  #wall: number;
  #signal: Held | undefined;
  #pending = new Map<string, Match>();

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
    this.#rules = rulesOf(scenario, "old");
    this.#now = this.#wall = startOf(scenario);
  }

  take(step: Step): void {
    if (step.step === "signal") this.#hear(step);
    else if (step.step === "upgrade") this.#upgrade();
    else if (step.step === "advance" || step.step === "jump") {
      const { tick } = this.#scenario;
      const end = this.#now + step.ticks * tick;
      while (this.#now < end) {
        this.#now += tick;
        this.#wall = step.step === "jump" ? end : this.#now;
        if (this.state.born) this.#unattended(() => this.#expire());
      }
    }
  }

  #upgrade(): void {
    this.#hear(WAKE_UP);
    const rules = rulesOf(this.#scenario, "new");
    const known = this.#rules;
    // A rule that comes as one with like conditions goes may count as that rule renamed. deploy-properties.test.ts covers that.
    const shapesOnlyIn = (some: RuleSpec[], others: RuleSpec[]) =>
      some
        .filter((rule) => !others.includes(rule) && !rule.derive && rule.conditions[0]?.kind !== "on")
        .map(({ conditions }) =>
          JSON.stringify(conditions.map((each) => [each.kind, "type" in each && each.type])),
        );
    if (shapesOnlyIn(rules, known).some((shape) => shapesOnlyIn(known, rules).includes(shape)))
      throw new Undecided();
    // Facts are derived anew under the rules that stay. Then the new rules see what holds.
    for (const stage of [rules.filter((rule) => rule.derive || known.includes(rule)), rules]) {
      this.#rules = stage;
      this.#unattended(() => {});
    }
    this.#hear(WAKE_UP);
  }

  #hear({ type, data }: Signal): void {
    this.#atomically(() => {
      if (!this.state.born) this.#cycle(undefined, []);
      this.state.born = true;
      const signal = { ...data, t: this.#now + data.ticks * this.#scenario.tick };
      this.#cycle({ id: 0, type, data: signal }, []);
    });
  }

  #unattended(begin: () => void, without: string[] = []): void {
    try {
      this.#atomically(() => {
        begin();
        this.#cycle(undefined, without);
      });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#note("rerun without a rule");
      this.#unattended(begin, [...without, error.rule as string]);
    }
  }

  #atomically(work: () => void): void {
    const { facts, firings, notes } = this.state;
    const before = { ...this.state, facts: [...facts], firings: [...firings], notes: [...notes] };
    try {
      work();
    } catch (error) {
      this.state = before;
      throw error;
    }
  }

  #cycle(signal: Held | undefined, without: string[]): void {
    this.#signal = signal;
    this.#pending = new Map();
    let fired = 0;
    do {
      for (this.#compare(); this.#pending.size > 0; this.#compare()) {
        const match = [...this.#pending.values()].sort((x, y) => this.#order(x, y))[0] as Match;
        this.#pending.delete(keyOf(match));
        if (without.includes(match.rule.name)) continue;
        // Without a signal the limit is raised by the work that fell due, by an amount that is not promised.
        if (++fired > MAX_FIRINGS) throw signal ? new Failure("rule_loop") : new Undecided();
        this.#fire(match);
      }
    } while (this.#expire());
    this.#signal = undefined;
    this.#compare();
  }

  #order(x: Match, y: Match): number {
    const [xs, ys] = [Object.values(x.ids), Object.values(y.ids)];
    return (
      (y.rule.salience ?? 0) - (x.rule.salience ?? 0) ||
      this.#rules.indexOf(x.rule) - this.#rules.indexOf(y.rule) ||
      (xs.map((id, i) => (ys[i] as number) - id).find((gap) => gap !== 0) ?? 0)
    );
  }

  #compare(): void {
    this.#derive();
    if (this.state.facts.length > MAX_FACTS) throw new Undecided();
    const held = new Map<string, string>();
    const pending = new Map<string, Match>();
    for (const rule of this.#rules.filter(({ derive }) => !derive)) {
      for (const match of matchesOf(rule, this.#scene(this.state.facts))) {
        const key = keyOf(match);
        const was = this.state.held.get(key);
        const watched = JSON.stringify(rule.watch === undefined ? 0 : evaluate(rule.watch, match.bindings));
        held.set(key, watched);
        if (was !== watched || this.#pending.has(key)) pending.set(key, match);
        if (was !== undefined && was !== watched) this.#note("watched value changed");
      }
    }
    if ([...this.#pending.keys()].some((key) => !held.has(key))) this.#note("match cancelled");
    this.state.held = held;
    this.#pending = pending;
  }

  #derive(): void {
    const before = this.state.facts;
    const facts = before.filter(({ type }) => !DERIVED_TYPES.includes(type));
    for (const types of STRATA as ReadonlyArray<readonly string[]>) {
      const rules = this.#rules.filter(({ derive }) => derive && types.includes(derive.type));
      for (let round = 0, size = -1; size < facts.length; round++) {
        size = facts.length;
        const found = rules.flatMap((rule) => {
          const derive = rule.derive as NonNullable<RuleSpec["derive"]>;
          const matches = matchesOf(rule, this.#scene(facts));
          return matches.map(({ bindings }) => ({ type: derive.type, data: concluded(derive, bindings) }));
        });
        for (const { type, data } of found.sort((x, y) => byValue(x.data, y.data))) {
          const isIt = (fact: Held) => fact.type === type && same(fact.data, data);
          if (facts.some(isIt)) continue;
          const kept = before.find(isIt);
          facts.push(kept ?? { id: ++this.state.lastId, type, data });
          if (!kept) this.#note(round > 0 ? "derived by recursion" : `derived ${type}`);
        }
        facts.sort((x, y) => x.id - y.id);
      }
    }
    for (const { type } of before.filter((fact) => !facts.includes(fact))) this.#note(`withdrawn ${type}`);
    this.state.facts = facts;
  }

  #fire(match: Match): void {
    const { rule, bindings } = match;
    const late = this.#wall - this.#now;
    this.state.firings.push({ rule: rule.name, now: this.#now, late, bindings });
    for (const [key, other] of this.#pending) {
      if (other.rule.group !== undefined && other.rule.group === rule.group) {
        this.#pending.delete(key);
        this.#note("silenced by its group");
      } else if ((other.rule.salience ?? 0) < (rule.salience ?? 0)) this.#note("salience");
    }
    if (!rule.name.startsWith("drive")) this.#noteConditions(rule);
    if (late > 0) this.#note("late");
    for (const effect of rule.effects) this.#apply(effect, match);
  }

  #noteConditions({ conditions }: RuleSpec): void {
    const patterns = conditions.filter((condition) => condition.kind === "match");
    if (new Set(patterns.map(({ type }) => type)).size < patterns.length) this.#note("self-join");
    for (const condition of conditions) {
      this.#note(condition.kind);
      if ("within" in condition && condition.within !== undefined) this.#note("within");
      if (!("equal" in condition)) continue;
      if (condition.test) this.#note("test");
      if (DERIVED_TYPES.includes(condition.type)) this.#note("on derived facts");
      for (const [field, term] of Object.entries(condition.equal)) {
        const byKey = condition.type === "keyed" && field === "a";
        this.#note(typeof term !== "object" ? "literal" : byKey ? "join by key" : "join");
      }
    }
  }

  #apply(effect: Effect, { rule, ids, bindings }: Match): void {
    const { state } = this;
    const rivalOf = (type: string, data: Row) =>
      state.facts.find(
        (fact) => fact.type === type && KEYS[type]?.every((key) => fact.data[key] === data[key]),
      );
    const revise = (fact: Held, data: Row) => {
      state.facts[state.facts.indexOf(fact)] = { ...fact, data };
    };
    this.#note(effect.does);
    if (effect.does === "consume") this.#signal = undefined;
    else if (effect.does === "retract") state.facts = state.facts.filter(({ id }) => id !== ids[effect.name]);
    else if (effect.does === "insert") {
      const data = inserted(effect, bindings, this.#now, this.#scenario.tick);
      const rival = rivalOf(effect.type, data);
      if (rival) {
        revise(rival, data);
        this.#note("keyed replacement");
      } else state.facts.push({ id: ++state.lastId, type: effect.type, data });
    } else {
      const fact = state.facts.find(({ id }) => id === ids[effect.name]);
      if (!fact) throw new Failure("rule_failed", rule.name);
      const data = { ...fact.data, ...patchOf(effect, bindings, this.#now) };
      if ((rivalOf(fact.type, data) ?? fact) !== fact) throw new Failure("rule_failed", rule.name);
      revise(fact, data);
    }
  }

  #expire(): boolean {
    const { facts } = this.state;
    const oldest = this.#now - LIFE * this.#scenario.tick;
    this.state.facts = facts.filter(({ type, data }) => type !== "fleeting" || data.t > oldest);
    if (this.state.facts.length === facts.length) return false;
    this.#note("expiry");
    return true;
  }

  #scene(facts: Held[]): Scene {
    return { facts, signal: this.#signal, now: this.#now, wall: this.#wall, tick: this.#scenario.tick };
  }

  #note(what: string): void {
    this.state.notes.push(what);
  }
}

export function factsByType(facts: Array<Pick<Held, "type" | "data">>): Outcome["facts"] {
  const byType: Outcome["facts"] = {};
  for (const { type, data } of facts) byType[type] = [...(byType[type] ?? []), data];
  for (const type of RECURSIVE) byType[type]?.sort(byValue);
  return byType;
}

/** The outcome may cover only the first steps: it stops before one that it cannot decide. */
export function interpret(scenario: Scenario): { outcome: Outcome; notes: string[] } {
  const interpreter = new Interpreter(scenario);
  const outcome: Outcome = { steps: [], facts: {} };
  const notes: string[] = [];
  for (const step of scenario.steps) {
    let error: string | undefined;
    try {
      interpreter.take(step);
    } catch (thrown) {
      if (thrown instanceof Undecided) return { outcome, notes: [...notes, "cut short"] };
      if (!(thrown instanceof Failure)) throw thrown;
      error = thrown.message;
    }
    const { state } = interpreter;
    outcome.steps.push({ firings: state.firings.splice(0), error });
    outcome.facts = factsByType(state.facts);
    notes.push(...state.notes.splice(0), error ?? `step ${step.step}`);
  }
  return { outcome, notes };
}
