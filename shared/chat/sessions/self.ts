import { invalid, quote } from "../../base/errors.ts";
import { frozenJson } from "../../base/json.ts";
import { millisecondsOf } from "../../base/time.ts";
import type { SelfMethods } from "../../core/agent/extension.ts";
import { partOf } from "../../core/catalog/agent-type.ts";
import { forcingInput } from "../flows/built-in.ts";
import { nameOwner, ownerIn, readPeople } from "../people/owner.ts";
import { checkContact, describeOrigin } from "../people/places.ts";
import { sayLine } from "../people/say.ts";
import { argsFor, lineOf } from "../state/message.ts";
import { sendToSession } from "./steer.ts";

/** The members of a rule's `self` that concern people and their sessions. */
export const chatSelf: Partial<SelfMethods> = {
  owner: ({ agent }) => ownerIn(readPeople(agent))?.user ?? null,
  origin: ({ agent, origin }) => describeOrigin(agent.catalog, origin),

  say(cycle, text, { to, expires, ...extras } = {}) {
    if (typeof text !== "string" || text.trim() === "") invalid("say() needs some text.");
    const line = lineOf(text, extras);
    const expiresAt = expires === undefined ? undefined : cycle.moment.now + millisecondsOf(expires);
    const target = to === undefined || to === "everyone" ? to : checkContact(cycle.agent.catalog, to);
    sayLine(cycle, expiresAt === undefined ? line : { ...line, expiresAt }, target);
  },

  setOwner(cycle, person) {
    if (person === undefined) invalid("setOwner() needs a user's name, a contact, or null.");
    if (nameOwner(cycle.agent, person)) cycle.acted = true;
  },

  startInSession(cycle, { kind, name }, input, { to } = {}) {
    const { type } = cycle.agent;
    if (kind === "skill") return sendToSession(cycle, forcingInput(type, name, input), to);
    const args = input === undefined ? undefined : frozenJson(input, `The input of flow ${quote(name)}`);
    argsFor(partOf(type, "flow", type.flows, name), args);
    sendToSession(cycle, { kind: "apply", name, args }, to);
  },

  cancelFlow: (cycle, { to } = {}) => sendToSession(cycle, undefined, to),

  correct: (cycle, name, value, { to } = {}) =>
    sendToSession(cycle, { kind: "correct", name, value: frozenJson(value, "A correction") }, to),
};
