import { z } from "zod";

/** The parts of JSON Schema that Systole reads. */
export interface JsonSchema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  items?: JsonSchema;
  required?: string[];
  properties?: Record<string, JsonSchema>;
}

/** What a schema accepts, as JSON Schema. References within it are made to start at `base`. */
export function jsonSchemaOf(schema: z.ZodType, base = "#"): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return JSON.parse(JSON.stringify(converted), (key, value) =>
    key === "$ref" && typeof value === "string" ? value.replace(/^#/, base) : value,
  );
}
