import { listOf, quote } from "../base/errors.ts";
import { isPlainObject } from "../base/json.ts";
import { fieldsOf } from "../define/checks.ts";
import type { Condition, Equality } from "../define/conditions.ts";
import type { FactType } from "../define/fact.ts";
import type { SignalType } from "../define/signal.ts";

const REFERENCE = Symbol("reference");

const ONLY_FIELDS =
  "A join can only name fields, as in ({ order }) => ({ id: order.customerId }). " +
  "Put any other test in the next argument, or compute the value with bind().";

export function checkField(type: FactType | SignalType, field: string): void {
  const fields = fieldsOf(type.schema);
  if (fields?.includes(field) !== false) return;
  throw new Error(
    `The ${type.kind} ${quote(type.name)} has no field ${quote(field)}. It has ${listOf(fields)}.`,
  );
}

function refuseComputing(): never {
  throw new Error(ONLY_FIELDS);
}

/** Records the path that a join function reads, which turns a closure into data that can be indexed. */
function reference(
  binding: string,
  path: readonly string[],
  source: Condition,
  unused: Set<string>,
): unknown {
  return new Proxy(refuseComputing, {
    get(_, key) {
      if (key === REFERENCE) return { binding, path };
      if (typeof key === "symbol") refuseComputing();
      if (path.length === 0 && source.kind === "pattern") checkField(source.type, key);
      unused.delete([binding, ...path].join("."));
      unused.add([binding, ...path, key].join("."));
      return reference(binding, [...path, key], source, unused);
    },
  });
}

export const boundBy = (condition: Condition): string | undefined =>
  "name" in condition ? condition.name : undefined;

function references(earlier: readonly Condition[], unused: Set<string>): object {
  return new Proxy(
    {},
    {
      get(_, key) {
        const source = earlier.find((condition) => boundBy(condition) === key);
        if (source) return reference(String(key), [], source, unused);
        const names = listOf(earlier.flatMap((condition) => boundBy(condition) ?? []));
        throw new Error(`${quote(String(key))} is not bound yet (bound so far: ${names}). ${ONLY_FIELDS}`);
      },
    },
  );
}

const holdsReference = (value: unknown): boolean =>
  typeof value === "function" ||
  (typeof value === "object" && value !== null && Object.values(value).some(holdsReference));

/** Reads the `equal` argument of a pattern. */
export function equalitiesOf(
  type: FactType | SignalType,
  equal: unknown,
  earlier: readonly Condition[],
): Equality[] {
  const unused = new Set<string>();
  const fields: unknown = typeof equal === "function" ? equal(references(earlier, unused)) : (equal ?? {});
  if (!isPlainObject(fields)) refuseComputing();
  const equalities = Object.entries(fields).map(([field, value]): Equality => {
    checkField(type, field);
    const target = typeof value === "function" ? Reflect.get(value, REFERENCE) : undefined;
    if (target) return { field, binding: target.binding, path: target.path, value: undefined };
    if (holdsReference(value)) refuseComputing();
    return { field, binding: undefined, path: [], value };
  });
  // A field that was read and not joined on went into a comparison or a branch, which saw no real value.
  for (const { binding, path } of equalities) unused.delete([binding, ...path].join("."));
  if (unused.size > 0) throw new Error(`It computes with ${listOf(unused)}. ${ONLY_FIELDS}`);
  return equalities;
}

export function describeEqualities(equalities: readonly Equality[]): string {
  const parts = equalities.map(({ field, binding, path, value }) => {
    return `${field} = ${binding === undefined ? JSON.stringify(value) : [binding, ...path].join(".")}`;
  });
  return parts.length > 0 ? ` with ${parts.join(", ")}` : "";
}
