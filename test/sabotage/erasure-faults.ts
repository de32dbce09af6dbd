import { type Fault, fault } from "./fault.ts";

const IN_AGENT = "shared/privacy/erase-in-agent.ts";

/** First those that leave something of the erased person, and then one that takes something of another. */
export const ERASURE_FAULTS: Fault[] = [
  fault("an erasure leaves the history", IN_AGENT, "    eraseHistory(agent, person);\n", ""),
  fault("an erasure leaves the timers", "shared/privacy/work.ts", "  dropTimers(agent, person);\n", ""),
  fault(
    "an erased agent keeps its id",
    "shared/core/runtime/lifecycle.ts",
    "id: tombstoneName(host.env, address.id)",
    "id: address.id",
  ),
  fault(
    "a signal does not say whom it is about",
    "shared/core/agent/cycle.ts",
    "      ...(about.length > 0 && { about }),\n",
    "",
  ),
  fault(
    "a matched fact names nobody",
    "shared/core/agent/cycle.ts",
    "[...this.matchedPeople(), ...(",
    "[...(",
  ),
  fault(
    "a hashed key is not looked up",
    "shared/core/runtime/admit.ts",
    "stored?.record.hashedKeys ?",
    "stored && false ?",
  ),
  fault(
    "a late signal is not checked",
    "shared/core/runtime/admit.ts",
    "if (await isErased(agent, signal))",
    "if (false)",
  ),
  fault(
    "an erasure has only one round",
    "shared/privacy/erasure.ts",
    "const MAX_ROUNDS = 4;",
    "const MAX_ROUNDS = 1;",
  ),
  fault(
    "rules do not hear of an erasure",
    "shared/privacy/facts.ts",
    "if (isHeard) engine.hear(",
    "if (false) engine.hear(",
  ),
  fault(
    "everyone has the same mark",
    "shared/base/pseudonyms.ts",
    "sha256(utf8ToBytes(user))",
    "sha256(utf8ToBytes(user.slice(0, 7)))",
  ),
];
