import { COMMANDS, Sensed } from "../characters/command-schemas.ts";
import { applyCommand, beginWill, commandIn, noteMessage } from "../characters/commands.ts";
import { partOf } from "../define/agent-type.ts";
import { Created, Heartbeat } from "../define/signal.ts";
import { parseStored } from "../define/stored.ts";
import type { Failure } from "../errors.ts";
import type { Hearing } from "../jobs/work.ts";
import type { Data } from "../json.ts";
import { isOutdatedPress, notePress, withPress } from "../questions/press.ts";
import type { Turn } from "../sessions/state.ts";
import type { ChatMessage } from "../sessions/turn.ts";
import { beginTurn, passTurnOn, reopenTurn } from "../sessions/turn.ts";
import { keepMail } from "../sessions/waits.ts";
import type { Agent } from "./context.ts";
import { bury } from "./outbox.ts";
import type { CycleInput } from "./rule-cycle.ts";

/** A failed task that no rule reacted to must not vanish. */
function buryUnheardFailure(agent: Agent, { id, signal }: Hearing): void {
  const task = [...agent.type.tasks.values()].find(({ failed }) => failed.name === signal.type);
  if (!task) return;
  const { input, error } = signal.data as { input: unknown; error: Failure };
  bury(
    agent,
    { kind: "task", id, task: task.name, signal: { ...signal, type: task.name, data: input } },
    error,
  );
}

/** The cycle in which rules hear a signal. Pass `parsed` if its data has been checked already. */
export function hearing(agent: Agent, heard: Hearing, parsed?: { data: unknown }): CycleInput {
  const { only } = heard;
  const signal = heard.turn === undefined ? heard.signal : withPress(agent, heard.signal);
  let turn: Turn | undefined;
  let data: unknown;
  return {
    signal,
    begin(engine, cycle) {
      const command = commandIn(signal.type);
      if (command) {
        data = parsed ? parsed.data : COMMANDS[command].parse(signal.data);
        if (only === undefined) applyCommand(cycle, command, data as never);
        if (command === "sense") engine.hear(Sensed, data as Data, only);
        return;
      }
      const type = partOf(agent.type, "signal", agent.type.signals, signal.type);
      data = parsed ? parsed.data : parseStored(type, signal.data);
      // A message that is heard again, after its rules failed, changes a turn that D1 has as finished.
      if (heard.turn !== undefined && heard.turn !== cycle.seq)
        reopenTurn(agent, { session: (signal.data as ChatMessage).session, turn: heard.turn });
      if (heard.turn !== undefined) turn = beginTurn(cycle, heard.turn);
      if (turn) {
        noteMessage(cycle);
        notePress(cycle);
        // A press that answers nothing must not make a rule act a second time.
        if (isOutdatedPress(signal.data as ChatMessage)) return;
      }
      engine.hear(type, data as Data, only);
      if (type === Created && only === undefined) {
        for (const rule of agent.type.program.rules.values()) engine.introduce(rule);
      }
    },
    end(cycle, { consumed, fired }) {
      const awaited = agent.type.awaited.get(signal.type);
      if (awaited && !consumed && only === undefined) keepMail(cycle, awaited, data);
      if (agent.type.wills && signal.type === Heartbeat.name && only === undefined) beginWill(cycle);
      if (turn) passTurnOn(cycle, turn, consumed);
      else if (!fired && only === undefined) buryUnheardFailure(agent, heard);
    },
  };
}
