/** Promised, after a crash or a deploy. */
export const RECOVERY = 15_000;
export const LATEST_ALARM = 4000;
export const MAX_TRIP_LENGTH = 300;
export const MAX_CONGESTED_TRIP_LENGTH = 40_000;
/** After a fifth in a row, runs take turns and the platform waits 32 s, so 15 s cannot be kept. */
const MAX_KILLS = 4;

/** Makes the platform misbehave, and remembers when, so that the checks know which delays are excused. */
export class Hazards {
  /** `{ agent, what, from, to }`. An agent's work may be cut off, and need not go on, from `from` to `to`. */
  disturbances = [];
  /** `{ what, from, to }`: a service that is down, or "network" when it is congested. */
  outages = [];
  /** How often each fault has struck. */
  struck = {};
  commits = 0;
  /** Which of the two releases is deployed. */
  release = 0;
  #world;
  #agents;
  #releases;
  #faults;
  /** When a request to an agent, D1 or the queue, or its answer, was lost. */
  #losses = [];
  #kills = new Map();

  /** With `crashAt`, `{ commit, when }`, that is the only crash at a commit. */
  constructor(world, { agents, releases }, random, crashAt) {
    [this.#world, this.#agents, this.#releases] = [world, agents, releases];
    // Each run has its own climate. A fault that is always on would hide those that need calm to show.
    const [crashes, lateness, repeats, losses, latency, d1Latency] = [
      [0, 0.02, 0.1],
      [0, 0.5],
      [0, 0.2],
      [0, 0.03, 0.15],
      [0, MAX_TRIP_LENGTH],
      [0, 2000],
    ].map(random.pick);
    const sometimes = (probability, what, value) =>
      random.chance(probability) ? this.#strike(what, value()) : undefined;
    this.#faults = {
      commit: (agent) => {
        const planned = ++this.commits === crashAt?.commit && crashAt.when;
        const when = crashAt ? planned : random.chance(crashes) && random.pick(["before", "after"]);
        if (!when || !this.#mayKill(agent)) return undefined;
        this.#noteKill(agent);
        return this.#strike(`crash ${when} a commit`, when);
      },
      alarm: () => ({
        late: sometimes(lateness, "late alarm", () => random.upTo(LATEST_ALARM)),
        again: sometimes(repeats, "repeated alarm", () => random.span(20_000)),
      }),
      request: (to) => {
        const longest = this.isDown("network") ? MAX_CONGESTED_TRIP_LENGTH : latency;
        const lost = sometimes(losses, `lost request or answer: ${to}`, () =>
          random.pick(["request", "answer"]),
        );
        if (lost) this.#losses.push(world.now);
        return {
          there: random.span(longest),
          back: random.span(longest) + (to === "d1" ? random.upTo(d1Latency) : 0),
          lost,
        };
      },
      delivery: () => [
        sometimes(0.5, "overtaken queue message", () => random.span(20_000)) ?? 0,
        ...(sometimes(repeats * 2, "repeated queue message", () => [random.span(60_000)]) ?? []),
      ],
    };
  }

  begin() {
    Object.assign(this.#world.faults, this.#faults);
  }

  /** An agent with no job left has no count of attempts, so it can be killed afresh. */
  forgetKills() {
    for (const [agent, kills] of this.#kills)
      if (kills > 0 && !this.#world.agent(agent).footprint.rows("jobs")) this.#kills.delete(agent);
  }

  crash(agent) {
    if (!this.#mayKill(agent)) return;
    this.#noteKill(agent);
    this.#strike("crash");
    this.#world.agent(agent).crash();
  }

  explode(agent) {
    this.disturb(agent, "crash");
    this.#world.agent(agent).crash();
  }

  evict() {
    this.#strike("eviction");
    this.#world.evict();
  }

  deploy() {
    for (const agent of this.#agents) this.disturb(agent, "deploy");
    this.#strike("deploy");
    this.release = 1 - this.release;
    this.#world.redeploy(this.#releases[this.release]);
  }

  /** The whole platform goes down. */
  async blackout(length) {
    if (!this.#agents.every((agent) => this.#mayKill(agent))) return;
    const { now } = this.#world;
    for (const agent of this.#agents) this.#noteKill(agent, now + length);
    this.outages.push({ what: "network", from: now, to: now + length });
    this.#strike("blackout");
    this.#world.crash();
    await this.#world.jump(length);
  }

  async outage(what, length) {
    const world = this.#world;
    this.outages.push({ what, from: world.now, to: world.now + length });
    this.#strike(`outage: ${what.replace(/ .*/, "")}`);
    const apply = () => Object.assign(world.outage, { d1: this.isDown("d1"), queue: this.isDown("queue") });
    apply();
    await world.sleep(length);
    apply();
  }

  isDown(what, from = this.#world.now, to = from) {
    return this.outages.some((outage) => outage.what === what && outage.from <= to && from < outage.to);
  }

  disturb(agent, what, to = this.#world.now) {
    const disturbance = { agent, what, from: this.#world.now, to };
    this.disturbances.push(disturbance);
    return disturbance;
  }

  /** Those that an agent had between two instants, both included. */
  during(agent, from, to) {
    return this.disturbances.filter((one) => one.agent === agent && one.from <= to && from <= one.to);
  }

  /** Whether anything may have held up a call to or from an agent between two instants. */
  troubled(agent, from, to) {
    return (
      this.during(agent, from - RECOVERY, to).length > 0 ||
      ["network", "d1"].some((what) => this.isDown(what, from - MAX_CONGESTED_TRIP_LENGTH, to)) ||
      this.#losses.some((at) => from <= at && at <= to)
    );
  }

  /** By when an agent must have done what fell due. Each disturbance before then gives it 15 s from its end. */
  deadline(agent, due, allowance) {
    let deadline = due + allowance;
    for (const { agent: whose, from, to } of this.disturbances)
      if (whose === agent && from <= deadline) deadline = Math.max(deadline, to + RECOVERY);
    return deadline;
  }

  calm() {
    for (const fault of Object.keys(this.#world.faults)) delete this.#world.faults[fault];
  }

  #mayKill(agent) {
    return (this.#kills.get(agent) ?? 0) < MAX_KILLS;
  }

  #noteKill(agent, until = this.#world.now) {
    const kills = (this.#kills.get(agent) ?? 0) + 1;
    this.#kills.set(agent, kills);
    // An alarm that has been killed four times is retried by the platform after 16 s.
    this.disturb(agent, "crash", kills === MAX_KILLS ? until + 5000 : until);
  }

  #strike(what, value) {
    this.struck[what] = (this.struck[what] ?? 0) + 1;
    return value;
  }
}
