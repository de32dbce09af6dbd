import type { JsonSchema } from "../base/json-schema.ts";

const MAX_DEPTH = 8;

/** The plainest value that a JSON Schema describes: null, false, the first choice, the least number. */
export function sampleOf(schema: JsonSchema, depth = 0): unknown {
  const options = schema.anyOf ?? schema.oneOf;
  const types = [schema.type ?? []].flat();
  if (depth > MAX_DEPTH || types.includes("null") || options?.some(({ type }) => type === "null"))
    return null;
  if (options?.[0]) return sampleOf(options[0], depth + 1);
  if (schema.enum || "const" in schema) return schema.enum?.[0] ?? schema.const;
  switch (types[0]) {
    case "boolean":
      return false;
    case "integer":
    case "number":
      // A number with both bounds is usually a score, for which the middle is the neutral value.
      if (types[0] === "number" && schema.minimum !== undefined && schema.maximum !== undefined)
        return (schema.minimum + schema.maximum) / 2;
      return Math.min(
        schema.maximum ?? Infinity,
        Math.max(0, schema.minimum ?? 0, (schema.exclusiveMinimum ?? -1) + 1),
      );
    case "string":
      return "offline".padEnd(schema.minLength ?? 0, ".").slice(0, schema.maxLength);
    case "array":
      return Array.from({ length: schema.minItems ?? 0 }, () => sampleOf(schema.items ?? {}, depth + 1));
    case "object":
      return Object.fromEntries(
        (schema.required ?? []).map((key) => [key, sampleOf(schema.properties?.[key] ?? {}, depth + 1)]),
      );
    default:
      return null;
  }
}
