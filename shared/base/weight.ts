/** Roughly the bytes of heap that a JSON value takes. Its text would mislead: `[{},{}]` takes twenty times that. */
export function weightOf(value: unknown): number {
  if (typeof value === "string") return 24 + 2 * value.length;
  if (typeof value !== "object" || value === null) return 16;
  let weight = 64;
  if (Array.isArray(value)) for (const item of value) weight += weightOf(item);
  else for (const key in value) weight += 16 + key.length + weightOf(Reflect.get(value, key));
  return weight;
}
