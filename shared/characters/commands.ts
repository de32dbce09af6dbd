// A command is a built-in signal. So it is deduplicated, traced and held during a pause like any other.

import { act, callOf } from "../actions/act.ts";
import { bind, unbind } from "../actions/bindings.ts";
import { acknowledge } from "../actions/settle.ts";
import type { Cycle } from "../agent/cycle.ts";
import { CHAT_CHANNEL, NOBODY_CONTACT } from "../define/channel.ts";
import { holdsUpFreeWill } from "../jobs/work.ts";
import { clearSenses } from "../memory/senses.ts";
import { addNote, clearMemory } from "../memory/windows.ts";
import { sayLine } from "../people/say.ts";
import { meet } from "./acquaintance.ts";
import { COMMANDS, type Command, type CommandName } from "./command-schemas.ts";
import { addReward, unlearn } from "./learning.ts";
import { askedOnBeat, cooldownEnd, freeWillOf, hasReasonToDecide, perceive, stir } from "./will-state.ts";

export function remember(cycle: Cycle, text: string, user: string | undefined): void {
  addNote(cycle, text, user);
  if (user === undefined) stir(cycle.agent);
  else meet(cycle.agent, user);
}

const APPLY: { [K in CommandName]: (cycle: Cycle, command: Command<K>) => void } = {
  sense: perceive,
  act: (cycle, { name, target }) => act(cycle, name, target, "request"),
  line(cycle, { text, user }) {
    sayLine(
      cycle,
      { text },
      user === undefined ? NOBODY_CONTACT : { channel: CHAT_CHANNEL, recipient: user },
    );
  },
  acknowledge,
  reward({ agent }, reward) {
    addReward(agent, reward);
    if (!reward.done) stir(agent);
  },
  bind: ({ agent }, { handler, ...binding }) => bind(agent, handler, binding),
  unbind: ({ agent }, { handler }) => unbind(agent, handler),
  remember: (cycle, { text, user }) => remember(cycle, text, user),
  clear(cycle, { memory, user }) {
    if (memory === "sense") clearSenses(cycle.agent);
    else if (memory === "policy") unlearn(cycle.agent);
    else clearMemory(cycle, memory === "local" ? user : undefined);
  },
};

export function commandIn(signalType: string): CommandName | undefined {
  const name = signalType.slice(1);
  return signalType[0] === "$" && Object.hasOwn(COMMANDS, name) ? (name as CommandName) : undefined;
}

export function applyCommand<K extends CommandName>(cycle: Cycle, name: K, command: Command<K>): void {
  APPLY[name](cycle, command);
}

/** Someone has written to the agent. */
export function noteMessage({ agent, moment }: Cycle): void {
  stir(agent, { busyAt: moment.wall });
}

/** Queues one round of free will in its lane: the sense handlers, the free-will handlers, then the decision. */
export function beginWill(cycle: Cycle): void {
  const { agent, moment } = cycle;
  if (moment.wall < cooldownEnd(agent) || agent.store.jobs.lanes().some(holdsUpFreeWill)) return;
  const asked = askedOnBeat(agent);
  const freeWill = freeWillOf(agent);
  for (const bound of asked) cycle.post(callOf(cycle, bound));
  if (!freeWill || (asked.length === 0 && !hasReasonToDecide(agent, freeWill, moment.wall))) return;
  const origin = cycle.envelope("$free-will", {});
  cycle.post({ kind: "will", id: origin.id, origin });
}
