import { SystoleError } from "../base/errors.ts";
import { type Data, isPlainObject } from "../base/json.ts";

// Values as readable JSON. What JSON lacks becomes an object with one tag, such as {"$date": "2027-…"}.

/** Leaves room, within the limit on a request's nesting, for the exported session around a value. */
const DEEPEST = 48;

function unstorable(what: string): never {
  throw new SystoleError("invalid", `it holds ${what}. Use JSON, Date, Map, Set, BigInt and undefined only`);
}

export function toPlain(value: unknown, depth = 0): unknown {
  if (depth > DEEPEST) unstorable(`a circle, or data nested more than ${DEEPEST} deep`);
  if (value === undefined) return { $undefined: true };
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value + 0 : { $number: String(value) };
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (value instanceof Date) return { $date: value.toJSON() };
  if (value instanceof Map) return { $map: toPlain([...value], depth + 1) };
  if (value instanceof Set) return { $set: toPlain([...value], depth + 1) };
  if (Array.isArray(value)) return Array.from(value, (item) => toPlain(item, depth + 1));
  if (!isPlainObject(value)) unstorable(`a ${Object(value).constructor?.name}`);
  // A key of the user's that starts with "$" gets a second one, so that it cannot pass for a tag.
  const fields = Object.entries(value).map(([key, item]) => [
    key.replace(/^\$/, "$$$$"),
    toPlain(item, depth + 1),
  ]);
  return Object.fromEntries(fields);
}

export function fromPlain(plain: unknown): unknown {
  if (typeof plain !== "object" || plain === null) return plain;
  if (Array.isArray(plain)) return plain.map(fromPlain);
  const tagged = plain as Data;
  if ("$undefined" in tagged) return undefined;
  if ("$number" in tagged) return Number(tagged.$number);
  if ("$bigint" in tagged) return BigInt(tagged.$bigint as string);
  if ("$date" in tagged) return new Date((tagged.$date as string | null) ?? Number.NaN);
  if ("$map" in tagged) return new Map(fromPlain(tagged.$map) as Array<[unknown, unknown]>);
  if ("$set" in tagged) return new Set(fromPlain(tagged.$set) as unknown[]);
  return Object.fromEntries(
    Object.entries(tagged).map(([key, item]) => [key.replace(/^\$\$/, "$"), fromPlain(item)]),
  );
}
