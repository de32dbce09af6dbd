// After a deploy, finds the type of each stored fact in the new code, and updates the fact's type name, key and
// expiry. Facts for which no type is found are called orphans. They are kept, and a dead letter names the fix.

import { entryOf } from "../../base/collections.ts";
import { messageOf, quote } from "../../base/errors.ts";
import { fingerprint } from "../../base/hash.ts";
import { sameValue } from "../../base/json.ts";
import type { FactType } from "../../define/fact.ts";
import { readStored } from "../../define/stored.ts";
import { matchAt } from "../../rules/situation.ts";
import type { Agent } from "../agent/agent.ts";
import { addDeadLetter, removeDeadLetter } from "../agent/outbox.ts";
import { expiryIn } from "../agent/timer-keys.ts";
import { CONFIDENCE } from "../catalog/fact-types.ts";
import type { FactStore } from "../store/facts.ts";
import type { Manifest, Orphan } from "../store/manifest.ts";
import { moveFacts, orUndefined, rekeyFacts, retimeFacts } from "./fact-rows.ts";
import { manifestOf } from "./manifest.ts";

/** Stands in the manifest for a key that not all stored facts could be given. The next deploy tries again. */
const UNFINISHED = "$unfinished";

type Renames = NonNullable<Manifest["renames"]>;

const letterId = ({ store }: Agent, name: string): string => `${store.record.stem}-fact-${fingerprint(name)}`;

function report(agent: Agent, name: string, detail: string): void {
  const work = { kind: "refire" as const, id: letterId(agent, name), matches: [], fact: name };
  addDeadLetter(agent, work, { code: "stored_data_rejected", detail });
}

function withdrawReport(agent: Agent, name: string): void {
  const id = letterId(agent, name);
  if (agent.store.deadLetters.readWork(id) !== undefined) removeDeadLetter(agent, id);
}

const orphanMessage = ({ name, like }: Orphan): string =>
  `The code no longer has the fact type ${quote(name)}. Its facts are kept, but no rule sees them and none expires. ` +
  `If it was renamed, give ${like === undefined ? "the new type" : quote(like)} { formerly: ${quote(name)} }. ` +
  "To delete them, list the type in the agent's facts with { expires: () => 0 }.";

const collisionMessage = (from: string, to: string): string =>
  `Some facts ${quote(from)} have been kept under that name, because facts ${quote(to)} with the same keys were stored ` +
  `meanwhile. Deploy both types without formerly, and merge or retract the old facts with a rule.`;

/** Whether a type takes over the facts of another name: it was formerly that, or this is a rollback of the rename. */
function claims({ type: { factTypes } }: Agent, renames: Renames, type: FactType, name: string): boolean {
  if (type.formerly.includes(name)) return true;
  if (!renames.some(([later, former]) => later === name && former === type.name)) return false;
  // Code that defines both names, and no longer links them, has put the old one to a new use.
  return (
    factTypes.confidenceIn(name) < CONFIDENCE.defined ||
    factTypes.named(name).some(({ formerly }) => formerly.includes(type.name))
  );
}

/** Finds the unused types whose rule now derives another type, and counts each as renamed to that one. */
function readDerivedRenames({ store, type: { program, factTypes } }: Agent): Renames {
  return store.supports.all().flatMap(({ match, type: former }): Renames => {
    const name = matchAt(program, match)?.rule.definition.derivation?.type.name;
    return name !== undefined && factTypes.confidenceIn(former) < CONFIDENCE.used ? [[name, former]] : [];
  });
}

/**
 * Moves the facts of renamed types. It gives all renames known so far, and the types whose facts could not all move.
 */
export function renameFacts(agent: Agent, before: Manifest): { renames: Renames; collisions: Orphan[] } {
  const { factTypes } = agent.type;
  const derived = readDerivedRenames(agent);
  const pairs = [...(before.renames ?? []), ...(manifestOf(agent.type).renames ?? []), ...derived];
  const renames = [...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()];
  const collisions: Orphan[] = [];
  for (const name of renames.length > 0 ? [...agent.store.facts.types()] : []) {
    const [successor] = factTypes
      .all()
      .filter(
        (type) =>
          claims(agent, renames, type, name) ||
          derived.some(([to, from]) => to === type.name && from === name),
      )
      .filter((type) => factTypes.confidenceIn(type.name) > factTypes.confidenceIn(name))
      .sort((a, b) => factTypes.confidenceIn(b.name) - factTypes.confidenceIn(a.name));
    if (!successor) continue;
    // After a second rename, a rollback to the first name must still find its facts.
    for (const [, former] of renames.filter(
      ([later]) => later === name && successor.formerly.includes(name),
    )) {
      if (former !== successor.name && !renames.some((pair) => sameValue(pair, [successor.name, former])))
        renames.push([successor.name, former]);
    }
    if (!moveFacts(agent, name, successor)) collisions.push({ name, like: successor.name, collided: true });
  }
  return { renames, collisions };
}

/**
 * Whether a type's schema accepts the facts stored under a name and drops none of their
 * fields. Only the first is read.
 */
function fitsWhole(facts: FactStore, type: FactType, name: string): boolean {
  const [row] = facts.after(name, 0, 1);
  return orUndefined(() => readStored(type, JSON.parse(row?.data as string)).whole === undefined) ?? false;
}

/**
 * Finds a type that these facts may have been renamed to: it is new to the agent, has no facts, and fits their data.
 */
function findLookalike(
  agent: Agent,
  before: Manifest,
  stored: readonly string[],
  name: string,
): string | undefined {
  const { factTypes } = agent.type;
  // If the agent never listed the old type, its being unlisted now is no sign of a rename, so less is asked of both
  // types.
  const least = Object.hasOwn(before.keys, name) ? CONFIDENCE.used : CONFIDENCE.defined;
  if (factTypes.confidenceIn(name) >= least) return undefined;
  return factTypes.all().find((type) => {
    if (stored.includes(type.name) || Object.hasOwn(before.keys, type.name)) return false;
    return factTypes.confidenceIn(type.name) >= least && fitsWhole(agent.store.facts, type, name);
  })?.name;
}

/** Says whether the facts stored under a name have lost their type, and which type may be theirs now. */
export function findOrphan(
  agent: Agent,
  before: Manifest,
  stored: readonly string[],
  name: string,
): Orphan | undefined {
  const { factTypes } = agent.type;
  const confidence = factTypes.confidenceIn(name);
  if (confidence === CONFIDENCE.used) return undefined;
  const known = before.orphans?.find((orphan) => orphan.name === name);
  const earlier = known?.like;
  const like =
    earlier !== undefined && factTypes.confidenceIn(earlier) > confidence
      ? earlier
      : findLookalike(agent, before, stored, name);
  // Another agent type may have a type of this name, whose key and expiry must not touch these facts.
  const isNamesake =
    (known !== undefined || Object.hasOwn(before.keys, name)) &&
    !factTypes.named(name).some((type) => fitsWhole(agent.store.facts, type, name));
  return like !== undefined || confidence === CONFIDENCE.unknown || isNamesake ? { name, like } : undefined;
}

/** Raises a dead letter for each new orphan, and withdraws those of facts that have a type again. */
function reportOrphans(agent: Agent, before: readonly Orphan[], orphans: readonly Orphan[]): void {
  for (const { name } of before)
    if (!orphans.some((orphan) => orphan.name === name)) withdrawReport(agent, name);
  for (const orphan of orphans) {
    const { name, like } = orphan;
    if (before.some((known) => known.name === name && known.collided === orphan.collided)) continue;
    report(agent, name, orphan.collided ? collisionMessage(name, like as string) : orphanMessage(orphan));
  }
}

function retime(agent: Agent, name: string, types: readonly FactType[], now?: number): void {
  try {
    retimeFacts(agent.store, name, types, now);
  } catch (error) {
    // The app's `expires` function has thrown. Passing no types removes the expiry timers, so no fact is lost.
    retimeFacts(agent.store, name, []);
    report(agent, name, `${messageOf(error)} Stored facts do not expire until a deploy mends the function.`);
  }
}

/** Follows the keys and expiries of all stored facts, and gives the manifest's part about facts. */
export function followFacts(
  agent: Agent,
  before: Manifest,
  { renames, collisions }: ReturnType<typeof renameFacts>,
): Pick<Manifest, "keys" | "renames" | "orphans"> {
  const { store } = agent;
  const { factTypes, facts: listed, program } = agent.type;
  const stored = [...store.facts.types()];
  const orphans = stored.flatMap(
    (name) =>
      collisions.find((orphan) => orphan.name === name) ?? findOrphan(agent, before, stored, name) ?? [],
  );
  reportOrphans(agent, before.orphans ?? [], orphans);

  const keys = new Map(Object.entries(manifestOf(agent.type).keys));
  const unsettled: string[] = [];
  const expiring = new Set<string>();
  for (const name of stored) {
    const types = orphans.some((orphan) => orphan.name === name) ? [] : factTypes.named(name);
    const [type] = types;
    const isUsed = factTypes.confidenceIn(name) === CONFIDENCE.used;
    if (!type || !factTypes.isCertain(name) || (!isUsed && renames.flat().includes(name)))
      unsettled.push(name);
    else if (!program.derived.has(type)) {
      const was = Object.hasOwn(before.keys, name) ? before.keys[name] : undefined;
      // A type with `migrate` is always rekeyed, since a migration can change the value of a key.
      const isStale = !sameValue(was, type.key ?? null) || (type.key && type.migrate);
      if (isStale && !rekeyFacts(store.facts, type) && listed.has(name)) keys.set(name, [UNFINISHED]);
    }
    if (!types.some(({ expires }) => expires)) continue;
    expiring.add(name);
    withdrawReport(agent, name);
    retime(agent, name, types);
  }
  for (const { key } of store.timers.inOrder(-1)) {
    const [name] = expiryIn(key) ?? [];
    if (name !== undefined && !expiring.has(name)) store.timers.remove(key);
  }
  store.updateRecord({ unsettledFacts: unsettled.length > 0 ? unsettled : undefined });
  store.dropMemory();
  return {
    keys: Object.fromEntries(keys),
    ...(renames.length > 0 && { renames }),
    ...(orphans.length > 0 && { orphans }),
  };
}

/**
 * Follows the names and keys of new code in an agent that has not woken since the deploy, so that a read finds its
 * facts. No rule runs, and so it serves a paused agent too.
 */
export function followFactsForReading(agent: Agent): void {
  const { store, host, type } = agent;
  if (store.record.version === host.version) return;
  const before = store.manifest;
  const rekeyed = [...type.facts.values()].filter(
    ({ name, key }) => Object.hasOwn(before.keys, name) && !sameValue(before.keys[name], key ?? null),
  );
  if (rekeyed.length === 0 && !before.renames && !manifestOf(type).renames) return;
  agent.commit(() => {
    const stored = [...store.facts.types()];
    const { renames } = renameFacts(agent, before);
    const arrived = [...store.facts.types()].filter((name) => !stored.includes(name));
    if (rekeyed.length === 0 && arrived.length === 0) return;
    for (const name of arrived) retime(agent, name, type.factTypes.named(name));
    const keys = { ...before.keys };
    for (const factType of rekeyed.filter((each) => !type.program.derived.has(each)))
      keys[factType.name] = rekeyFacts(store.facts, factType) ? (factType.key ?? null) : [UNFINISHED];
    store.manifest = { ...before, keys, ...(renames.length > 0 && { renames }) };
    // The facts fit neither version whole, so the next wake must look again, even after a rollback.
    store.updateRecord({ version: UNFINISHED });
    store.dropMemory();
  });
}

/** For each list of unsettled names, the types that claim none of them. It saves reading the manifest at each use. */
const met = new WeakMap<readonly string[], Set<FactType>>();

/**
 * Finishes the renaming and rekeying that a deploy had to leave open until it was certain which type the code means.
 * Call it before the app's code reads or inserts facts of a type.
 */
export function settleFactType(agent: Agent, type: FactType, now: number): void {
  if (type?.kind !== "fact") return;
  agent.type.factTypes.use(type);
  const { unsettledFacts } = agent.store.record;
  if (!unsettledFacts || agent.type.facts.has(type.name) || met.get(unsettledFacts)?.has(type)) return;
  const { manifest } = agent.store;
  const names = unsettledFacts.filter(
    (name) => name === type.name || claims(agent, manifest.renames ?? [], type, name),
  );
  if (names.length === 0) {
    entryOf(met, unsettledFacts, () => new Set<FactType>()).add(type);
    return;
  }
  agent.commit(() => {
    const { store } = agent;
    const before = manifest.orphans ?? [];
    const orphans = before.filter(({ name }) => !names.includes(name));
    rekeyFacts(store.facts, type);
    for (const name of names.filter((name) => name !== type.name))
      if (!moveFacts(agent, name, type)) orphans.push({ name, like: type.name, collided: true });
    reportOrphans(agent, before, orphans);
    retime(agent, type.name, [type], now);
    if (!sameValue(before, orphans)) store.manifest = { ...manifest, orphans };
    const left = unsettledFacts.filter((name) => !names.includes(name));
    store.updateRecord({ unsettledFacts: left.length > 0 ? left : undefined });
  });
}
