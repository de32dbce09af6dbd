import type { Data } from "../../base/json.ts";
import { Created } from "../../define/signal.ts";
import { parseStored } from "../../define/stored.ts";
import type { Agent } from "../agent/agent.ts";
import { hooksOf } from "../agent/extension.ts";
import type { PendingSignal } from "../agent/work.ts";
import { partOf } from "../catalog/agent-type.ts";
import type { CycleInput } from "./rule-cycle.ts";

/** Describes the cycle in which rules hear a signal. Pass `parsed` if its data has been checked already. */
export function signalCycle(agent: Agent, heard: PendingSignal, parsed?: { data: unknown }): CycleInput {
  const { only } = heard;
  const handler = agent.catalog.extensions.table("signals")[heard.signal.type];
  const signal = handler?.prepare?.(agent, heard) ?? heard.signal;
  let data: unknown;
  return {
    signal,
    begin(engine, cycle) {
      const declared = handler?.schema
        ? undefined
        : partOf(agent.type, "signal", agent.type.signals, signal.type);
      if (parsed) data = parsed.data;
      else data = declared ? parseStored(declared, signal.data) : handler?.schema?.parse(signal.data);
      const type = handler ? handler.begin(cycle, heard, data) : declared;
      if (type) engine.hear(type, data as Data, only);
      if (type === Created && only === undefined)
        for (const rule of agent.type.program.rules.values()) engine.introduce(rule);
    },
    end(cycle, outcome) {
      // A retry for one rule must not repeat what the features did when the signal first came.
      if (only !== undefined) return;
      for (const afterSignal of hooksOf(agent, "afterSignal"))
        afterSignal(cycle, heard, { ...outcome, data });
    },
  };
}
