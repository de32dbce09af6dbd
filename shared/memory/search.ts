// Ranks a collection's entries for a message, by BM25. FTS5's own ranking reads every match, so a common word would
// cost as much as the history is long. This reads a bounded number of matches for each term, and then scores the
// most promising entries in full.

import { LIMITS } from "../base/limits.ts";
import type { Collection, Entry } from "./search-index.ts";
import { readEntries } from "./search-index.ts";
import type { Embedding } from "./vectors.ts";
import { readSimilarities } from "./vectors.ts";

/** Of a long message, the first and the last terms are looked up, since that is where its question usually is. */
const MAX_TERMS = 32;
/** How many entries are read and scored in full. */
const MAX_CANDIDATES = 64;
/** Terms with too many matches to read are looked up in pairs, among this many matches of the rarer one. */
const PAIRED_MATCHES = 4000;
const MAX_PAIRED_TERMS = 4;
/** BM25's usual constants. */
const [K1, B] = [1.2, 0.75];
/** What a term counts for in the entry itself, in the one before it and in the one after it. An answer seldom repeats its question's words. */
const NEIGHBOURS = [
  { step: 0, part: 1 },
  { step: -1, part: 0.6 },
  { step: 1, part: 0.4 },
];

export interface Search {
  terms: readonly string[];
  /** How many of each term's latest matches are read. */
  depth: number;
  /** Only entries with this tag are found. */
  tag?: string | undefined;
  /** Whether an entry also counts for the terms of those beside it, as in a conversation. True by default. */
  neighbours?: boolean;
  /** The message's embedding. With it, entries are also found by their meaning. */
  embedding?: Embedding | undefined;
}

interface Term {
  token: string;
  matches: Set<number>;
  /** The share of all entries that have it. */
  share: number;
  /** Its inverse document frequency. */
  weight: number;
  /** Whether it has matches that were not read. */
  hasMore: boolean;
}

type Finder = (
  query: string,
  ...rest: [order: "newest" | "oldest", limit: number, first?: number]
) => number[];

function lookUp(find: Finder, token: string, depth: number, last: number, size: number): Term {
  const latest = find(token, "newest", depth);
  const hasMore = latest.length === depth;
  // How far back the latest matches reach tells how common the term is.
  const share = latest.length / (hasMore ? last - (latest.at(-1) as number) + 1 : size);
  const weight = Math.log(1 + (size - share * size + 0.5) / (share * size + 0.5));
  // A subject is often explained when it is first mentioned.
  const earliest = hasMore ? find(token, "oldest", Math.ceil(depth / 4)) : [];
  return { token, matches: new Set([...latest, ...earliest]), share, weight, hasMore };
}

/** Adds the entries in which two or all of the common terms meet, since no one of them leads far back by itself. */
function lookUpTogether(find: Finder, terms: readonly Term[], depth: number, last: number): void {
  const common = terms
    .filter(({ hasMore }) => hasMore)
    .sort((a, b) => a.share - b.share)
    .slice(0, MAX_PAIRED_TERMS);
  const pairs = common.flatMap((term, at) => common.slice(at + 1).map((other) => [term, other]));
  for (const group of common.length > 2 ? [common, ...pairs] : pairs) {
    const first = Math.floor(last - PAIRED_MATCHES / (group[0] as Term).share);
    const query = group.map(({ token }) => token).join(" AND ");
    for (const id of find(query, "newest", Math.ceil(depth / 4), first))
      for (const { matches } of group) matches.add(id);
  }
}

/** Scales scores so that they run from 0 to 1, which lets those of words and of meaning be summed. */
function normalised(scores: Map<number, number>, least = Math.min(...scores.values())): Map<number, number> {
  const span = Math.max(...scores.values()) - least;
  return new Map([...scores].map(([id, score]) => [id, span > 0 ? (score - least) / span : 1]));
}

/** Gives the ids with the highest scores. Of two that are equal, the newer comes first. */
const best = (scores: Map<number, number>, count: number): number[] =>
  [...scores.keys()]
    .sort((a, b) => (scores.get(b) as number) - (scores.get(a) as number) || b - a)
    .slice(0, count);

/** Gives the entries that bear on a message, best first. */
export function search<Data>(collection: Collection<Data>, wanted: Search): Array<Entry<Data>> {
  const { depth, embedding, neighbours = true } = wanted;
  const reach = neighbours ? NEIGHBOURS : NEIGHBOURS.slice(0, 1);
  const { tables, range } = collection;
  const last = collection.end("newest")?.id;
  if (last === undefined) return [];
  const size = last - (collection.end("oldest")?.id as number) + 1;
  const tag = wanted.tag === undefined ? undefined : collection.tagOf(wanted.tag);
  const find: Finder = (query, order, limit, first = range.first) =>
    collection.matches(tag ? `${query} AND ${tag}` : query, order, limit, Math.max(first, range.first));

  const terms = wanted.terms
    .filter((_, at, all) => at < MAX_TERMS / 2 || at >= all.length - MAX_TERMS / 2)
    .map((term) => lookUp(find, collection.tokenOf(term), depth, last, size));
  lookUpTogether(find, terms, depth, last);

  const entries = new Map<number, Entry<Data>>();
  let meanLength = 1;
  function strength({ token, matches }: Term, id: number): number {
    const tokens = entries.get(id)?.tokens;
    if (!tokens) return matches.has(id) ? 1 : 0;
    return tokens.includes(token) ? (K1 + 1) / (1 + K1 * (1 - B + (B * tokens.length) / meanLength)) : 0;
  }
  function scoreOf(id: number): number {
    let sum = 0;
    for (const term of terms) {
      let most = 0;
      for (const { step, part } of reach) most = Math.max(most, part * strength(term, id + step));
      sum += term.weight * most;
    }
    return sum;
  }
  const scoresOf = (ids: Iterable<number>): Map<number, number> =>
    new Map(Array.from(ids, (id) => [id, scoreOf(id)]));

  const near = new Set<number>();
  for (const { matches } of terms)
    for (const id of matches) for (const { step } of reach) near.add(id - step);
  const meaning = normalised(
    embedding ? readSimilarities(tables, range, embedding, LIMITS.embeddedEntries) : new Map(),
  );
  const candidates = new Set([...best(scoresOf(near), MAX_CANDIDATES), ...best(meaning, MAX_CANDIDATES / 2)]);
  for (const entry of readEntries<Data>(tables, candidates))
    if (!tag || entry.tokens[0] === tag) entries.set(entry.id, entry);
  meanLength = [...entries.values()].reduce((sum, { tokens }) => sum + tokens.length, 0) / entries.size;

  const scores = scoresOf(entries.keys());
  const words = near.size > 0 ? normalised(scores, 0) : scores;
  // An entry that has no embedding is taken to be as near in meaning as it is in words.
  const total = new Map([...words].map(([id, score]) => [id, score + (meaning.get(id) ?? score)]));
  return best(total, Infinity).map((id) => entries.get(id) as Entry<Data>);
}
