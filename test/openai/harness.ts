import OpenAI from "openai";
import { agent, createApp, flow, Message, rule, signal } from "systole";
import { simulate, type World } from "systole/testing";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { bookTable } from "../../examples/booking.ts";

export const NAME = "What name is the table for?";
export const GUESTS = "How many guests?";

export type Headers = Record<string, string>;
export type WireMessage = OpenAI.ChatCompletionMessageParam;

export interface Answer {
  content: string;
  systole: { session: string; result: unknown; held?: true };
}

export interface ChatOptions {
  headers?: Headers;
  stream?: boolean;
  body?: Partial<OpenAI.ChatCompletionCreateParamsNonStreaming>;
}

export const user = (content: string): WireMessage => ({ role: "user", content });
export const assistant = (content: string): WireMessage => ({ role: "assistant", content });

/** A chat in a front end: it keeps what it was shown, and sends all of that with each message. */
export class Chat {
  messages: WireMessage[] = [];
  /** The session that gave the last answer. */
  session = "";
  readonly #client: OpenAI;
  readonly #model: string;
  readonly #options: ChatOptions;

  constructor(client: OpenAI, model: string, options: ChatOptions = {}) {
    this.#client = client;
    this.#model = model;
    this.#options = options;
  }

  /** Sends these messages, and keeps nothing of them. */
  async request(messages: WireMessage[], more: Headers = {}): Promise<Answer> {
    const { headers, stream, body } = this.#options;
    const { completions } = this.#client.chat;
    const request = { ...body, model: this.#model, messages };
    const options = { headers: { ...headers, ...more } };
    const completion = stream
      ? await completions.stream({ ...request, stream: true }, options).finalChatCompletion()
      : await completions.create(request, options);
    return {
      content: completion.choices[0]?.message.content ?? "",
      systole: Reflect.get(completion, "systole"),
    };
  }

  /** Sends each text in turn, and gives the last reply. */
  async say(...texts: string[]): Promise<string> {
    let content = "";
    for (const text of texts) {
      this.messages.push(user(text));
      const answer = await this.request(this.messages);
      content = answer.content;
      this.session = answer.systole.session;
      this.messages.push(assistant(content));
    }
    return content;
  }

  /** Replaces the user's message that is `back` from the end, and drops all that came after it. */
  edit(text: string, back = 1): Promise<string> {
    this.messages.length = this.#positionOf(back);
    return this.say(text);
  }

  regenerate(): Promise<string> {
    return this.edit(this.messages[this.#positionOf(1)]?.content as string);
  }

  #positionOf(back: number): number {
    return this.messages
      .flatMap(({ role }, position) => (role === "user" ? position : []))
      .at(-back) as number;
  }
}

/** Open WebUI's request for a title, in outline. */
export const titleTask = (messages: WireMessage[]): WireMessage[] => [
  user(
    `### Task:\nWrite a short title for this chat.\n### Chat History:\n<chat_history>\n${messages
      .map(({ role, content }) => `${role.toUpperCase()}: ${content}`)
      .join("\n")}\n</chat_history>`,
  ),
];

export const Nudge = signal("nudge", z.object({ user: z.string().optional(), text: z.string() }));

export interface Setup {
  world: World;
  /** The texts of the messages that rules have heard, and the label of each button that was pressed. */
  heard: string[];
  pressed: string[];
  /** The steps of the flows that were approved. */
  approved: string[];
  chat(model: string, options?: ChatOptions & { token?: string }): Chat;
}

export function setUp(options: Parameters<typeof agent>[1] = {}): Setup {
  const [heard, pressed, approved]: [string[], string[], string[]] = [[], [], []];
  const rules = [
    rule("hear")
      .on("message", Message)
      .do(({ message }, self) => {
        heard.push(message.text);
        if (message.press) pressed.push(message.press.label);
        if (message.text !== "Pill") return;
        self.say("Did you take your pill?", { buttons: ["Yes", "No"] });
        self.consume();
      }),
    rule("nudge")
      .on("nudge", Nudge)
      .do(({ nudge: { user, text } }, self) =>
        self.say(text, user === undefined ? {} : { to: { channel: "chat", recipient: user } }),
      ),
  ];
  const confirming = (wordings: string[], timeout?: "1h") =>
    flow("confirming", async (chat) => {
      for (const [position, wording] of wordings.entries())
        if (await chat.confirm(`confirm-${position}`, wording, timeout && { timeout }))
          await chat.step(`act-${position}`, () => void approved.push(`step ${position + 1}`));
      await chat.say("done", "Done.");
    });
  const ticket = flow("ticket", async (chat) => {
    await chat.ask("topic", "What is it about?");
    await chat.say("answer", { write: "Answer them." });
    await chat.confirm("solved", "Is it solved?");
  });
  const sure = ["Are you sure?", "Are you sure?", "Are you sure?"];
  const agents = [
    agent("guide", { prompt: "You are a guide.", rules, ...options }),
    agent("booking", { root: bookTable, rules, ...options }),
    agent("ticket", { root: ticket, rules, ...options }),
    agent("account", { root: confirming(["A copy of your data?", "Delete your account?"]), rules }),
    agent("sure", { root: confirming(sure), rules }),
    agent("hasty", { root: confirming(sure, "1h"), rules }),
  ];
  const world = simulate(createApp({ agents }));
  onTestFinished(() => expect(world.errors).toEqual([]));
  const clientWith = (apiKey: string): OpenAI =>
    new OpenAI({
      baseURL: "http://simulator.test/openai/v1",
      apiKey,
      maxRetries: 0,
      fetch: (url, init) => world.fetch(String(url), init),
    });
  return {
    world,
    heard,
    pressed,
    approved,
    chat: (model, { token = "simulated-token", ...rest } = {}) => new Chat(clientWith(token), model, rest),
  };
}
