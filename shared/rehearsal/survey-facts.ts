import type { Agent } from "../agent/context.ts";
import { expiryTimer } from "../agent/timer-keys.ts";
import { fieldsOf } from "../define/checks.ts";
import type { FactType } from "../define/fact.ts";
import { parseStored, sharedKey } from "../define/stored.ts";
import { failureOf } from "../env.ts";
import { type Data, isPlainObject } from "../json.ts";
import { expiryOf } from "../rules/engine.ts";
import { keyOf } from "../rules/working-memory.ts";
import { LAST_INSTANT } from "../time/duration.ts";
import { tryParse } from "../validate.ts";
import type { Problem } from "./survey.ts";

/** The stored facts of one type. */
export interface StoredType {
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

export interface FactSurvey {
  /** Derived facts are left out, since a deploy derives them again. */
  types: StoredType[];
}

function pathsIn(value: unknown, prefix = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, prefix));
  if (!isPlainObject(value)) return [];
  return Object.entries(value).flatMap(([field, inner]) => [
    prefix + field,
    ...pathsIn(inner, `${prefix}${field}.`),
  ]);
}

/** Compares the fields that the schema is given, after any `migrate`, with those that it gives out. */
function compareFields(type: FactType, stored: unknown): Record<"unread" | "unset", Set<string>> {
  const compare = (given: unknown) => {
    const { data = given } = tryParse(type.schema, given);
    const [has, sees] = [
      new Set(pathsIn(given)),
      new Set([...pathsIn(data), ...(fieldsOf(type.schema) ?? [])]),
    ];
    return { unread: has.difference(sees), unset: sees.difference(has) };
  };
  const fields = compare(stored);
  return type.migrate && fields.unread.size > 0 && fields.unset.size > 0
    ? compare(type.migrate(stored))
    : fields;
}

function surveyType(
  { store, host }: Agent,
  name: string,
  type: FactType | undefined,
  problems: Problem[],
): StoredType {
  const facts: StoredType["facts"] = [];
  const [unread, unset, keys] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const row of store.facts.ofType(name).toArray()) {
    let expiry = store.timers.dueOf(expiryTimer(name, row.id));
    try {
      if (type) {
        const data = parseStored(type, JSON.parse(row.data)) as Data;
        expiry = expiryOf({ ...row, type, data });
        const fields = compareFields(type, JSON.parse(row.data));
        for (const field of fields.unread) unread.add(field);
        for (const field of fields.unset) unset.add(field);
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
  return { name, known: type !== undefined, facts, unread: [...unread], unset: [...unset] };
}

export function surveyFacts(agent: Agent, problems: Problem[]): FactSurvey {
  const { facts, program } = agent.type;
  const types = [...agent.store.facts.types()].flatMap((name) => {
    const type = facts.get(name);
    return type && program.derived.has(type) ? [] : surveyType(agent, name, type, problems);
  });
  return { types };
}
