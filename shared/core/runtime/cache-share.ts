import { LIMITS } from "../../base/limits.ts";

interface Caching {
  dropCaches(): void;
}

/** Less than this is about what an object takes anyway, so a small agent is never listed. */
const SLIGHT = 16_384;

/** Least recently used first. No hook tells when the platform drops an object, so none is kept alive from here. */
const weights = new Map<WeakRef<Caching>, number>();
let total = 0;

function unlist(owner: WeakRef<Caching>): void {
  total -= weights.get(owner) ?? 0;
  weights.delete(owner);
}

/** One agent's part of the memory for caches, which all the objects of an isolate share. */
export class CacheShare {
  readonly #agent: Caching;
  #listed: WeakRef<Caching> | undefined;

  constructor(agent: Caching) {
    this.#agent = agent;
  }

  /** Only between transactions. Past the limit, the agents that were used longest ago lose their caches. */
  use(weight: number): void {
    if (this.#listed) unlist(this.#listed);
    if (weight < SLIGHT) return;
    this.#listed ??= new WeakRef(this.#agent);
    weights.set(this.#listed, weight);
    total += weight;
    for (const oldest of weights.keys()) {
      if (total <= LIMITS.caches) return;
      unlist(oldest);
      oldest.deref()?.dropCaches();
    }
  }
}
