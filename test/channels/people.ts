// People, groups and agents as a test sees them, on any host.
import { expect } from "vitest";
import { agentUrl } from "../support/client.ts";

export const OUTDATED = "That button has been used already, or no longer applies.";

/** What a message says, without its listed choices or the WhatsApp template that may carry it. */
const wordingOf = ({ text, template }) =>
  template ? text.replace(/^News: | - Yes - No$/g, "") : text.replace(/\n(\n\d+\. .*)+$/, "");

/** `host` is what a contract's `start` gives. The people write to the channel that leads to `aide`. */
export function castOn(host, fake) {
  const channel = `${fake.name}-aide`;

  const deliver = (update) => host.post(fake, update, { channel });

  async function post(update) {
    expect((await deliver(update)).status).toBe(200);
  }

  function agentAt(path, space = undefined) {
    const request = (method, ending, body) => host.request(method, agentUrl(path) + ending, body, space);
    const noted = async (type) =>
      (await request("GET", "/events?limit=1000")).items
        .filter((event) => event.type === type)
        .map(({ data }) => data);
    return {
      path,
      request,
      noted,
      send: (type, data) => request("POST", "/signals", { type, data }),
      notes: (type, expected) => host.until(async () => expect(await noted(type)).toEqual(expected)),
      deadLetters: async () => (await request("GET", "/dead-letters")).items,
    };
  }

  /** `sees` checks all that has been shown in a place since it last looked, and gives those messages. */
  function screenAt(place) {
    let looked = 0;
    async function sees(...wordings) {
      const fresh = await host.until(() => {
        const shown = fake.shownTo(place).slice(looked);
        const seen = shown.map(wordingOf);
        expect(seen, JSON.stringify(seen)).toEqual(wordings);
        return shown;
      });
      looked += fresh.length;
      if (fresh.some(({ text }) => /\?|\n\d+\. /.test(text))) await host.read?.();
      return fresh;
    }
    return { place, sees };
  }

  function person() {
    const recipient = fake.newUser();
    const user = fake.idOf(recipient, channel);
    return {
      ...screenAt(recipient),
      recipient,
      user,
      contact: { channel, recipient },
      /** Their agent on the default route. */
      aide: agentAt(`aide/${user}`),
      writes: (text) => post(fake.message(recipient, text)),
      mentions: ({ place }, text) => post(fake.inGroup(recipient, text, { mention: true, place }).update),
      presses: (shown, label) => post(fake.press(recipient, shown, label)),
    };
  }

  /** A person who has written once in private, and been answered. */
  async function acquaintance() {
    const one = person();
    await one.writes("Hello");
    await one.sees("You said: Hello");
    return one;
  }

  return {
    ...host,
    deliver,
    post,
    agentAt,
    screenAt,
    person,
    acquaintance,
    group: (kind) => screenAt(fake.newGroup(kind)),
    /** The prompt from which the model last answered this text. */
    promptFor: (text) => host.model.calls.findLast(({ messages }) => messages.at(-1).text === text).prompt,
  };
}
