import type { FactType } from "systole";
import type { Data } from "../../shared/base/json.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { Engine } from "../../shared/rules/engine.ts";
import { compileRules } from "../../shared/rules/program.ts";
import { Situation } from "../../shared/rules/situation.ts";
import { WorkingMemory } from "../../shared/rules/working-memory.ts";
import type { Guest, SocketState } from "./guests.ts";
import { countFirings, Invite, party, type Solution } from "./rules.ts";

/** Validation is counted in the whole cycle, and is no part of matching. */
class UncheckedMemory extends WorkingMemory {
  override parse(_type: FactType, input: unknown): Data {
    return input as Data;
  }
}

const program = compileRules(party.rules ?? []);

/** Solves Miss Manners with the engine alone: no agent, trace or storage. */
export function solveWithMatcher(guests: Guest[]): Solution {
  const seats: SocketState[] = [];
  const memory = new UncheckedMemory(undefined, 0, program.derived);
  const situation = new Situation(program, memory, {
    moment: { now: 0, wall: 0 },
    maxFirings: LIMITS.firings,
  });
  // No rule derives a fact, so there are no supports to keep.
  const engine = new Engine(situation, undefined as never);
  engine.hear(Invite, { guests });
  engine.run({
    insert: (type: FactType, data: unknown) => memory.insert(type, data),
    update: (fact: object, changes: object) => memory.update(fact, changes),
    retract: (fact: object) => memory.retract(fact),
    emit: (_type: string, seat: SocketState) => seats.push(seat),
  });
  return { firings: countFirings(situation.firings.map(({ rule }) => rule.name)), seats };
}
