export const TOKEN = "simulated-token-of-the-admin";
const MAX_TRIES = 12;

/** Those who send requests. Like real ones they try again with the same id, give up, or repeat themselves. */
export class Callers {
  /** `{ token, kind, agent, data, send, tries: [{ from, to, status, body }], acknowledged }` */
  requests = [];
  #world;
  #random;

  constructor(world, random) {
    this.#world = world;
    this.#random = random;
  }

  async call(method, path, body, bearer = TOKEN) {
    const from = this.#world.now;
    const headers = { authorization: `Bearer ${bearer}` };
    const response = await this.#world.fetch(path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    return { from, to: this.#world.now, status: response.status, body: text && JSON.parse(text) };
  }

  /** An operator's request, which is repeated for as long as the answer says to. */
  async insist(method, path, body) {
    for (;;) {
      const answer = await this.call(method, path, body);
      if (answer.status !== 503) return answer;
      await this.#world.sleep("2s");
    }
  }

  signal(kind, agent, data = {}) {
    return this.submit({ kind, agent, data }, `/v1/agents/${agent}/signals`, (token) => ({
      type: kind,
      data: { ...data, token },
      id: token,
    }));
  }

  /** Without `agent`, it goes by its routes. */
  queue(kind, agent, data = {}) {
    return this.submit({ kind, agent, data, queued: true }, "/v1/signals", (token) => ({
      signals: [{ type: kind, data: { ...data, token }, id: token, to: agent }],
    }));
  }

  chat(agent, session) {
    return this.submit({ kind: "chat", agent, data: { session } }, `/v1/agents/${agent}/chat`, (token) => ({
      text: token,
      session,
      id: token,
    }));
  }

  /** A platform passes on what a person has written. */
  write(channel, agent, person) {
    const source = { id: "1", at: this.#world.now };
    return this.submit({ kind: "write", agent, data: { person } }, `/channels/${channel}`, (token) => ({
      kind: "message",
      id: token,
      from: { recipient: person },
      text: token,
      source,
    }));
  }

  /** The token that the next request will have. */
  get nextToken() {
    return `t${this.requests.length}`;
  }

  /** Adds a request to `requests` at once, and returns when its sender has stopped trying. */
  async submit(details, path, bodyFor, bearer) {
    const random = this.#random;
    const token = this.nextToken;
    const request = { ...details, token, at: this.#world.now, tries: [], acknowledged: false };
    request.send = async () => {
      const answer = await this.call("POST", path, bodyFor(token), bearer);
      request.tries.push(answer);
      request.acknowledged ||= answer.status < 300;
      return answer;
    };
    this.requests.push(request);
    const persist = async () => {
      for (let tries = random.chance(0.1) ? 1 : MAX_TRIES; tries > 0; tries--) {
        if ((await request.send()).status < 500) return;
        await this.#world.sleep(random.span(5000));
      }
    };
    const repeat = random.chance(0.2) && this.#world.sleep(random.span(30_000)).then(persist);
    await Promise.all([persist(), repeat]);
  }
}
