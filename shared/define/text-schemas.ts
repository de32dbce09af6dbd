import { z } from "zod";
import { unlessThrown } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { millisecondsOf } from "../base/time.ts";

export const BoundedText = z
  .string()
  .max(LIMITS.messageCharacters)
  .overwrite((text) => text.toWellFormed());

export const NoteText = BoundedText.refine((text) => text.trim() !== "", "It is empty");

function isWithin(duration: number | string, least: number, most: number): boolean {
  const length = unlessThrown(() => millisecondsOf(duration));
  return length !== undefined && length >= least && length <= most;
}

/** A duration within bounds, kept as it was written. */
export const DurationText = (least: number, most: number): z.ZodType<number | string, number | string> =>
  z
    .union([z.number(), z.string().max(64)])
    .refine(
      (duration) => isWithin(duration, least, most),
      `Give milliseconds, or a duration such as "30s", from ${least} ms up to ${most / 3_600_000} h`,
    );
