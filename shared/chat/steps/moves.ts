// The steps that leave a flow's function. Neither returns.
import type { z } from "zod";
import { invalid, listOf, messageOf, quote } from "../../base/errors.ts";
import { validate } from "../../base/validate.ts";
import { never, storable } from "../../runs/execution.ts";
import type { Scope } from "../../runs/scope.ts";
import type { Frame } from "./frame.ts";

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
