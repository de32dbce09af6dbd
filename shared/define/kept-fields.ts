// Fields that stored data holds and the running code does not know. They are hidden from that code, and
// written back with its changes, so that the code which knows them finds them again.
import { canonicalJson, type Data, isPlainObject } from "../base/json.ts";

/** The path of a field. A null in it stands for every item of a list. */
type FieldPattern = ReadonlyArray<string | null>;

/** The fields that `whole` has and `known` lacks. */
export function extraFields(whole: unknown, known: unknown, at: FieldPattern = []): FieldPattern[] {
  if (Array.isArray(whole) && Array.isArray(known)) {
    const found = whole.flatMap((item, position) => extraFields(item, known[position], [...at, null]));
    return [...new Map(found.map((pattern) => [JSON.stringify(pattern), pattern])).values()];
  }
  if (!isPlainObject(whole) || !isPlainObject(known)) return [];
  return Object.keys(whole).flatMap((field) =>
    Object.hasOwn(known, field) ? extraFields(whole[field], known[field], [...at, field]) : [[...at, field]],
  );
}

export function withoutField(value: unknown, [step, ...rest]: FieldPattern): unknown {
  if (Array.isArray(value)) return step === null ? value.map((item) => withoutField(item, rest)) : value;
  if (!isPlainObject(value) || typeof step !== "string" || !Object.hasOwn(value, step)) return value;
  const { [step]: inner, ...others } = value;
  return rest.length === 0 ? others : { ...value, [step]: withoutField(inner, rest) };
}

/**
 * The values that can tell a list's item from the others: its `id` if it has one, and otherwise each of its
 * strings.
 */
function identifiersOf(item: unknown): string[] {
  if (!isPlainObject(item)) return [];
  const entries = Object.entries(item);
  const ids = entries.filter(([field]) => field === "id");
  return (ids.length > 0 ? ids : entries.filter(([, value]) => typeof value === "string")).map(canonicalJson);
}

/**
 * Finds where each item of a changed list was before the change. It is the equal item, or else the only one
 * that shares an identifier with it. An item with no identifiers is taken to have kept its place.
 */
function formerPositions(before: readonly unknown[], after: readonly unknown[]): Array<number | undefined> {
  const positions = [...before.keys()];
  const equal = Map.groupBy(positions, (at) => canonicalJson(before[at]));
  const byIdentifier = Map.groupBy(
    positions.flatMap((at) => identifiersOf(before[at]).map((identifier) => ({ at, identifier }))),
    ({ identifier }) => identifier,
  );
  const unchanged = after.map((item) => equal.get(canonicalJson(item))?.shift());
  const taken = new Set(unchanged);
  return unchanged.map((found, at) => {
    if (found !== undefined) return found;
    const identifiers = identifiersOf(after[at]);
    const inPlace = identifiers.length === 0 && before.length === after.length ? [at] : [];
    const sharing = identifiers
      .map((identifier) => (byIdentifier.get(identifier) ?? []).filter((other) => !taken.has(other.at)))
      .flatMap((others) => (others.length === 1 ? others.map((other) => other.at) : []));
    const former = [...sharing, ...inPlace].find((position) => !taken.has(position));
    taken.add(former);
    return former;
  });
}

/**
 * Copies into `after` the fields that `whole` has and `before` lacks. Those of an object that was removed are
 * dropped with it.
 */
export function carryFields(whole: unknown, before: unknown, after: unknown): unknown {
  if (Array.isArray(whole) && Array.isArray(before) && Array.isArray(after)) {
    return formerPositions(before, after).map((former, at) =>
      former === undefined ? after[at] : carryFields(whole[former], before[former], after[at]),
    );
  }
  if (!isPlainObject(whole) || !isPlainObject(before) || !isPlainObject(after)) return after;
  const isIn = (object: Data, field: string): boolean => Object.hasOwn(object, field);
  return Object.fromEntries([
    ...Object.entries(after).map(([field, value]) => [
      field,
      isIn(before, field) ? carryFields(whole[field], before[field], value) : value,
    ]),
    ...Object.entries(whole).filter(([field]) => !isIn(before, field) && !isIn(after, field)),
  ]);
}
