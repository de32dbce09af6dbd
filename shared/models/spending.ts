import { SystoleError } from "../base/errors.ts";
import type { Clock } from "../base/time.ts";
import { DAY, instantAt, wallTime } from "../base/zone.ts";
import type { DailyBudget, DayUsage, Price } from "../define/model.ts";
import { addUsage, asMoney, NO_USAGE, TOKENS_PER_PRICE, type Usage, usageOfCall } from "../define/model.ts";

export interface Totals {
  usage: Usage;
  today?: DayUsage | undefined;
}

/** The most that a call could use. */
export interface Claim {
  inputTokens: number;
  outputTokens: number;
  price: Price;
}

/** A part of the budget that is set aside for one call. It may allow less output than was claimed. */
export interface Hold {
  readonly outputTokens: number;
  /** If it does, the error for an answer that needed more. */
  readonly exceeded: (() => SystoleError) | undefined;
  release(): void;
}

type Limit = "calls" | "tokens" | "cost";

/** The limit that leaves the least room for output, and that room in tokens. */
function tightest(budget: DailyBudget, used: Usage, { inputTokens, price }: Claim): [Limit, number] {
  const { calls = Infinity, tokens = Infinity, cost = Infinity } = budget;
  const money = asMoney(asMoney(cost - used.cost) * TOKENS_PER_PRICE) - inputTokens * price.input;
  const room: Array<[Limit, number]> = [
    ["calls", used.calls < calls ? Infinity : 0],
    ["tokens", tokens - used.totalTokens - inputTokens],
    ["cost", money < 0 ? 0 : price.output > 0 ? Math.floor(money / price.output) : Infinity],
  ];
  return room.reduce((least, next) => (next[1] < least[1] ? next : least));
}

/** One agent's use of models. New totals wait in memory for its next commit, whatever that is for. */
export class Spending {
  readonly budget: DailyBudget | undefined;
  /** Totals that no commit has taken along yet. */
  unsaved: Totals | undefined;
  readonly #clock: Clock;
  readonly #saved: () => Totals;
  readonly #held = new Set<Usage>();
  #released: AbortController | undefined;

  constructor(clock: Clock, budget: DailyBudget | undefined, saved: () => Totals) {
    this.#clock = clock;
    this.budget = budget;
    this.#saved = saved;
  }

  get total(): Usage {
    return (this.unsaved ?? this.#saved()).usage;
  }

  get today(): DayUsage {
    const { today } = this.unsaved ?? this.#saved();
    const now = this.#clock.now();
    if (today && now < today.resetsAt) return today;
    const zone = this.budget?.timeZone ?? "UTC";
    return { usage: NO_USAGE, resetsAt: instantAt((Math.floor(wallTime(now, zone) / DAY) + 1) * DAY, zone) };
  }

  add(usage: Usage): void {
    const today = this.budget && this.today;
    this.unsaved = {
      usage: addUsage(this.total, usage),
      today: today && { ...today, usage: addUsage(today.usage, usage) },
    };
  }

  /** A call that would fit but for those under way waits for them, since they seldom use all that they hold. */
  async hold(budget: DailyBudget, claim: Claim, signal: AbortSignal): Promise<Hold> {
    for (;;) {
      const spent = this.today.usage;
      const [limit, room] = tightest(budget, spent, claim);
      if (room < 1) throw this.#exceeded(limit, claim);
      const outputTokens = Math.min(claim.outputTokens, room);
      if (tightest(budget, [...this.#held].reduce(addUsage, spent), claim)[1] >= Math.max(1, outputTokens)) {
        const held = usageOfCall(claim.inputTokens, outputTokens, claim.price);
        this.#held.add(held);
        const exceeded = room < claim.outputTokens ? () => this.#exceeded(limit, claim) : undefined;
        return { outputTokens, exceeded, release: () => this.#release(held) };
      }
      this.#released ??= new AbortController();
      // On the clock, so that a virtual one knows that it may move on.
      await this.#clock
        .sleep(Infinity, AbortSignal.any([signal, this.#released.signal]))
        .catch(() => signal.throwIfAborted());
    }
  }

  #release(held: Usage): void {
    this.#held.delete(held);
    this.#released?.abort();
    this.#released = undefined;
  }

  #exceeded(limit: Limit, { inputTokens }: Claim): SystoleError {
    const { usage, resetsAt } = this.today;
    const used = usage[limit === "tokens" ? "totalTokens" : limit];
    const need = limit === "calls" ? "" : `, and the prompt alone could take ${inputTokens} tokens`;
    return new SystoleError(
      "out_of_budget",
      `The agent's daily budget has no room for this model call (${limit}: ${used} of ${this.budget?.[limit]} used${need}). Raise dailyBudget, or wait until ${new Date(resetsAt).toISOString()}.`,
      { retryAfter: resetsAt - this.#clock.now() },
    );
  }
}
