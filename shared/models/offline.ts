import { clipped } from "../base/text.ts";
import { sampleOf } from "./sample.ts";
import { type ProviderModel, type TextCall, textModel } from "./text-model.ts";

const MAX_ECHO_LENGTH = 200;

export function offlineAnswer({ messages, shape }: Pick<TextCall, "messages" | "shape">): string {
  if (shape) return JSON.stringify(sampleOf(shape));
  const heard = messages.findLast(({ role }) => role === "user")?.text.trim() ?? "";
  const echo = clipped(heard, MAX_ECHO_LENGTH);
  return `[offline model] I heard: "${echo}". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.`;
}

/** Answers without a network, the same way every time, and says that it is no real model. */
export const offlineModel: ProviderModel = textModel("offline", offlineAnswer);
