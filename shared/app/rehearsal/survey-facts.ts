import { failureOf } from "../../base/env.ts";
import { unlessThrown } from "../../base/errors.ts";
import type { Data } from "../../base/json.ts";
import { LAST_INSTANT } from "../../base/time.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { expiryTimer } from "../../core/agent/timer-keys.ts";
import { findOrphan } from "../../core/facts/deploy-facts.ts";
import type { FactType } from "../../define/fact.ts";
import { extraFields } from "../../define/kept-fields.ts";
import { fieldGaps } from "../../define/known-fields.ts";
import { readStored, sharedKey } from "../../define/stored.ts";
import { expiryOf } from "../../rules/engine.ts";
import { keyOf } from "../../rules/working-memory.ts";
import type { StandingFinding } from "./finding.ts";

/** The stored facts of one type. */
export interface SurveyedType {
  name: string;
  /** Whether the code defines it. */
  known: boolean;
  /** Each one's id, and when it expires. */
  facts: Array<[id: number, expiry: number | null]>;
  /** Fields that are stored and that the code does not see. */
  unread: string[];
  /** Fields that the code sees and that are not stored. */
  unset: string[];
}

const fieldName = (path: ReadonlyArray<string | number | null>): string =>
  path.filter((step) => typeof step === "string").join(".");

/** The schema's fields that have no stored value, and get none from `migrate`. */
function unsetFields(type: FactType, stored: unknown): string[] {
  const lackingIn = (value: unknown): string[] =>
    fieldGaps(type.schema, value).lacking.map(({ path }) => fieldName(path));
  const lacking = lackingIn(stored);
  if (!type.migrate || lacking.length === 0) return lacking;
  // As JSON, a field that it fills from one that is not there counts as unset.
  const left = unlessThrown(() =>
    lackingIn(JSON.parse(JSON.stringify(type.migrate?.(structuredClone(stored))))),
  );
  return lacking.filter((field) => left?.includes(field) ?? true);
}

/** Checks the stored facts of one name against their type. Without a type, they are only listed. */
function surveyType(
  { store, host }: Agent,
  name: string,
  type: FactType | undefined,
  problems: StandingFinding[],
): Omit<SurveyedType, "known"> {
  const facts: SurveyedType["facts"] = [];
  const [unread, unset, keys] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const row of store.facts.ofType(name).toArray()) {
    let expiry = store.timers.readDue(expiryTimer(name, row.id));
    try {
      if (type) {
        const stored: unknown = JSON.parse(row.data);
        const { data, whole } = readStored(type, stored) as { data: Data; whole?: unknown };
        expiry = expiryOf({ ...row, type, data });
        for (const field of extraFields(whole, data)) unread.add(fieldName(field));
        for (const field of unsetFields(type, stored)) unset.add(field);
        const key = keyOf(type, data);
        if (key !== null && keys.has(key)) throw sharedKey(name, key);
        if (key !== null) keys.add(key);
      }
    } catch (error) {
      const { detail } = failureOf(host.env, error);
      problems.push({ kind: "unfit", part: "fact", name, item: String(row.id), detail });
    }
    facts.push([row.id, expiry < LAST_INSTANT ? expiry : null]);
  }
  return { name, facts, unread: [...unread], unset: [...unset] };
}

/** Surveys each stored fact type. Derived facts are left out, since a deploy derives them again. */
export function surveyFacts(agent: Agent, problems: StandingFinding[]): SurveyedType[] {
  const { factTypes, program } = agent.type;
  const { manifest } = agent.store;
  const names = [...agent.store.facts.types()];
  return names.flatMap((name) => {
    const known = !findOrphan(agent, manifest, names, name);
    // Where several definitions have the name, nothing tells which one the facts belong to.
    const [type, another] = known ? factTypes.named(name) : [];
    if (type && program.derived.has(type)) return [];
    return { ...surveyType(agent, name, another ? undefined : type, problems), known };
  });
}
