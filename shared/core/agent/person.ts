// Recognises a person in stored data. An id such as "42" or "will" may be anything else too, so the less it stands
// out, the more its place has to show that it is a person's.

import { pathOf } from "../../base/address.ts";
import { entryOf } from "../../base/collections.ts";
import { unlessThrown } from "../../base/errors.ts";
import { isPlainObject } from "../../base/json.ts";
import { personMark, STAND_IN } from "../../base/pseudonyms.ts";
import type { Envelope } from "../../define/envelope.ts";
import type { Contact } from "../../define/message.ts";
import { contactNamed, nameAt, spareSession, userAt } from "../../define/names.ts";
import { Edited, Message } from "../../define/signal.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Agent } from "./agent.ts";

/** Whether an id could not be an ordinary word or number, as "patient-17" or an address could not. */
export const isUnmistakable = (id: string): boolean =>
  /^\+\d{7,}$/.test(id) || (id.length >= 6 && /\p{L}/u.test(id) && /[\d@:]/.test(id));

export const isWordLike = (id: string): boolean => id.length >= 3 && /\p{L}/u.test(id);

const fieldsByApp = new WeakMap<Catalog, Map<string | undefined, ReadonlySet<string>>>();

/** The names of the fields that hold a person in the app's facts, and in this signal. "id" says too little. */
export function personFields(catalog: Catalog, signal?: string): ReadonlySet<string> {
  return entryOf(
    entryOf(fieldsByApp, catalog, () => new Map()),
    signal,
    () => {
      const types = [...catalog.types.values()];
      const ofFacts = types.flatMap(({ factTypes }) => factTypes.all()).flatMap(({ person }) => person);
      const ofSignal = types.flatMap(({ signals }) => signals.get(signal ?? "")?.person ?? []);
      return new Set(["user", ...ofFacts.filter((field) => field !== "id"), ...ofSignal]);
    },
  );
}

/** How sure it must be that a value is a person's id. Work that is yet to be done needs `sure`, and history `likely`. */
export type Certainty = "sure" | "likely";

/** Gives the id in an agent's path, unless that is more likely the number of a thing. */
export function namesInPath(catalog: Catalog, path: string): string[] {
  const slash = path.indexOf("/");
  const [type, id] = [slash > 0 && catalog.types.get(path.slice(0, slash)), path.slice(slash + 1)];
  return type && (type.definition.personal || isUnmistakable(id) || isWordLike(id)) ? [id] : [];
}

/** Gives the ids of the people whom a JSON value names. */
function* namesIn(
  catalog: Catalog,
  value: unknown,
  certainty: Certainty,
  fields: ReadonlySet<string>,
  field = "",
): Generator<string> {
  if (typeof value === "number" && fields.has(field)) yield String(value);
  else if (typeof value === "string") {
    if (fields.has(field) || isUnmistakable(value) || (certainty === "likely" && isWordLike(value)))
      yield value;
    yield* namesInPath(catalog, value);
  } else if (Array.isArray(value))
    for (const item of value) yield* namesIn(catalog, item, certainty, fields, field);
  else if (isPlainObject(value)) {
    if (typeof value.channel === "string" && typeof value.recipient === "string")
      yield nameAt(value as unknown as Contact);
    for (const [key, item] of Object.entries(value)) {
      if (isUnmistakable(key)) yield key;
      yield* namesIn(catalog, item, certainty, fields, key);
    }
  }
}

type Place = Pick<Agent, "catalog" | "address">;

/** Gives the people whom a signal in this agent comes from or names. Its `about` may have the marks of others. */
export function* peopleIn(
  { catalog, address }: Place,
  signal: Envelope,
  certainty: Certainty,
): Generator<string> {
  const { from, origin, cause, type, data } = signal;
  if (from.kind === "user") yield from.user;
  if (origin) yield* [origin.user, nameAt(origin.contact)];
  for (const sender of [from.kind === "agent" && from.agent, cause?.agent])
    if (sender && sender !== pathOf(address)) yield* namesInPath(catalog, sender);
  // A message is its writer's, whoever it mentions.
  const { user, contact } = Object(data);
  const named = type === Message.name || type === Edited.name ? { user, contact } : data;
  yield* namesIn(catalog, named, certainty, personFields(catalog, type));
}

/** Gives a person's id on their channel, such as "42" for "telegram:42". */
export function recipientOf({ channels }: Catalog, user: string): string | undefined {
  const [channel = "", recipient, ...rest] = user.split(":");
  if (!recipient || rest.length > 0 || !channels.has(channel)) return undefined;
  return unlessThrown(() => decodeURIComponent(recipient));
}

/** Matches an id where it is not part of a longer word, id or mail address. */
function wholeIdPattern(id: string, kind: "prose" | "key"): RegExp {
  // The text may be JSON, in which a line break ends in a letter.
  const letter = String.raw`[\p{L}\p{N}](?<!\\[nrt])`;
  // "jo.ana@example.com" is another's address. A key such as "notify-ana@example.com" is not.
  const joiner = id.includes("@") ? (kind === "key" ? "[.+']?" : "[-_.+']?") : "";
  const escaped = id.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(`(?<!${letter}${joiner})${escaped}(?![-_.]?${letter})`, "gu");
}

/** One person, as an erasure or an export looks for them. */
export class PersonMatcher {
  readonly user: string;
  readonly mark: string;
  /** Texts of which one is in any JSON that concerns them. They let SQL pass over most rows. */
  readonly clues: readonly string[];
  /** The cycles in the agent's log that are theirs. An erasure finds them before it calls the features. */
  readonly cycles = new Set<number>();
  readonly #catalog: Catalog;
  readonly #ids: readonly string[];
  readonly #patterns = new Map<string, readonly RegExp[]>();

  constructor(catalog: Catalog, user: string) {
    const recipient = recipientOf(catalog, user);
    this.user = user;
    this.mark = personMark(user);
    this.clues = [user, recipient ?? user, this.mark].map((text) => JSON.stringify(text).slice(1, -1));
    this.#catalog = catalog;
    this.#ids = recipient !== undefined && isUnmistakable(recipient) ? [user, recipient] : [user];
  }

  /** Whether a JSON text may concern them, so that it is worth parsing. */
  mayBeIn(json: string): boolean {
    return this.clues.some((clue) => json.includes(clue));
  }

  isNamedIn(value: unknown, certainty: Certainty): boolean {
    const names = namesIn(this.#catalog, value, certainty, personFields(this.#catalog));
    return names.some((name) => this.#ids.includes(name));
  }

  /** Whether a text has their id as a whole word. In prose, only an unmistakable id counts. */
  isMentionedIn(text: string, kind: "prose" | "key" = "prose"): boolean {
    return this.#patternsFor(kind).some((pattern) => text.search(pattern) >= 0);
  }

  /** Puts a stand-in wherever `isMentionedIn` would find them. */
  replaceInText(text: string, standIn: string, kind: "prose" | "key" = "prose"): string {
    return this.#patternsFor(kind).reduce((rest, pattern) => rest.replace(pattern, standIn), text);
  }

  /** Gives a copy of a JSON value with a stand-in wherever it surely names or mentions them. */
  replaceIn<T>(value: T, standIn: string): T {
    const fields = personFields(this.#catalog);
    const replace = (item: unknown, field: string): unknown => {
      if (typeof item === "string" || typeof item === "number") {
        if (fields.has(field) && this.#ids.includes(String(item))) return standIn;
        if (typeof item === "number") return item;
        const isTheirAgent = namesInPath(this.#catalog, item).includes(this.user);
        if (isTheirAgent) return item.slice(0, -this.user.length) + standIn;
        const isOthersId = fields.has(field) && /^[\p{L}\p{N}._-]+$/u.test(item);
        return isOthersId ? item : this.replaceInText(item, standIn);
      }
      if (Array.isArray(item)) return item.map((inner) => replace(inner, field));
      if (!isPlainObject(item)) return item;
      const { channel, recipient, thread } = item;
      const isTheirContact =
        typeof channel === "string" &&
        typeof recipient === "string" &&
        nameAt(item as unknown as Contact) === this.user;
      const own = isTheirContact && { recipient: standIn, ...(thread === recipient && { thread: standIn }) };
      return Object.fromEntries(
        Object.entries({ ...item, ...own }).map(([key, inner]) => [
          this.replaceInText(key, standIn),
          replace(inner, key),
        ]),
      );
    };
    return replace(value, "") as T;
  }

  /** Whether `replaceIn` would change a value. */
  isHeldIn(value: unknown): boolean {
    const json = JSON.stringify(value) ?? "";
    return this.mayBeIn(json) && JSON.stringify(this.replaceIn(value, STAND_IN)) !== json;
  }

  /** Whether they or their agent caused a signal, or it names them. */
  isBehind(agent: Place, signal: Envelope, certainty: Certainty): boolean {
    if (signal.about?.includes(this.mark)) return true;
    return peopleIn(agent, signal, certainty).some((name) => this.#ids.includes(name));
  }

  /** Whether a session's name is made of their id. */
  namesSession(name: string): boolean {
    const { user } = this;
    const contact = contactNamed(name);
    if (contact && userAt(contact) === user) return true;
    return name === user || name === spareSession(user) || name.startsWith(`${user}/`);
  }

  #patternsFor(kind: "prose" | "key"): readonly RegExp[] {
    return entryOf(this.#patterns, kind, () =>
      this.#ids
        .filter((id) => isUnmistakable(id) || (kind === "key" && isWordLike(id)))
        .map((id) => wholeIdPattern(id, kind)),
    );
  }
}
