import { Broken, show } from "../record.ts";

/** The event that a signal's own cycle puts out. */
const FIRST = {
  add: "added",
  "spoil-later": "planned",
  relay: "planned",
  publish: "planned",
  remind: "planned",
  watch: "watching",
  pulse: "planned",
  page: "message",
  act: "action",
  job: "started",
  bomb: "started",
  order: "ordered",
  pay: "paid",
  cancel: "cancelled",
  enrol: "enrolled",
  survey: "surveyed",
  chat: "heard",
  write: "heard",
};

/** A signal that was acknowledged is applied exactly once, any other at most once, and a repeat says so. */
export function exactlyOnce({ requests, marks, erased, dropped, eventsOf }) {
  for (const { token, kind, agent, data, at, tries, acknowledged, queued } of requests) {
    const fail = (detail) => {
      throw new Broken(1, `${kind} ${token} ${detail}`);
    };
    const odd = tries.find(
      ({ status }) => status === 500 || (kind !== "spoil" && [404, 422].includes(status)),
    );
    if (odd) fail(`was answered ${show(odd.body)}`);
    if (kind === "spoil") continue;
    // Deleting a session withdraws the messages that a pause has held for it.
    const isWithdrawn =
      kind === "chat" &&
      tries.some(({ body }) => body?.held) &&
      dropped({ agent, session: data.session, at });
    const [type, agents] = kind === "broadcast" ? ["read", Object.keys(eventsOf)] : [FIRST[kind], [agent]];
    for (const agent of agents) {
      const { length } = marks(token, type).filter((event) => event.agent === agent);
      // A broadcast is owed to the agents that the directory has listed.
      const owed =
        acknowledged && (data.listed ? data.listed.includes(agent) && !erased(agent, 0) : !erased(agent, at));
      if (length > 1 || (owed && !isWithdrawn && length === 0))
        fail(`was applied ${length} times by ${agent}`);
    }

    const answers = tries.filter(({ status }) => status === 200).map(({ body }) => body);
    if (queued || kind === "write") continue;
    if (answers.filter(({ duplicate }) => duplicate === false).length > 1) fail("was twice answered as new");
    const told = answers
      .filter(({ held }) => !held)
      .map(({ fired, events, reply }) => show([fired, events, reply]));
    if (new Set(told).size > 1 && !erased(agent, at)) fail(`got different answers: ${told.join(" and ")}`);
  }
}
