import { z } from "zod";
import { badDefinition, quote } from "../../base/errors.ts";
import { isName } from "../../base/validate.ts";
import type { Arrival, Channel } from "../../define/channel.ts";
import { CHAT_CHANNEL } from "../../define/names.ts";
import { type Route, routeBuilder } from "../../define/route.ts";
import { builtInSignal } from "../../define/signal.ts";
import type { AgentType } from "./agent-type.ts";

/** A message and its edits go by the same route. */
const Arrived = builtInSignal("message", z.custom<Arrival>());

export function compileChannels(listed: readonly Channel[]): Map<string, Channel> {
  const channels = new Map<string, Channel>();
  for (const channel of listed) {
    if (!isName(channel?.name) || typeof channel.send !== "function")
      badDefinition("Each channel needs a name and a send function. Make one as in telegram({ agent }).");
    if (channel.name === CHAT_CHANNEL || channels.has(channel.name))
      badDefinition(`The channel name ${quote(channel.name)} is taken. Rename that channel.`);
    channels.set(channel.name, channel);
  }
  return channels;
}

export function channelRoutes(
  channels: ReadonlyMap<string, Channel>,
  types: readonly AgentType[],
): Map<string, Route & { type: AgentType }> {
  const routes = new Map<string, Route & { type: AgentType }>();
  for (const { name, leadsTo, verify, parse } of channels.values()) {
    if (!leadsTo && !verify && !parse) continue;
    const owner = `Channel ${quote(name)}`;
    if (!leadsTo || !verify || !parse)
      badDefinition(`${owner} needs leadsTo, verify and parse to take messages.`);
    const type = types.find(({ definition }) => definition === leadsTo.agent);
    if (!type) badDefinition(`${owner} must lead to one of the app's agents. Add its agent to them.`);
    if (leadsTo.space !== undefined && !isName(leadsTo.space))
      badDefinition(`${owner}: its space must be text of 1 to 256 bytes.`);
    const { route: choose = (route) => route.to(({ user }) => user) } = leadsTo;
    const route = typeof choose === "function" ? choose(routeBuilder(Arrived)) : undefined;
    if (route?.kind !== "route") badDefinition(`${owner}: write its route as (route) => route.to("an id").`);
    routes.set(name, { ...route, type });
  }
  return routes;
}
