import { z } from "zod";
import { type Data, isPlainObject } from "../base/json.ts";
import { tryParse } from "../base/validate.ts";

/** A place in a value. A number is a position in a list. */
export type Path = ReadonlyArray<string | number>;

/** How a value's fields differ from those of a schema. */
export interface FieldGaps {
  /** The value without the fields that the schema lacks. */
  known: unknown;
  /** The fields that the schema has and the value lacks. */
  lacking: Array<{ path: Path; optional: boolean }>;
}

type SchemaPart = z.core.$ZodType;

function knownOfObject(schema: z.ZodObject, value: Data, path: Path, lacking: FieldGaps["lacking"]): Data {
  const { shape, catchall } = schema.def;
  const others = catchall instanceof z.ZodNever ? undefined : catchall;
  for (const [field, part] of Object.entries(shape)) {
    if (value[field] !== undefined) continue;
    const { success, data } = tryParse(part, undefined);
    lacking.push({ path: [...path, field], optional: success && data === undefined });
  }
  return Object.fromEntries(
    Object.entries(value).flatMap(([field, item]) => {
      const part = Object.hasOwn(shape, field) ? shape[field] : others;
      return part ? [[field, knownOf(part, item, [...path, field], lacking)]] : [];
    }),
  );
}

/** The option that zod itself would take, or else the first that fits once unknown fields are set aside. */
function optionFor({ options }: z.ZodUnion, value: unknown): SchemaPart | undefined {
  const fits = (option: SchemaPart, candidate: unknown): boolean =>
    tryParse(option as z.ZodType, candidate).success;
  return (
    options.find((option) => fits(option, value)) ??
    options.find((option) => fits(option, knownOf(option, value, [], [])))
  );
}

function knownOf(
  schema: SchemaPart | null | undefined,
  value: unknown,
  path: Path,
  lacking: FieldGaps["lacking"],
): unknown {
  if (!schema || typeof value !== "object" || value === null) return value;
  const by = (inner: SchemaPart | undefined): unknown => knownOf(inner, value, path, lacking);
  const { def } = schema._zod;
  if ("innerType" in def) return by(def.innerType as SchemaPart);
  if (schema instanceof z.ZodLazy) return by(schema.unwrap());
  // What a preprocessor takes in has no schema, so every field counts as known.
  if (schema instanceof z.ZodPipe) return by(schema.def.in);
  if (schema instanceof z.ZodUnion) return by(optionFor(schema, value));
  if (Array.isArray(value)) {
    const partAt = (at: number): SchemaPart | null | undefined => {
      if (schema instanceof z.ZodTuple) return schema.def.items[at] ?? schema.def.rest;
      return schema instanceof z.ZodArray ? schema.def.element : undefined;
    };
    return value.map((item, at) => knownOf(partAt(at), item, [...path, at], lacking));
  }
  if (!isPlainObject(value)) return value;
  if (schema instanceof z.ZodObject) return knownOfObject(schema, value, path, lacking);
  if (schema instanceof z.ZodIntersection)
    return { ...(by(schema.def.left) as Data), ...(by(schema.def.right) as Data) };
  if (!(schema instanceof z.ZodRecord)) return value;
  const { valueType } = schema.def;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, knownOf(valueType, item, [...path, key], lacking)]),
  );
}

/** Compares a value with what a schema takes in, at every depth. */
export function fieldGaps(schema: z.ZodType, value: unknown): FieldGaps {
  const lacking: FieldGaps["lacking"] = [];
  return { known: knownOf(schema, value, [], lacking), lacking };
}
