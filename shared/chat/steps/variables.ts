// Reads and changes a session's variables, which are stored as plain JSON and checked against their schemas.

import type { z } from "zod";
import { quote } from "../../base/errors.ts";
import { checkSize } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { hasStandIn } from "../../base/pseudonyms.ts";
import { tryParse, validate } from "../../base/validate.ts";
import type { Variable } from "../../define/flow-parts.ts";
import { parseStored, replaceStored } from "../../define/stored.ts";
import { fromPlain, toPlain } from "../../runs/journal.ts";
import type { SessionState } from "../state/state.ts";

type Variables = SessionState["variables"];

const storedIn = (variables: Variables, name: string): unknown =>
  fromPlain(Object.hasOwn(variables, name) ? variables[name] : undefined);

const holdsStandIn = (value: unknown): boolean => hasStandIn(JSON.stringify(toPlain(value)));

/** Whether all that a schema finds wrong is where an erasure has put a stand-in, which is no address and no UUID. */
function failsOnlyAtStandIns(schema: z.ZodType, value: unknown): boolean {
  const issues = tryParse(schema, value).error?.issues;
  const isAtStandIn = ({ path }: { path: PropertyKey[] }): boolean =>
    hasStandIn(String(path.at(-1))) ||
    holdsStandIn(
      path.reduce((inner, step) => (inner instanceof Map ? inner.get(step) : Object(inner)[step]), value),
    );
  // A stand-in replaces only a text or a number, so any other wrong type is an old shape or the code's mistake.
  const isWrongShape = (issue: z.core.$ZodIssue): boolean =>
    issue.code === "invalid_type" && issue.expected !== "number";
  return issues?.every((issue) => isAtStandIn(issue) && !isWrongShape(issue)) ?? false;
}

export function readVariable<Value>(variables: Variables, variable: Variable<Value>): Value {
  const stored = storedIn(variables, variable.name);
  return (
    holdsStandIn(stored) && failsOnlyAtStandIns(variable.schema, stored)
      ? stored
      : parseStored(variable, stored)
  ) as Value;
}

/** Gives the variables with one of them set. It throws if the value does not fit, or if they become too large. */
export function withVariable<Value>(before: Variables, variable: Variable<Value>, value: Value): Variables {
  const { name, schema } = variable;
  const stored = storedIn(before, name);
  if (!(holdsStandIn(stored) && failsOnlyAtStandIns(schema, value)))
    validate(schema, value, `Variable ${quote(name)}`);
  const variables = { ...before, [name]: toPlain(replaceStored(variable, stored, value)) };
  checkSize(JSON.stringify(variables), "The session's variables", LIMITS.stepValue);
  return variables;
}
