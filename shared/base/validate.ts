import { z } from "zod";
import { $ZodAsyncError } from "zod/v4/core";
import { badDefinition, type FieldIssue, invalid, messageOf, quote, SystoleError } from "./errors.ts";
import { fitsBytes } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { isDots } from "./text.ts";

const MAX_ISSUES = 20;
const MAX_TEXT_LENGTH = 200;
const ZOD_MISSING = /^Invalid input: expected (\w+), received undefined$/;

function fieldIssues(error: z.ZodError, prefix: readonly PropertyKey[]): FieldIssue[] {
  const at = (path: readonly PropertyKey[], message: string): FieldIssue => ({
    path: [...prefix, ...path].map(String).join(".").slice(0, MAX_TEXT_LENGTH),
    message: message.slice(0, MAX_TEXT_LENGTH),
  });
  return error.issues
    .slice(0, MAX_ISSUES)
    .flatMap((issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => at([...issue.path, key], "Unknown field; check its spelling or remove it"))
        : [at(issue.path, issue.message.replace(ZOD_MISSING, "Missing; expected $1"))],
    )
    .slice(0, MAX_ISSUES);
}

/**
 * Parses without throwing on bad input. Zod passes on what a transform throws, so that is turned into an
 * issue here. It would otherwise be taken for a transient fault and retried.
 */
export function tryParse<T>(
  schema: z.ZodType<T>,
  value: unknown,
  wording?: { error: z.core.$ZodErrorMap; ifThrown: string },
): z.ZodSafeParseResult<T> {
  try {
    return schema.safeParse(value, wording && { error: wording.error });
  } catch (error) {
    if (error instanceof $ZodAsyncError)
      badDefinition(
        "A schema has an async check or transform. Make it synchronous, or move the work to a task.",
      );
    const issues = [{ code: "custom" as const, path: [], message: wording?.ifThrown ?? messageOf(error) }];
    return { success: false, error: new z.ZodError(issues) as z.ZodError<T> };
  }
}

/** Parses a value, or throws an error that lists each wrong field by its path below `prefix`. */
export function validate<T>(
  schema: z.ZodType<T>,
  value: unknown,
  what: string | (() => string),
  prefix: readonly PropertyKey[] = [],
): T {
  const result = tryParse(schema, value);
  if (result.success) return result.data;
  const issues = fieldIssues(result.error, prefix);
  const listed = issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ");
  const subject = typeof what === "string" ? what : what();
  throw new SystoleError("invalid", `${subject} does not fit its schema. ${listed}`, { issues });
}

/** A schema for text on which `read` does not throw. Its error becomes the issue's message. */
export const textCheckedBy = (read: (text: string) => unknown): z.ZodString =>
  z.string().superRefine((text, context) => {
    try {
      read(text);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
    }
  });

export const isName = (text: unknown): text is string =>
  typeof text === "string" && text !== "" && fitsBytes(text, LIMITS.name) && text.isWellFormed();

const NAME_RULE = `must be text of 1 to ${LIMITS.name} bytes`;

/** An id or a name: any text of 1 to 256 bytes. */
export const Name: z.ZodString = z.string().refine(isName, `It ${NAME_RULE}`);

export function checkName(text: unknown, what: string): string {
  if (isName(text)) return text;
  invalid(`${what} ${NAME_RULE}.`);
}

/** Refuses "." and "..", which a URL cannot hold as they are. What was stored under them is still read and erased. */
export function checkNewName(text: unknown, what: string): string {
  const name = checkName(text, what);
  if (isDots(name))
    invalid(`${what} cannot be "${name}", since a URL reads that as a folder. Choose another.`);
  return name;
}

/** Reads a page cursor of the form `number:text`. */
export function numberedCursor(after: string | undefined): [number, string] | undefined {
  if (!after) return undefined;
  const [, number, text] = /^(\d{1,15}):(.+)$/s.exec(after) ?? [];
  if (text !== undefined) return [Number(number), text];
  invalid(`${quote(after)} is no cursor. Pass a page's "next" as "after".`);
}

/** A moment, as the HTTP API gives it. */
export const Timestamp = z.number().describe("Milliseconds since 1970");

/** An object schema that the OpenAPI document describes once, under the name `id`, and refers to elsewhere. */
export const namedObject = <Shape extends z.ZodRawShape>(id: string, shape: Shape): z.ZodObject<Shape> =>
  z.object(shape).meta({ id });
