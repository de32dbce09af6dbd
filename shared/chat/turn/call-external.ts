import { messageOf, quote, SystoleError } from "../../base/errors.ts";
import { withDeadline } from "../../base/time.ts";
import type { SessionEditor } from "../../define/chat.ts";
import type { External } from "../../define/flow-parts.ts";
import { storable } from "../../runs/execution.ts";
import { argsFor, lineOf } from "../state/message.ts";
import { linesIn } from "../state/model-context.ts";
import type { Ending } from "../steps/session-store.ts";
import type { TurnContext } from "../steps/turn-context.ts";

const EXTERNAL_TIMEOUT = 60_000;

export async function callExternal(context: TurnContext, external: External, args: unknown): Promise<Ending> {
  const editor: SessionEditor = {
    name: context.session,
    user: context.user,
    transcript: linesIn(context.history(), [undefined]),
    get: (variable) => context.get(variable),
    set: (variable, value) => context.set(variable, value),
    say: (text, extras) => context.add(lineOf(text, extras)),
    note: (text) => context.add({ ...lineOf(text), thought: true }),
  };
  const input = argsFor(external, args);
  const error = (): Error => new Error(`It took more than ${EXTERNAL_TIMEOUT / 1000} s.`);
  const deadline = { clock: context.clock, milliseconds: EXTERNAL_TIMEOUT, error, signal: context.signal };
  try {
    return {
      result: storable(
        (await withDeadline(deadline, () => external.perform(editor as never, input))) ?? null,
      ),
    };
  } catch (cause) {
    throw new SystoleError(
      "step_failed",
      `The function ${quote(external.name)} failed: ${messageOf(cause)}`,
      { cause },
    );
  }
}
