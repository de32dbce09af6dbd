import type { Address } from "../../base/address.ts";
import type { Env } from "../../base/env.ts";
import { lookupOf, type Moment, type StoredFact } from "../../define/conditions.ts";
import type { Fact, FactType } from "../../define/fact.ts";
import type { Query } from "../../define/rule.ts";
import type { View } from "../../define/view.ts";
import type { Scene } from "../../rules/evaluate.ts";
import { runQuery } from "../../rules/inspect.ts";
import { equalitiesOf } from "../../rules/joins.ts";
import { factTypesIn } from "../../rules/strata.ts";
import type { WorkingMemory } from "../../rules/working-memory.ts";
import type { Agent } from "../agent/agent.ts";
import { settleFactType } from "./deploy-facts.ts";

/** Read-only access to an agent's facts at one moment, for the app's code. */
export class AgentView implements View {
  readonly #agent: Agent;
  readonly #moment: Moment;

  constructor(agent: Agent, moment: Moment = currentMoment(agent)) {
    this.#agent = agent;
    this.#moment = moment;
  }

  get address(): Address {
    return this.#agent.address;
  }

  get env(): Env {
    return this.#agent.host.env;
  }

  get now(): number {
    return this.#moment.now;
  }

  all<Data>(type: FactType<Data, unknown>, equal?: object): Fact<Data>[] {
    return this.#lookUp(type, equal).map(({ data }) => data as Fact<Data>);
  }

  find<Data>(type: FactType<Data, unknown>, equal?: object): Fact<Data> | undefined {
    return this.#lookUp(type, equal)[0]?.data as Fact<Data> | undefined;
  }

  query<Row>(query: Query<Row>, args?: unknown): Row[] {
    for (const type of factTypesIn(query.conditions)) settleFactType(this.#agent, type, this.now);
    return runQuery(query, args, sceneOf(this.#agent, this.#moment));
  }

  #lookUp(type: FactType, equal: object | undefined): readonly StoredFact[] {
    settleFactType(this.#agent, type, this.now);
    return workingMemoryOf(this.#agent).find(lookupOf(type, equalitiesOf(type, equal, [])), {});
  }
}

/** Gives the agent's facts as the rule engine holds them in memory. */
export const workingMemoryOf = (agent: Agent): WorkingMemory => agent.store.memoryFor(agent.type);

/** What a rule's conditions are evaluated on when there is no signal: the agent's facts at one moment. */
export function sceneOf(agent: Agent, moment: Moment): Scene {
  return { facts: workingMemoryOf(agent), moment, signal: undefined };
}

export function currentMoment(agent: Agent): Moment {
  const now = agent.host.clock.now();
  return { now, wall: now };
}
