import { AGENTS, PAYMENT_TIMEOUT } from "./app.ts";
import { platformUpsets } from "./moves.ts";
import { BLOCKED } from "./outside.ts";

/** Only this one is ever deleted, so that the others are held to every promise. */
const MORTAL = "clerk/c";
const CASTS = [["clerk/a"], ["clerk/a", "clerk/b"], ["clerk/a", MORTAL], ["clerk/a", "clerk/b", MORTAL]];
const SESSIONS = ["s1", "s1", "s2"];
const PEOPLE = ["ana", "ana", "bo", BLOCKED];
/** A session takes 8 open flows, and a message needs one of them. */
const MAX_ORDERS = 6;

/** Things that users do, and that befall the platform. Each starts at once, and goes on beside the others. */
export function movesOf(setting, random) {
  const { world, callers, hazards } = setting;
  const { pick, span, upTo, chance } = random;
  const clerks = pick(CASTS);
  const signal = (kind, data, agent = pick(clerks)) =>
    chance(0.15) ? callers.queue(kind, agent, data) : callers.signal(kind, agent, data);
  let orders = 0;

  async function order() {
    if (++orders > MAX_ORDERS) return;
    const [agent, order, wait] = [pick(clerks), callers.nextToken, span(2 * PAYMENT_TIMEOUT)];
    const ordered = callers.signal("order", agent, { session: pick(SESSIONS) });
    await Promise.all([ordered, world.sleep(wait).then(() => callers.signal("pay", agent, { order }))]);
  }

  /** Nothing is suspended twice at once, so that it is known when it goes on. */
  const suspended = new Set();
  async function suspend(what, agents, path, [stop, go], session) {
    if (suspended.has(path)) return;
    suspended.add(path);
    const length = span(40_000);
    const spells = agents.map((agent) => Object.assign(hazards.disturb(agent, what, Infinity), { session }));
    await callers.insist("POST", `${path}/${stop}`);
    await world.sleep(length);
    await callers.insist("POST", `${path}/${go}`);
    // A type's agents are told by way of D1 and the queue, so there is no saying when.
    if (what !== "pause of a type") for (const spell of spells) spell.to = world.now;
    suspended.delete(path);
  }

  const PAUSE = ["pause", "resume"];
  const traffic = {
    add: () => signal("add"),
    spoil: () => callers.signal("spoil", pick(clerks), { how: pick(["throw", "loop"]) }),
    "spoil later": () => signal("spoil-later", { after: span(20_000) }),
    relay: () => signal("relay", { to: pick(clerks), via: chance(0.3) ? [pick(clerks)] : [] }),
    publish: () => signal("publish"),
    async broadcast() {
      const { body } = await callers.call("GET", "/v1/agents?type=clerk");
      await callers.queue("broadcast", undefined, {
        listed: body.items?.map(({ id }) => `clerk/${id}`) ?? [],
      });
    },
    remind: () => signal("remind", { after: span(60_000) }),
    watch: () => signal("watch", { slot: upTo(1), after: 1 + span(30_000) }),
    pulse: () => signal("pulse"),
    page: () => signal("page", { person: pick(PEOPLE) }),
    act: () => signal("act"),
    job: () => signal("job"),
    order,
    enrol: () => signal("enrol"),
    chat: () => callers.chat(pick(clerks), pick(SESSIONS)),
    diary: () => callers.chat("scribe/a", pick(SESSIONS)),
    advice: () => callers.chat("adviser/a", pick(SESSIONS)),
    "write to a clerk": () => callers.write("desk", "clerk/a", pick(PEOPLE)),
    "write to a scribe": () => callers.write("post", "scribe/a", pick(PEOPLE)),
  };
  const { crash, evict, deploy, ...outages } = platformUpsets(setting, random, AGENTS);
  const upsets = {
    crash,
    evict,
    deploy,
    async "deploy after deploy"() {
      // Steps outlast the time between deploys, so a run is cut off seven times with no progress.
      const slow = Promise.all([hazards.outage("services", 110_000), signal("job")]);
      for (let deploys = 0; deploys < 7; deploys++) {
        await world.sleep("15s");
        hazards.deploy();
      }
      await slow;
    },
    async "deploy and roll back"(agent = pick(clerks)) {
      for (let deploys = 0; deploys < 2; deploys++) {
        await signal("enrol", {}, agent);
        await world.sleep(upTo(30_000));
        hazards.deploy();
        await signal("survey", {}, agent);
      }
    },
    ...outages,
    cancel(agent = pick(clerks), session = pick(SESSIONS)) {
      const cancel = () => callers.signal("cancel", agent, { session });
      return Promise.all([callers.chat(agent, session), world.sleep(span(3000)).then(cancel)]);
    },
    pause(agent = pick(AGENTS)) {
      return suspend("pause", [agent], `/v1/agents/${agent}`, PAUSE);
    },
    "pause a type": () => suspend("pause of a type", CASTS.at(-1), "/v1/types/clerk", PAUSE),
    hold(agent = pick([...clerks, "scribe/a", "adviser/a"]), session = pick(SESSIONS)) {
      return suspend(
        "hold",
        [agent],
        `/v1/agents/${agent}/sessions/${session}`,
        ["hold", "release"],
        session,
      );
    },
    async delete() {
      const spell = hazards.disturb(MORTAL, "delete", Infinity);
      await callers.insist("DELETE", `/v1/agents/${MORTAL}`);
      spell.to = world.now;
    },
    async "delete a session"(agent = pick([...clerks, "scribe/a"]), session = pick(SESSIONS)) {
      const spell = Object.assign(hazards.disturb(agent, "end of a session", Infinity), { session });
      await callers.insist("DELETE", `/v1/agents/${agent}/sessions/${session}`);
      spell.to = world.now;
    },
    async "settle dead letters"(path = `/v1/agents/${pick(clerks)}/dead-letters`) {
      await world.sleep(span(30_000));
      for (const { id, kind, error } of (await callers.call("GET", path)).body.items ?? []) {
        if (kind === "rule") await callers.call("DELETE", `${path}/${id}`);
        else if (error.code.startsWith("model_")) await callers.call("POST", `${path}/${id}/retry`);
      }
    },
    bomb: () => callers.requests.some(({ kind }) => kind === "bomb") || callers.signal("bomb", "sapper/a"),
  };
  return { traffic, upsets, always: ["add"] };
}
