import { tokenIn } from "../app.ts";
import { answerTo } from "./app.ts";
import { CHANNELS, onChannel, PEOPLE } from "./places.ts";

const MAX_BUTTON_ID_LENGTH = 64;
const MAX_WAY_TO_GROUP = 4000;

/** The chat platforms, the model and a slow service. They note what each person and the model were shown. */
export class Outside {
  /** By screen, each line that a platform has shown: `{ id, text, buttons, at, acknowledged, committed }`. */
  shown = new Map();
  /** What the model was asked: `{ at, prompt, last }`. */
  prompts = [];
  /** Each try to show a line: `{ screen, agent, text, from, until, isShown, isSettled }`. A clear answer settles it. */
  sends = [];
  #world;
  #hazards;
  #random;

  connect(world, hazards, random) {
    [this.#world, this.#hazards, this.#random] = [world, hazards, random];
    world.model.otherwise = (call) => this.#answer(call);
  }

  /** What a person sees at a place. Over HTTP that is their part of the feed, as a socket would bring it. */
  screenOf({ channel, screen, agent, session, user }) {
    if (channel) return this.shown.get(screen) ?? [];
    return this.#world
      .agent(agent)
      .events.filter(
        ({ type, audience, data }) =>
          type === "message" &&
          (audience === "public" || (audience.user === user && data.session === session)),
      )
      .map(({ seq, at, data: { text, buttons = [], question } }) => ({
        id: seq,
        text,
        buttons: buttons.map((label) => ({ label, id: question })),
        at,
        acknowledged: at,
        committed: { [agent]: seq },
      }));
  }

  async work(signal) {
    await this.#world.sleep(this.#random.span(this.#random.pick([2000, 10_000])), signal);
  }

  async send({ id, to, text, buttons = [], buttonIds = [] }, signal) {
    const [world, random] = [this.#world, this.#random];
    const fits = buttons.length <= CHANNELS[to.channel].buttons && buttonIds.length === buttons.length;
    if (!fits || buttonIds.some((id) => Buffer.byteLength(id) > MAX_BUTTON_ID_LENGTH))
      throw Object.assign(new Error("400"), { verdict: "refused" });
    const down = this.#hazards.isDown("platform") || this.#hazards.isDown(`person ${to.recipient}`);
    const how = down ? random.pick(["error", "error", "limit", "silence", "lost answer"]) : "fine";
    const { screen, agent } = onChannel(to.recipient, to.channel, to.thread);
    const numbered = [...text.matchAll(/^(\d+)\. (.+)$/gm)].map(([, number, label]) => ({ label, number }));
    const line = {
      id,
      text: text.split("\n")[0],
      buttons: [...buttons.map((label, position) => ({ label, id: buttonIds[position] })), ...numbered],
      whole: text,
    };
    const isShown = how === "fine" || how === "lost answer";
    const send = {
      screen,
      agent,
      text: line.text,
      from: world.now,
      until: Infinity,
      isShown,
      isSettled: false,
    };
    this.sends.push(send);
    try {
      // In a group, one agent's line can overtake another's on the way to the platform.
      if (to.thread && random.chance(0.3)) await world.sleep(random.upTo(MAX_WAY_TO_GROUP), signal);
      Object.assign(line, { at: world.now, committed: this.#committed(to.channel) });
      if (isShown) this.shown.set(screen, [...(this.shown.get(screen) ?? []), line]);
      await world.sleep(how === "silence" ? "1h" : random.span(1000), signal);
    } finally {
      send.until = world.now;
    }
    send.isSettled = how === "fine" || how === "limit";
    if (how === "limit") throw Object.assign(new Error("429"), { verdict: { retryAfter: 5000 } });
    if (how !== "fine") throw new Error("502");
    line.acknowledged = world.now;
  }

  /** How many events the agents behind a channel have committed. It orders what happens in one millisecond. */
  #committed(channel) {
    const agents = new Set(PEOPLE.map((person) => onChannel(person, channel).agent));
    return Object.fromEntries([...agents].map((agent) => [agent, this.#world.agent(agent).events.length]));
  }

  /** It repeats only the message at hand. A model that told all it knew would leak what no runtime can hold back. */
  #answer({ messages, prompt, shape }) {
    const random = this.#random;
    const lines = messages.flatMap(({ text }) => text.split("\n"));
    // A model that is to read an unclear answer gets it in a line of JSON, with its instructions behind.
    const last = shape ? lines.find((line) => line.includes('"question":')) : lines.at(-1);
    this.prompts.push({ at: this.#world.now, prompt, last });
    if (this.#hazards.isDown("model"))
      return random.pick([
        { hang: true },
        Object.assign(new Error("The model is down"), { retryable: true }),
      ]);
    const [verb, token, marker] = last.split(" ");
    const text = shape
      ? '{"answer":null}'
      : tokenIn(last)
        ? answerTo(verb === "chat" ? verb : "other", { token, marker })
        : "I see.";
    return { text, after: random.span(random.pick([2000, 10_000])) };
  }
}
