// A frame is one call of a flow. This runs a frame from its latest checkpoint, which is what `goto` leaves in the
// journal.

import type { z } from "zod";
import { invalid, listOf, messageOf, quote, SystoleError } from "../../base/errors.ts";
import { validate } from "../../base/validate.ts";
import type { CallOptions } from "../../define/chat.ts";
import type { Flow } from "../../define/flow-parts.ts";
import { never, storable } from "../../runs/execution.ts";
import { FlushLevel, fromPlain, type Journal } from "../../runs/journal.ts";
import { Scope } from "../../runs/scope.ts";
import type { FlowExecution } from "./turn-context.ts";

/** The deployed code cannot resume a stored run, for example because its flow or its location is gone. */
export class Unresumable extends SystoleError {
  constructor(message: string) {
    super("unresumable", message);
  }
}

/** How a flow's function was left: with a result, or by a `goto`. */
type FrameExit = { value: unknown } | { location: string; state: unknown };

interface Checkpoint {
  /**
   * How many checkpoints the frame has passed. It is part of each later step's key, so that no idempotency key is
   * used twice.
   */
  count: number;
  location: string;
  state: unknown;
}

/** One flow on the stack of calls. */
export interface Frame {
  readonly flow: Flow;
  readonly outer: Frame | undefined;
  readonly message: string | null;
  /** The scope that the frame's lines are marked with in the transcript. */
  readonly tag: string | undefined;
  /** The scopes whose lines the frame's model calls see. */
  readonly visible: ReadonlyArray<string | undefined>;
  instructions(): string | undefined;
  leave(exit: FrameExit): void;
}

export interface FrameStart {
  flow: Flow;
  args: unknown;
  /** The prefix of the frame's keys in the journal. */
  path: string;
  message: string | null;
  outer?: Frame;
  options?: CallOptions;
}

const MAX_CALL_DEPTH = 32;

/** Gives the latest checkpoint of the frame at a path. The outermost frame's path is empty. */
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
    // A checkpoint counts as an effect, because it replaces the steps before it and so hides whether they had any.
    journal.put(`${path}@`, { kind: "effect", value: next }, FlushLevel.nothing);
  }
}

/** The step `goto`: leaves the flow's present function for another location. It never returns. */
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

/** The step `returnTo`: ends the calls inside an outer flow, and gives that flow the value. It never returns. */
export async function returnTo(scope: Scope, from: Frame, flow: string, value: unknown): Promise<never> {
  let frame: Frame | undefined = from;
  while (frame && frame.outer?.flow.name !== flow) frame = frame.outer;
  if (!frame) invalid(`returnTo(${quote(flow)}) found no such flow around this one.`);
  if (!scope.closed) frame.leave({ value });
  return never();
}
