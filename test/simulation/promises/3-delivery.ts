import { LATEST_ALARM, MAX_TRIP_LENGTH } from "../hazards.ts";
import { BLOCKED } from "../outside.ts";
import { Broken, show } from "../record.ts";

const withoutRepeats = (items) => items.filter((item, position) => item !== items[position - 1]);

function expectSame(what, actual, expected) {
  if (show(actual) !== show(expected))
    throw new Broken(3, `${what}: ${show(actual)}, and not ${show(expected)}`);
}

/** Between agents: each signal once, in the order sent. */
function betweenAgents({ events, erased, marks, requestOf }) {
  const pairs = Map.groupBy(
    events.filter(({ type }) => type === "sent" || type === "received"),
    ({ type, agent, from, to }) => (type === "sent" ? `${agent} ${to}` : `${from} ${agent}`),
  );
  for (const [pair, both] of pairs) {
    const [from, to] = pair.split(" ");
    const [sent, received] = ["sent", "received"].map((type) => both.filter((event) => event.type === type));
    const countOf = (list, token) => list.filter((event) => event.token === token).length;
    // A relay may take one way twice, so each sending is matched with an arrival of its own.
    const owed = sent.filter(
      ({ token, at }, position) =>
        countOf(sent.slice(0, position), token) < countOf(received, token) ||
        !(erased(from, at) || erased(to, at)),
    );
    let [actual, expected] = [received, owed].map((list) => list.map(({ token }) => token));
    // A deleted sender's last signal may still be on its way when its successor sends the next.
    if (erased(from, 0)) [actual, expected] = [actual, expected].map((list) => list.toSorted());
    expectSame(`${to} received from ${from}`, actual, expected);
  }
  for (const { token, agent, at } of events.filter(
    ({ type, token }) => type === "planned" && requestOf(token).kind === "publish",
  )) {
    const readers = marks(token, "read").map(({ agent }) => agent);
    const owed = ["clerk/a", "clerk/b"].filter((reader) => readers.includes(reader) || !erased(agent, at));
    expectSame(`${token} was read by`, readers, owed);
  }
}

/** To people: each part at least once and in order, under one id, and none before it is committed. */
function toPeople({ events, sends, marks, erased, hazards }) {
  const said = events.filter(({ type, user }) => type === "message" && /^(desk|post):/.test(user));
  const sendsOf = Map.groupBy(sends, ({ id }) => id);
  const unclaimed = new Set(sendsOf.keys());
  for (const messages of Map.groupBy(said, ({ agent, user }) => `${agent} ${user}`).values()) {
    let free = 0;
    for (const { agent, user, seq, at, token, text } of messages) {
      const parts = text.split("|");
      const id = [...unclaimed].find(
        (id) => sendsOf.get(id)[0].to === user && sendsOf.get(id)[0].text === parts[0],
      );
      unclaimed.delete(id);
      const tries = sendsOf.get(id) ?? [];
      const fail = (detail) => {
        throw new Broken(3, `event ${seq} of ${agent}, "${text}", ${detail}: ${show(tries)}`);
      };
      if (tries.some(({ committed }) => committed[agent] < seq)) fail("left before it was committed");
      if (erased(agent, at)) continue;
      if (tries.length === 0) fail("was never sent");
      const [first, last] = [tries[0], tries.at(-1)];
      if (first.from < free) fail("overtook the message before it");
      // Only the message before it, to the same person, may hold it up. But if that person's answer would go to
      // another agent, that one is told first, which takes a call.
      const due = Math.max(at, free);
      const tellsFirst = user.startsWith("desk:") && agent !== "clerk/a";
      const isCallSlow = tellsFirst && hazards.troubled("clerk/a", due, first.from);
      const allowance = LATEST_ALARM + (tellsFirst ? 2 * MAX_TRIP_LENGTH : 0);
      if (first.from > hazards.deadline(agent, due, allowance) && !isCallSlow) fail("was held up");
      const givenUp =
        user.endsWith(BLOCKED) || hazards.isDown(`person ${user.split(":")[1]}`, at + 86_400_000);
      const taken = withoutRepeats(tries.filter(({ taken }) => taken).map(({ text }) => text));
      if (!givenUp && show(taken) !== show(parts)) fail("did not arrive whole and in order");
      // Each part gets one try, however long the messages before it have taken.
      const retry = tries.findLast((send, position) => send.text === tries[position - 1]?.text);
      if (retry?.from > at + 7 * 86_400_000 + LATEST_ALARM) fail("was retried for over 7 days");
      for (const [position, send] of tries.entries()) {
        const again = send.acknowledged && tries[position + 1]?.text === send.text;
        if (again && hazards.during(agent, send.from, send.until).length === 0)
          fail("was sent again for no reason");
      }
      if (token && agent.startsWith("clerk"))
        expectSame(
          `rules heard of ${token}`,
          marks(token, "settled").map(({ delivered }) => delivered),
          [!givenUp],
        );
      // A try that was cut off frees the lane at once, though the platform may still be at it.
      free = hazards.during(agent, last.from, last.until).length > 0 ? last.from : last.until;
    }
  }
  if (unclaimed.size > 0)
    throw new Broken(3, `no committed event has the id of ${show(sendsOf.get([...unclaimed][0]))}`);
}

/** To a handler: each action at least once and in order, with one outcome. */
function toHandlers({ eventsOf, steps, erased }) {
  for (const [agent, events] of Object.entries(eventsOf)) {
    const actions = events.filter(({ type }) => type === "action");
    const calls = steps.filter((step) => step.name === "wave" && step.agent === agent);
    for (const { token, committed } of calls) {
      if (!actions.some((action) => action.token === token && !(committed[agent] < action.seq)))
        throw new Broken(3, `${agent} carried out the action of ${token} before it was committed`);
    }
    if (erased(agent, 0)) continue;
    const tokens = actions.map(({ token }) => token);
    const firstCalls = [...Map.groupBy(calls, ({ key }) => key).values()].map(([{ token }]) => token);
    expectSame(`the handler of ${agent} was called for`, firstCalls, tokens);
    const ended = events.filter(({ type, status }) => type === "handler.outcome" && status !== "failed");
    expectSame(
      `the actions of ${agent} ended for`,
      ended.map(({ token }) => token),
      tokens,
    );
  }
}

export function delivery(record) {
  betweenAgents(record);
  toPeople(record);
  toHandlers(record);
}
