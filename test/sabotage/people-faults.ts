import { type Fault, fault } from "./fault.ts";

const ARRIVAL = "shared/chat/people/arrival.ts";
const PRESS = "shared/chat/people/arrival.ts";
const APPROVALS = "shared/chat/sessions/approvals.ts";

/** First those that send words to the wrong person, and then those that give an answer to the wrong question. */
export const PEOPLE_FAULTS: Fault[] = [
  fault(
    "an envelope has no origin",
    "shared/core/agent/cycle.ts",
    "      origin: signalOrigin(this.agent, this.origin),\n",
    "",
  ),
  fault(
    "another agent's origin counts",
    "shared/core/agent/cycle.ts",
    "signal.origin?.agent === pathOf(agent.address) ? signal.origin.contact : undefined",
    "signal.origin?.contact",
  ),
  fault(
    "a reply does not bring the origin back",
    "shared/core/cycles/acting-self.ts",
    "if (origin?.agent === from.agent) delivery.signal.origin = origin;",
    "",
  ),
  fault(
    "a public signal has no origin",
    "shared/chat/people/places.ts",
    'from.kind === "user" ? readHomeContact(agent, from.user) : undefined',
    "undefined",
  ),
  fault(
    "a dead letter has no origin",
    "shared/core/runtime/catch-up.ts",
    '"$retry", now), origin }',
    '"$retry", now) }',
  ),
  fault(
    "the owner's place follows them into a group",
    "shared/chat/people/owner.ts",
    "if (isGroup(agent.catalog, contact)) return owner.wroteInPrivate ? owner : { ...owner, group: contact };",
    "",
  ),
  fault(
    "a line with no owner stays public",
    "shared/chat/people/say.ts",
    "if (people.several && !agent.type.registered) cycle.emit",
    "if (false) cycle.emit",
  ),
  fault(
    "a group's prompt has private memory",
    "shared/memory/memory.ts",
    "const inGroup = isGroup(agent.catalog, contact);",
    "const inGroup = false;",
  ),
  fault(
    "a direct message enters global memory",
    "shared/chat/people/places.ts",
    " && isGroup(catalog, contact);",
    ";",
  ),
  fault(
    "a private message enters global memory",
    "shared/chat/people/places.ts",
    "turn.private || isAnonymous",
    "isAnonymous",
  ),
  fault(
    "a token sees what is for another user",
    "shared/core/access/grant.ts",
    " && audience.user === grant.user",
    "",
  ),
  fault(
    "held messages outlive their session",
    "shared/chat/sessions/control.ts",
    ".filter(({ heard }) => shouldDrop(heard))",
    ".filter(() => false)",
  ),

  fault(
    "a typed yes counts when it is not last",
    "shared/chat/state/shown.ts",
    " && latest.seq === last && { last: true }",
    " && { last: true }",
  ),
  fault(
    "an approver's typed yes counts when it is not last",
    APPROVALS,
    "approved && !seen.last ? undefined : approved",
    "approved",
  ),
  fault(
    "an early message answers the question",
    "shared/chat/turn/apply-message.ts",
    "  else if (top && questionOf(top)) return",
    "  else if (top && questionOf(top) && seen && text && !seen.open) answer(context, top, text, seen);\n  else if (top && questionOf(top)) return",
  ),
  fault(
    "a held message is judged when it is heard",
    "shared/chat/sessions/receive.ts",
    "const signal = withSeen(agent, arrived);",
    "const signal = ready ? withSeen(agent, arrived) : arrived;",
  ),
  fault("a question that has not gone out counts as shown", ARRIVAL, "latest.seq >= unsent || ", ""),
  fault(
    "a send in a group that nobody has reported counts as over",
    "shared/channels/group-speaker.ts",
    " && turn.open.every((send) => send.speaker === speaker)",
    "",
  ),
  fault(
    "sends that overlap in a group leave a last speaker",
    "shared/channels/group-speaker.ts",
    "turn.speaker !== speaker && turn.since <= at",
    "false",
  ),
  fault(
    "a repeated press counts",
    PRESS,
    "if (found) useUpButton(found, message.user);",
    "if (found) return;",
  ),
  fault("a press has the first button's value", PRESS, "value: values[found.button],", "value: values[0],"),
  fault(
    "a yes holds for another wording",
    "shared/chat/steps/questions.ts",
    "asked !== undefined &&",
    "false &&",
  ),
  fault(
    "an approval holds for another wording",
    "shared/chat/steps/wait-steps.ts",
    "(decision.asked ?? text) !== text &&",
    "false &&",
  ),
  fault(
    "all questions have the same id",
    "shared/chat/state/shown.ts",
    "[run, key, line?.text, line?.buttons, ...(subject ? [subject] : [])]",
    "[]",
  ),
  fault(
    "numbers start from 1 each time",
    "shared/chat/state/shown.ts",
    "same ?? Math.max(1, ...taken.map(endOf))",
    "1",
  ),
  fault(
    "an approver's answer stays in their own agent",
    APPROVALS,
    "if (request.agent && objectName",
    "if (false && objectName",
  ),
];
