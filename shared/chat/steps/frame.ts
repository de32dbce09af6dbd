import type { z } from "zod";
import { invalid, listOf, messageOf, quote, SystoleError } from "../../base/errors.ts";
import { validate } from "../../base/validate.ts";
import type { CallOptions } from "../../define/chat.ts";
import type { Flow } from "../../define/flow-parts.ts";
import { never, storable } from "../../runs/execution.ts";
import { FlushLevel, fromPlain, type Journal } from "../../runs/journal.ts";
import { Scope } from "../../runs/scope.ts";
import type { FlowExecution } from "./turn-context.ts";

/** The deployed code has no place for a run that is under way. */
export class Unresumable extends SystoleError {
  constructor(message: string) {
    super("unresumable", message);
  }
}

type FrameExit = { value: unknown } | { location: string; state: unknown };

interface Checkpoint {
  /** Part of every step key after it, so that no idempotency key is used twice. */
  count: number;
  location: string;
  state: unknown;
}

/** One flow on the stack of calls. */
export interface Frame {
  readonly flow: Flow;
  readonly outer: Frame | undefined;
  readonly message: string | null;
  /** The scope that its lines are marked with, and the scopes whose lines its model sees. */
  readonly tag: string | undefined;
  readonly visible: ReadonlyArray<string | undefined>;
  instructions(): string | undefined;
  leave(exit: FrameExit): void;
}

export interface FrameStart {
  flow: Flow;
  args: unknown;
  /** Where its entries are in the journal. */
  path: string;
  message: string | null;
  outer?: Frame;
  options?: CallOptions;
}

const MAX_CALL_DEPTH = 32;

export const checkpointAt = (journal: Journal, path: string): Checkpoint | undefined =>
  journal.get(`${path}@`)?.value as Checkpoint | undefined;

const depthOf = (frame: Frame | undefined): number => (frame ? 1 + depthOf(frame.outer) : 0);

function frameOf(
  execution: FlowExecution,
  { flow, path, message, outer, options = {} }: FrameStart,
  leave: Frame["leave"],
): Frame {
  const { prompt, extendPrompt, turns = "keep" } = options;
  const tag = turns === "keep" ? outer?.tag : `${execution.journal.run}/${path}`;
  const inherited = outer?.visible ?? [undefined];
  const visible = turns === "keep" ? inherited : turns === "drop" ? [...inherited, tag] : [tag];
  const instructions = (): string | undefined =>
    [prompt ?? (outer ?? execution.context).instructions(), extendPrompt].filter(Boolean).join("\n\n") ||
    undefined;
  return { flow, outer, message, tag, visible, instructions, leave };
}

function stateAt(flow: Flow, { location, state }: Checkpoint): unknown {
  const schema = Object.hasOwn(flow.locations, location) ? flow.locations[location] : undefined;
  if (!schema) throw new Error(`Its location ${quote(location)} is gone.`);
  return validate(schema, fromPlain(state), `The state of location ${quote(location)}`);
}

/** Runs a flow's handlers one after another, as `goto` leads from each to the next. */
export async function runFrame(
  execution: FlowExecution,
  parent: Scope,
  start: FrameStart,
  stepsFor: (scope: Scope, frame: Frame) => unknown,
): Promise<unknown> {
  const { journal } = execution;
  const { flow, path } = start;
  if (depthOf(start.outer) >= MAX_CALL_DEPTH) {
    return execution.fail(
      new SystoleError(
        "too_deep",
        `Flows may call each other ${MAX_CALL_DEPTH} deep. To repeat, use a loop or goto().`,
      ),
    );
  }
  for (;;) {
    const checkpoint = checkpointAt(journal, path);
    let state = start.args;
    try {
      if (checkpoint) state = stateAt(flow, checkpoint);
    } catch (error) {
      return execution.fail(new Unresumable(`Flow ${quote(flow.name)} cannot go on. ${messageOf(error)}`));
    }
    const scope = new Scope(checkpoint ? `${path}${checkpoint.count}/` : `${path}0/`, parent);
    const left = Promise.withResolvers<FrameExit>();
    const leave = (exit: FrameExit): void => {
      execution.close(scope);
      left.resolve(exit);
    };
    const handler = flow.handlers[checkpoint?.location ?? "start"] as Flow["handlers"][string];
    const returned = (async () => ({
      value: await handler(stepsFor(scope, frameOf(execution, start, leave)) as never, state),
    }))();
    const exit = await Promise.race([left.promise, returned]).finally(() => execution.close(scope));
    if (parent.closed) return never();
    if ("value" in exit) return exit.value;

    const next: Checkpoint = {
      count: (checkpoint?.count ?? 0) + 1,
      location: exit.location,
      state: exit.state,
    };
    if (!execution.context.wouldRun) journal.removeUnder(scope.path);
    if (!execution.mayRun(parent, `${path}goto%20${encodeURIComponent(exit.location)}:1`)) return never();
    // It counts as an effect, because it hides whether the steps before it had any.
    journal.put(`${path}@`, { kind: "effect", value: next }, FlushLevel.nothing);
  }
}

// The steps that leave a flow's function. Neither returns.

export async function goTo(
  scope: Scope,
  { flow, leave }: Frame,
  location: string,
  state: unknown,
): Promise<never> {
  if (!Object.hasOwn(flow.locations, location)) {
    invalid(
      `Flow ${quote(flow.name)} has no location ${quote(location)}. It has ${listOf(Object.keys(flow.locations))}.`,
    );
  }
  validate(flow.locations[location] as z.ZodType, state, `The state of location ${quote(location)}`);
  try {
    if (!scope.closed) leave({ location, state: storable(state) });
  } catch (error) {
    invalid(`The state of location ${quote(location)} cannot be stored: ${messageOf(error)}`);
  }
  return never();
}

export async function returnTo(scope: Scope, from: Frame, flow: string, value: unknown): Promise<never> {
  let frame: Frame | undefined = from;
  while (frame && frame.outer?.flow.name !== flow) frame = frame.outer;
  if (!frame) invalid(`returnTo(${quote(flow)}) found no such flow around this one.`);
  if (!scope.closed) frame.leave({ value });
  return never();
}
