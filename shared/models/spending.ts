import { SystoleError } from "../base/errors.ts";
import { DAY_MS } from "../base/limits.ts";
import type { Clock } from "../base/time.ts";
import { instantAt, wallTime } from "../base/zone.ts";
import type { DailyBudget, DayUsage, Price } from "../define/model.ts";
import { addUsage, asMoney, NO_USAGE, TOKENS_PER_PRICE, type Usage, usageOfCall } from "../define/model.ts";

interface Totals {
  usage: Usage;
  today?: DayUsage | undefined;
}

/** The most that a call could use. */
interface CallBounds {
  inputTokens: number;
  outputTokens: number;
  price: Price;
}

/** A part of the budget that is set aside for one call. It may allow less output than was asked for. */
export interface Reservation {
  readonly outputTokens: number;
  /** Set if less output was allowed than was asked for. It makes the error for an answer that needed more. */
  readonly exceeded: (() => SystoleError) | undefined;
  release(): void;
}

type Limit = "calls" | "tokens" | "cost";

/** The limit that leaves the least room for output, and that room in tokens. */
function tightest(budget: DailyBudget, used: Usage, { inputTokens, price }: CallBounds): [Limit, number] {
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
  /** Totals that have not been committed yet. */
  unsaved: Totals | undefined;
  readonly #clock: Clock;
  readonly #saved: () => Totals;
  readonly #reserved = new Set<Usage>();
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
    return {
      usage: NO_USAGE,
      resetsAt: instantAt((Math.floor(wallTime(now, zone) / DAY_MS) + 1) * DAY_MS, zone),
    };
  }

  add(usage: Usage): void {
    const today = this.budget && this.today;
    this.unsaved = {
      usage: addUsage(this.total, usage),
      today: today && { ...today, usage: addUsage(today.usage, usage) },
    };
  }

  /**
   * Sets aside part of the budget. If only other reservations are in the way it waits for them, since they
   * are seldom used up.
   */
  async reserve(budget: DailyBudget, bounds: CallBounds, signal: AbortSignal): Promise<Reservation> {
    for (;;) {
      const spent = this.today.usage;
      const [limit, room] = tightest(budget, spent, bounds);
      if (room < 1) throw this.#exceeded(limit, bounds);
      const outputTokens = Math.min(bounds.outputTokens, room);
      if (
        tightest(budget, [...this.#reserved].reduce(addUsage, spent), bounds)[1] >= Math.max(1, outputTokens)
      ) {
        const reserved = usageOfCall(bounds.inputTokens, outputTokens, bounds.price);
        this.#reserved.add(reserved);
        const exceeded = room < bounds.outputTokens ? () => this.#exceeded(limit, bounds) : undefined;
        return { outputTokens, exceeded, release: () => this.#release(reserved) };
      }
      this.#released ??= new AbortController();
      // It waits through the clock, so that a simulated clock knows that it may advance.
      await this.#clock
        .sleep(Infinity, AbortSignal.any([signal, this.#released.signal]))
        .catch(() => signal.throwIfAborted());
    }
  }

  #release(reserved: Usage): void {
    this.#reserved.delete(reserved);
    this.#released?.abort();
    this.#released = undefined;
  }

  #exceeded(limit: Limit, { inputTokens }: CallBounds): SystoleError {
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
