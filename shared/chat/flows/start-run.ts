import { messageOf, quote } from "../../base/errors.ts";
import { validate } from "../../base/validate.ts";
import type { AgentType } from "../../core/catalog/agent-type.ts";
import { storedFlow } from "../../core/catalog/renamed-parts.ts";
import type { Flow } from "../../define/flow-parts.ts";
import { Execution } from "../../runs/execution.ts";
import type { Journal } from "../../runs/journal.ts";
import type { FlowRun } from "../state/state.ts";
import { checkpointAt, Unresumable } from "../steps/frame.ts";
import type { FlowExecution, TurnContext } from "../steps/turn-context.ts";
import { BUILT_IN_FLOWS } from "./built-in.ts";
import { runFlow } from "./flow-steps.ts";

export const argsFor = (
  { kind, name, args: schema }: Pick<Flow, "name" | "args"> & { kind: string },
  args: unknown,
): unknown => schema && validate(schema, args, `The input of ${kind} ${quote(name)}`, ["args"]);

/** An execution that will run the flow from its start, and replay what the journal holds. */
export function executionOf(
  type: AgentType,
  run: FlowRun,
  journal: Journal,
  context: TurnContext,
): FlowExecution {
  return new Execution(journal, context, (execution: FlowExecution) => {
    const flow = BUILT_IN_FLOWS.get(run.flow) ?? storedFlow(type, run.flow);
    if (!flow)
      throw new Unresumable(
        `The flow ${quote(run.flow)} is gone. Deploy it again, or give its successor formerly: ${quote(run.flow)}.`,
      );
    let args: unknown;
    try {
      // Past a checkpoint nothing reads them, so they need no longer fit.
      if (!checkpointAt(journal, "")) args = argsFor(flow, run.args);
    } catch (error) {
      throw new Unresumable(messageOf(error));
    }
    return runFlow(execution, execution.root, { flow, args, path: "", message: run.message });
  });
}
