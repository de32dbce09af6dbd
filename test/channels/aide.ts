// The agents of the contract's parts on people and questions. Channels lead to `aide`, and none to `shop`.
import { agent, fact, flow, Message, rule, signal, skill, Undelivered } from "systole";
import { z } from "zod";

const Say = signal("say", z.looseObject({ text: z.string(), after: z.string().optional() }));
const Connect = signal("connect", z.object({ value: z.string() }));
const Pay = signal("pay", z.record(z.string(), z.unknown()));
const Refund = signal(
  "refund",
  z.object({ amount: z.number(), from: z.any(), timeout: z.string().optional() }),
);
const Secret = fact("secret", z.object({ text: z.string() }));

const saying = rule("say")
  .on("say", Say)
  .do(({ say: { text, after, ...options } }, self) =>
    after ? self.schedule(Say, { text, ...options }, { after }) : self.say(text, options),
  );

const onText = (pattern, act) =>
  rule(`hear ${pattern.source}`)
    .on("message", Message)
    .where(({ message }) => pattern.test(message.text))
    .do(({ message }, self) => act(self, message.text));

const closing = flow("closing", async (chat) => {
  const copy = await chat.confirm("copy", "A copy of your data?", { timeout: "1h" });
  const deleted = await chat.confirm("delete", "Delete your account?");
  await chat.say("done", `Copy: ${copy}. Deleted: ${deleted}.`);
});

const checkout = flow("checkout", async (chat) => {
  await chat.think("total", "Add up the basket.");
  await chat.say("done", `Charged: ${await chat.confirm("charge", "Charge your card?")}.`);
});

const pay = skill(
  "pay",
  {
    description: "Pays a bill.",
    input: z.record(z.string(), z.unknown()),
    approval: { text: () => "Pay this?" },
  },
  (_, run) => run.change("pay", (self) => self.emit("paid")).then(() => ({ output: "Paid." })),
);

export const aide = agent("aide", {
  flows: [closing, checkout],
  skills: [pay],
  tools: { pay },
  globalMemory: 50,
  prompt: (self, { group }) =>
    group ? "In a group." : `In private. ${self.all(Secret).map(({ text }) => text)}`,
  rules: [
    saying,
    onText(/^Close$/, (self) => self.start(closing)),
    onText(/^Check out$/, (self) => self.start(checkout)),
    onText(/^My secret/, (self, text) => {
      self.insert(Secret, { text });
      self.remember(text, { user: self.origin.user });
    }),
    onText(/^Poll$/, (self) => {
      self.say("Lunch?", { buttons: ["Soup", "Salad"], data: "lunch" });
      self.consume();
    }),
    rule("note a choice")
      .on("message", Message)
      .where(({ message }) => message.press?.data !== undefined)
      .do(({ message: { press, user } }, self) => {
        self.emit("pressed", { ...press, user });
        self.say(`Noted ${press.data}: ${press.label}`);
        self.consume();
      }),
    rule("pay")
      .on("bill", Pay)
      .do(({ bill }, self) => self.start(pay, bill)),
    rule("connect")
      .on("connect", Connect)
      .do(({ connect }, self) => self.connect("line", connect.value)),
    rule("note a loss")
      .on("lost", Undelivered)
      .do(({ lost }, self) => self.emit("undelivered", lost)),
  ],
});

const refunding = flow("refunding", { args: Refund.schema }, async (chat, { amount, ...options }) => {
  const decision = await chat.approval("approve", `Refund ${amount}?`, options);
  await chat.change("settle", (self) => self.emit("settled", decision?.approved ?? "timeout"));
});

export const shop = agent("shop", {
  flows: [refunding],
  rules: [
    saying,
    rule("refund")
      .on("refund", Refund)
      .do(({ refund }, self) => self.start(refunding, refund)),
  ],
});
