// The schemas of errors. They are kept out of errors.ts, which the client bundles, so that it needs no zod.

import { z } from "zod";
import { type ErrorCode, type Failure, type FieldIssue, statusOf } from "./errors.ts";
import { namedObject } from "./validate.ts";

const issue: z.ZodType<FieldIssue> = z.object({ path: z.string(), message: z.string() });

/** `code` accepts any text, since a newer version may send a code that this one does not know. */
const failureFields = { code: z.string<ErrorCode>(), detail: z.string(), issues: z.array(issue).optional() };

export const FailureSchema: z.ZodType<Failure> = z.looseObject(failureFields);

export const ProblemSchema = namedObject("Problem", { title: z.string(), status: z.int(), ...failureFields });

/** An error as HTTP gives it (RFC 9457). */
export interface Problem extends z.infer<typeof ProblemSchema> {}

export function problemOf({ code, detail, issues }: Failure): Problem {
  const title = code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
  return { title, status: statusOf(code), code, detail, ...(issues && { issues }) };
}
