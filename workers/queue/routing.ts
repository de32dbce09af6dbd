import { addressAt, DEFAULT_SPACE } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { isTransient, messageOf, quote, SystoleError } from "../../shared/base/errors.ts";
import { withDeadline } from "../../shared/base/time.ts";
import { checkName } from "../../shared/base/validate.ts";
import type { Fleet } from "../../shared/core/agent/host.ts";
import { type Catalog, routesOf, type TypeRoute } from "../../shared/core/catalog/catalog.ts";
import type { Arrival } from "../../shared/define/channel.ts";
import type { Envelope } from "../../shared/define/envelope.ts";
import type { Contact } from "../../shared/define/message.ts";
import { userAt } from "../../shared/define/names.ts";
import { Message } from "../../shared/define/signal.ts";
import { parseStored } from "../../shared/define/stored.ts";
import { surroundingsOf } from "../bindings.ts";
import { listAgents } from "../directory/agents.ts";
import { holdersOf } from "../directory/connections.ts";
import type { Visit } from "./messages.ts";
import { startSweep } from "./sweeps.ts";
import { visitAll } from "./visits.ts";

const LOOKUP_TIMEOUT = 20_000;

/**
 * Runs a route's own function. One that throws at once would do so again, and is not retried.
 * One that fails after a wait depends on something that may come back.
 */
function consult<T>(env: Env, { type }: Pick<Envelope, "type">, work: () => T | Promise<T>): Promise<T> {
  const failure = (code: "invalid" | "unavailable", cause: unknown): SystoleError =>
    new SystoleError(code, `A route of ${quote(type)} failed: ${messageOf(cause)}`, { cause });
  let answer: T | Promise<T>;
  try {
    answer = work();
  } catch (cause) {
    throw failure("invalid", cause);
  }
  if (!(answer instanceof Promise)) return Promise.resolve(answer);
  const error = (): Error => new Error(`No answer came in ${LOOKUP_TIMEOUT / 1000} s.`);
  const deadline = { clock: surroundingsOf(env).clock, milliseconds: LOOKUP_TIMEOUT, error };
  return withDeadline(deadline, () => answer).catch((cause) => {
    throw failure("unavailable", cause);
  });
}

/** One visit for each agent, with all that its routes ask for. */
function distinct(visits: readonly Visit[]): Visit[] {
  const byAgent = new Map<string, Visit>();
  for (const visit of visits) {
    const earlier = byAgent.get(visit.to);
    byAgent.set(visit.to, earlier ? { ...earlier, ...visit, create: earlier.create || visit.create } : visit);
  }
  return [...byAgent.values()];
}

/** The agents that a route names, other than by "all". With `claim`, it may give a connection to a new one. */
async function lookUp(
  env: Env,
  space: string,
  { type, target, signal: signalType }: TypeRoute,
  signal: Pick<Envelope, "type" | "data">,
  claim: boolean,
): Promise<Array<Pick<Visit, "to" | "create" | "connection">>> {
  const data = parseStored(signalType, signal.data) as never;
  const to = (id: string): string =>
    `${type.name}/${checkName(id, `An id that ${quote(signal.type)} is routed to`)}`;
  if (target.strategy === "all") return [];
  if (target.strategy === "ids") {
    const ids = [(await consult(env, signal, () => target.ids(data, { space, env }))) ?? []].flat();
    return ids.map((id) => ({ to: to(id), create: true }));
  }
  const value = await consult(env, signal, () => target.value(data));
  if (value === null || value === undefined) return [];
  const connection = {
    name: target.name,
    value: checkName(value, `The value of the connection ${quote(target.name)}`),
  };
  const { create } = target;
  const ids = await holdersOf(env, { space, type: type.name }, connection, create && claim);
  return ids.map((id) => ({ to: to(id), create, connection }));
}

async function visitsFor(env: Env, space: string, route: TypeRoute, signal: Envelope): Promise<Visit[]> {
  const found = await lookUp(env, space, route, signal, true);
  if (route.target.strategy === "all") await startSweep(env, { space, type: route.type.name, signal });
  return found.map((agent) => ({ kind: "visit", space, signal, ...agent }));
}

/** Where a contact's message would go. For a route to all agents of a type, one of them stands for the rest. */
export async function agentsAt(
  env: Env,
  catalog: Catalog,
  contact: Contact,
  text: string,
  claim: boolean,
): ReturnType<Fleet["agentsAt"]> {
  const route = catalog.channelRoutes.get(contact.channel);
  if (!route) return [];
  const space = catalog.channels.get(contact.channel)?.leadsTo?.space ?? DEFAULT_SPACE;
  if (route.target.strategy === "all") {
    const { items } = await listAgents(env, space, { type: route.type.name, limit: 1 });
    return items.map(({ type, id }) => ({ address: { space, type, id } }));
  }
  const data: Arrival = { text, user: userAt(contact), contact };
  const found = await lookUp(env, space, route, { type: Message.name, data }, claim);
  return found.map(({ to, connection }) => ({ address: addressAt(space, to), connection }));
}

/** What a channel brings goes where the channel leads. */
function routesFor(catalog: Catalog, { from, type }: Envelope): readonly TypeRoute[] {
  const route = from.kind === "channel" && catalog.channelRoutes.get(from.name);
  return route ? [route] : routesOf(catalog, type);
}

export interface Routed {
  /** How many agents were left to the queue, and for how many the signal became a dead letter. */
  postponed: number;
  buried: number;
  /** Whether it has set out for all the agents of a type. */
  swept: boolean;
}

/** Delivers a signal by all its routes. Doing so twice is harmless, since each agent knows its id. */
export async function routeSignal(
  env: Env,
  catalog: Catalog,
  space: string,
  signal: Envelope,
): Promise<Routed> {
  const routes = routesFor(catalog, signal);
  const found = await Promise.allSettled(routes.map((route) => visitsFor(env, space, route, signal)));
  const visits = distinct(found.flatMap((result) => (result.status === "fulfilled" ? result.value : [])));
  const { absent, postponed, buried } = await visitAll(env, catalog, visits);
  const errors = found.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
  // A route that may yet succeed comes first, or the signal would be given up without it.
  if (errors.length > 0) throw errors.find(isTransient) ?? errors[0];
  const swept = routes.some(({ target }) => target.strategy === "all");
  if (absent === visits.length && !swept) {
    throw new SystoleError("no_route", `None of the routes of ${quote(signal.type)} led to an agent.`);
  }
  return { postponed, buried, swept };
}
