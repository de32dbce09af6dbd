// Agents that can be made as large as a test wishes. It runs in workerd and in the simulator.
import { agent, createApp, fact, flow, query, rule, signal } from "systole";
import { z } from "zod";

const Bulk = z.object({ from: z.int().default(0), count: z.int().default(1), size: z.int().default(0) });

export const Fill = signal("fill", Bulk);
const Touch = signal("touch", z.object({ n: z.int() }));
export const Count = signal("count");
export const Post = signal("post", Bulk.extend({ channel: z.string(), spread: z.boolean().default(false) }));
export const Greet = signal("greet", Bulk.extend({ session: z.string().optional() }));
export const Mend = signal("mend", Bulk);
const Wide = signal("wide", z.object({ key: z.int(), text: z.int() }));

const Item = fact("item", z.object({ n: z.int(), text: z.string(), at: z.number() }), {
  key: "n",
  expires: ({ at }) => at + 30 * 86_400_000,
});
const Keyed = fact("keyed", z.object({ key: z.string(), text: z.string() }), { key: "key" });

/** A text of its own for each number. It takes two bytes of heap for each character, and one of storage. */
const textOf = (n, size) => JSON.parse(JSON.stringify(`${n} €`.padEnd(size, "x")));
const numbers = ({ from, count }) => Array.from({ length: count }, (_, n) => from + n);

const hoard = flow("hoard", async (chat) => {
  const kept = [];
  for (const n of [1, 2, 3]) kept.push(await chat.step("fetch", () => textOf(n, 250_000)));
  const name = await chat.ask("name", "Who?");
  await chat.say("done", `${name} has ${kept.length}.`);
});

/** How many more messages the flaky channel takes. */
let mended = 0;

export const store = agent("store", {
  facts: [Item],
  queries: [
    query("item", z.object({ n: z.int() }))
      .match("item", Item, ({ args }) => ({ n: args.n }))
      .select(({ item }) => item.n),
  ],
  rules: [
    rule("fill")
      .on("fill", Fill)
      .do(({ fill }, self) => {
        for (const n of numbers(fill)) self.insert(Item, { n, text: textOf(n, fill.size), at: self.now });
      }),
    rule("touch")
      .on("touch", Touch)
      .match("item", Item, ({ touch }) => ({ n: touch.n }))
      .do(({ item }, self) => self.update(item, { at: item.at + 1 })),
    rule("count")
      .on("count", Count)
      .do((_, self) => self.emit("counted", self.all(Item).length)),
    rule("post")
      .on("post", Post)
      .do(({ post }, self) => {
        for (const n of numbers(post))
          self.say(textOf(n, post.size), {
            to: { channel: post.channel, recipient: post.spread ? `${n}` : "one" },
          });
      }),
    rule("greet")
      .on("greet", Greet)
      .do(({ greet }, self) => {
        for (const n of numbers(greet)) {
          const name = greet.session ?? `user-${n}`;
          self.say(textOf(n, greet.size), { to: { channel: "chat", recipient: name, thread: name } });
        }
      }),
    rule("mend")
      .on("mend", Mend)
      .do(({ mend }) => {
        mended = mend.count;
      }),
    rule("wide")
      .on("wide", Wide)
      .do(({ wide }, self) => self.insert(Keyed, { key: "k".repeat(wide.key), text: "t".repeat(wide.text) })),
  ],
});

const down = {
  name: "down",
  async send() {
    throw new Error("It is down.");
  },
};
const up = { name: "up", async send() {} };
const flaky = { name: "flaky", send: () => (mended-- > 0 ? up : down).send() };

export const app = createApp({
  agents: [store, agent("hoarder", { flows: [hoard], archive: false })],
  channels: [down, up, flaky],
});
