import { invalid, messageOf, SystoleError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

/** A JSON object that may not be changed. */
export type Data = Readonly<Record<string, unknown>>;

const encoder = new TextEncoder();

export const byteLength = (text: string): number => encoder.encode(text).length;

/**
 * Whether a text's UTF-8 fits a limit. A UTF-16 unit takes at most three bytes, so most texts need not be
 * encoded.
 */
export const fitsBytes = (text: string, limit: number): boolean =>
  text.length * 3 <= limit || (text.length <= limit && byteLength(text) <= limit);

export function checkSize(text: string, what: string, limit: number = LIMITS.storedValue): string {
  if (fitsBytes(text, limit)) return text;
  throw new SystoleError(
    "too_large",
    `${what} is ${byteLength(text)} bytes, over the limit of ${limit}. Split it, or keep the bulk elsewhere.`,
  );
}

export const storedJson = (value: unknown, what: string): string => checkSize(JSON.stringify(value), what);

function tooDeep(what: string): SystoleError {
  return new SystoleError("too_deep", `${what} is nested more than ${LIMITS.depth} deep. Flatten it.`);
}

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > LIMITS.depth) throw tooDeep("The body");
  for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

export function parseJson(text: string, what = "The body"): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new SystoleError("unreadable", `${what} is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  checkDepth(value, 1);
  return value;
}

/**
 * A frozen copy that equals what storage would give back, so that a warm agent and a cold one agree.
 * A value that JSON would silently change (a Date, NaN) is refused.
 */
export function frozenJson(value: unknown, what: string, depth = 1): unknown {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  // Adding zero turns -0 into 0, as JSON does.
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (depth > LIMITS.depth) throw tooDeep(what);
  if (Array.isArray(value))
    return Object.freeze(Array.from(value, (item) => frozenJson(item, what, depth + 1)));
  if (!isPlainObject(value)) {
    const found =
      typeof value === "number" || !value ? String(value) : `a ${Object(value).constructor?.name}`;
    invalid(`${what} holds ${found}, which is not JSON. Use plain data, with times as milliseconds.`);
  }
  // Spreading copies a "__proto__" key as an own property, which assignment then leaves harmless.
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) {
    if (copy[key] === undefined) delete copy[key];
    else copy[key] = frozenJson(copy[key], what, depth + 1);
  }
  return Object.freeze(copy);
}

export function isPlainObject(value: unknown): value is Data {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** JSON with sorted keys: equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isPlainObject(value)) return JSON.stringify(value) ?? "null";
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`).join(",")}}`;
}

export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (a.constructor !== b.constructor && !(isPlainObject(a) && isPlainObject(b))) return false;
  if (a instanceof Date) return Number(a) === Number(b);
  if (a instanceof Map || a instanceof Set) return sameValue([...a], [...(b as typeof a)]);
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && sameValue((a as Data)[key], (b as Data)[key]))
  );
}

/** A value as JSON can carry it: a Date as text, a Map as pairs, a Set as a list, a BigInt as digits. */
export function asJson(value: unknown): unknown {
  const text = JSON.stringify(value ?? null, (_key, item) => {
    if (typeof item === "bigint") return String(item);
    return item instanceof Map || item instanceof Set ? [...item] : item;
  });
  return JSON.parse(text);
}

/**
 * Estimates the bytes of heap that a JSON value takes. The length of its text would mislead: `[{},{}]` takes
 * twenty times that.
 */
export function weightOf(value: unknown): number {
  if (typeof value === "string") return 24 + 2 * value.length;
  if (typeof value !== "object" || value === null) return 16;
  let weight = 64;
  if (Array.isArray(value)) for (const item of value) weight += weightOf(item);
  else for (const key in value) weight += 16 + key.length + weightOf(Reflect.get(value, key));
  return weight;
}
