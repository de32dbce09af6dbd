// Reads and changes a session's variables, which are stored as plain JSON and checked against their schemas.

import { quote } from "../../base/errors.ts";
import { checkSize } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import { validate } from "../../base/validate.ts";
import type { Variable } from "../../define/flow-parts.ts";
import { parseStored, replaceStored } from "../../define/stored.ts";
import { fromPlain, toPlain } from "../../runs/journal.ts";
import type { SessionState } from "../state/state.ts";

type Variables = SessionState["variables"];

const storedIn = (variables: Variables, name: string): unknown =>
  fromPlain(Object.hasOwn(variables, name) ? variables[name] : undefined);

export const readVariable = <Value>(variables: Variables, variable: Variable<Value>): Value =>
  parseStored(variable, storedIn(variables, variable.name)) as Value;

/** Gives the variables with one of them set. It throws if the value does not fit, or if they become too large. */
export function withVariable<Value>(before: Variables, variable: Variable<Value>, value: Value): Variables {
  const { name, schema } = variable;
  validate(schema, value, `Variable ${quote(name)}`);
  const variables = { ...before, [name]: toPlain(replaceStored(variable, storedIn(before, name), value)) };
  checkSize(JSON.stringify(variables), "The session's variables", LIMITS.stepValue);
  return variables;
}
