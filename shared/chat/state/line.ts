import { invalid, quote } from "../../base/errors.ts";
import { frozenJson, sameValue } from "../../base/json.ts";
import { validate } from "../../base/validate.ts";
import type { Button } from "../../define/message.ts";
import { type Extras, ExtrasSchema } from "../../define/message.ts";
import type { Line } from "./state.ts";

/** The labels of some buttons, each once, and their values if any has one. */
function splitButtons(given: readonly Button[]): Pick<Line, "buttons" | "values"> {
  const values = new Map<string, unknown>();
  for (const button of given) {
    const { label, value = label } = typeof button === "string" ? { label: button } : button;
    if (values.has(label) && !sameValue(values.get(label), value))
      invalid(`Two buttons have the label ${quote(label)} and different values. Give each its own label.`);
    values.set(label, value);
  }
  const hasValues = [...values].some(([label, value]) => value !== label);
  return { buttons: [...values.keys()], values: hasValues ? [...values.values()] : undefined };
}

/** Checks something that is to be said, and gives it as the transcript keeps it. */
export function lineOf(
  text: string,
  { data, buttons, attachments, template }: Extras = {},
  scope?: string,
): Line {
  if (typeof text !== "string" || text.trim() === "") invalid("There is nothing to say. Give some text.");
  if (buttons || attachments || template)
    validate(ExtrasSchema, { buttons, attachments, template }, "A message");
  const line = { text, data, ...(buttons && splitButtons(buttons)), attachments, template, scope };
  return frozenJson(line, "A message") as Line;
}
