import { SystoleError } from "../../base/errors.ts";
import type { Agent } from "../../core/agent/agent.ts";
import type { Attempt } from "../../core/agent/job.ts";
import type { Session } from "../state/state.ts";
import type { ChatWork } from "../state/work.ts";
import type { TurnSetup } from "../steps/turn-context.ts";
import { setUpTurn } from "./performer.ts";

function refuse(): never {
  throw new SystoleError("unavailable", "A replay commits nothing.");
}

/** Sets up a turn that only replays a session's runs. It takes no signal that is kept for them, and commits nothing. */
export function setUpReplay(
  agent: Agent,
  session: Session,
  signal: AbortSignal = new AbortController().signal,
): TurnSetup {
  const work = { id: "rehearsal", origin: { at: agent.host.clock.now() } };
  const attempt = { agent, work, signal, commit: refuse, finish: refuse, postpone: refuse };
  const setup = setUpTurn(attempt as object as Attempt<ChatWork>, session);
  return { ...setup, store: { ...setup.store, mail: () => undefined } };
}
