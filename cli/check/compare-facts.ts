import { type Finding, formatTime } from "../../shared/app/rehearsal/finding.ts";
import type { Survey } from "../../shared/app/rehearsal/survey.ts";
import type { SurveyedType } from "../../shared/app/rehearsal/survey-facts.ts";
import { listOf } from "../../shared/base/errors.ts";

const expiryText = (expiry: number | null): string => (expiry === null ? "never" : formatTime(expiry));

/**
 * Reports a field that disappears while another appears. That looks like a rename, after which the new field has no
 * value.
 */
function compareFields(before: SurveyedType, after: SurveyedType): Finding[] {
  const unread = after.unread.filter((field) => !before.unread.includes(field));
  const unset = after.unset.filter((field) => !before.unset.includes(field));
  if (!before.known || unread.length === 0 || unset.length === 0) return [];
  const detail =
    `The code would no longer see the stored ${listOf(unread)}, and would find nothing stored for ${listOf(unset)}. ` +
    "If a field is renamed, carry its value over in the type's migrate function.";
  return [{ kind: "unfit", part: "fact", name: after.name, detail }];
}

/** Facts are matched by id, which a renamed type keeps. `acted` says that a rule fired, and may have changed them. */
export function* compareFacts(before: Survey, after: Survey, acted: boolean): Generator<Finding> {
  const kept = new Map(
    after.types.flatMap((type) => type.facts.map(([id, expiry]) => [id, { type, expiry }] as const)),
  );
  const unfit = new Set(after.problems.flatMap(({ part, item }) => (part === "fact" ? Number(item) : [])));
  for (const old of before.types) {
    const about = { part: "fact", name: old.name };
    const type = old.facts.map(([id]) => kept.get(id)?.type).find((found) => found);
    // Facts whose type is gone are skipped here, since the deploy reports them as a dead letter.
    if (type?.known === false) continue;
    if (type) yield* compareFields(old, type);
    for (const [id, was] of old.facts.filter(([id]) => !unfit.has(id))) {
      const is = kept.get(id)?.expiry;
      if (is === undefined && !acted && (was === null || was > before.at))
        yield {
          kind: "erased",
          ...about,
          detail: `Fact ${id} would go at once. Its expiry is now ${expiryText(was)}.`,
        };
      else if (is !== undefined && is !== was)
        yield {
          kind: "moves",
          ...about,
          detail: `The expiry of fact ${id} would move from ${expiryText(was)} to ${expiryText(is)}.`,
        };
    }
  }
}
