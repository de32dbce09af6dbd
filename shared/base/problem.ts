import { type ErrorCode, type Failure, type FieldIssue, statusOf } from "./errors.ts";

/** An error as HTTP gives it (RFC 9457). */
export interface Problem {
  title: string;
  status: number;
  code: ErrorCode;
  detail: string;
  issues?: FieldIssue[];
}

export function problemOf({ code, detail, issues }: Failure): Problem {
  const title = code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
  return { title, status: statusOf(code), code, detail, ...(issues && { issues }) };
}
