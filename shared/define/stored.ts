import { z } from "zod";
import { messageOf, quote, SystoleError } from "../base/errors.ts";
import { type Data, isPlainObject, sameValue } from "../base/json.ts";
import { tryParse, validate } from "../base/validate.ts";
import { carryFields, extraFields, withoutField } from "./kept-fields.ts";
import { type FieldGaps, fieldGaps, type Path } from "./known-fields.ts";

interface StoredType {
  readonly kind: string;
  readonly name: string;
  readonly schema: z.ZodType;
  migrate?(stored: unknown): unknown;
}

/** A deploy gave a type a key that several stored facts have in common. */
export const sharedKey = (type: string, key: string): SystoleError =>
  new SystoleError(
    "stored_data_rejected",
    `Several stored facts ${quote(type)} have the key ${key}, and all have been kept. ` +
      "Deploy a key that tells them apart, and retract the extra ones before you narrow it.",
  );

/** Whether a schema may give out something other than it takes in. */
export function transforms(part: unknown, seen = new Set<unknown>()): boolean {
  if (typeof part !== "object" || part === null || seen.has(part)) return false;
  if (part instanceof z.ZodPipe || part instanceof z.ZodLazy) return true;
  seen.add(part);
  const inner = part instanceof z.ZodType ? part.def : part;
  // Reading a default would call the function that makes it.
  return Object.keys(inner).some(
    (key) => key !== "defaultValue" && transforms(Reflect.get(inner, key), seen),
  );
}

/** Stored data is parsed again on each load, so a transform must leave its own result alone. */
export function checkStable(type: StoredType, data: unknown): void {
  if (sameValue(tryParse(type.schema, data).data, data)) return;
  throw new SystoleError(
    "invalid",
    `The schema of ${type.kind} ${quote(type.name)} changes or rejects its own output, so what is stored could ` +
      "not be read back. Remove the transform, and convert the data before you insert it.",
  );
}

/** Stored data as the running code sees it. */
export interface StoredValue {
  data: unknown;
  /** Set if the schema lacks some of the stored fields: the data with those fields. */
  whole?: unknown;
}

const rejected = (type: StoredType, cause: unknown): SystoleError =>
  new SystoleError(
    "stored_data_rejected",
    `A stored ${type.kind} ${quote(type.name)} cannot be read, and has been kept. ${messageOf(cause)}. ` +
      `Give the new field a default, or ${type.migrate ? "mend the type's" : "give the type a"} migrate function.`,
    { cause },
  );

const valueAt = (value: unknown, path: Path): unknown =>
  path.reduce((inner, step) => (inner as Data | null | undefined)?.[step], value);

/** `migrate` may change its argument, and is tried on several. */
const migrated = (type: StoredType, stored: unknown): unknown => type.migrate?.(structuredClone(stored));

/** Whether `migrate` gives the same known fields for this other input. */
function migratesAlike(type: StoredType, other: unknown, result: unknown): boolean {
  try {
    return sameValue(
      fieldGaps(type.schema, migrated(type, other)).known,
      fieldGaps(type.schema, result).known,
    );
  } catch {
    return false;
  }
}

/** Whether `migrate` hands on fields that it has never heard of, so that one which it leaves out is meant to go. */
function handsOn(type: StoredType, stored: unknown): boolean {
  try {
    return valueAt(migrated(type, { ...(stored as Data), $unknown: true }), ["$unknown"]) === true;
  } catch {
    return false;
  }
}

/** The old fields that `migrate` used or removed are gone. Those that it knows nothing of are kept. */
function afterMigration(
  type: StoredType,
  stored: unknown,
  known: unknown,
  result: unknown,
  mended: unknown = result,
): StoredValue {
  const data = validate(type.schema, fieldGaps(type.schema, mended).known, "It");
  const extras = extraFields(stored, known);
  const deliberate = extras.length > 0 && handsOn(type, stored);
  const gone = extras.filter(
    (field) =>
      (deliberate && valueAt(result, [field[0] ?? ""]) === undefined) ||
      !migratesAlike(type, withoutField(stored, field), result),
  );
  if (gone.length === extras.length) return { data };
  return { data, whole: carryFields(gone.reduce(withoutField, stored), known, data) };
}

/**
 * Migrates data that fits, but holds a field that the schema lacks and lacks one that it has. That is a renamed field, or
 * else the work of newer code after a rollback, on which a `migrate` for some older shape must do no harm.
 */
function migrateFitting(
  type: StoredType,
  stored: unknown,
  { known, lacking }: FieldGaps,
): StoredValue | undefined {
  // Any code may leave an optional field out, so its absence alone shows little.
  const onlyOptional = lacking.every(({ optional }) => optional);
  let result: unknown;
  try {
    result = migrated(type, stored);
  } catch (error) {
    if (onlyOptional) return undefined;
    throw error;
  }
  const fills = lacking.some(({ path }) => valueAt(result, path) !== undefined);
  const usesExtras = !migratesAlike(type, known, result);
  if (onlyOptional ? !(fills && usesExtras) : !(fills || usesExtras)) return undefined;
  return afterMigration(type, stored, known, result, withoutBlanks(result, known));
}

/** A field that `migrate` fills from an old one that is not there keeps the value that it has. */
function withoutBlanks(result: unknown, known: unknown): unknown {
  if (!isPlainObject(result) || !isPlainObject(known)) return result === undefined ? known : result;
  return Object.fromEntries(
    Object.entries(result).map(([field, value]) => [field, withoutBlanks(value, known[field])]),
  );
}

/**
 * Leaves out the fields that `stored` lacks and that still have the value that reading gave them. Beside a kept field,
 * such a field may be its new name, and storing its default would keep a later `migrate` from running.
 */
function withoutDefaults(value: unknown, stored: unknown, read: unknown): unknown {
  if (!isPlainObject(value) || !isPlainObject(stored) || !isPlainObject(read)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(
      ([field, item]) => Object.hasOwn(stored, field) || !sameValue(item, read[field]),
    ),
  );
}

/** Reads data that other code may have written: defaults apply, and `migrate` if its shape is an old one. */
export function readStored(type: StoredType, stored: unknown): StoredValue {
  const direct = tryParse(type.schema, stored);
  if (direct.success && sameValue(direct.data, stored)) return { data: direct.data };
  try {
    const gaps = fieldGaps(type.schema, stored);
    const { known, lacking } = gaps;
    const hasExtras = !sameValue(known, stored);
    // A strict schema must not refuse the fields that newer code has added.
    const { success, data } = direct.success || !hasExtras ? direct : tryParse(type.schema, known);
    if (!success && type.migrate) return afterMigration(type, stored, known, migrated(type, stored));
    if (!success) return { data: validate(type.schema, known, "It") };
    if (!hasExtras) return { data };
    const renamed = type.migrate && lacking.length > 0 ? migrateFitting(type, stored, gaps) : undefined;
    return renamed ?? { data, whole: withoutDefaults(carryFields(stored, known, data), stored, data) };
  } catch (cause) {
    throw rejected(type, cause);
  }
}

export const parseStored = (type: StoredType, stored: unknown): unknown => readStored(type, stored).data;

/** Reads what a sender has just given. An old shape is migrated, and a strict schema still refuses a misspelt field. */
export function parseSent(type: StoredType, sent: unknown, what: string): unknown {
  if (!type.migrate) return validate(type.schema, sent, what, ["data"]);
  if (tryParse(type.schema, sent).success) return parseStored(type, sent);
  try {
    return validate(type.schema, migrated(type, sent), "It");
  } catch (cause) {
    throw rejected(type, cause);
  }
}

/** What to store for `next` in place of a value that has kept fields. They are left out if they would change how it reads. */
export function withKeptFields(type: StoredType, { data, whole }: StoredValue, next: unknown): unknown {
  if (whole === undefined) return next;
  const carried = carryFields(whole, data, next);
  const readsAsNext = (candidate: unknown): boolean => {
    try {
      return sameValue(parseStored(type, candidate), parseStored(type, next));
    } catch {
      return false;
    }
  };
  return [withoutDefaults(carried, whole, data), carried].find(readsAsNext) ?? next;
}

/** As `withKeptFields`, from the stored value itself. One that cannot be read is replaced whole. */
export function replacing(type: StoredType, stored: unknown, next: unknown): unknown {
  if (!isPlainObject(stored) && !Array.isArray(stored)) return next;
  try {
    return withKeptFields(type, readStored(type, stored), next);
  } catch {
    return next;
  }
}
