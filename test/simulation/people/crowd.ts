import { EXPERT_OWNER, PEOPLE, SMITH } from "./places.ts";

/** A person looks at their screen again after each of these pauses, and then gives up. */
const GLANCES = [0, 300, 1000, 3000, 10_000, 30_000];

/** People, who write and press. They know only what their screens show. */
export class Crowd {
  /** Each person's token, and that of the server which writes for them. */
  tokens = {};
  #setting;
  #random;

  constructor(setting, random) {
    [this.#setting, this.#random] = [setting, random];
  }

  async signIn() {
    const issue = async (grant) =>
      (await this.#setting.callers.call("POST", "/v1/tokens", { ...grant, expiresIn: "30d" })).body.token;
    this.tokens.server = await issue({});
    for (const user of [...PEOPLE, EXPERT_OWNER])
      this.tokens[user] = await issue({ user, agents: ["*"], rate: 1000 });
  }

  /** Writes "<verb> <token> <marker>". The marker says who wrote it, and who else may read it. */
  say(place, verb, { rest = [], target = undefined, aloud = this.#random.chance(0.5) } = {}) {
    const isAloud = aloud && place.agent === SMITH && !place.channel;
    const marker = `${place.person}_${place.group ? `in_${place.group}` : isAloud ? "aloud" : "private"}`;
    const text = [verb, this.#setting.callers.nextToken, marker, ...rest].join(" ");
    const details = { verb, marker, target, text };
    // Only rules hear a signal, and what they answer goes to the person's own session.
    const asSignal =
      !place.channel && place.session === place.person && !["chat", "pay", "fail"].includes(verb);
    if (!asSignal || !this.#random.chance(0.3))
      return this.#write(place, details, { private: (place.agent === SMITH && !isAloud) || undefined });
    return this.#submit(
      place,
      { ...details, door: "public signal" },
      "signals",
      this.tokens[place.person],
      (token) => ({
        type: "command",
        data: { token, text },
        id: token,
      }),
    );
  }

  type(place, text) {
    return this.#write(place, { text });
  }

  /** Where choices are numbered, all that a person can do is type the number. */
  press(place, line, label) {
    const { id, number } = line.buttons.find((button) => button.label === label);
    return number ? this.type(place, number) : this.#write(place, { text: label, pressed: line }, {}, id);
  }

  /** Waits until a line with buttons that starts so is on the screen. It gives nothing if none comes. */
  async lookFor(place, start) {
    for (const pause of GLANCES) {
      await this.#setting.world.sleep(pause);
      const line = this.#setting.outside
        .screenOf(place)
        .findLast(({ text, buttons }) => buttons.length > 0 && text.includes(start));
      if (line) return line;
    }
  }

  #write(place, details, options = {}, button = undefined) {
    const { person, channel, thread, session } = place;
    const { text } = details;
    if (channel) {
      const source = { id: "1", at: this.#setting.world.now };
      const update = (id) => ({
        kind: "message",
        id,
        from: { recipient: person, thread },
        text,
        button,
        source,
      });
      return this.#submit(place, { ...details, door: "channel" }, undefined, undefined, update);
    }
    const door = this.#doorTo(place);
    const user = door === "server's token" ? person : undefined;
    const bearer = this.tokens[door === "user's token" ? person : "server"];
    const message = (id) => ({ text, user, session, id, question: button, ...options });
    return this.#submit(place, { ...details, door }, "chat", bearer, message);
  }

  /** A server may name only the session, once that is sure to exist. */
  #doorTo({ agent, session, person }) {
    const { world } = this.#setting;
    const exists =
      session !== person && world.agent(agent).events.some(({ data }) => data.session === session);
    return this.#random.pick(["user's token", exists ? "session alone" : "server's token"]);
  }

  /** Gives the request at once. Its `done` settles when the sender has stopped trying. */
  #submit(place, details, route, bearer, bodyFor) {
    const { callers, outside } = this.#setting;
    const path = route ? `/v1/agents/${place.agent}/${route}` : `/channels/${place.channel}`;
    const seen = outside.screenOf(place).length;
    const done = callers.submit({ ...details, agent: place.agent, place, seen }, path, bodyFor, bearer);
    return Object.assign(callers.requests.at(-1), { done });
  }
}
