import { canonicalJson, type Data, sameValue } from "../base/json.ts";
import type { Bindings, Equality, Operand } from "../define/conditions.ts";

export function operandValue({ binding, path, value }: Operand, bindings: Bindings): unknown {
  if (binding === undefined) return value;
  let found = bindings[binding];
  for (let i = 0; i < path.length; i++) found = (found as Data | null | undefined)?.[path[i] as string];
  return found;
}

export function fitsEqualities(data: Data, equalities: readonly Equality[], bindings: Bindings): boolean {
  for (let i = 0; i < equalities.length; i++) {
    const equality = equalities[i] as Equality;
    const actual = data?.[equality.field];
    const wanted = operandValue(equality, bindings);
    if (actual !== wanted && (typeof actual !== "object" || !sameValue(actual, wanted))) return false;
  }
  return true;
}

/**
 * Turns a value into a Map key. An object becomes text with a prefix, and text that starts with that prefix
 * is escaped.
 */
export function bucketKey(value: unknown): unknown {
  if (typeof value === "object" && value !== null) return `\0${canonicalJson(value)}`;
  return typeof value === "string" && value.charCodeAt(0) === 0 ? `\0${value}` : value;
}
