import { platformUpsets } from "../moves.ts";
import { TIMEOUTS } from "./app.ts";
import { DESK, EXPERT, onChannel, overHttp, SMITH } from "./places.ts";

/** A session takes 8 open flows, and a message needs one of them. */
const MAX_FLOWS = 6;

/** Lets a rule that fails on a token work, and retries what it has left. */
export async function mend({ callers }, { agent, token }) {
  const signal = { type: "mend", data: { token }, id: `mend ${token}` };
  await callers.insist("POST", `/v1/agents/${agent}/signals`, signal);
  const path = `/v1/agents/${agent}/dead-letters`;
  for (const { id, kind } of (await callers.insist("GET", path)).body.items ?? [])
    if (kind === "rule") await callers.insist("POST", `${path}/${id}/retry`);
}

/** Things that people do, and that befall the platform. Each starts at once, and goes on beside the others. */
export function movesOf(setting, random) {
  const { world, callers, hazards, crowd, outside, scene } = setting;
  const { pick, span, upTo, chance } = random;
  const { places, people, deskOwner } = scene;
  const agents = [...new Set(places.map(({ agent }) => agent))];
  const say = (verb, options, place = pick(places)) => crowd.say(place, verb, options).done;
  const other = ({ person }) => pick(people.filter((other) => other !== person));
  const yes = () => pick(["yes", "ok"]);

  /** Someone whom the app's code is to name. Mostly it is the same person, so that their requests queue up. */
  const usualChannel = pick(["tap", "sms", "hall", "wire", "chat"]);
  function naming(place) {
    const [person, channel] = [other(place), chance(0.7) ? usualChannel : (place.channel ?? "chat")];
    const target = channel === "chat" ? overHttp(person, place.agent) : onChannel(person, channel);
    return { target, rest: [channel, person] };
  }

  const after = (length, act) => world.sleep(length).then(act);
  const twice = (act) => Promise.all([act().done, after(span(3000), () => act().done)]);

  /** The ways in which a person meets a question that they have before them. */
  const manners = {
    press: (place, line) => crowd.press(place, line, "Yes").done,
    "press twice": (place, line) => twice(() => crowd.press(place, line, "Yes")),
    "press late": (place, line) =>
      after(TIMEOUTS.Copy + upTo(60_000) - 10_000, () => manners.press(place, line)),
    async "refuse and press"(place, line) {
      await crowd.press(place, line, "No").done;
      await manners.press(place, line);
    },
    type: (place) => crowd.type(place, yes()).done,
    "type twice": (place) => twice(() => crowd.type(place, yes())),
    async "type after another line"(place, line) {
      await say(pick(["echo", "pill", "chat", "later"]), { rest: [upTo(1000)] }, place);
      await after(upTo(3000), () => manners.type(place));
      if (chance(0.5)) await after(upTo(3000), () => manners.press(place, line));
    },
    async "press after a deploy"(place, line) {
      hazards.deploy();
      await pick([manners.press, manners.type])(place, line);
      await world.sleep("5s");
      const again = await crowd.lookFor(place, line.text.replace(/.*?(\w+ t\d+ ).*/, "$1"));
      if (again) await manners.press(place, again);
    },
    "press after a deploy, and leave"(place, line) {
      hazards.deploy();
      return manners.press(place, line);
    },
    async "leave it to a bystander"(place, line) {
      const bystander = place.group ? onChannel(other(place), place.channel, place.thread) : pick(places);
      await (place.group ? pick([manners.press, manners.type]) : manners.type)(bystander, line);
    },
  };

  async function attend(place, start) {
    const line = await crowd.lookFor(place, start);
    if (!line) return;
    await world.sleep(span(5000));
    await manners[pick(["press", "type", ...Object.keys(manners)])](place, line);
  }

  const flows = new Map();
  /** Starts something that asks, and has its questions answered one after the other. */
  async function ask(verb, steps, place = pick(places), options = {}) {
    const key = `${place.agent} ${place.session}`;
    flows.set(key, (flows.get(key) ?? 0) + 1);
    if (flows.get(key) > MAX_FLOWS) return;
    const { token, done } = crowd.say(place, verb, options);
    for (const step of steps) await attend(options.target ?? place, `${step} ${token} `);
    await done;
  }

  async function failing(verb, place = pick(places)) {
    const request = crowd.say(place, verb);
    await request.done;
    await after(upTo(20_000), () => mend(setting, request));
  }

  /** Whose an agent is, going by what has been heard. With "nobody", two people have written and neither owns it. */
  function ownerOf(agent) {
    if (agent === DESK && deskOwner) return deskOwner;
    const heard = world.agent(agent).events.filter(({ type }) => type === "heard");
    const users = new Set(heard.map(({ data }) => data.user));
    const id = agent.split("/")[1];
    const [person, channel] = id.split(":").reverse();
    if (users.has(id)) return channel ? onChannel(person, channel) : overHttp(person, agent);
    return agent === DESK && users.size > 1 ? { person: "nobody" } : undefined;
  }

  const paused = new Set();
  async function pausing(agent, meanwhile) {
    if (paused.has(agent)) return;
    paused.add(agent);
    const spell = hazards.disturb(agent, "pause", Infinity);
    const { status } = await callers.insist("POST", `/v1/agents/${agent}/pause`);
    const rest = await meanwhile(status === 200);
    await callers.insist("POST", `/v1/agents/${agent}/resume`);
    spell.to = world.now;
    paused.delete(agent);
    await Promise.all(rest ?? []);
  }

  /** Deletes or cancels a person's session, or has the character forget them. It says whether that is sure to be done. */
  async function end({ agent, session, user }, how) {
    const spell = Object.assign(
      hazards.disturb(agent, how, Infinity),
      how === "forget" ? { user } : { session },
    );
    const path = `/v1/agents/${agent}/sessions/${encodeURIComponent(session)}`;
    const { status } = await {
      delete: () => callers.insist("DELETE", path),
      cancel: () => callers.insist("POST", `${path}/cancel`),
      forget: () => callers.insist("DELETE", `/v1/interactors/${user}`),
    }[how]();
    // With a 202 the rest is left to the queue, and there is no saying when.
    if (status !== 202) spell.to = world.now;
    return status === 200;
  }

  async function hasMetSmith({ user }) {
    const { body } = await callers.insist("GET", `/v1/interactors/${user}`);
    return body.characters?.includes("smith") === true;
  }

  /** A ticket is never deleted, since a server that names only its session would then start another person's. */
  const endingsOf = ({ agent, session }) =>
    session.endsWith("/ticket") ? ["cancel"] : ["delete", "cancel", ...(agent === SMITH ? ["forget"] : [])];

  const traffic = {
    chat: () => say("chat"),
    echo: () => say("echo"),
    errand: () => say("errand"),
    later: () => say("later", { rest: [span(30_000)] }),
    consult: () => say("consult"),
    stumble: () => failing("stumble"),
    tell: (place = pick(places)) => say("tell", naming(place), place),
    nudge(agent = pick(agents), owner = ownerOf(agent)) {
      const marker = owner ? `${owner.person}_private` : "all";
      const data = { token: callers.nextToken, marker, after: span(20_000) };
      const details = { verb: "nudge", door: "server's signal", agent, marker, owner };
      const path = `/v1/agents/${agent}/signals`;
      return callers.submit(details, path, (id) => ({ type: "nudge", data, id }), crowd.tokens.server);
    },
    async "move to a group"(person = pick(people), group = onChannel(person, "tap", "club")) {
      if (chance(0.7)) await say("chat", {}, onChannel(person, "tap"));
      await say("chat", {}, group);
      await traffic.nudge(group.agent);
    },
    /** Two agents write to a group at once, and a yes follows as soon as both lines are there. */
    async "talk at once"(place = onChannel(pick(people), "tap", "club")) {
      const talk = crowd.say(onChannel(other(place), "tap", "club"), "pill");
      const { token } = crowd.say(place, "pill");
      for (const asked of [token, talk.token]) await crowd.lookFor(place, `Pill ${asked} `);
      await manners.type(place);
    },
    "line to one person"(place = overHttp(pick(people), SMITH)) {
      if (!agents.includes(SMITH)) return;
      const marker = `${place.person}_private`;
      const line = { text: `Psst ${callers.nextToken} ${marker}`, user: place.user };
      const details = { door: "server's line", agent: SMITH, marker };
      return callers.submit(
        details,
        `/v1/agents/${SMITH}/lines`,
        (id) => ({ ...line, id }),
        crowd.tokens.server,
      );
    },
    pill: () => ask("pill", ["Pill"]),
    erase: () => ask("erase", ["Copy", "Delete"]),
    "erase and hurry": (place = pick(places)) =>
      Promise.all([ask("erase", ["Copy"], place), after(span(2000), () => manners.type(place))]),
    pay: () => ask("pay", ["Pay"]),
    refund: (place = pick(places)) => ask("refund", ["Refund"], place, naming(place)),
    "stray answer": () => crowd.type(pick(places), pick(["yes", "yes", "ok", "no", "1", "3"])).done,
    "stray press"(place = pick(places)) {
      const line = pick(outside.screenOf(place).filter(({ buttons }) => buttons.length > 0));
      return line && crowd.press(place, line, pick(["Yes", "Yes", "No"])).done;
    },
  };
  const upsets = {
    ...platformUpsets(setting, random, [...agents, EXPERT]),
    "platform outage": () => hazards.outage("platform", upTo(30_000)),
    pause: () => pausing(pick(agents), () => world.sleep(span(40_000))),
    "write ahead in a pause": (place = pick(places)) =>
      pausing(place.agent, async () => {
        // A flow asks only after all held messages have been heard, but a rule asks between two of them.
        const asking = chance(0.5) ? ask("erase", ["Copy"], place) : ask("pill", ["Pill"], place);
        const rest = [asking, after(span(500), () => manners.type(place))];
        await world.sleep("3s");
        return rest;
      }),
    "fail on a held message": (place = pick(places)) =>
      pausing(place.agent, async (isPaused) => {
        const rest = isPaused ? [failing("fail", place)] : [];
        await world.sleep("3s");
        return rest;
      }),
    "withdraw a held message": (place = pick(places), how = pick(endingsOf(place))) =>
      pausing(place.agent, async (isPaused) => {
        const request = crowd.say(place, "chat", { aloud: true });
        await request.done;
        // A character tells D1 whom it has met a little later, and only then can it be made to forget them.
        await world.sleep("5s");
        const isKnown = how !== "forget" || (await hasMetSmith(place));
        if ((await end(place, how)) && isPaused && isKnown && request.acknowledged) request.withdrawn = how;
        return [after(upTo(3000), () => say("chat"))];
      }),
    "end a session": (place = pick(places)) => end(place, pick(endingsOf(place))),
  };
  return {
    traffic,
    upsets,
    always: [...scene.moves, "chat", "nudge", pick(["erase", "pay", "refund", "pill"])],
  };
}
