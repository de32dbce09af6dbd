import { createApp } from "systole";
import { createClient } from "systole/client";
import { simulate } from "systole/testing";

/** A chat platform whose updates are JSON. A `thread` is a group, and `count` is how many buttons it can show. */
export function pager(agent, { name = "pager", route = undefined, count = 5 } = {}) {
  const sent = [];
  const failures = [];
  const delays = [];
  const lostAnswers = [];
  const channel = {
    name,
    leadsTo: { agent, route },
    buttons: { count, length: 50 },
    verify: () => true,
    parse({ body }, { now }) {
      const { id, from, thread, text, button, at = now } = JSON.parse(new TextDecoder().decode(body));
      const source = { id, at };
      return { updates: [{ kind: "message", id, from: { recipient: from, thread }, text, button, source }] };
    },
    async send(part) {
      if (delays.length > 0) await delays.shift()();
      if (failures.length > 0) throw new Error(failures.shift());
      sent.push(part);
      if (lostAnswers.length > 0) throw new Error(lostAnswers.shift());
    },
    classify: (error) => error.message,
  };
  return {
    channel,
    sent,
    /** How the next sends fail, each "retry" or "refused". */
    failures,
    /** What the next sends wait for before they show anything. */
    delays,
    /** How the next sends fail after they have been shown. */
    lostAnswers,
    /** What was sent to a person directly, or to a group. */
    at: (place) => sent.filter(({ to }) => (to.thread ?? to.recipient) === place).map(({ text }) => text),
    async write(world, from, text, more = {}) {
      const body = JSON.stringify({ id: `${world.now}-${from}-${text}-${sent.length}`, from, text, ...more });
      await world.fetch(`/channels/${name}`, { method: "POST", body });
    },
  };
}

export function start(agents, options = {}) {
  const world = simulate(createApp({ agents, ...options }));
  world.model.otherwise = "A reply.";
  const clientFor = async (grant) =>
    createClient({
      url: "http://simulator",
      token: (await world.request("POST", "/v1/tokens", grant)).token,
      fetch: (url, init) => world.fetch(url, init),
    });
  return {
    world,
    clientFor,
    /** An agent, as the holder of a user's token has it. */
    as: async (user, path) => (await clientFor({ user, agents: ["*"], rate: 1000 })).agent(path),
    prompt: () => world.model.calls.at(-1).prompt,
  };
}

/** Each message in an agent's feed, after who may see it: "ana: Hello". */
export const told = (agent) =>
  agent.events
    .filter(({ type }) => type === "message")
    .map(({ audience, data }) => `${audience.user ?? audience}: ${data.text}`);

/** The messages that a client's token may read. */
export const feedOf = async (client) =>
  (await client.events()).items.filter(({ type }) => type === "message").map(({ data }) => data.text);

export async function retryAll(world, agent) {
  for (const { id } of await agent.deadLetters())
    await agent.request("POST", `/dead-letters/${encodeURIComponent(id)}/retry`);
  await world.advance("1s");
}
